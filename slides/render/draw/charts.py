"""Drawing a native chart, with the workbook that makes it editable."""

import io
import math
from dataclasses import replace
from typing import Any, cast

from pptx.chart.data import ChartData
from pptx.enum.chart import XL_CHART_TYPE, XL_LABEL_POSITION, XL_LEGEND_POSITION, XL_MARKER_STYLE, XL_TICK_MARK
from pptx.enum.chart import XL_TICK_LABEL_POSITION as TICK_LABELS
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.util import Centipoints
from xlsxwriter import Workbook

from slides.outline import Chart
from slides.render.colours import Colour
from slides.render.compose.charts import decimals
from slides.render.draw.markup import Pen, element, fill, language_tag
from slides.render.inline import readable
from slides.render.scene import Plot

TYPES = {
    "bar": XL_CHART_TYPE.BAR_CLUSTERED,
    "column": XL_CHART_TYPE.COLUMN_CLUSTERED,
    "line": XL_CHART_TYPE.LINE_MARKERS,
    "share": XL_CHART_TYPE.PIE,
}
# Level names that are too close are broken into letters by LibreOffice; slanted ones are thinned out.
SLANTED = str(-45 * 60_000)
MOST_MARKERS = 20
DESCRIBED_VALUES = 12


class TextSafeData(ChartData):
    """python-pptx's own workbook turns a label that starts with = into a formula, and an address into a link."""

    @property
    def xlsx_blob(self) -> bytes:
        data = io.BytesIO()
        with Workbook(data, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}) as book:
            sheet = book.add_worksheet()
            sheet.set_column(0, len(self), 18)
            for row, category in enumerate(self.categories, 1):
                sheet.write_string(row, 0, category.label)
            for column, series in enumerate(self, 1):
                sheet.write_string(0, column, series.name)
                sheet.write_column(1, column, series.values)
        return data.getvalue()


def draw_chart(pen: Pen, plot: Plot) -> None:
    data = plot.chart
    values: Any = TextSafeData()  # type: ignore[no-untyped-call]
    values.categories = [category or " " for category in data.categories]
    for series in data.series:
        values.add_series(readable(series.name or data.title or data.unit) or " ", series.values)
    relation = pen.slide.part.add_chart_part(TYPES[data.type], values)
    pen.graphic_frame("Chart", _description(data), plot.box, plot.slot, "chart", f'<c:chart r:id="{relation}"/>')

    chart = cast(Any, pen.slide.part.related_part(relation)).chart
    space = chart._chartSpace
    # python-pptx writes negative ids, which the schema forbids.
    for axis in space.xpath(".//c:axId | .//c:crossAx"):
        axis.set("val", axis.get("val").lstrip("-"))
    chart.has_title = False
    _set_font(pen, chart.font, plot.size, pen.palette.text)
    chart.font._rPr.set("lang", language_tag(" ".join(data.categories), pen.language))
    space.xpath("c:txPr")[0].addprevious(element(f"<c:spPr>{fill(None)}{pen.line(None)}</c:spPr>"))
    if not space.xpath("c:roundedCorners"):
        space.insert(len(space.xpath("c:date1904")), element('<c:roundedCorners val="0"/>'))
    chart.has_legend = len(data.series) > 1
    if chart.has_legend:
        chart.legend.position = XL_LEGEND_POSITION.TOP
        chart.legend.include_in_layout = False
    if data.type != "share":
        _axes(pen, chart, plot)
    {"share": _slices, "line": _lines}.get(data.type, _bars)(pen, chart, plot)
    if plot.labelled:
        _label_values(pen, chart, plot)


def _description(data: Chart) -> str:
    def listed(values: list[float | None]) -> str:
        pairs = [f"{name} {value:g}" for name, value in zip(data.categories, values, strict=True) if value is not None]
        return ", ".join(pairs[:DESCRIBED_VALUES])

    parts = [data.title, data.unit, *(f"{series.name} {listed(series.values)}" for series in data.series)]
    return readable("; ".join(part.strip() for part in parts if part))


def _number_format(data: Chart, places: int) -> str:
    return "#,##0" + ("." + "0" * places if places else "") + ('"%"' if data.unit == "%" else "")


def _set_font(pen: Pen, font: Any, size: float, colour: Colour) -> None:
    font.size = Centipoints(pen.hundredths(size))
    font.color.theme_color = MSO_THEME_COLOR.from_xml(colour.name)
    font.color.brightness = colour.brightness


def _paint(owner: Any, *parts: str) -> None:
    owner.format._element.get_or_add_spPr().extend(map(element, parts))


def _place_plot(chart: Any, left: float, top: float, width: float, height: float) -> None:
    area = chart._chartSpace.chart.plotArea
    for old in area.xpath("c:layout"):
        area.remove(old)
    sides = "".join(f'<c:{name} val="{v:.4f}"/>' for name, v in zip("xywh", (left, top, width, height), strict=True))
    modes = '<c:layoutTarget val="inner"/><c:xMode val="edge"/><c:yMode val="edge"/>'
    area.insert(0, element(f"<c:layout><c:manualLayout>{modes}{sides}</c:manualLayout></c:layout>"))


