"""Requests to the services that speak plain HTTP."""

from contextlib import AsyncExitStack
from typing import Any

import httpx

from deercore.errors import UsageError
from deercore.loopback import is_loopback
from podcast.speech.faults import Fault, Unreachable

CONNECT_SECONDS = 10


class Service:
    def __init__(self, name: str, url: str, authorization: str, resources: AsyncExitStack) -> None:
        if not (authorization.isascii() and authorization.isprintable()):
            raise UsageError(f"{name}'s key has characters that no key has.", "Copy it again, with nothing around it.")
        self._name = name
        self._url = url
        self._client = httpx.AsyncClient(
            headers={"Authorization": authorization.strip()} if authorization else {},
            # The deadline for a whole reply is kept above the engines.
            timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
            # A proxy would carry text for this machine off it.
            trust_env=not is_loopback(url),
        )
        resources.push_async_callback(self._client.aclose)

    async def request(self, method: str, path: str = "", body: dict[str, Any] | None = None) -> httpx.Response:
        try:
            return await self._client.request(method, self._url + path, json=body)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.UnsupportedProtocol, httpx.InvalidURL) as error:
            raise Unreachable(f"{self._name} cannot be reached.", "Check its address and HTTPS_PROXY.") from error
        except httpx.HTTPError as error:
            raise Fault(f"{self._name} broke off its reply ({type(error).__name__}).") from error


def json_object(response: httpx.Response) -> dict[str, Any]:
    """Empty for a reply of any other kind."""
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def quote(message: object, secret: str) -> str:
    """A service's own words, short and without our key, which some repeat."""
    text = " ".join(str(message or "").split())
    return (text.replace(secret, "...") if secret else text)[:200]
