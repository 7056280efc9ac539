"""Search providers, page readers, RAGFlow and the pages themselves, as one small web on loopback.

Each route follows its service's documented request and reply. The server is also an HTTP proxy, so the real
fetcher can read `http://NAME.test/...` from it without any address leaving the machine.
"""

import json
import os
import re
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from html import escape
from unittest.mock import patch
from urllib.parse import parse_qsl, urlsplit

from tests.servers.chat import Raw
from tests.servers.listening import QuietHandler, listening

KEY = "stand-in-secret"


@dataclass
class Page:
    url: str
    title: str
    paragraphs: list
    date: str = "2026-03-01"
    # More of the page's body, as HTML.
    html: str = ""

    @property
    def markdown(self):
        return "\n\n".join([f"# {self.title}", *self.paragraphs])


@dataclass
class Request:
    service: str
    path: str
    # The JSON body, or the query string.
    values: dict
    headers: object


@dataclass
class Web:
    pages: list
    url: str = ""
    requests: list = field(default_factory=list)
    # By service, replies to give before the usual ones; a function may also return None for "as usual".
    faults: dict = field(default_factory=dict)
    # Bytes by address: pictures, PDFs.
    files: dict = field(default_factory=dict)

    @property
    def env(self):
        services = ("tavily", "brave", "bocha", "searxng", "arxiv", "jina", "firecrawl", "ragflow")
        addresses = {f"{name.upper()}_BASE_URL": f"{self.url}/{name}" for name in services}
        keys = {f"{name.upper()}_API_KEY": KEY for name in services}
        proxies = {"http_proxy": self.url, "HTTP_PROXY": self.url, "no_proxy": "127.0.0.1", "NO_PROXY": "127.0.0.1"}
        return addresses | keys | proxies

    def asked(self, service):
        return [request for request in self.requests if request.service == service]

    def matching(self, query):
        """The pages with at least half of the query's longer words, or of its Chinese pairs."""
        words = set(re.findall(r"[a-z0-9]{4,}|[\u4e00-\u9fff]{2}", query.lower())) - {"what", "which", "does"}
        scored = [(sum(word in page.markdown.lower() for word in words), page) for page in self.pages]
        return [page for count, page in sorted(scored, key=lambda pair: -pair[0]) if count and 2 * count >= len(words)]

    def answer(self, request):
        self.requests.append(request)
        fault = self.faults.get(request.service)
        if reply := fault(request) if callable(fault) else fault and fault.pop(0):
            return reply
        keyed = request.service in ("tavily", "brave", "bocha", "jina", "firecrawl", "ragflow")
        given = request.headers.get("X-Subscription-Token" if request.service == "brave" else "Authorization")
        if keyed and given not in (KEY, f"Bearer {KEY}") and not request.headers.get("X-Tavily-Access-Mode"):
            return WRONG_KEY.get(request.service, Raw({"detail": {"error": f"Unauthorized: {given}"}}, 401))
        route = ROUTES.get(request.path) or (_page if request.service == "page" else None)
        return route(self, request) if route else Raw("Not found", 404)

    def page_at(self, url):
        return next((page for page in self.pages if page.url == url), None)


def _tavily(web, request):
    results = [
        {"title": page.title, "url": page.url, "content": " [...] ".join(page.paragraphs), "raw_content": page.markdown}
        for page in web.matching(request.values["query"])
    ]
    return Raw({"query": request.values["query"], "results": results})


def _brave(web, request):
    results = [
        {"title": page.title, "url": page.url, "description": escape(page.paragraphs[0])}
        for page in web.matching(request.values["q"])
    ]
    return Raw({"query": {}} | ({"web": {"results": results}} if results else {}))


def _bocha(web, request):
    results = [
        {"name": page.title, "url": page.url, "summary": page.paragraphs[0], "datePublished": f"{page.date}T08:00:00"}
        for page in web.matching(request.values["query"])
    ]
    return Raw({"code": 200, "msg": None} | ({"data": {"webPages": {"value": results}}} if results else {}))


def _searxng(web, request):
    if request.values.get("format") != "json":
        return Raw("Forbidden", 403)
    results = [
        {"title": page.title, "url": page.url, "content": page.paragraphs[0]}
        for page in web.matching(request.values["q"])
    ]
    return Raw({"results": results, "unresponsive_engines": []})


