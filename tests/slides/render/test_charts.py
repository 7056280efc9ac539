import io
import zipfile

import pytest
from pptx.enum.chart import XL_CHART_TYPE

from tests.slides.render.inspection import named, schema_errors, words


def chart_slide(type, categories, *values, **fields):
    series = [{"name": f"Series {number}", "values": each} for number, each in enumerate(values)]
    return {
        "kind": "chart",
        "title": "T",
        "chart": {"type": type, "categories": categories, "series": series, **fields},
    }


def chart_on(slide):
    return named(slide, "Chart")[0].chart


def test_axis_ids_are_unsigned(make_deck):
    deck = make_deck(chart_slide("column", ["A", "B"], [1, 2]))
    ids = chart_on(deck.slides[0])._chartSpace.xpath(".//c:axId/@val | .//c:crossAx/@val")
    assert len(ids) == 6 and all(each.isdigit() for each in ids)
    assert schema_errors(deck.path) == []


def test_labels_stay_text_in_the_workbook(make_deck):
    slide = chart_slide("bar", ["=1+1", "https://example.org", "007"], [1, 2, 3])
    slide["chart"]["series"][0]["name"] = "=SUM(B2:B3)"
    blob = chart_on(make_deck(slide).slides[0]).part.chart_workbook.xlsx_part.blob
    with zipfile.ZipFile(io.BytesIO(blob)) as book:
        sheet, strings = book.read("xl/worksheets/sheet1.xml"), book.read("xl/sharedStrings.xml")
    assert b"<f>" not in sheet and b"hyperlink" not in sheet
    assert all(text in strings for text in (b"=1+1", b"=SUM(B2:B3)", b"007"))
    assert b'<c r="B4"><v>3</v>' in sheet


def test_gaps_and_negative_bars(make_deck):
    slide = make_deck(chart_slide("column", ["A", "B", "C"], [12.5, None, -3], unit="%", highlight="C")).slides[0]
    series = chart_on(slide).series[0]
    assert series.values == (12.5, None, -3)
    assert series._element.xpath(".//c:invertIfNegative/@val") == ["0", "0"]
    assert series.data_labels.number_format == '#,##0.0"%"'


def test_bars_start_at_zero_and_the_unit_is_shown(make_deck):
    slide = make_deck(chart_slide("bar", ["A", "B"], [98, 99], title="Sales", unit="USD million")).slides[0]
    assert chart_on(slide).value_axis.minimum_scale == 0
    assert "Sales (USD million)" in words(slide)


@pytest.mark.parametrize(
    ("slide", "drawn"),
    [
        (chart_slide("share", list("ABC"), [50, 30, 20]), XL_CHART_TYPE.PIE),
        (chart_slide("share", list("ABCD"), [99.7, 0.1, 0.1, 0.1]), XL_CHART_TYPE.BAR_CLUSTERED),
        (chart_slide("column", ["Telecommunications equipment"] * 10, [1] * 10), XL_CHART_TYPE.BAR_CLUSTERED),
        (chart_slide("line", [str(year) for year in range(1950, 2025)], [0] * 75), XL_CHART_TYPE.LINE),
    ],
)
def test_a_chart_takes_the_form_in_which_its_labels_can_be_read(make_deck, slide, drawn):
    (only,) = make_deck(slide).slides
    assert chart_on(only).chart_type == drawn


def test_a_pie_is_turned_so_that_the_labels_of_thin_slices_stand_apart(make_deck):
    slide = make_deck(chart_slide("share", list("ABCD"), [90, 4, 3, 3])).slides[0]
    (turn,) = chart_on(slide)._chartSpace.xpath(".//c:firstSliceAng/@val")
    assert 40 < int(turn) % 180 < 160


def test_too_many_bars_continue_on_the_same_scale(make_deck):
    deck = make_deck(chart_slide("bar", [f"Town {number}" for number in range(40)], list(range(40))))
    charts = [chart_on(slide) for slide in deck.slides]
    assert len(charts) > 1
    assert [value for chart in charts for value in chart.series[0].values] == list(range(40))
    assert {chart.value_axis.maximum_scale for chart in charts} == {39}
