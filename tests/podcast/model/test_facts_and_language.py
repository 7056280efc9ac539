"""A line that fails is never spoken as it was."""

import pytest

from deercore.errors import DeercastError
from deercore.report import Paragraph, Report, Section, Table
from tests.servers.chat import in_turn, prompt_of

FERRIES = Report(
    title="Island ferries",
    language="en",
    sections=[
        Section(
            title="Traffic",
            blocks=[
                Paragraph(text="The island ferries carried 1,260,583 passengers in 2024, mostly during summer."),
                Paragraph(text="Ticket revenue fell by 12% because commuters switched to the new bridge."),
                Paragraph(text="The company plans to replace its oldest diesel ship with an electric one."),
            ],
        )
    ],
)
ASKING = "Ada: How busy were the island ferries?"
WRONG = "The ferries carried 1.62 million passengers in 2024."
RIGHT = "The ferries carried 1.26 million passengers in 2024."
REST = "Ada: And what about ticket revenue?\nBen: Ticket revenue fell by 12%, with commuters on the new bridge."
GERMAN = (
    "Ada: Wie viele Menschen sind denn eigentlich mit den Fähren zu den Inseln gefahren?\n"
    "Ben: Im Jahr 2024 waren es {} Millionen Fahrgäste, und die meisten davon kamen im Sommer.\n"
    "Ada: Und wie haben sich die Einnahmen aus den Fahrkarten in dieser Zeit entwickelt?\n"
    "Ben: Sie sind um 12 % gesunken, weil viele Pendler jetzt über die neue Brücke fahren."
)


def german_plan(request):
    return {"title": "Inselfähren", "hook": "Die Brücke", "parts": [{"title": "Verkehr", "question": "Wer fährt?"}]}


@pytest.fixture
def write_ferries(write):
    def write_ferries(*segments, language="en", strict=False, **replies):
        replies["segment"] = in_turn(*segments, "Nothing more.")
        return write(replies, FERRIES, minutes=0.6, language=language, strict=strict)

    return write_ferries


async def test_a_wrong_figure_is_rewritten_with_the_finding(write_ferries):
    episode = await write_ferries(f"{ASKING}\nBen: {WRONG}\n{REST}", mend=lambda request: f'Corrected line: "{RIGHT}"')
    [line] = [line for line in episode.lines if "million" in line.text]
    assert (line.text, line.writer, line.sources) == (RIGHT, "model", ["b1"])
    [finding] = episode.findings[RIGHT]
    assert (finding.draft, finding.ok) == (WRONG, False)
    assert finding.finding in episode.prompts("mend")[0]


@pytest.mark.parametrize("mended", [WRONG, WRONG.replace("1.62 million", "1.26 billion"), "Sorry about that!"])
async def test_a_line_that_stays_wrong_is_replaced_from_the_source(write_ferries, mended):
    episode = await write_ferries(f"{ASKING}\nBen: {WRONG}\n{REST}", mend=lambda request: mended)
    [line] = [line for line in episode.lines if "passengers" in line.text]
    assert line.writer == "builtin"
    assert "1.26 million" in line.text
    assert episode.findings[line.text][0].draft == WRONG
    assert any("replaced" in warning and "1.62" in warning for warning in episode.warnings)


async def test_a_figure_from_another_passage_does_not_choose_its_own_source(write_ferries):
    moved = "The company plans to replace 12% of its oldest diesel ships with electric ones."
    episode = await write_ferries(f"{ASKING}\nBen: {RIGHT}\nAda: {moved}")
    assert moved not in episode.text


@pytest.mark.parametrize("strict", [True, False])
async def test_strict_has_claims_without_figures_judged(write_ferries, strict):
    claim = "The company plans to scrap every diesel ship and close down."

    def judge(request):
        return "CONTRADICTED" if "scrap" in prompt_of(request) else "SUPPORTED"

    episode = await write_ferries(f"{ASKING}\nBen: {RIGHT}\nAda: {claim}", strict=strict, other=judge)
    assert (claim in episode.text) != strict
    assert any(check.kind == "claim" for checks in episode.findings.values() for check in checks) == strict


async def test_a_reply_in_the_wrong_language_is_asked_again(write_ferries):
    english = f"{ASKING}\nBen: {RIGHT}\n{REST}"
    episode = await write_ferries(english, GERMAN.format("1,26"), language="de", plan=german_plan)
    assert "wrong language. Write in German" in episode.prompts("segment")[1]
    assert "1,26 Millionen" in episode.text
    assert "ferries" not in episode.text
    assert (episode.plan.title, episode.plan.segments[1].title) == ("Inselfähren", "Verkehr")


async def test_in_translation_a_bad_line_is_dropped_with_its_question(write_ferries):
    stray = "Ada: The company plans to replace its oldest diesel ship with an electric one."
    episode = await write_ferries(f"{GERMAN.format('1,62')}\n{stray}", language="de", plan=german_plan)
    assert [line.text for line in episode.segments[1]] == [row[5:] for row in GERMAN.splitlines()[2:]]
    assert sum("dropped" in warning for warning in episode.warnings) == 2
    assert any("1,62" in check.draft for checks in episode.findings.values() for check in checks)


async def test_in_translation_a_lost_segment_fails_the_run(write_ferries):
    with pytest.raises(DeercastError, match=r"Verkehr.*wrong language"):
        await write_ferries(*[f"{ASKING}\nBen: {RIGHT}\n{REST}"] * 3, language="de", plan=german_plan)


async def test_chinese_from_an_english_report(write_ferries):
    chinese = "Ada：渡轮到底有多忙？\nBen：（笑）2024 年一共运送了 126 万名乘客，大多集中在夏天。"
    plan = {"title": "海岛渡轮", "hook": "大桥", "parts": [{"title": "客流", "question": "谁在坐船？"}]}
    episode = await write_ferries(chinese, language="zh", plan=lambda request: plan)
    assert episode.segments[1][1].text == "2024 年一共运送了 126 万名乘客，大多集中在夏天。"
    assert "海岛渡轮" in episode.text


async def test_a_chapter_title_with_a_wrong_figure_is_not_used(write_ferries):
    plan = {"title": "Ferries", "hook": "", "parts": [{"title": "Revenue fell 21%", "question": "Why?"}]}
    episode = await write_ferries(f"{ASKING}\nBen: {RIGHT}", plan=lambda request: plan)
    assert episode.plan.segments[1].title == "Traffic"


async def test_a_rounded_figure_finds_its_passage_among_others_on_the_subject(write):
    prose = "Island ferries are busy in summer, when tourists and passengers crowd the harbour and queue for hours."
    table = Table(header=["Ferries", "Passengers"], rows=[["All routes", "1,260,583"]])
    report = Report(title="Ferries", language="en", sections=[Section(blocks=[Paragraph(text=prose), table])])
    line = "Tourists crowd the harbour in summer, and the island ferries have 1.3 million passengers."
    episode = await write({"segment": in_turn(f"{ASKING}\nBen: {line}", "No more.")}, report, minutes=0.6)
    assert [each.sources for each in episode.lines if each.text == line] == [["b1", "b2"]]


async def test_habits_of_speech_are_not_repeats(write_ferries):
    answers = [RIGHT, "Mostly in summer.", "Ticket revenue fell by 12%."]
    questions = ["How busy?", "When?", "And revenue?"]
    episode = await write_ferries(
        "\n".join(f"Ada: {q}\nBen: Right. {a}" for q, a in zip(questions, answers, strict=True))
    )
    assert episode.text.count("Right.") == 3
