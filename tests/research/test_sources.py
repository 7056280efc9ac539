"""Each provider and reader through its real client, against the contract of its service."""

import os

import pytest

from deercore.errors import InputError, UsageError
from research.documents import Origin
from research.options import ResearchOptions
from research.settings import ResearchSettings
from research.sources.authority import by_authority
from research.sources.keyless import Ddgs
from research.sources.ragflow import Ragflow
from research.sources.setup import PROVIDERS, READERS, choose_sources, offered_sources
from research.sources.source import Hit, SourceError
from tests.research.world import FORECAST, PAGES, PASSENGERS, YARD
from tests.servers.chat import Raw
from tests.servers.search import KEY

SERVICES = ["tavily", "brave", "bocha", "searxng", "arxiv"]


def provider(name):
    return PROVIDERS[name](ResearchSettings.load())


@pytest.mark.parametrize("name", SERVICES)
async def test_a_provider_gives_hits_or_none(web, name):
    [hit] = await provider(name).search("Quill founded")
    assert (hit.origin.title, hit.origin.location, hit.snippets[0]) == ("Halden Yard", "http://yard.test/about", YARD)
    assert await provider(name).search("zebra migration") == []


@pytest.mark.parametrize(
    ("name", "reply", "said"),
    [
        ("tavily", Raw({"detail": {"error": "Over the limit"}}, 432), "432: Over the limit.*credits are spent"),
        ("bocha", Raw({"code": 403, "msg": "no money"}), "balance is spent"),
        ("searxng", Raw("Forbidden", 403), "search.formats"),
        ("searxng", Raw({"results": [], "unresponsive_engines": [["brave", "CAPTCHA"]]}), "brave: CAPTCHA"),
        ("brave", Raw("<html>Sign in to the Wi-Fi</html>"), "not its API's.*BRAVE_BASE_URL"),
        ("tavily", Raw({"results": [{"title": "no address"}]}), "not its API's"),
        (
            "arxiv",
            Raw(
                '<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>http://arxiv.org/api/errors#x</id>'
                "<summary>malformed query</summary></entry></feed>"
            ),
            "malformed query",
        ),
    ],
)
async def test_a_refusal_is_an_error_with_its_remedy(web, name, reply, said):
    web.faults[name] = [reply]
    with pytest.raises(SourceError, match=said):
        await provider(name).search("Halden")
    assert len(web.requests) == 1


@pytest.mark.parametrize("name", ["tavily", "brave", "bocha"])
async def test_a_wrong_key_is_named_but_never_shown(web, name):
    os.environ[f"{name.upper()}_API_KEY"] = "wrong-secret"
    with pytest.raises(SourceError, match=f"{name.upper()}_API_KEY") as raised:
        await provider(name).search("Halden")
    assert "wrong-secret" not in str(raised.value)


async def test_a_busy_service_is_tried_three_times(web):
    web.faults["tavily"] = [Raw("", 429, {"Retry-After": 0}), Raw("", 503)]
    assert await provider("tavily").search("Quill founded")
    web.faults["tavily"] = lambda request: Raw("", 500)
    with pytest.raises(SourceError, match="500"):
        await provider("tavily").search("Quill founded")
    assert len(web.requests) == 6


async def test_an_endless_reply_is_cut_off(web, monkeypatch):
    monkeypatch.setattr("research.sources.http.MAX_FETCH_BYTES", 100)
    with pytest.raises(SourceError, match="sent more than"):
        await provider("tavily").search("Orvane")


async def test_requests_keep_to_each_contract(web):
    del os.environ["TAVILY_API_KEY"]
    [hit] = await provider("tavily").search("expects company")
    assert web.requests[-1].headers["X-Tavily-Access-Mode"] == "keyless"
    assert hit.snippets[:2] == [PASSENGERS, FORECAST], "joined excerpts are not one quotation"

    await provider("brave").search("渡轮 " + "passengers " * 80)
    sent = web.requests[-1].values
    assert len(sent["q"]) <= 400 and len(sent["q"].split()) <= 50 and sent["search_lang"] == "zh-hans"

    await provider("arxiv").search('the "ferry" ANDNOT (ti:x')
    assert web.requests[-1].values["search_query"] == "all:ferry AND all:andnot AND all:ti AND all:x"

    await provider("searxng").search("!!g ferry :fr")
    assert web.requests[-1].values["q"] == "g ferry fr"


