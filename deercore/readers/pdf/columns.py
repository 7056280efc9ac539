"""The order in which a page is read."""

from collections import Counter
from itertools import groupby, permutations
from typing import TypeVar

from deercore.readers.pdf.page import Box

AnyBox = TypeVar("AnyBox", bound=Box)
NARROWEST_COLUMN = 90
# How far a figure or a wide table may reach past its own column.
OVERHANG = 24
MOST_COMPARED = 100


def in_reading_order(boxes: list[AnyBox]) -> list[AnyBox]:
    """From the top down, and column by column between whatever spans the gutter."""
    boxes = sorted(boxes, key=lambda box: (round(box.top / 3), box.left))
    gutter = _gutter(boxes)
    if gutter is None:
        return boxes
    ordered: list[AnyBox] = []
    for spans, group in groupby(boxes, lambda box: box.left < gutter - OVERHANG and box.right > gutter + OVERHANG):
        band = list(group)
        left, right = [box for box in band if box.centre < gutter], [box for box in band if box.centre >= gutter]
        ordered += band if spans else in_reading_order(left) + in_reading_order(right)
    return ordered


def _gutter(boxes: list[AnyBox]) -> float | None:
    """The line with the most text standing side by side across it."""
    wide = sorted((box for box in boxes if box.width > NARROWEST_COLUMN), key=lambda box: -box.height)
    beside: Counter[int] = Counter()
    for left, right in permutations(wide[:MOST_COMPARED], 2):
        shared = min(left.bottom, right.bottom) - max(left.top, right.top)
        if left.right < right.left and shared > 0:
            beside[int(right.left) - 4] += round(shared) + 1
    return beside.most_common(1)[0][0] if beside else None
