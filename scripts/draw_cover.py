"""Draws assets/cover.png: a deer in headphones. The show's name is added for each episode."""

from PIL import Image, ImageDraw

from assets import ASSETS

SIDE, OVERSAMPLING = 1_400, 3
FOREST, GLADE, FUR, SHADE, CREAM, INK = "#12372F", "#1B4D41", "#E09A4B", "#C47B32", "#FBF3E2", "#10221E"

# Points are (distance from the middle, height); each shape is drawn on both sides.
ANTLER = [
    [(70, 540), (130, 400), (250, 300), (290, 170)],
    [(130, 400), (90, 290), (105, 215)],
    [(215, 329), (340, 320), (400, 250)],
    [(262, 262), (200, 175)],
]
SHAPES = [
    (SHADE, [(130, 560), (270, 465), (410, 460), (330, 580), (180, 630)]),
    (CREAM, [(190, 565), (285, 500), (355, 495), (305, 555)]),
    (FUR, [(0, 500), (120, 515), (195, 610), (190, 760), (90, 980), (0, 1030)]),
    (CREAM, [(0, 860), (60, 820), (140, 870), (90, 980), (0, 1030)]),
    (INK, [(0, 895), (48, 895), (40, 935), (0, 962)]),
]


def main() -> None:
    picture = Image.new("RGB", (SIDE * OVERSAMPLING,) * 2, FOREST)
    draw = ImageDraw.Draw(picture)

    def at(x: float, y: float) -> tuple[float, float]:
        return (SIDE / 2 + x) * OVERSAMPLING, y * OVERSAMPLING

    draw.circle(at(0, 590), 500 * OVERSAMPLING, GLADE)
    for side in (-1, 1):
        for branch in ANTLER:
            points = [at(side * x, y) for x, y in branch]
            draw.line(points, CREAM, 36 * OVERSAMPLING, joint="curve")
            draw.circle(points[-1], 18 * OVERSAMPLING, CREAM)
        for colour, outline in SHAPES:
            draw.polygon([at(side * x, y) for x, y in outline], colour)
        draw.circle(at(side * 88, 715), 22 * OVERSAMPLING, INK)
    draw.arc([at(-228, 490), at(228, 950)], 180, 360, INK, 28 * OVERSAMPLING)
    for side in (-1, 1):
        draw.rounded_rectangle([at(side * 215 - 42, 660), at(side * 215 + 42, 830)], 40 * OVERSAMPLING, INK)
    picture.resize((SIDE, SIDE), Image.Resampling.LANCZOS).quantize(128).save(ASSETS / "cover.png", optimize=True)


if __name__ == "__main__":
    main()
