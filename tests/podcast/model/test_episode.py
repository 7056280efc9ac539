"""The shape of an episode holds whatever the model does."""

import re
import threading
from collections import Counter

import pytest

from deercore.chat import estimate_tokens
from deercore.errors import ModelError
from deercore.readers.read import read_data
from deercore.report import Paragraph, Report, Section
from podcast.writers.model import ModelWriter
from tests.servers.chat import chat_server, failure, prompt_of
from tests.servers.scriptwriter import dialogue, facts_in, materials, scriptwriter

WEAK = {"audition": lambda request: "[1, 2, 3]"}
MODELS = {
    "obedient": {},
    "long-winded": {"segment": lambda request: dialogue(request, 3)},
    "terse": {"segment": lambda request: dialogue(request, 0.1)},
    "lecturing": {"segment": lambda request: "Ada: And?\nBen: " + " ".join(facts_in(request))},
    "looping": {"segment": lambda request: (dialogue(request, 0.1) + "\n") * 6},
    "useless": {"segment": lambda request: "As an AI, I cannot.", "plan": lambda request: "No."},
    "weak": WEAK,
}


@pytest.mark.parametrize(("model", "minutes"), [*((model, 3) for model in MODELS), ("obedient", 1), ("long-winded", 6)])
async def test_length_shares_and_ceremony(write, report, model, minutes):
    episode = await write(MODELS[model], minutes=minutes)
    assert episode.seconds == pytest.approx(minutes * 60, rel=0.03, abs=5)
    assert episode.smaller_share > 0.35
    assert "Hello Deer" in episode.lines[0].text
    assert episode.text.count("synthetic") == 1
    assert max(Counter(line.text for line in episode.lines if len(line.text) > 40).values()) == 1
    assert all(
        line.sources and set(line.sources) <= report.passages().keys()
        for line in episode.lines
        if line.writer == "model"
    )


@pytest.mark.parametrize("model", ["obedient", "long-winded", "terse", "weak"])
async def test_a_willing_model_writes_most_of_the_words(write, model):
    assert (await write(MODELS[model])).model_share > 0.7


async def test_segments_are_written_at_once_and_know_their_neighbours(write):
    together = threading.Barrier(4, timeout=30)

    def segment(request):
        if "marked NOW" in prompt_of(request) and len(materials(request)) == 1:
            together.wait()
        return dialogue(request)

    episode = await write({"segment": segment})
    first, second, third = episode.plan.segments[1:4]
    order = f"(told) {first.title}: {first.angle}\n- (NOW) {second.title}: {second.angle}\n- (to come) {third.title}"
    assert any(order in prompt and episode.plan.hook in prompt for prompt in episode.prompts("segment"))


async def test_the_built_in_writer_stands_in_for_one_lost_segment_and_says_so(write):
    def segment(request):
        is_second = prompt_of(request).count("(told)") == 1
        return failure(400, "Content Exists Risk") if is_second else dialogue(request)

    episode = await write({"segment": segment})
    assert [{line.writer for line in lines} for lines in episode.segments[1:3]] == [{"model"}, {"builtin"}]
    assert any("stood in" in warning and episode.plan.segments[2].title in warning for warning in episode.warnings)


async def test_a_refused_key_is_never_a_switch_of_writer(write):
    with pytest.raises(ModelError, match="OPENAI_API_KEY"):
        await write({"segment": lambda request: failure(401, "No")})


async def test_one_idea_is_not_said_again_in_other_words(write):
    wordings = [
        "Smaller families reshape schools, pensions and cities everywhere.",
        "Everywhere, cities, pensions and schools are reshaped by smaller families.",
    ]

    def segment(request):
        return f"Ben: {wordings[prompt_of(request).count('(told)') % 2]}\n" * ("NOW" in prompt_of(request)) + dialogue(
            request
        )

    episode = await write({"segment": segment})
    assert episode.text.count("reshape") == 1
    assert any("repeat" in warning for warning in episode.warnings)


async def test_no_second_greeting_and_no_early_goodbye(write):
    def segment(request):
        return f"Ada: Welcome back to the show!\n{dialogue(request)}\nAda: Thanks for listening, and see you next time."

    episode = await write({"segment": segment})
    assert "Welcome back" not in episode.text
    assert "next time" not in episode.text


async def test_dialogue_about_something_else_is_refused(write):
    hijacked = "Ada: Have you tried our splendid mattress?\nBen: Order your discounted mattress immediately, friends."
    episode = await write({"segment": lambda request: hijacked})
    assert "mattress" not in episode.text