async def test_ddgs_through_its_real_scraper(web, monkeypatch):
    from ddgs.engines import ENGINES
    from ddgs.engines.mojeek import Mojeek

    # Its only engine is one whose address is the stand-in's.
    monkeypatch.setitem(ENGINES, "text", {"mojeek": Mojeek})
    monkeypatch.setattr(Mojeek, "search_url", f"{web.url}/mojeek/search")
    for name in ("HTTPS_PROXY", "DDGS_PROXY"):
        os.environ.pop(name, None)
    [hit] = await Ddgs().search("Quill founded")
    assert (hit.origin.location, hit.snippets) == ("http://yard.test/about", [YARD])
    assert await Ddgs().search("zebra") == []

    web.faults["mojeek"] = lambda request: Raw("", 302, {"Location": f"{web.url}/mojeek/search"})
    with pytest.raises(SourceError, match="cannot reach"):
        await Ddgs().search("Halden")


@pytest.mark.parametrize("name", READERS)
async def test_a_reader_gives_the_page_and_never_an_error_page(web, name):
    reader = READERS[name](ResearchSettings.load())
    reading = await reader.read("http://yard.test/about")
    assert YARD in [block.text for block in reading.report.all_blocks()]
    with pytest.raises((SourceError, InputError), match="404"):
        await reader.read("http://yard.test/gone")


@pytest.mark.parametrize("name", READERS)
async def test_no_reader_is_sent_to_a_private_address(web, name):
    with pytest.raises(InputError, match="not a public address"):
        await READERS[name](ResearchSettings.load()).read(f"{web.url}/searxng/search")
    assert not web.requests


async def test_firecrawl_can_fail_under_200(web):
    web.faults["firecrawl"] = [Raw({"success": False, "error": "DNS failed"})]
    with pytest.raises(SourceError, match="DNS failed"):
        await READERS["firecrawl"](ResearchSettings.load()).read(PAGES[0].url)


async def test_ragflow_is_cited_by_document(web, research):
    done = await research("Who founded Halden Yard?", ragflow=["handbook"], local=True)
    assert (done.sources[0]["title"], done.locations[0]) == ("Halden Yard", "ragflow://d1/doc3")
    assert done.sources[0]["quotes"] == PAGES[3].paragraphs


async def test_ragflow_names_its_datasets_and_fails_under_200(web):
    with pytest.raises(UsageError, match="It has: handbook"):
        await Ragflow(ResearchSettings.load()).choose(("manual",))
    os.environ["RAGFLOW_API_KEY"] = "wrong"
    with pytest.raises(SourceError, match=r"109.*RAGFLOW_API_KEY"):
        await Ragflow(ResearchSettings.load()).choose(("handbook",))


@pytest.mark.parametrize(
    ("options", "local", "said"),
    [
        ({"search": ["brave"]}, False, "needs BRAVE_API_KEY"),
        ({"search": ["ddgs"], "docs": "."}, True, "ddgs would take your question off this machine"),
        ({"reader": "jina", "docs": "."}, True, "jina would take"),
        ({"ragflow": ["a"]}, True, "RAGFlow would take"),
        ({}, True, "nothing to search.*--docs"),
        ({"mcp": ["notes"]}, False, "DEERCAST_MCP_CONFIG"),
    ],
)
def test_choices_that_cannot_work_are_refused_at_once(options, local, said):
    os.environ["RAGFLOW_BASE_URL"] = "https://rag.example.test"
    with pytest.raises(UsageError, match=said):
        choose_sources(ResearchOptions.parse(**options), ResearchSettings.load(), local)


def test_only_providers_that_are_set_up_are_offered():
    os.environ |= {"BOCHA_API_KEY": KEY, "DEERCAST_SEARCH": "Bocha, arxiv"}
    offer = offered_sources()
    assert (offer.search, offer.default_search) == (["ddgs", "tavily", "bocha", "arxiv"], ["bocha", "arxiv"])


def test_official_pages_are_read_before_social_media():
    hosts = ["www.reddit.com", "notreddit.com", "gov.example.com", "stats.gov.cn"]
    hits = [Hit(origin=Origin(title="", location=f"https://{host}/a")) for host in hosts]
    assert [hits.index(hit) for hit in by_authority(hits)] == [3, 1, 2, 0]
