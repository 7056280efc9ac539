"""Remake docs/images/deck.png: slides from the sample reports, a row for each theme. Needs LibreOffice."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from slides.outline_file import read_outline
from slides.pictures import slide_pictures

ROOT = Path(__file__).resolve().parent.parent
# The sample, the theme, and the kinds to show, of which the first three that the deck has are taken.
ROWS = [
    ("en", "light", ["cover", "chart", "takeaways"]),
    ("zh", "dark", ["cover", "chart", "key_figures", "table", "bullets"]),
    ("en", "academic", ["cover", "timeline", "comparison", "table", "bullets"]),
]
WIDTH, HEIGHT, GAP = 480, 270, 10


def row_of_slides(sample: str, theme: str, kinds: list[str], scratch: Path) -> list[Path]:
    report = ROOT / "assets" / "samples" / f"{sample}.md"
    command = [Path(sys.executable).with_name("deercast"), "convert", report, "-o", scratch]
    subprocess.run([*command, "--only", "slides", "--local", "--theme", theme], check=True, cwd=scratch)
    made = [slide.kind for slide in read_outline(scratch / sample / "outline.json").slides]
    pictures = slide_pictures(scratch / sample / "slides.pptx", scratch, 2 * WIDTH)
    return [pictures[made.index(kind)] for kind in kinds if kind in made][:3]


def main() -> None:
    sheet = Image.new("RGB", (3 * (WIDTH + GAP) + GAP, len(ROWS) * (HEIGHT + GAP) + GAP), "#d5d9dc")
    for row, choice in enumerate(ROWS):
        with TemporaryDirectory() as scratch:
            for column, path in enumerate(row_of_slides(*choice, Path(scratch))):
                with Image.open(path) as picture:
                    small = picture.resize((WIDTH, HEIGHT), Image.Resampling.LANCZOS)
                sheet.paste(small, (GAP + column * (WIDTH + GAP), GAP + row * (HEIGHT + GAP)))
    sheet.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        ROOT / "docs/images/deck.png", optimize=True
    )


if __name__ == "__main__":
    main()
