import pytest

from tests.slides.story.decks import deck_of, of_kind, table


@pytest.fixture
def deck(make_run):
    async def make(*lines, title="Yearly figures", **options):
        return await deck_of(make_run(**options), f"# {title}\n\n## {title}\n\n{table(*lines)}\n")

    return make


async def test_time_is_a_line_in_one_scale(deck):
    rows = ["2024 | 1.2 billion [3]", "2021 | 450 million", "2022 | n/a", "2023 | 980 million", "2020 | 300 million"]
    [slide] = of_kind(await deck("Year | Trips", *rows), "chart")
    assert (slide.chart.type, slide.chart.unit) == ("line", "billion")
    assert dict(zip(slide.chart.categories, slide.chart.series[0].values, strict=True)) == {
        "2020": 0.3,
        "2021": 0.45,
        "2023": 0.98,
        "2024": 1.2,
    }
    assert slide.title == "Trips rise from 300 million in 2020 to 1.2 billion in 2024"


async def test_a_ranking_follows_the_values_not_the_rank_column(deck):
    rows = [
        "1 | 《远山》/ Far Hills | 2021 | 12.5",
        "2 | 《近水》/ Near Water | 2019 | 8.25",
        "3 | 《长路》/ Long Road | 2023 | 30.1",
    ]
    [slide] = of_kind(
        await deck("排名 | 片名 | 上映年份 | 票房（亿元）", *rows, title="电影票房的年度排行榜单"), "chart"
    )
    assert slide.chart.categories == ["《长路》", "《远山》", "《近水》"]
    assert [series.values for series in slide.chart.series] == [[30.1, 12.5, 8.25]]
    assert slide.title == "《长路》的票房居首，达 30.1 亿元"


async def test_parts_of_a_whole_are_shares_without_their_total(deck):
    [slide] = of_kind(await deck("Mode | Share", "Bus | 20%", "Tram | 50%", "Bike | 30%", "Total | 100%"), "chart")
    assert (slide.chart.type, slide.chart.categories) == ("share", ["Tram", "Bike", "Bus"])


async def test_units_never_share_an_axis(deck):
    rows = ["North | $120 | 4%", "South | $340 | 9%", "East | $210 | 2%"]
    charts = [slide.chart for slide in of_kind(await deck("Region | Sales | Margin", *rows, slides=6), "chart")]
    assert [[series.name for series in chart.series] for chart in charts] == [["Sales"], ["Margin"]]


async def test_years_versions_and_ids_make_a_table_not_a_chart(deck):
    rows = ["Alder | 2019 | 1.2.0 | 4411", "Birch | 2021 | 2.0.1 | 9120", "Cedar | 2024 | 3.1.0 | 7005"]
    outline = await deck("Name | Year | Version | ID", *rows)
    assert not of_kind(outline, "chart")
    assert of_kind(outline, "table")[0].rows[0] == ["Alder", "2019", "1.2.0", "4411"]


async def test_this_period_stands_against_the_last_in_rescaled_amounts(deck):
    outline = await deck(
        "项目 | 本报告期 | 上年同期 | 增减（%）",
        "营业收入（元） | 12,000,000,000.00 | 10,000,000,000.00 | 20.00%",
        "净利润（元） | 900,000,000.00 | 1,200,000,000.00 | -25.00%",
        "研发费用（元） | 660,000,000.00 | 600,000,000.00 | 10.00%",
        "每股收益（元/股） | 0.90 | 1.20 | -25.00%",
        title="公司第一季度的主要财务数据",
        slides=5,
    )
    [figures], [chart] = of_kind(outline, "key_figures"), of_kind(outline, "chart")
    assert figures.title == "营业收入增长 20%，达 120 亿元"
    assert (figures.figures[1].value, figures.figures[1].detail) == ("9 亿元", "较上年同期 -25%")
    assert (chart.chart.unit, chart.chart.categories) == ("亿元", ["营业收入", "净利润", "研发费用"])
    assert {each.name: each.values for each in chart.chart.series} == {
        "上年同期": [100, 12, 6],
        "本报告期": [120, 9, 6.6],
    }


async def test_rows_under_different_headings_are_never_ranked_together(deck):
    ages = ["Age | ", "Young | 12%", "Adult | 31%", "Old | 18%"]
    regions = ["Region | ", "North | 44%", "South | 9%", "West | 25%"]
    charts = of_kind(await deck("Group | Cycling", *ages, *regions, slides=6), "chart")
    assert [slide.chart.categories for slide in charts] == [["Adult", "Old", "Young"], ["North", "West", "South"]]


async def test_a_long_table_continues_and_a_wide_one_says_what_it_left_out(deck):
    names = [f"{a}{b}ford" for a in "ABCD" for b in "aeiou"]
    rows = [
        f"{name} | " + " | ".join(f"{word} {name}" for word in ["a", "b", "c", "d", "e", "f", "g"]) for name in names
    ]
    slides = of_kind(await deck("Stop | One | Two | Three | Four | Five | Six | Seven", *rows), "table")
    assert len(slides) > 1
    assert [row[0] for slide in slides for row in slide.rows] == names
    assert all(slide.header == slides[0].header and "columns are left out" in slide.footnote for slide in slides)
