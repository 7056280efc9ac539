import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deercore.report import Table
from deercore.tables import Measure, analyse


def facts_of(text, language="en", heading="", **about):
    header, *rows = [[cell.strip() for cell in line.split("|")] for line in text.split(";")]
    return analyse(Table(header=header, rows=rows, **about), language, heading)


def values(series):
    return {point.label: point.value for point in series.points}


def groups(facts):
    return [[series.name for series in group] for group in facts.groups]


def test_years_down_the_side_are_a_time_series_from_the_earliest_on():
    facts = facts_of("Year|Bus trips (m)|Tram trips (m); 2020|38.2|19.6; 2015|52.3|n/a; 2010|45.9|12.1")
    assert facts.shape == "time_series"
    assert list(values(facts.series[0]).items()) == [("2010", 45.9e6), ("2015", 52.3e6), ("2020", 38.2e6)]
    assert facts.series[0].highest.label == "2015"
    assert groups(facts) == [["Bus trips", "Tram trips"]]
    assert len(facts.series[1].points) == 2


@pytest.mark.parametrize(
    "periods", ["2022|2023|2024", "FY22|FY23|FY24", "Q1|Q2|Q3", "Nov|Dec|Jan", "2023A|2024E|2025E"]
)
def test_periods_across_the_top_give_a_series_for_each_row(periods):
    facts = facts_of(f"Region|{periods}; North|10|12|15; South|8|7|9; Total|18|19|24")
    assert facts.shape == "time_series"
    assert [[point.value for point in series.points] for series in facts.series] == [[10, 12, 15], [8, 7, 9]]
    assert groups(facts) == [["North", "South"]]


def test_ranks_years_versions_and_ids_are_no_values():
    facts = facts_of("#|App|Launched|Version|Store ID|Users; 1|Ash|2019|3.1|4410|1,950; 2|Elm|2021|2.4|9032|2010")
    assert [column.kind for column in facts.columns] == ["rank", "text", "year", "id", "id", "amount"]
    assert [values(series) for series in facts.series] == [{"Ash": 1950, "Elm": 2010}]


def test_amounts_that_look_like_years_are_amounts():
    assert facts_of("Plant|Output (tonnes); A|1990; B|2010").series[0].measure == Measure(unit="tonne")
    assert facts_of("Plant|Staff; A|1650; B|2100").shape == "ranking"


@pytest.mark.parametrize("name", ["Total", "合计", "Group"])
def test_a_total_is_not_ranked_among_its_parts(name):
    facts = facts_of(f"Region|Sales; North|40; South|35; of which islands|5; West|25; {name}|100")
    assert facts.shape == "parts"
    assert values(facts.series[0]) == {"North": 40, "South": 35, "West": 25}
    assert facts.series[0].total.value == 100


def test_a_year_is_no_total_because_it_happens_to_be_a_sum():
    assert len(facts_of("Year|Sales; 2021|10; 2022|20; 2023|30; 2024|60").series[0].points) == 4


def test_only_shares_of_one_whole_are_parts():
    assert facts_of("Fuel|Share (%); Gas|50.2; Wind|30.1; Coal|19.8").shape == "parts"
    assert facts_of("Tool|Used by; Git|90%; Vim|30%; Make|25%").shape == "ranking"
    assert facts_of("Tool|Growth; Git|50%; Vim|30%; Make|20%").shape == "ranking"


def test_units_never_share_an_axis():
    facts = facts_of(
        "Shop|Sales ($k)|Costs ($k)|Rent (€k)|Staff|Tills|Margin|Growth;"
        "A|900|700|80|30|12|22%|4%; B|500|450|60|20|9|10%|7%"
    )
    assert groups(facts) == [["Sales", "Costs"], ["Rent"], ["Staff"], ["Tills"], ["Margin"], ["Growth"]]


def test_a_total_column_stands_apart_from_its_parts():
    facts = facts_of("Shop|Food|Drink|Total; A|$9|$7|$16; B|$5|$4|$9")
    assert groups(facts) == [["Food", "Drink"], ["Total"]]


@pytest.mark.parametrize(
    "table",
    [
        "Firm|Raised; A|$5 million; B|€7 million; C|$2 million",
        "Metric|Value; Ships|120; Cranes|5; Berths|14",
        "Item|Value; Revenue|120; Net income|15; Employees|900",
        "Name|Value; Depth (km)|12; Load (kg)|15",
    ],
)
def test_rows_that_do_not_compare_give_no_series(table):
    facts = facts_of(table)
    assert (facts.shape, facts.series) == ("measures", [])


def test_this_period_is_set_against_the_last():
    facts = facts_of(
        "|本报告期|上年同期|增减（%）; 营业收入（元）|1,200.00|1,000.00|20.00%; 每股收益（元/股）|0.80|1.00|-20.00%;"
        "净资产收益率|4.5%|3.0%|1.5%; 财务费用（元）|-900|-100|800%",
        "zh",
    )
    assert (facts.shape, facts.series) == ("versus_prior", [])
    told = [(c.name, c.current.value, c.prior.value, c.percent and c.percent.value) for c in facts.changes]
    assert told == [
        ("营业收入", 1200, 1000, 20),
        ("每股收益", 0.8, 1, -20),
        ("净资产收益率", 4.5, 3, None),
        ("财务费用", -900, -100, None),
    ]
    assert facts.changes[1].current.measure == Measure("money", "CNY", per="股")


