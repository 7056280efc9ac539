"""A chart: the form that its labels can be read in, and their size."""

import math
from dataclasses import replace
from itertools import accumulate, combinations

from slides.outline import Chart, ChartSlide
from slides.render.compose.page import Page
from slides.render.compose.takeaway import with_takeaway
from slides.render.inline import readable
from slides.render.measure import LINE_HEIGHT, line_count, longest_word, text_width
from slides.render.scene import Plot
from slides.render.template.roles import Stages

LABEL_SIZES = (16, 14, 12)
MOST_SLICES = 6
SMALLEST_PIE = 170
WIDEST_CATEGORIES = 0.45
AXIS_WIDTH = 60


def chart(slide: ChartSlide, stages: Stages) -> Page:
    """The takeaway stands beside the chart, unless the labels need that room."""
    pages = [_with_chart(with_takeaway(slide, stages, needs_width), slide.chart) for needs_width in (False, True)]
    return min(pages, key=_shortcomings)


def continued_chart(parts: list[ChartSlide], stages: Stages) -> list[Page]:
    known = [value for part in parts for each in part.chart.series for value in each.values if value is not None]
    pages = [chart(part, stages) for part in parts]
    for page in pages:
        extent = min(*known, 0), max(*known, 0)
        page.elements = [replace(each, extent=extent) if isinstance(each, Plot) else each for each in page.elements]
    return pages


def _shortcomings(page: Page) -> tuple[int, ...]:
    plot = next(element for element in page.elements if isinstance(element, Plot))
    lost_its_pie = not plot.diameter
    return (
        page.takeaway_crowded,
        page.crowded,
        lost_its_pie,
        plot.category_step,
        not plot.labelled,
        plot.category_share > 0.4,
    )


def _with_chart(page: Page, data: Chart) -> Page:
    title, unit = readable(data.title), readable(data.unit)
    brackets = "（{}）" if title[-1:] >= "\u2e80" else " ({})"
    page.caption(title + brackets.format(unit) if title and unit and unit not in title else title or unit.strip("%"))
    data = data.model_copy(update={"categories": list(map(readable, data.categories))})
    plot = _pie(page, data) if data.type == "share" else _upright(page, data) if data.type != "bar" else None
    page.elements.append(plot or _bars(page, data))
    return page


def decimals(data: Chart) -> int:
    """As many as the values were given with."""
    values = [value for series in data.series for value in series.values if value is not None]
    return next((places for places in range(8) if all(abs(round(v, places) - v) < 1e-9 for v in values)), 2)


def _value_width(page: Page, data: Chart, size: float) -> float:
    places = decimals(data)
    texts = (f"{value:,.{places}f}" for series in data.series for value in series.values if value is not None)
    return text_width(max(texts, key=len) + "%" * (data.unit == "%"), size, page.stage.face, bold=True)


def _legend_height(page: Page, data: Chart, size: float) -> float:
    if len(data.series) == 1:
        return 0
    # Viewers give every entry the width of the widest.
    entry = max(text_width(readable(series.name), size, page.stage.face) for series in data.series) + 2 * size
    lines = math.ceil(len(data.series) / max(int(page.area.width * 0.85 / entry), 1))
    return min(lines * size * 1.5 + 12, page.area.height * 0.35)


def _pie(page: Page, data: Chart) -> Plot | None:
    """Turned so that no two labels meet; None where they would at any angle, or have no room."""
    values, size = [value or 0 for value in data.series[0].values], LABEL_SIZES[1]
    widest = max(text_width(name, size, page.stage.face, bold=True) for name in data.categories)
    diameter = min(page.area.height - 5 * size, page.area.width - 2 * (widest + _value_width(page, data, size) + 24))
    if not 1 < len(values) <= MOST_SLICES or not sum(values) or diameter < SMALLEST_PIE:
        return None
    middles = [360 * (end - value / 2) / sum(values) for value, end in zip(values, accumulate(values), strict=True)]

    def meet(first: float, second: float) -> bool:
        first, second = math.radians(first), math.radians(second)
        level = abs(math.cos(first) - math.cos(second)) * diameter / 2 < size * 1.3
        return level and (math.sin(first) * math.sin(second) > 0 or abs(math.sin(first) - math.sin(second)) < 1)

    for turn in range(0, 360, 10):
        if not any(meet(first + turn, second + turn) for first, second in combinations(middles, 2)):
            return Plot(page.area, data, size, labelled=True, diameter=diameter, turn=turn, slot=page.body)
    return None


def _upright(page: Page, data: Chart) -> Plot | None:
    """Columns or lines; None for columns whose names need the room that bars give them."""
    pitch = (page.area.width - AXIS_WIDTH) / len(data.categories)
    for size in LABEL_SIZES:
        names = [page.paragraph(category, size) for category in data.categories]
        legible = all(longest_word(name) <= pitch - 4 and line_count(name, pitch - 4) <= 2 for name in names)
        room = pitch * (0.8 / len(data.series) if data.type == "column" and len(data.series) > 1 else 0.85)
        labelled = _value_width(page, data, size) <= room and (data.type == "column" or len(data.series) == 1)
        if legible and (labelled or (data.type == "line" and len(data.series) > 1)):
            break
    dated = all(any(map(str.isdigit, category)) and len(category) <= 12 for category in data.categories)
    if not legible and data.type == "column" and not dated:
        return None
    step = 1 if legible else max(math.ceil(3 * size / pitch), 2)
    return Plot(page.area, data, size, labelled, category_step=step, slot=page.body)


def _bars(page: Page, data: Chart) -> Plot:
    area = page.area
    for size in LABEL_SIZES:
        legend = _legend_height(page, data, size)
        pitch = (area.height - legend) / len(data.categories)
        widest = max(text_width(category, size, page.stage.face) for category in data.categories)
        width = min(widest + 20, area.width * WIDEST_CATEGORIES)
        lines = max(line_count(page.paragraph(category, size), width - 19) for category in data.categories)
        labelled = pitch * (0.8 if len(data.series) > 1 else 1) / len(data.series) >= size * 1.05
        legible = lines * size * LINE_HEIGHT + 2 <= pitch
        if labelled and legible:
            break
    page.crowded = not legible
    bars = data.model_copy(update={"type": "bar"})
    value_share = min(_value_width(page, data, size) / area.width, 0.3)
    return Plot(page.area, bars, size, labelled, width / area.width, value_share, legend, slot=page.body)
