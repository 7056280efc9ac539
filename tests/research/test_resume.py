"""A killed run goes on without repeating itself, and a finished one can be played back."""

import subprocess
import sys
import threading

import pytest
from typer.testing import CliRunner

from deercast.cli.main import app
from deercore.errors import InputError
from research.replay import recorded_events
from tests.research.world import FLEET_STEP, PLAN, QUESTION, YARD
from tests.servers.chat import Raw

COMMAND = [sys.executable, "-m", "deercast", "research", QUESTION, "--search", "tavily", "--yes", "--report-only"]


class Stopped(Exception):
    pass


def test_after_a_kill_no_search_and_no_model_call_is_repeated(web, model, tmp_path):
    model.changes["planner"] = PLAN + FLEET_STEP
    other_researcher_done, held = threading.Event(), threading.Event()

    def hold_the_second_round(request):
        if request.values["query"] == "Orvane passengers forecast":
            return Raw("", 400)
        if request.values["query"] == "Halden Yard founded" and not held.is_set():
            held.set()
            other_researcher_done.wait(60)
        return None

    web.faults["tavily"] = hold_the_second_round
    with subprocess.Popen([*COMMAND, "-o", "run"], stderr=subprocess.PIPE, encoding="utf-8") as process:
        assert any(line.startswith("[x] Traffic") for line in process.stderr) and held.wait(60)
        process.kill()
    other_researcher_done.set()
    assert not (tmp_path / "run" / "report.md").exists()

    resumed = subprocess.run([*COMMAND, "-o", "run"], capture_output=True, encoding="utf-8", check=True)
    queries = [request.values["query"] for request in web.asked("tavily")]
    assert [query for query in set(queries) if queries.count(query) > 1] == ["Halden Yard founded"], "never answered"
    assert len(model.calls) == len(set(model.calls))
    assert YARD[:-1] in (tmp_path / "run" / "report.md").read_text("utf-8")
    assert "Resuming" in resumed.stderr and "A search failed" in (tmp_path / "run" / "run.json").read_text("utf-8")


async def test_a_run_left_at_the_review_asks_again_or_goes_on_unattended(web, model, research):
    async def leave(review):
        raise Stopped(review.kind)

    for _ in range(2):
        with pytest.raises(Stopped, match="plan"):
            await research(reviewer=leave, depth="quick", search=["tavily"])
    assert (len(web.requests), len(model.calls)) == (1, 2)
    assert (await research(depth="quick", search=["tavily"])).sources
    assert len(model.prompts("planner")) == 1


async def test_another_question_does_not_resume_the_first(web, model, research):
    async def leave(review):
        raise Stopped

    with pytest.raises(Stopped):
        await research("Who founded Halden Yard?", reviewer=leave, depth="quick", search=["tavily"])
    done = await research(depth="quick", search=["tavily"])
    assert "Who founded" not in done.text + done.read("research/events.jsonl")


async def test_replay_shows_the_steps_and_asks_nothing(web, research, tmp_path):
    done = await research(search=["tavily"])
    with (done.folder / "research" / "events.jsonl").open("a", encoding="utf-8") as file:
        file.write('{"time": 1, "eve')
    web.requests.clear()
    played = CliRunner().invoke(app, ["replay", str(done.folder), "--speed", "0"])
    assert played.exit_code == 0 and not web.requests
    assert played.output.index(f"search: {QUESTION}") < played.output.index("finding: ") < played.output.index("[x]")
    with pytest.raises(InputError, match="no recorded research"):
        list(recorded_events(tmp_path))
