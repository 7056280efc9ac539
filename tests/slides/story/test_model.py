import re

import pytest

from deercore.errors import DeercastError, ModelError
from deercore.facts import load_checks
from slides.revise import revise_outline
from slides.writers.reply import read_reply
from tests.servers.chat import chat_server, failure, prompt_of
from tests.slides.story.decks import FERRIES, deck_of, of_kind, report_of, table

OPERATIONS = """# Island Ferries

## Operations

- **Crews**: Every boat sails with a master and 14 deckhands.
- **Repairs**: Hulls are inspected in dry dock each spring.
- **Safety**: Lifeboat drills take place on the first Monday of the month.
"""
GOOD = """Sure! Here is the slide:

**Title:** Every boat is crewed, inspected and drilled.
- **Crews**: a master and 14 deckhands
- Repairs: dry dock each spring
- Safety: lifeboat drills every month
Notes: Each boat sails with a master. The hulls go into dry dock in the spring.
"""


def slide_prompts(server):
    return [prompt for prompt in map(prompt_of, server.requests) if "Write the slide" in prompt]


def writing(slide):
    def reply(request):
        prompt = prompt_of(request)
        return (
            "1 | points | Boats have crews, repairs and safety drills" if "number | form" in prompt else slide(prompt)
        )

    return reply


def echo(prompt):
    """A model that picks every entry, and titles each slide with words from its passages."""
    material = re.findall(r"<material>\n(.*?)\n</material>", prompt, re.DOTALL)
    if "number | form" in prompt:
        return re.sub(r"(?m)^(\d+)\. \[(\w+).*?\] ", r"\1 | \2 | ", material[0])
    words = re.findall(r"[A-Za-z]{4,}", " ".join(material[:2]))
    title, first, second = (" ".join(words[at::3][:5]) for at in range(3))
    return f"Title: {title}\n- {first}\n- {second}"


async def test_the_model_writes_each_slide_from_its_passages(make_run):
    with chat_server(writing(lambda prompt: GOOD)) as server:
        run = make_run(only="slides", audience="new deckhands", focus="safety")
        slide = (await deck_of(run, OPERATIONS)).slides[1]
    assert (slide.title, slide.writer) == ("Every boat is crewed, inspected and drilled", "model")
    assert (slide.points[0].heading, slide.points[0].text) == ("Crews", "A master and 14 deckhands")
    assert slide.notes.startswith("Each boat sails with a master.")
    assert (run.folder.record.writer, run.folder.record.model_share) == (run.chat.model, 1)
    assert all(words in slide_prompts(server)[0] for words in ("new deckhands", "about: safety", "Boats have crews"))


async def test_a_wrong_figure_is_sent_back_and_recorded(make_run):
    wrong = GOOD.replace("Every boat is crewed, inspected and drilled", "Every boat has 41 deckhands")
    with chat_server(writing(lambda prompt: GOOD if '"41' in prompt else wrong)):
        run = make_run()
        slide = (await deck_of(run, OPERATIONS)).slides[1]
    assert (slide.title, slide.writer) == ("Every boat is crewed, inspected and drilled", "model")
    checks = load_checks(run.folder.path / "checks.json")["slides"][2]
    assert [check.draft for check in checks if not check.ok] == ["Every boat has 41 deckhands"]


async def test_invented_repeated_and_echoed_points_are_dropped(make_run):
    extra = "- Profit: shareholders expect generous dividends after the merger\n- Hulls: dry dock each spring\n"
    extra += "- Point: a short phrase that supports the title\nNotes:"
    with chat_server(writing(lambda prompt: GOOD.replace("Notes:", extra))):
        slide = (await deck_of(make_run(), OPERATIONS)).slides[1]
    assert [point.heading for point in slide.points] == ["Crews", "Repairs", "Safety"]


async def test_a_small_model_may_only_shorten_the_reports_sentences(make_run):
    reply = """Title: American boats have the safest crews
- Hulls are inspected in dry dock
- Lifeboat drills on the first Monday
- Every boat sails with 14 deckhands
- Crews
- Safety repairs each month"""
    with chat_server(writing(lambda prompt: "[1, 3, 4]" if "follow from the note" in prompt else reply)):
        slide = (await deck_of(make_run(), OPERATIONS)).slides[1]
    assert slide.title == "Operations"
    assert [point.text.split()[0] for point in slide.points] == ["Hulls", "Lifeboat", "Every"]


async def test_the_builtin_slide_stands_in_and_the_run_says_so(make_run):
    with chat_server(lambda request: "I cannot help with that."):
        run = make_run(only="slides")
        slide = (await deck_of(run, OPERATIONS)).slides[1]
    assert (slide.writer, run.folder.record.model_share) == ("builtin", 0)
    assert any("no usable slide for “Operations”" in warning for warning in run.folder.record.warnings)