@pytest.mark.parametrize("periods", ["2025/3/31|2024/12/31", "2025 年 1-3 月|2024 年 1-3 月", "期末余额|期初余额"])
def test_the_later_period_is_the_current_one(periods):
    (change,) = facts_of(f"科目|{periods}; 存货|15|11", "zh", unit="单位：万元").changes
    assert (change.current.value, change.prior.value, change.current.quantity.currency) == (150_000, 110_000, "CNY")


def test_a_unit_line_does_not_reach_rates_or_amounts_per_share():
    facts = facts_of(
        "|2024|2023; Revenue|1,840|1,600; Earnings per share|$2.10|$1.90; Margin|14%|17%",
        unit="(in millions of dollars, except per share data)",
    )
    assert [change.current.value for change in facts.changes] == [1.84e9, 2.1, 14]


def test_a_headings_unit_serves_only_where_no_header_has_one():
    assert facts_of("Item|Spend; Tea|4; Rice|9", heading="Spend (JPY)").series[0].measure.currency == "JPY"
    facts = facts_of("Age|Size|Food (¥/mo); 60–69|2.3|660; 70+|2.0|570", heading="Spend (JPY)")
    assert [(series.measure.kind, series.order) for series in facts.series] == [("number", "bands"), ("money", "bands")]


def test_a_columns_clear_cells_settle_its_notation():
    assert values(facts_of("Town|Sum; A|1.234; B|12,5").series[0]) == {"A": 1234, "B": 12.5}
    assert values(facts_of("Stadt|Summe; A|1.234; B|12.5", "de").series[0]) == {"A": 1.234, "B": 12.5}


def test_a_currency_sign_on_the_first_and_total_rows_serves_for_all():
    facts = facts_of("Cost|Sum; Rent|$40; Fuel|35; Pay|25; Total|$100")
    assert (facts.shape, facts.series[0].measure.currency) == ("parts", "USD")


def test_grouped_rows_are_named_with_their_group():
    facts = facts_of("Set|Model|Score; Small|Ash|61.5; |Elm|64.0; Large|Ash|70.2; |Elm|69.9")
    assert facts.labels == ["Ash (Small)", "Elm (Small)", "Ash (Large)", "Elm (Large)"]


def test_a_varied_setting_labels_the_rows():
    facts = facts_of("Batch size|Accuracy; 8|71.2; 32|74.9; 128|75.5")
    assert [(series.name, series.order) for series in facts.series] == [("Accuracy", "bands")]


def test_an_estimates_error_is_no_series():
    assert groups(facts_of("Term|Estimate|Std. Error|p; Slope|0.21|0.04|0.01; Width|0.35|0.09|0.02")) == [["Estimate"]]


def test_a_survey_compares_rates_within_each_heading():
    facts = facts_of(
        "Group|2021 Cyclists no.|2021 Cyclists (%)|2023 Cyclists no.|2023 Cyclists (%); Sex||||;"
        "Male|40|(4.7)|50|(5.1); Female|30|(3.9)|45|(4.4); Town||||; Male|9|(2.0)|8|(1.5); Other|7|(6.0)|9|(7.5)"
    )
    assert (facts.series[0].section, values(facts.series[0])) == ("Sex", {"Male": 5.1, "Female": 4.4})
    assert all(len({series.section for series in group}) == 1 for group in facts.groups)
    assert [(change.name, change.direction) for change in facts.changes][1:3] == [("Female", 1), ("Male (Town)", -1)]


@pytest.mark.parametrize("caption", [r"Top-\(k\) accuracy", "Accuracy (b)"])
def test_a_letter_in_a_caption_is_no_scale(caption):
    assert facts_of("Model|Score; Ash|44.9; Elm|43.5", caption=caption).series[0].highest.value == 44.9


def test_words_alone_are_text():
    assert facts_of("Cipher|Basis; AES-256|Rounds; BB84|Photons").shape == "text"


CELLS = st.sampled_from(
    ["", "n/a", "0", "1", "-3", "2020", "2021", "Q1", "5%", "$4", "1.234,5", "Total", "Ash", "Change", "(m)"]
)


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.integers(1, 4).flatmap(lambda width: st.lists(st.lists(CELLS, min_size=width, max_size=width), min_size=1)))
def test_any_series_has_one_measure_and_no_total(grid):
    facts = analyse(Table(header=grid[0], rows=grid[1:]), "en")
    for series in facts.series:
        assert {point.measure for point in series.points} == {series.measure}
        assert len({facts.roles[point.row] for point in series.points}) == 1
        assert all(facts.columns[point.column].has_values for point in series.points)