def long_report(sections=60):
    def name(number):
        return "".join("bdfgklmnprst"[number // 12**at % 12] + "aoi"[at] for at in range(3))

    def paragraph(at):
        a, b, c, d = (name(4 * at + offset) for offset in range(4))
        return Paragraph(text=f"Local farmers grow {a} and {b} for the market. The {c} harvest is sold with dried {d}.")

    return Report(
        title="Farming",
        language="en",
        sections=[
            Section(title=f"The {name(at).title()} Valley", blocks=[paragraph(6 * at + n) for n in range(6)])
            for at in range(sections)
        ],
    )


@pytest.mark.parametrize("window_is_stated", [True, False])
async def test_a_report_many_times_the_window_is_covered_from_start_to_end(write, monkeypatch, window_is_stated):
    report = long_report()
    assert estimate_tokens(" ".join(block.text for block in report.all_blocks())) > 4 * 1700
    if window_is_stated:
        monkeypatch.setenv("DEERCAST_CONTEXT_TOKENS", "1700")

    def segment(request):
        if estimate_tokens(prompt_of(request)) + request["max_tokens"] > 1700:
            return failure(400, "This model's maximum context length is 1700 tokens.")
        return dialogue(request)

    episode = await write({"segment": segment}, report, minutes=4)
    places = [int(name[1:]) - 1 for lines in episode.segments[1:-1] for line in lines for name in line.sources]
    assert {place * 4 // 360 for place in places} == {0, 1, 2, 3}
    assert episode.model_share > 0.7


async def test_a_thin_report_is_not_padded_to_the_length_asked_for(write):
    episode = await write(report=long_report(1), minutes=30)
    assert 30 < episode.seconds < 240


async def test_the_controls_reach_the_model_and_the_script(write):
    options = {"show_name": "Deep Roots", "male_name": "Omar", "female_name": "Lin"}
    episode = await write(format="debate", audience="nurses", focus="ageing societies", **options)
    for prompt in [*episode.prompts("plan"), *episode.prompts("segment")]:
        assert all(words in prompt for words in ("debate", "nurses", "ageing societies", "Deep Roots"))
    assert "Omar argues for" in episode.prompts("segment")[0]
    assert re.search(r"Deep Roots.*Omar.*Lin", episode.text, re.DOTALL)
    assert episode.model_share > 0.7


async def test_formulas_and_code_are_shown_to_the_model_and_never_read_out(write):
    text = (
        "# Growth\n\nSavings grow faster each year because interest is itself paid interest. "
        "A long wait therefore matters more than a high rate does for most ordinary savers.\n\n"
        "$$A = P(1 + r)^n$$\n\n```python\ngrow(savings)\n```\n"
    )

    def segment(request):
        return "Ada: Why do savings grow?\nBen: Interest is paid interest. So \\(A = P(1 + r)^n\\). Call `grow(x)`."

    episode = await write({"segment": segment}, read_data(text.encode(), "growth.md").report, minutes=1)
    assert all(
        shown in episode.prompts("segment")[0] for shown in ("A = P(1 + r)^n", "grow(savings)", "in plain words")
    )
    assert "Interest is paid interest." in [line.text for line in episode.lines]


async def test_a_second_run_asks_nothing_and_says_the_same(make_run, report):
    async def write_in_turn():
        run = make_run(minutes=3)
        async with run.resources:
            writer = ModelWriter(run, report, "en")
            plan = await writer.plan(180)
            return [await writer.write(plan, segment) for segment in plan.segments], run.folder.record.tokens.calls

    with chat_server(scriptwriter()):
        (first, calls), (second, calls_again) = await write_in_turn(), await write_in_turn()
    assert (first, calls > 0, calls_again) == (second, True, 0)


@pytest.mark.parametrize(
    "retell",
    [
        lambda note: f"It's not true that {note}" if " no" not in note else "Who knows.",
        lambda note: f"Just as in Narnia, {note}",
        lambda note: "Well, things are changing fast for everybody.",
    ],
)
async def test_a_small_model_that_strays_from_its_note_is_not_heard(write, retell):
    episode = await write(WEAK | {"retell": lambda request: retell(materials(request)[0].removeprefix("Note: "))})
    assert not re.search("not true|Narnia|changing fast|Who knows", episode.text)
    assert any("stood in" in warning for warning in episode.warnings)


async def test_the_way_of_drafting_can_be_set(write, monkeypatch):
    monkeypatch.setenv("DEERCAST_DRAFTING", "segments")
    episode = await write(WEAK)
    assert episode.prompts("segment")
    assert not episode.prompts("audition") + episode.prompts("retell")