async def test_a_topic_title_gives_way_to_the_models_own_finding(make_run):
    reply = "Slide:\nTitle: Route Revenue\nTakeaway: The North route brings in the most revenue.\nNotes: North leads."
    with chat_server(writing(lambda prompt: reply)):
        [slide] = of_kind(await deck_of(make_run(), ROUTES), "chart")
    assert slide.title == "The North route brings in the most revenue"
    assert slide.takeaway.startswith("West follows")


async def test_a_refused_key_is_an_error_not_a_change_of_writer(make_run):
    with chat_server(lambda request: failure(401, "bad key")), pytest.raises(ModelError):
        await deck_of(make_run(), OPERATIONS)


async def test_chart_data_is_never_the_models_and_a_new_theme_calls_no_model(make_run, tmp_path, monkeypatch):
    plain = await deck_of(make_run("plain", slides=10))
    with chat_server(lambda request: echo(prompt_of(request))) as server:
        outline = await deck_of(make_run(slides=10))
        calls = len(server.requests)
        monkeypatch.setenv("DEERCAST_CACHE", str(tmp_path / "empty"))
        assert await deck_of(make_run(slides=10, theme="dark")) == outline
    assert len(server.requests) == calls
    assert len(outline.slides) == 10
    assert {slide.writer for slide in of_kind(outline, "chart")} == {"model"}
    assert [slide.chart for slide in of_kind(outline, "chart")] == [slide.chart for slide in of_kind(plain, "chart")]


ROUTES = "# Fleet\n\n## Sales\n\n" + table(
    "Route | Revenue (€)", "North | 2,400,000,000", "South | 700,000,000", "West | 900,000,000"
)
CHINESE = {"Fleet": "船队", "Sales": "销售", "Revenue": "收入", "North": "北线", "South": "南线", "West": "西线"}


def translating(request):
    prompt = prompt_of(request)
    if "You translate" in prompt:
        lines = "\n".join(re.findall(r"(?m)^\d+\. .*", prompt))
        return re.sub("|".join(CHINESE), lambda word: CHINESE[word[0]], lines)
    return (
        "1 | chart | North has most revenue"
        if "number | form" in prompt
        else "Title: 北线收入最高，达 24 亿欧元\nNotes: 北线领先。"
    )


async def test_labels_are_translated_and_data_is_only_rescaled(make_run):
    with chat_server(translating):
        outline = await deck_of(make_run(language="zh"), ROUTES)
    [slide] = of_kind(outline, "chart")
    assert (outline.language, outline.slides[0].title, slide.title) == ("zh", "船队", "北线收入最高，达 24 亿欧元")
    assert (slide.chart.categories, slide.chart.series[0].name) == (["北线", "西线", "南线"], "收入")
    assert (slide.chart.series[0].values, slide.chart.unit) == ([24, 9, 7], "亿欧元")


async def test_a_translation_that_fails_fails_the_run(make_run):
    with (
        chat_server(lambda request: "No."),
        pytest.raises(DeercastError, match="could not put the slides into Chinese"),
    ):
        await deck_of(make_run(language="zh"), ROUTES)


async def test_a_revision_touches_only_what_it_names(make_run):
    outline = await deck_of(make_run(slides=8))
    edits = [
        {"action": "remove", "slide": 2},
        {"action": "add", "slide": 3, "how": "crews, repairs and lifeboat drills"},
        {"action": "move", "slide": 8, "after": 1},
    ]
    with chat_server(
        lambda request: {"edits": edits} if "List the edits" in prompt_of(request) else GOOD.replace("14", "two")
    ):
        run = make_run(slides=8)
        revised = await revise_outline(run, report_of(FERRIES), outline, "Drop the agenda and cover operations")
        await run.resources.aclose()
    added = revised.slides.pop(3)
    assert revised.slides == [outline.slides[at] for at in (0, 7, 2, 3, 4, 5, 6)]
    assert added.title == "Every boat is crewed, inspected and drilled"
    assert "Operations" in added.notes


def test_replies_are_read_as_models_really_write_them():
    reply = read_reply(
        "## 标题：\n“船队更安静”\nSide: 电动\n1. key words: 安静\nSide: 柴油\n* 便宜\n"
        "Speaker notes:\n第一句。\n- 第二句。"
    )
    assert (reply.title, reply.points, reply.notes) == (
        "船队更安静",
        {"电动": ["安静"], "柴油": ["便宜"]},
        "第一句。 第二句。",
    )
