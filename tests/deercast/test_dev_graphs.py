"""The graph factories, called as `langgraph dev` calls them."""

from pathlib import Path
from pkgutil import resolve_name
from types import SimpleNamespace

import pytest

from deercore.readers.read import read_file
from tests.reports import read_json

GRAPHS = read_json(Path(__file__).parents[2] / "langgraph.json")["graphs"]


def open_graph(name, *, to_run, **options):
    config = {"configurable": {"thread_id": "thread", "graph_id": name, **options}}
    return resolve_name(GRAPHS[name])(config, SimpleNamespace(execution_runtime=to_run))


@pytest.mark.parametrize("name", ["research", "podcast", "slides"])
async def test_drawing_a_graph_writes_nothing(name, monkeypatch):
    monkeypatch.setenv("DEERCAST_SEARCH", "searxng")
    monkeypatch.setenv("SEARXNG_BASE_URL", "http://127.0.0.1:1")
    async with open_graph(name, to_run=False) as graph:
        assert graph.name == name
    assert not Path("out").exists()


@pytest.mark.parametrize(("name", "made"), [("podcast", "podcast.mp3"), ("slides", "slides.pptx")])
async def test_a_report_given_as_json_is_made_in_the_threads_folder(name, made, report, edge):
    async with open_graph(name, to_run=True, minutes=0.5) as graph:
        await graph.ainvoke({"report": read_file(report).report.model_dump(mode="json")})
    assert Path("out/dev/thread", made).is_file()
    assert read_json(Path("out/dev/thread/run.json"))["options"]["minutes"] == 0.5


async def test_research_takes_its_own_options(report):
    async with open_graph("research", to_run=True, docs=str(report), local=True) as graph:
        await graph.ainvoke({"question": "What does heating cost the libraries?", "attended": False})
    assert "31%" in Path("out/dev/thread/report.md").read_text("utf-8")
