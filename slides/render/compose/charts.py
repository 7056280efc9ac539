"""A chart: the form that its labels can be read in, and their size."""

import math
from dataclasses import replace

from slides.outline import Chart, ChartSlide
from slides.render.compose.page import Page
from slides.render.compose.takeaway import with_takeaway
from slides.render.geometry import Box
from slides.render.inline import readable
from slides.render.measure import LINE_HEIGHT, line_count, longest_word, text_width
from slides.render.scene import Plot
from slides.render.template.roles import Stages

LABEL_SIZES = (16, 14, 12)
MOST_SLICES = 6
# Thinner slices put their labels on top of each other.
THINNEST_SLICE = 0.03
WIDEST_CATEGORIES = 0.45
LEGEND_HEIGHT = 30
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
    return page.takeaway_crowded, page.crowded, plot.category_step, not plot.labelled, plot.category_share > 0.4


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


def _plot_area(page: Page, data: Chart) -> Box:
    return page.area.inset(top=LEGEND_HEIGHT * (len(data.series) > 1))


def _pie(page: Page, data: Chart) -> Plot | None:
    values = [value or 0 for value in data.series[0].values]
    thin = sum(value <= THINNEST_SLICE * sum(values) for value in values)
    widest = max(text_width(category, LABEL_SIZES[1], page.stage.face) for category in data.categories)
    if not 1 < len(values) <= MOST_SLICES or thin > 1 or widest > page.area.width * 0.4:
        return None
    return Plot(page.area, data, LABEL_SIZES[1], labelled=True, slot=page.body)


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
    area = _plot_area(page, data)
    pitch = area.height / len(data.categories)
    for size in LABEL_SIZES:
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
    return Plot(page.area, bars, size, labelled, width / area.width, value_share, slot=page.body)
