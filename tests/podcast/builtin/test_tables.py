import pytest

from podcast.writers.builtin.material import Material
from tests.podcast.builtin.conftest import read


def told(rows, language="en"):
    header, *body = rows
    markdown = "\n".join(f"| {row} |" for row in [header, " | ".join("---" for _ in header.split("|")), *body])
    material = Material(read(f"# Report\n\n{markdown}", language), "", seek_doubts=False)
    assert all(material.is_sound(each) for each in material.ranked)
    return [material.words(each) for each in sorted(material.ranked, key=material.place)]


@pytest.mark.parametrize(
    ("rows", "wanted", "unwanted"),
    [
        (["Region | Hives", "North | 120", "South | 340", "West | 75", "Total | 535"], ["340", "75"], ["535", "120"]),
        (
            ["Year | Hives", "2020 | 410", "2021 | 520", "2022 | 480", "2023 | 450"],
            ["410 in 2020", "520 in 2021", "450 in 2023"],
            ["480"],
        ),
        (["Shop | Sales ($m)", "Town | 1,250", "Farm | 30", "Web | 400"], ["$1.25 billion", "$30 million"], ["1,250"]),
        (
            [
                "Metric | 2024 | 2023 | Change",
                "Revenue | $170,360,448,000 | $124,944,397,000 | 36.35%",
                "Profit | $900 | $1,000 | -10%",
            ],
            ["$170.4 billion", "36.35%"],
            ["highest", "448"],
        ),
    ],
)
def test_a_table_is_told_by_its_shape(rows, wanted, unwanted):
    first = told(rows)[0]
    assert [words for words in wanted if words not in first] == []
    assert [words for words in unwanted if words in first] == []


def test_a_filing_is_rounded_and_gives_its_reasons():
    rows = [
        "项目 | 本期 | 上年同期 | 变动原因",
        "营业收入（元） | 21,345,678,000.00 | 18,000,000,000.00 | 主要是蜂蜜销量增加所致",
        "净利润（元） | 900,000,000.00 | 950,000,000.00 | 主要是运费上涨所致",
    ]
    first = told(rows, "zh")[0]
    assert "213.5 亿元" in first
    assert first.endswith("主要是蜂蜜销量增加所致。")


def test_a_table_of_words_is_told_in_sentences():
    first = told(["Pest | Season", "Mites | autumn", "Moths | summer", "Mice | winter"])[0].lower()
    assert "mites, moths and mice." in first
    assert first.endswith("mites, the season is autumn.")


def test_a_table_whose_header_is_data_is_not_told():
    assert told(["North | 45,116 | 3.6", "South | 7,086 | 7.2", "West | 5,520 | 9.1"]) == []
