"""MCP over each transport, with a real server."""

import json
import os
import sys
from pathlib import Path

import pytest

from deercore.errors import UsageError
from research.sources.mcp_config import ServerEntry, read_servers
from research.sources.mcp_server import connect
from research.sources.source import SourceError
from tests.research.world import citing
from tests.servers import mcp_notes

STDIO = {"command": sys.executable, "args": [mcp_notes.__file__]}
CANCELLED = "The harbour office counted 41 ferry cancellations in January"


def configure(**servers):
    path = Path(os.environ["DEERCAST_MCP_CONFIG"])
    path.write_text(json.dumps({"mcpServers": servers, "globalShortcut": ""}), "utf-8-sig")
    return path


async def test_a_stdio_server_is_a_source_with_no_model(research):
    configure(notes=STDIO | {"env": {"NOTES_SUFFIX": " alone"}, "local": True, "tools": ["search_notes"]})
    done = await research("How many ferry cancellations in January?", mcp=["notes"], local=True)
    assert done.sources[0]["quotes"] == [f"{CANCELLED} alone."]
    assert done.locations[0].startswith("mcp://notes/search_notes/")


@pytest.mark.parametrize("transport", ["http", "sse"])
async def test_only_tools_that_read_are_used(transport):
    with mcp_notes.mcp_over_http(transport) as (url, headers):
        async with connect("notes", ServerEntry(url=url, headers={"X-Token": "t"})) as found:
            tools = {tool.tool.name: tool for tool in found}
            assert list(tools) == ["search_notes", "find_links", "get_fare"]
            [note] = await tools["search_notes"].search("ferry")
            [link] = await tools["find_links"].search("ferry")
            with pytest.raises(SourceError, match="search_notes failed"):
                await tools["search_notes"].search("broken")
            with pytest.raises(SourceError, match="not a public address"):
                await tools["get_fare"].call_for_model({"route": url, "year": 2025})
    assert note.page == f"{CANCELLED}."
    assert (link.origin.location, link.snippets) == ("http://harbour.test/times", ["Boats leave every hour."])
    assert headers[-1][b"x-token"] == b"t"


async def test_a_model_calls_a_tool_that_takes_more_than_a_query(model, research):
    fare = "A ticket for Orvane cost 14 crowns in 2025."
    model.changes["tools"] = 'Call: notes/get_fare {"route": "Orvane", "year": 2025}'
    model.changes["section"] = model.changes["key_points"] = lambda prompt: citing(prompt, fare)
    with mcp_notes.mcp_over_http("http") as (url, _):
        configure(notes={"type": "http", "url": url, "tools": ["get_fare"]})
        done = await research(mcp=["notes"], depth="quick")
    assert done.sources[0]["quotes"] == [fare]


async def test_a_server_that_does_not_start_is_a_warning_if_there_is_another_source(docs, research):
    configure(notes={"command": "no-such-program"})
    done = await research(mcp=["notes"], docs=docs(ferry="The Orvane ferry is doing well."))
    assert "'notes' did not start" in done.warnings and done.sources


@pytest.mark.parametrize("entry", [STDIO, {"url": "https://notes.example.test/mcp", "local": True}])
async def test_local_refuses_a_server_that_may_send_text_out(research, entry):
    configure(notes=entry)
    with pytest.raises(UsageError, match="off this machine"):
        await research(mcp=["notes"], local=True)


def test_a_bad_configuration_says_where():
    with pytest.raises(UsageError, match=r"mcpServers\.notes\.args"):
        read_servers(configure(notes={"command": "npx", "args": "-y"}))
    assert read_servers(configure(notes=STDIO | {"disabled": True})) == {}