def _axes(pen: Pen, chart: Any, plot: Plot) -> None:
    data, categories, scale = plot.chart, chart.category_axis, chart.value_axis
    known = [value for series in data.series for value in series.values if value is not None]
    categories.major_tick_mark = scale.major_tick_mark = XL_TICK_MARK.NONE
    categories.tick_label_position = TICK_LABELS.LOW
    _paint(categories, pen.line(replace(pen.palette.rule, opacity=0.4)))
    _set_font(pen, categories.tick_labels.font, plot.size, pen.palette.text)
    categories._element.xpath("c:txPr/a:bodyPr")[0].set("rot", SLANTED if plot.category_step > 1 else "0")
    if plot.category_step > 1:
        skip = element(f'<c:tickLblSkip val="{plot.category_step}"/>')
        categories._element.insert_element_before(skip, "c:noMultiLvlLbl")

    scale.visible = scale.has_major_gridlines = data.type == "line" or not plot.labelled
    if scale.visible:
        _paint(scale, pen.line(None))
        _paint(scale.major_gridlines, pen.line(replace(pen.palette.rule, opacity=0.12), 0.75))
        _set_font(pen, scale.tick_labels.font, 12, pen.palette.muted)
        low, high = (min(known), max(known)) if data.type == "line" else (min(*known, 0), max(*known, 0))
        scale.major_unit = step = _axis_step(max(high - low, max(-low, high) / 20))
        scale.tick_labels.number_format = _number_format(data, max(-math.floor(math.log10(step)), 0))
        scale.tick_labels.number_format_is_linked = False
    # A bar's length is its value, so the axis takes in zero. Its far end is left free, for the data may be edited.
    if data.type != "line" and min(known) >= 0:
        scale.minimum_scale = 0
    elif data.type != "line" and plot.labelled:
        # Room for the labels of negative bars, between them and the categories.
        scale.minimum_scale = min(known) - (max(*known, 0) - min(known)) * 0.18
    if data.type != "line" and max(known) < 0:
        scale.maximum_scale = 0
    if plot.extent and any(plot.extent):
        scale.minimum_scale, scale.maximum_scale = plot.extent[0] * 1.25, plot.extent[1]


def _axis_step(span: float) -> float:
    """A round step that gives about five grid lines."""
    rough = max(span / 5, 1e-9) if span else 1
    power = 10.0 ** math.floor(math.log10(rough))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.8)


def _series_colour(pen: Pen, index: int) -> Colour:
    colours = pen.palette.series
    return replace(colours[index % len(colours)], opacity=0.6 ** (index // len(colours)))


def _bars(pen: Pen, chart: Any, plot: Plot) -> None:
    data, group = plot.chart, chart.plots[0]
    group.vary_by_categories = False
    group.gap_width = 55 if len(data.categories) > 3 else 90
    group.overlap = -6 if len(data.series) > 1 else 0
    stands_out = len(data.series) == 1 and readable(data.highlight) in filter(None, data.categories)
    for index, series in enumerate(group.series):
        series.invert_if_negative = False
        _paint(series, fill(pen.palette.quiet if stands_out else _series_colour(pen, index)))
    if stands_out:
        point = group.series[0]._element.get_or_add_dPt_for_point(data.categories.index(readable(data.highlight)))
        point.get_or_add_spPr().append(element(fill(_series_colour(pen, 0))))
        point.spPr.addprevious(element('<c:invertIfNegative val="0"/>'))
    if data.type == "bar":
        chart.category_axis.reverse_order = True
        top = (plot.legend_height + 24 * (not plot.labelled)) / plot.box.height
        _place_plot(chart, plot.category_share, top, 1 - plot.value_share - plot.category_share, 0.99 - top)


def _lines(pen: Pen, chart: Any, plot: Plot) -> None:
    for index, series in enumerate(chart.plots[0].series):
        colour = _series_colour(pen, index)
        series.smooth = False
        _paint(series, pen.line(colour, 3))
        few = len(plot.chart.categories) <= MOST_MARKERS or None in plot.chart.series[index].values
        series.marker.style = XL_MARKER_STYLE.CIRCLE if few else XL_MARKER_STYLE.NONE
        series.marker.size = 8
        _paint(series.marker, fill(colour), pen.line(colour))


def _slices(pen: Pen, chart: Any, plot: Plot) -> None:
    series = chart.plots[0].series[0]
    for index in range(len(plot.chart.categories)):
        look = series._element.get_or_add_dPt_for_point(index).get_or_add_spPr()
        look.extend(map(element, (fill(_series_colour(pen, index)), pen.line(Colour("bg1"), 2))))
    for angle in chart.plots[0]._element.xpath("c:firstSliceAng"):
        angle.getparent().remove(angle)
    chart.plots[0]._element.append(element(f'<c:firstSliceAng val="{plot.turn}"/>'))
    width, height = plot.diameter / plot.box.width, plot.diameter / plot.box.height
    _place_plot(chart, (1 - width) / 2, (1 - height) / 2, width, height)


def _label_values(pen: Pen, chart: Any, plot: Plot) -> None:
    data = plot.chart
    for series in chart.plots[0].series:
        labels = series.data_labels
        labels.show_value = True
        labels.show_category_name = data.type == "share"
        labels.position = XL_LABEL_POSITION.ABOVE if data.type == "line" else XL_LABEL_POSITION.OUTSIDE_END
        labels.number_format = _number_format(data, decimals(data))
        labels.number_format_is_linked = False
        _set_font(pen, labels.font, plot.size, pen.palette.text)
        labels.font.bold = len(data.series) == 1
        labels._element.xpath("c:txPr/a:bodyPr")[0].set("wrap", "none")
        for leader_lines in labels._element.xpath("c:showLeaderLines"):
            labels._element.remove(leader_lines)
        if data.type == "share":
            labels._element.append(element("<c:separator>: </c:separator>"))
