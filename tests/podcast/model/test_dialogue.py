import pytest

from podcast.writers.model.desk import Desk
from podcast.writers.model.dialogue import read_line, read_turns, with_names_exchanged


@pytest.fixture
def make_desk(make_run, report, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1")
    return lambda **options: Desk(make_run(model="unused", **options), report, "en")


@pytest.mark.parametrize(
    "reply",
    [
        "Ada: Why?\nBen: It rained. A lot.",
        "Here is the dialogue:\n\n**Ada:** Why?\n\n**Ben:** It rained. A lot.\n\nI hope this helps!",
        "## Part two\n1. **Ada**: Why?\n2. **Ben** (laughing): It rained.\nA lot.",
        "ADA:\nWhy?\n\nBEN:\nIt rained. A lot.\nNote: I kept it short.",
        '- Host 1: "Why?"\n- Host 2: "It rained. A lot."',
        "Ada: Why, Ben?\n[music]\nBen: Ada, it rained. A lot.",
        '{"lines": [{"speaker": "female", "text": "Why?"}, {"speaker": "male", "paragraph": "It rained. A lot."}]}',
    ],
)
def test_dialogue_is_read_as_models_write_it(make_desk, reply):
    turns = read_turns(reply, make_desk(), "female")
    assert [(turn.speaker, turn.text) for turn in turns] == [("female", "Why?"), ("male", "It rained. A lot.")]


@pytest.mark.parametrize(
    "text",
    [
        '<speak>It <emphasis level="strong">really</emphasis> rained.<break time="1s"/></speak>',
        "&lt;speak&gt;It really rained.&lt;/speak&gt;",
        "(laughs) It really rained. [pause]",
        "*leans in* It *really* rained. *sighs*",
        "It **really** rained [3]. 🌧️",
        "It _really_ [rained](http://example.com).",
        "It really rained. See https://example.com/rain for more.",
        "It really rained. That is $x_1 = y^2$.",
    ],
)
def test_nothing_but_speech_is_left(make_desk, text):
    assert [turn.text for turn in read_turns(f"Ben: {text}", make_desk(), "male")] == ["It really rained."]


def test_prices_and_comparisons_are_speech(make_desk):
    text = "It cost $5 million, not $7 million, for ages < 5 and > 60."
    assert [turn.text for turn in read_turns(f"Ben: {text}", make_desk(), "male")] == [text]


def test_a_line_that_changes_host_addresses_the_other(make_desk):
    desk = make_desk(male_name="Mark", female_name="Lin")
    assert with_names_exchanged("Well, Mark, what did Mark Twain say?", desk) == "Well, Lin, what did Mark Twain say?"


@pytest.mark.parametrize(
    "reply",
    [
        '"So, it rained."',
        "<material>\nSo, it rained.\n</material>",
        "Note: Precipitation occurred.\nSpoken: So, it rained.\n\nNote: Snow fell.",
        "Here is the spoken version:\n\nFriendly Host: So, it rained.\nCo-Host: Did it?",
    ],
)
def test_one_line_is_read_as_small_models_write_it(make_desk, reply):
    assert read_line(reply, make_desk()) == "So, it rained."