def _arxiv(web, request):
    entries = [
        f"<entry><id>{page.url}</id><title>{escape(page.title)}</title><published>{page.date}T00:00:00Z</published>"
        f"<summary>\n  {escape(page.paragraphs[0])}\n</summary></entry>"
        for page in web.matching(request.values["search_query"])
    ]
    return Raw(f'<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom">{"".join(entries)}</feed>')


def _mojeek(web, request):
    """One of the engines that ddgs scrapes."""
    items = [
        f'<li><h2><a href="{page.url}">{escape(page.title)}</a></h2><p class="s">{escape(page.paragraphs[0])}</p></li>'
        for page in web.matching(request.values["q"])
    ]
    return Raw(f'<html><body><ul class="results">{"".join(items)}</ul></body></html>')


def _jina(web, request):
    if page := web.page_at(request.values["url"]):
        return Raw({"code": 200, "data": {"title": page.title, "content": page.markdown, "publishedTime": page.date}})
    warning = "Target URL returned error 404: Not Found"
    return Raw({"code": 200, "data": {"title": "Oops", "content": "This page has moved.", "warning": warning}})


def _firecrawl(web, request):
    page = web.page_at(request.values["url"])
    about = {"statusCode": 200, "publishedTime": f"{page.date}T08:00:00Z"} if page else {"statusCode": 404}
    return Raw({"success": True, "data": {"markdown": page.markdown if page else "Not found", "metadata": about}})


def _ragflow_retrieval(web, request):
    if request.values["dataset_ids"] != ["d1"]:
        return Raw({"code": 102, "message": "You don't own the dataset."})
    chunks = [
        {"content": text, "document_id": f"doc{web.pages.index(page)}", "document_keyword": page.title, "kb_id": "d1"}
        for page in web.matching(request.values["question"])
        for text in page.paragraphs
    ]
    return Raw({"code": 0, "data": {"total": len(chunks), "chunks": chunks}})


def _page(web, request):
    if request.path in web.files:
        return Raw(web.files[request.path])
    if not (page := web.page_at(request.path)):
        return Raw("Not found", 404)
    body = "".join(f"<p>{escape(text)}</p>" for text in page.paragraphs) + page.html
    title = escape(page.title)
    return Raw(
        f"<html><head><title>{title}</title></head><body><article><h1>{title}</h1>{body}</article></body></html>"
    )


ROUTES = {
    "/tavily/search": _tavily,
    "/brave/res/v1/web/search": _brave,
    "/bocha/v1/web-search": _bocha,
    "/searxng/search": _searxng,
    "/arxiv/api/query": _arxiv,
    "/mojeek/search": _mojeek,
    "/jina/": _jina,
    "/firecrawl/v2/scrape": _firecrawl,
    "/ragflow/api/v1/datasets": lambda web, request: Raw({"code": 0, "data": [{"id": "d1", "name": "handbook"}]}),
    "/ragflow/api/v1/retrieval": _ragflow_retrieval,
}
WRONG_KEY = {
    "brave": Raw({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID", "detail": "The token is invalid."}}, 422),
    "ragflow": Raw({"code": 109, "message": "Authentication error"}),
}


@contextmanager
def search_server(pages):
    """While it is up, every service's variables and the HTTP proxy's point at it."""
    web = Web(list(pages))

    class Handler(QuietHandler):
        def do_GET(self):
            self.serve(dict(parse_qsl(urlsplit(self.path).query)))

        def do_POST(self):
            self.serve(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

        do_PATCH = do_POST

        def serve(self, values):
            proxied = self.path.startswith("http://")
            path = self.path if proxied else urlsplit(self.path).path
            reply = web.answer(Request("page" if proxied else path.split("/")[1], path, values, self.headers))
            if isinstance(reply.body, bytes):
                kind, data = "application/octet-stream", reply.body
            elif isinstance(reply.body, str):
                kind, data = "text/html; charset=utf-8", reply.body.encode()
            else:
                kind, data = "application/json", json.dumps(reply.body).encode()
            with suppress(ConnectionError):
                self.send_response(reply.status)
                for name, value in ({"Content-Type": kind, "Content-Length": len(data)} | reply.headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(data)

    with listening(Handler) as address:
        web.url = address
        with patch.dict(os.environ, web.env):
            yield web
