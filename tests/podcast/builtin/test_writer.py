import random
import string
from collections import Counter
from importlib.resources import files

import pytest

from deercore.errors import UsageError
from deercore.facts import FactChecker
from deercore.language import LANGUAGE_NAMES
from podcast.pace import line_seconds
from podcast.phrases import phrases_of
from podcast.plan import EpisodePlan, Segment
from podcast.writers.builtin import BuiltinWriter
from podcast.writers.builtin.material import Material
from tests.podcast.builtin.conftest import read

SMALL = """# Bees in town

Bees are essential to town gardens. The hive health index (HHI) rates each colony.

## Losses

Keepers lost 40% of their hives last winter. Hornets are a threat to every roof apiary.

## Honey

We sold our whole crop before the autumn fair. Honey prices are expected to rise further.
"""


def sample(language):
    return read((files("assets") / "samples" / f"{language}.md").read_text(encoding="utf-8"), language)


def long_report():
    """Forty sections of sentences that share no words, so that none is dropped as a repeat."""
    chance = random.Random(1)

    def word():
        return "".join(chance.choice("bdfglmnprt") + chance.choice("aeiou") for _ in range(2))

    def paragraph():
        return " ".join(f"The {word()} is {' '.join(word() for _ in range(chance.randint(5, 16)))}." for _ in range(4))

    return read(
        "# Survey\n\n"
        + "\n\n".join(f"## {word().title()}\n\n" + "\n\n".join(paragraph() for _ in range(6)) for _ in range(40))
    )


def seconds(lines, language="en"):
    return sum(line_seconds(line.text, language) for line in lines)


def script(lines):
    return " ".join(line.text for line in lines)


def warnings(events):
    return " ".join(event.text for event in events if event.type == "notice")


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("minutes", [1, 3, 5])
async def test_a_sample_makes_a_whole_traceable_episode(episode, language, minutes):
    report = sample(language)
    lines = await episode(report, minutes)
    assert seconds(lines, language) == pytest.approx(minutes * 60, rel=0.03)
    assert lines[0].text.startswith("Hello Deer")
    assert {"en": "synthetic", "zh": "合成"}[language] in script(lines[-2:])
    assert all(line.sources for line in lines[2:-2])
    checker = FactChecker(report)
    assert [check.finding for line in lines for check in checker.check(line.text, line.sources) if not check.ok] == []
    assert sum(len(line.text) for line in lines if line.speaker == "male") / len(script(lines)) == pytest.approx(
        0.5, abs=0.2
    )
    assert await episode(report, minutes) == lines


async def test_an_hour_is_met_without_wearing_out_a_phrase(episode):
    lines = await episode(long_report(), 60)
    assert seconds(lines) == pytest.approx(3600, rel=0.03)
    assert [
        text for text, times in Counter(line.text for line in lines).items() if times > (2 if len(text) <= 40 else 1)
    ] == []


async def test_a_short_episode_draws_on_the_whole_report(episode):
    report = long_report()
    places = {int(source[1:]) / len(report.passages()) for line in await episode(report, 5) for source in line.sources}
    assert {int(place * 2.99) for place in places} == {0, 1, 2}


async def test_a_thin_report_is_not_padded(episode):
    assert await episode(read(SMALL), 10) == await episode(read(SMALL), 60)


async def test_we_is_quoted_and_questions_fit(episode):
    lines = await episode(read(SMALL))
    assert "“We sold our whole crop before the autumn fair.”" in script(lines)
    answer = next(at for at, line in enumerate(lines) if line.text.startswith("Keepers lost 40%"))
    assert "losses" in lines[answer - 1].text
    fitting = [*phrases_of("en").choices["ask.figure"], *phrases_of("en").choices["about.plain"]]
    assert lines[answer - 1].text.endswith(tuple(phrase.format(subject="losses") for phrase in fitting))


def test_a_short_form_is_spelt_out_where_it_is_first_heard():
    glossary, explained = Material(read(SMALL), "", seek_doubts=False).glossary, set()
    assert glossary.explain("An HHI score fell.", explained) == "A hive health index (HHI) score fell."
    assert glossary.explain("The HHI fell.", explained) == "The HHI fell."


async def test_show_and_host_names(episode):
    first, second, *rest = await episode(read(SMALL), show_name="Hive {Talk}", male_name="Tom", female_name="Ana")
    assert (first.speaker, second.speaker) == ("male", "female")
    assert first.text.startswith("Hive {Talk}!")
    assert "Tom" in first.text
    assert "Ana" in second.text
    assert "Hello Deer" not in script(rest)


async def test_focus_and_format_change_the_script(episode):
    report = sample("en")
    usual = script(await episode(report, 3))
    assert script(await episode(report, 3, focus="Nigeria")).count("Nigeria") > usual.count("Nigeria")
    assert script(await episode(report, 3, format="brief")).count("?") < usual.count("?")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"format": "debate"}, "no argument"),
        ({"audience": "children"}, "--audience"),
        ({"focus": "submarines"}, "--focus"),
    ],
)
async def test_what_needs_a_model_is_warned_of(episode, events, options, words):
    await episode(read(SMALL), **options)
    assert words in warnings(events)


async def test_translating_needs_a_model_but_greeting_does_not(make_run):
    writer = BuiltinWriter(make_run(), read(SMALL), "de")
    assert "synthetisch" in script(writer.sign_off())
    assert "Willkommen" in script(writer.greeting())
    with pytest.raises(UsageError, match="OPENAI_MODEL"):
        await writer.plan(60)


async def test_a_language_with_no_phrases_gets_no_english(episode, events):
    lines = await episode(read("# Abelhas\n\nAs abelhas visitam os jardins da cidade todos os dias.", "pt"))
    assert (
        script(lines) == "Hello Deer! Abelhas. As abelhas visitam os jardins da cidade todos os dias. "
        "As vozes deste episódio são sintéticas."
    )
    assert "Portuguese" in warnings(events)


async def test_it_stands_in_for_a_segment_of_another_plan(make_run):
    report = sample("en")
    block_ids = list(report.passages())[4:14]
    segment = Segment(index=1, kind="body", title="Growth", block_ids=block_ids, seconds=45)
    lines = await BuiltinWriter(make_run(), report, "en").write(
        EpisodePlan(title="T", language="en", segments=[segment]), segment
    )
    assert seconds(lines) == pytest.approx(45, rel=0.05)
    assert {source for line in lines for source in line.sources} <= set(block_ids)


def test_restate_gives_the_reports_own_figure(make_run):
    report = read(SMALL)
    writer, block_ids = BuiltinWriter(make_run(), report, "en"), list(report.passages())
    assert writer.restate(block_ids, "Keepers lost 90% of hives").text == "Keepers lost 40% of their hives last winter."
    assert writer.restate(block_ids, "Submarines dive deep") is None


@pytest.mark.parametrize("language", ["zh", "es", "de", "fr", "ja"])
def test_each_phrase_file_has_every_phrase_and_no_unknown_field(language):
    def fields(choices):
        return {name for choice in choices for _, name, _, _ in string.Formatter().parse(choice) if name}

    english, own = phrases_of("en").choices, phrases_of(language).choices
    for name, choices in english.items():
        if not name.startswith(("currency.", "unit.", "per.")):
            assert fields(own[name]) <= fields(choices) | {"prior_label"}, name


def test_every_language_has_its_own_disclosure():
    assert len({phrases_of(language).say("close.sign_off", show="") for language in LANGUAGE_NAMES}) == len(
        LANGUAGE_NAMES
    )
