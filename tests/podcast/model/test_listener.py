"""What a small model may say as the listening host."""

import pytest

from podcast.writers.model.desk import Desk
from podcast.writers.model.listener import Listener
from podcast.writers.model.turn import Turn, without_gaps
from tests.servers.chat import chat_server
from tests.servers.scriptwriter import scriptwriter

ANSWER = Turn("male", "Families shrink when children survive infancy and girls stay in school.")
PLAIN = "Why do families shrink?"


@pytest.fixture
def listening(make_run, report):
    async def say(part, **replies):
        with chat_server(scriptwriter(**{task: lambda _, text=text: text for task, text in replies.items()})) as server:
            run = make_run()
            async with run.resources:
                return await getattr(Listener(Desk(run, report, "en")), part)(ANSWER), server.requests

    return say


async def test_a_casual_question_is_asked_after_example_turns(listening):
    question, [request] = await listening("question", chat_question="So why do families actually shrink?")
    assert question == "So why do families actually shrink?"
    assert [message["role"] for message in request["messages"]][:4] == ["system", "user", "assistant", "user"]


@pytest.mark.parametrize(
    "casual",
    [
        "And what's the solution for families?",
        "Why do these families shrink?",
        "Do families shrink when children survive infancy and girls stay in school?",
    ],
)
async def test_a_question_that_strays_points_at_nothing_or_tells_all_is_replaced(listening, casual):
    question, _ = await listening("question", chat_question=casual, question=PLAIN)
    assert question == PLAIN


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ("So it starts at home. And more besides.", "So it starts at home."),
        ("That's 40 percent fewer.", ""),
        ("Just like in Sweden.", ""),
        ("So money doesn't matter.", ""),
        ("Families shrink when children survive.", ""),
    ],
)
async def test_a_reaction_adds_no_fact_and_is_no_echo(listening, reply, said):
    assert (await listening("reaction", react=reply))[0] == said


def test_a_reaction_goes_with_its_dropped_answer():
    question, reaction = Turn("female", PLAIN), Turn("female", "So it starts at home.", reacts=True)
    assert without_gaps([ANSWER, reaction, question, None, reaction]) == [ANSWER, reaction]
