"""A rough picture of an empty layout, which tells what colour lies behind a box and where the artwork is.

Artwork is as often part of a background picture as it is a shape, so only pixels can say.
"""

import io
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from PIL import Image, ImageDraw
from pptx.slide import SlideLayout

from slides.render.colours import Rgb
from slides.render.geometry import Box
from slides.render.template.theme import WHITE, Theme, find, first, tag

POINTS_PER_PIXEL = 3
# How far, out of 255, a pixel must be from the colour around it to count as artwork.
ARTWORK_DIFFERENCE = 36
FILLS = "a:solidFill | a:gradFill | a:pattFill | a:blipFill | a:noFill | a:grpFill"
COLOURS = "descendant::*[contains(local-name(), 'Clr') and not(self::a:fgClr or self::a:bgClr)]"
SQUARE = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)]
PRESETS = {
    "ellipse": [
        (0.5 + math.cos(step * math.pi / 12) / 2, 0.5 + math.sin(step * math.pi / 12) / 2) for step in range(24)
    ],
    "triangle": [(0.5, 0.0), (1.0, 1.0), (0.0, 1.0)],
    "rtTriangle": [(0.0, 0.0), (1.0, 1.0), (0.0, 1.0)],
    "line": [(0.0, 0.0), (1.0, 1.0)],
    "straightConnector1": [(0.0, 0.0), (1.0, 1.0)],
}

Placement = Callable[[float, float], tuple[float, float]]


