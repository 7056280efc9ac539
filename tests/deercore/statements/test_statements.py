import pytest

from deercore.readers.read import read_data
from deercore.report import Paragraph, Report, Section
from deercore.statements import statements, topics


def read(markdown, language="en"):
    report = read_data(markdown.encode(), "report.md", min_words=1).report
    return report.model_copy(update={"language": language})


def in_order(report):
    return sorted(statements(report), key=lambda each: each.position)


def said(text, language="en", heading="Bees"):
    report = Report(title="T", language=language, sections=[Section(title=heading, blocks=[Paragraph(text=text)])])
    return [each.text for each in in_order(report)]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "This makes the winter much harder for small hives."),
        ("en", "In most years, these losses are made good by summer."),
        ("en", "The losses by region are shown in Table 3."),
        ("en", "The full data set is hosted at https://example.org/bees for all readers."),
        ("en", r"The colony grows whenever \(r > 1\) holds for a season."),
        ("en", "Keepers should call `hive.open()` before any inspection."),
        ("en", "The winter losses were first described by [4]."),
        ("en", "All rights reserved by the publisher and its partners."),
        ("en", "and the queen left the hive before the spring came."),
        ("zh", "这些损失通常在夏季之前就能得到弥补。"),
        ("zh", "各地区蜂群的损失情况如下表所示。"),
        ("zh", "公司董事会保证报告内容不存在虚假记载或重大遗漏。"),
        ("es", "Esto hace que el invierno sea mucho más duro."),
        ("fr", "Cette baisse rend l'hiver beaucoup plus difficile."),
        ("de", "Dadurch wird der Winter für kleine Völker härter."),
        ("ja", "これは小さな群れにとって大きな負担である。"),
    ],
)
def test_what_cannot_stand_alone_is_no_statement(language, text):
    assert said(text, language) == []


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("Mites weaken a hive in winter (Ng et al., 2019) [3].", "Mites weaken a hive in winter."),
        ("Keepers lost 1,234,567 hives last winter.", "Keepers lost 1.23 million hives last winter."),
        ("However, wild bees did better in towns.", "Wild bees did better in towns."),
        ("A hive holds ~40 frames (excluding spares).", "A hive holds about 40 frames (excluding spares)."),
        (r"Each hive \(h\) has a single laying queen.", "Each hive has a single laying queen."),
        ("We found that our traps caught most mites.", "The authors found that their traps caught most mites."),
    ],
)
def test_a_sentence_is_cleaned_for_the_ear(text, spoken):
    assert said(text) == [spoken]


def test_a_sentence_that_leans_on_the_last_is_its_sequel():
    first, second = in_order(
        read("Mites spread quickly between hives. This kills weak ones. But strong hives recover by summer.")
    )
    assert first.sequel == ("This kills weak ones.",)
    assert (second.text, second.linked) == ("Strong hives recover by summer.", "But strong hives recover by summer.")


def test_we_is_the_authors_in_a_paper_but_not_in_a_company_report():
    text = "We opened twelve new apiaries in the north."
    assert said(text, heading="Methods") == ["The authors opened twelve new apiaries in the north."]
    (statement,) = statements(read(f"# Our year\n\n{text}"))
    assert (statement.text, statement.first_person) == (text, True)


@pytest.mark.parametrize(
    ("markdown", "sentence"),
    [
        (
            "The causes include:\n\n- Mites\n- Cold winters\n- Sprays",
            "The causes include mites, cold winters and sprays.",
        ),
        ("- **Oxalic acid:** Reduces mite counts in winter", "Oxalic acid reduces mite counts in winter."),
        (
            "- **Forage:** Fewer wild flowers near farms",
            "On forage, the report points to fewer wild flowers near farms.",
        ),
        (
            "Honey sales:\n\n- Shops: $4 million\n- Markets: $1 million",
            "Honey sales: $4 million for shops and $1 million for markets.",
        ),
        (
            "## Recommendations\n\n- Treat every hive before the frost",
            "The advice is to treat every hive before the frost.",
        ),
    ],
)
def test_bullets_become_whole_sentences(markdown, sentence):
    assert [each.text for each in statements(read(f"# Bees\n\n{markdown}"))] == [sentence]


def test_an_announced_list_stays_with_its_announcement():
    (statement,) = statements(
        read(
            "# Bees\n\nA hive goes through two seasons.\n\n"
            "1. Growth: the queen lays daily.\n2. Rest: the bees stay inside."
        )
    )
    assert statement.sequel == ("Growth: the queen lays daily.", "Rest: the bees stay inside.")
    assert statement.block_ids == ["b1", "b2"]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Keepers lost 40% of their hives last year.", "figure"),
        ("Hives fail because mites carry viruses.", "cause"),
        ("Wild bees fly further than kept bees.", "contrast"),
        ("Swarming refers to the departure of a queen.", "definition"),
        ("Hornets are a threat to every hive.", "risk"),
        ("Keepers should count mites every month.", "recommendation"),
        ("Honey prices are expected to rise further.", "forecast"),
        ("Bees visit clover on warm days.", "plain"),
    ],
)
def test_kinds(text, kind):
    assert statements(read(text))[0].kind == kind


PARTS = "# Bees\n\n" + "\n\n".join(
    f"## {number}. {name}\n\n" + f"Keepers study {name.lower()} closely in every season. " * 3
    for number, name in enumerate(["Mites", "Forage", "Honey", "Winter"], 1)
)


def test_focus_lifts_statements_and_topics():
    report = read(PARTS)
    assert "honey" in statements(report, "honey")[0].text
    assert max(topics(report, 4, "honey"), key=lambda topic: topic.weight).title == "Honey"


@pytest.mark.parametrize(
    ("count", "titles"), [(4, ["Mites", "Forage", "Honey", "Winter"]), (2, ["Mites and Forage", "Honey and Winter"])]
)
def test_topics_cover_the_report_in_order(count, titles):
    report = read(PARTS)
    found = topics(report, count)
    assert [topic.title for topic in found] == titles
    assert [block_id for topic in found for block_id in topic.block_ids] == list(report.passages())
    assert sum(topic.weight for topic in found) == pytest.approx(1)


def test_text_with_no_headings_is_titled_by_its_key_phrases():
    texts = ["Varroa mites are small. Varroa mites do harm.", "Clover honey is pale. Clover honey is sweet."]
    report = Report(title="Bees", language="en", sections=[Section(blocks=[Paragraph(text=text) for text in texts])])
    assert [topic.title for topic in topics(report, 2)] == ["Varroa mites", "Clover honey"]
