"""What each kind of slide can be divided into."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from slides import outline
from slides.outline import Column, Point, Slide
from slides.render.inline import MARKED

# Best first: between sentences, clauses, words.
BREAKS = [re.compile(pattern) for pattern in (r"[.!?]\s+|[。！？]", r"[,;:]\s+|[，；：、]", r"\s+", r"(?s:.)")]
SHORTEST_TO_HALVE = 24
NOTHING_MORE = Point(text="–")


@dataclass(frozen=True)
class Pieces:
    items: list[Any]
    # The slide's fields for some of the items.
    fields: Callable[[list[Any]], dict[str, Any]]
    # An item that is too long for a slide, as two; None if it cannot be divided.
    halve: Callable[[Any], list[Any] | None] = lambda item: None


def pieces_of(slide: Slide) -> Pieces | None:
    match slide:
        case outline.BulletsSlide() | outline.AgendaSlide() | outline.TakeawaysSlide():
            return Pieces(slide.points, lambda points: {"points": points}, _halve_field("text", heading=""))
        case outline.TimelineSlide():
            return Pieces(slide.steps, lambda steps: {"steps": steps}, _halve_field("text", heading=""))
        case outline.KeyFiguresSlide():
            return Pieces(slide.figures, lambda figures: {"figures": figures}, _halve_field("detail"))
        case outline.SourcesSlide():
            return Pieces(slide.links, lambda links: {"links": links}, _halve_field("title", location=""))
        case outline.TableSlide():
            return Pieces(slide.rows, lambda rows: {"rows": rows}, _halve_row)
        case outline.QuoteSlide():
            return Pieces([slide.quote], lambda parts: {"quote": "".join(parts).strip()}, _halves)
        case outline.CodeSlide():
            lines = re.findall(r"\s*\S[^\n]*\n?", slide.code)
            return Pieces(lines, lambda lines: {"code": "".join(lines).rstrip()}, _halves)
        case outline.ComparisonSlide():
            return _comparison(slide.left, slide.right)
        case outline.ChartSlide():
            return _chart(slide.chart)
    return None


def _halves(text: str) -> list[str] | None:
    if len(text.strip()) < SHORTEST_TO_HALVE:
        return None
    marked = [match.span() for match in MARKED.finditer(text)]
    for pattern in BREAKS:
        ends = [
            match.end()
            for match in pattern.finditer(text, len(text) // 5, len(text) * 4 // 5)
            if not any(start < match.end() < end for start, end in marked)
        ]
        if ends:
            middle = min(ends, key=lambda end: abs(end - len(text) / 2))
            halves = [text[:middle], text[middle:]]
            return halves if all(half.strip() for half in halves) else None
    return None


def _halve_field(field: str, **not_repeated: str) -> Callable[[Any], list[Any] | None]:
    def halve(item: Any) -> list[Any] | None:
        halves = _halves(getattr(item, field))
        return halves and [
            item.model_copy(update={field: halves[0].strip()}),
            item.model_copy(update={field: halves[1].strip(), **not_repeated}),
        ]

    return halve


def _halve_row(row: list[str]) -> list[list[str]] | None:
    longest = max(range(len(row)), key=lambda index: len(row[index]))
    if not _halves(row[longest]):
        return None
    cells = [(len(cell) > len(row[longest]) / 2 and _halves(cell)) or [cell, ""] for cell in row]
    return [[half.strip() for half in halves] for halves in zip(*cells, strict=True)]


def _comparison(left: Column, right: Column) -> Pieces:
    def fields(pairs: list[Any]) -> dict[str, Any]:
        sides = zip(("left", "right"), (left, right), zip(*pairs, strict=True), strict=True)
        return {
            name: Column(heading=column.heading, points=[point for point in points if point] or [NOTHING_MORE])
            for name, column, points in sides
        }

    def halve(pair: Any) -> list[Any] | None:
        halves = [(point and _halve_field("text", heading="")(point)) or [point, None] for point in pair]
        return list(zip(*halves, strict=True)) if any(second for _, second in halves) else None

    return Pieces(list(zip_longest(left.points, right.points)), fields, halve)


def _chart(chart: outline.Chart) -> Pieces:
    def fields(groups: list[list[int]]) -> dict[str, Any]:
        kept = [index for group in groups for index in group]
        series = [each.model_copy(update={"values": [each.values[i] for i in kept]}) for each in chart.series]
        changes = {"type": "bar", "categories": [chart.categories[index] for index in kept], "series": series}
        return {"chart": chart.model_copy(update=changes)}

    # A gap stays with a value, so that no part is left with nothing to plot.
    groups: list[list[int]] = [[]]
    for index in range(len(chart.categories)):
        groups[-1].append(index)
        if any(series.values[index] is not None for series in chart.series):
            groups.append([])
    *groups, trailing_gaps = groups
    groups[-1] += trailing_gaps
    return Pieces(groups, fields)