class Backdrop:
    def __init__(self, layout: SlideLayout, theme: Theme, slide: Box, emu_per_point: float) -> None:
        self._theme = theme
        size = math.ceil(slide.width / POINTS_PER_PIXEL), math.ceil(slide.height / POINTS_PER_PIXEL)
        self._image = Image.new("RGB", size, _ink(theme.scheme.colours.get("bg1", WHITE))[:3])
        self._paint_background(layout)
        pixel = emu_per_point * POINTS_PER_PIXEL
        shows_master = layout.element.get("showMasterSp") not in ("0", "false")
        for owner in [layout.slide_master, layout] if shows_master else [layout]:
            self._paint_group(
                first([owner.element], "p:cSld/p:spTree"), owner.part, lambda x, y: (x / pixel, y / pixel)
            )
        self._pixels = np.asarray(self._image, dtype=np.int16)

    def colour(self, box: Box) -> Rgb:
        red, green, blue = np.median(self._window(box)[2].reshape(-1, 3), axis=0) / 255
        return float(red), float(green), float(blue)

    def clear_part(self, box: Box, like: Box | None = None) -> Box:
        """The largest part of the box that has no artwork. With `like`, the part around it that has its colour."""
        left, top, window = self._window(box)
        ground = np.array(self.colour(like or box)) * 255
        clear = np.abs(window - ground).max(axis=2) < ARTWORK_DIFFERENCE
        if clear.all():
            return box
        middle = int((like.top + like.height / 2) / POINTS_PER_PIXEL) - top if like else None
        if like and (np.abs(self._window(like)[2] - ground) < ARTWORK_DIFFERENCE).all():
            # A box that is clear as it stands keeps its width.
            clear &= clear.all(axis=1, keepdims=True)
        x, y, width, height = _largest_rectangle(clear, middle)
        return box.common(Box(*(POINTS_PER_PIXEL * side for side in (left + x, top + y, width, height))))

    def _window(self, box: Box) -> tuple[int, int, Any]:
        rows, columns, _ = self._pixels.shape
        left = min(max(int(box.left / POINTS_PER_PIXEL), 0), columns - 1)
        top = min(max(int(box.top / POINTS_PER_PIXEL), 0), rows - 1)
        right, bottom = math.ceil(box.right / POINTS_PER_PIXEL), math.ceil(box.bottom / POINTS_PER_PIXEL)
        return left, top, self._pixels[top : max(bottom, top + 1), left : max(right, left + 1)]

    def _paint_background(self, layout: SlideLayout) -> None:
        width, height = self._image.size
        corners = [(x * width, y * height) for x, y in SQUARE]
        for owner in (layout.slide_master, layout):
            for fill in find(owner.element, "p:cSld/p:bg/p:bgPr/*[1] | p:cSld/p:bg/p:bgRef"):
                self._fill(fill, owner.part, corners)
                style = int(fill.get("idx", 0)) - 1000
                for picture in find(self._theme.element, f".//a:bgFillStyleLst/*[{style}][self::a:blipFill]"):
                    self._fill(picture, self._theme.part, corners)

    def _paint_group(self, group: Any, part: Any, place: Placement) -> None:
        for shape in find(group, "(p:sp | p:pic | p:cxnSp | p:grpSp)[not(*/p:nvPr/p:ph or */p:cNvPr/@hidden='1')]"):
            frame = first([shape], "*/a:xfrm[a:off and a:ext]")
            if frame is None:
                continue
            inside = _placement(frame, place)
            if tag(shape) == "grpSp":
                self._paint_group(shape, part, inside)
            else:
                self._paint_shape(shape, part, [[inside(x, y) for x, y in path] for path in _paths(shape)])

    def _paint_shape(self, shape: Any, part: Any, paths: list[list[tuple[float, float]]]) -> None:
        own = first(find(shape, "p:spPr"), FILLS, first([shape], "p:style/a:fillRef[@idx!='0']"))
        fill = first([shape], "p:blipFill", own)
        if fill is not None and tag(fill) == "grpFill":
            fill = first(find(shape, "ancestor::p:grpSp/p:grpSpPr")[::-1], "a:solidFill | a:gradFill")
        line = first(find(shape, "p:spPr/a:ln"), FILLS, first([shape], "p:style/a:lnRef[@idx!='0']"))
        pen = ImageDraw.Draw(self._image, "RGBA")
        for path in paths:
            if fill is not None and tag(fill) != "noFill" and len(path) > 2:
                self._fill(fill, part, path)
            elif "".join(find(shape, ".//a:t/text()")).strip():
                # Fixed words, such as a copyright line, are in the way whatever their colour.
                pen.line([*path, path[0]], fill=(128, 128, 128, 255))
            if line is not None and (colours := find(line, COLOURS)):
                pen.line([*path, path[0]], fill=_ink(*self._theme.colour(colours[0])))

    def _fill(self, fill: Any, part: Any, corners: list[tuple[float, float]]) -> None:
        if tag(fill) == "blipFill":
            self._paste(fill, part, corners)
        elif stops := [_ink(*self._theme.colour(each)) for each in find(fill, "a:bgClr/*") or find(fill, COLOURS)]:
            mean = tuple(sum(channel) // len(stops) for channel in zip(*stops, strict=True))
            ImageDraw.Draw(self._image, "RGBA").polygon(corners, fill=mean)

    def _paste(self, fill: Any, part: Any, corners: list[tuple[float, float]]) -> None:
        across, down = zip(*corners, strict=True)
        size = max(round(max(across) - min(across)), 1), max(round(max(down) - min(down)), 1)
        try:
            blob = part.related_part(first([fill], "a:blip/@r:embed")).blob
            picture = Image.open(io.BytesIO(blob)).convert("RGBA")
        except (KeyError, OSError, Image.DecompressionBombError):
            # A vector or linked picture: a logo is in the way, and of a background nothing can be known.
            if size[0] * size[1] < self._image.width * self._image.height / 2:
                ImageDraw.Draw(self._image).polygon(corners, fill="grey")
            return
        left, top, right, bottom = (max(int(first([fill], f"a:srcRect/@{side}", 0)), 0) / 100_000 for side in "ltrb")
        kept = picture.width * left, picture.height * top, picture.width * (1 - right), picture.height * (1 - bottom)
        picture = picture.resize(size, Image.Resampling.BOX, kept)
        opacity = int(first([fill], "a:blip/a:alphaModFix/@amt", 100_000)) / 100_000
        mask = picture.getchannel("A").point(lambda alpha: alpha * opacity)
        self._image.paste(picture, (round(min(across)), round(min(down))), mask)


def _ink(rgb: Rgb, opacity: float = 1) -> tuple[int, ...]:
    return tuple(round(255 * part) for part in (*rgb, opacity))


def _paths(shape: Any) -> list[list[tuple[float, float]]]:
    """A shape's outlines within the unit square. Curves are taken by their control points."""
    paths = [
        [
            (float(point.get("x")) / float(path.get("w")), float(point.get("y")) / float(path.get("h")))
            for point in points
        ]
        for path in find(shape, "p:spPr/a:custGeom/a:pathLst/a:path[@w>0 and @h>0 and not(a:arcTo)]")
        if len(points := find(path, ".//a:pt[number(@x)=@x and number(@y)=@y]")) > 1
    ]
    return paths or [PRESETS.get(first([shape], "p:spPr/a:prstGeom/@prst"), SQUARE)]


def _placement(frame: Any, outer: Placement) -> Placement:
    """From a shape's unit square, or a group's own coordinates, to pixels."""
    left, top, width, height = (float(first([frame], path)) for path in ("a:off/@x", "a:off/@y", "*/@cx", "*/@cy"))
    start_x, start_y = (float(first([frame], f"a:chOff/@{axis}", 0)) for axis in "xy")
    span_x, span_y = (float(first([frame], f"a:chExt/@c{axis}", 1)) or 1 for axis in "xy")
    flip_x, flip_y = (-1 if frame.get(flip) in ("1", "true") else 1 for flip in ("flipH", "flipV"))
    angle = math.radians(float(frame.get("rot", 0)) / 60_000)

    def place(x: float, y: float) -> tuple[float, float]:
        x, y = ((x - start_x) / span_x - 0.5) * width * flip_x, ((y - start_y) / span_y - 0.5) * height * flip_y
        x, y = x * math.cos(angle) - y * math.sin(angle), x * math.sin(angle) + y * math.cos(angle)
        return outer(left + width / 2 + x, top + height / 2 + y)

    return place


def _largest_rectangle(clear: Any, through_row: int | None) -> tuple[int, int, int, int]:
    """Left, top, width and height of the largest all-true rectangle, by a histogram for each row."""
    best = (0, 0, 0, 0)
    heights = np.zeros(clear.shape[1], dtype=int)
    for y, row in enumerate(clear):
        heights = (heights + 1) * row
        rising: list[tuple[int, int]] = []
        for x, height in enumerate([*heights.tolist(), 0]):
            start = x
            while rising and rising[-1][1] > height:
                start, tall = rising.pop()
                allowed = through_row is None or y - tall < through_row <= y
                if allowed and (x - start) * tall > best[2] * best[3]:
                    best = (start, y - tall + 1, x - start, tall)
            if not rising or rising[-1][1] < height:
                rising.append((start, height))
    return best
