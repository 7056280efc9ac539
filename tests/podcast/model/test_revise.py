import pytest

from deercore.errors import DeercastError
from podcast.revise import revise_script
from podcast.script import Line, Script
from podcast.writers.builtin import BuiltinWriter
from tests.podcast.model.test_facts_and_language import FERRIES, RIGHT, WRONG
from tests.servers.chat import chat_server
from tests.servers.scriptwriter import materials, scriptwriter, task_of


@pytest.fixture
def script(make_run):
    rows = [
        ("Welcome", "male", "Hello Deer! Welcome to the show.", []),
        (
            "Welcome",
            "female",
            "So what is going on with the island ferries these days, and why should we care?",
            ["b1"],
        ),
        ("Welcome", "male", "Commuters have switched to the new bridge (my own aside, kept as typed).", ["b2"]),
        ("Traffic", "female", "How busy were they?", ["b1"]),
        ("Traffic", "male", "Busy, mostly during summer.", ["b1"]),
        ("Traffic", "female", "Ticket revenue fell by 12% [my note].", ["b2"]),
        ("Takeaways", "male", "An electric ship is planned.", ["b3"]),
        ("Takeaways", "female", BuiltinWriter(make_run(), FERRIES, "en").sign_off()[0].text, []),
    ]
    return Script(locale="en", lines=[Line(chapter=c, speaker=h, text=t, sources=s) for c, h, t, s in rows])


@pytest.fixture
def revise(make_run, script):
    async def revise(instruction, change, parts=(), **replies):
        replies |= {"locate": lambda request: {"parts": list(parts)}, "revise": lambda r: change(materials(r)[-1])}
        with chat_server(scriptwriter(**replies)) as server:
            run = make_run()
            async with run.resources:
                revised = await revise_script(run, FERRIES, script, instruction)
        return revised.lines, [task_of(request) for request in server.requests]

    return revise


async def test_a_shorter_intro_touches_only_the_intro(revise, script):
    lines, tasks = await revise(
        "make the intro shorter", lambda part: part.replace(" these days, and why should we care", "")
    )
    assert tasks == ["revise"]
    assert lines[1].text == "So what is going on with the island ferries?"
    assert (lines[1].writer, lines[1].chapter) == ("model", "Welcome")
    assert lines[:1] + lines[2:] == script.lines[:1] + script.lines[2:]


async def test_an_intro_that_the_model_cannot_shorten_is_cut(revise, script):
    lines, _ = await revise("make the intro shorter", lambda part: part + "\nAda: And there is even more to say.")
    assert lines == script.lines[:1] + script.lines[3:]


async def test_a_new_line_is_checked_again(revise, script):
    def change(part):
        return part.replace("Busy, mostly during summer.", WRONG)

    lines, _ = await revise("give the passenger count", change, [2], mend=lambda request: RIGHT)
    assert (lines[4].text, lines[4].sources) == (RIGHT, ["b1"])
    assert lines[:4] + lines[5:] == script.lines[:4] + script.lines[5:]


async def test_a_chapter_can_go_but_the_greeting_and_the_disclosure_stay(revise, script):
    lines, _ = await revise("keep nothing but the traffic chapter", lambda part: "REMOVED", [1, 3])
    assert lines == [script.lines[0], *script.lines[3:6], script.lines[-1]]


@pytest.mark.parametrize(
    ("change", "parts", "message"),
    [(str, [2], "changed nothing"), (lambda part: "Done!", [2], "no usable reply"), (str, [], "no part")],
)
async def test_no_change_is_no_success(revise, change, parts, message):
    with pytest.raises(DeercastError, match=message):
        await revise("mention the weather", change, parts)
