"""Downloads that reach public addresses only, with caps on size and time."""

import asyncio
import ipaddress
import socket
import ssl
from dataclasses import dataclass
from urllib.request import getproxies, proxy_bypass

import aiohttp
import truststore
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from deercore.errors import InputError
from deercore.limits import MAX_FETCH_BYTES

DEADLINE_SECONDS = 45.0
MAX_REDIRECTS = 8
REDIRECTS = (301, 302, 303, 307, 308)
HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; deercast)", "Accept": "text/html,application/pdf,*/*;q=0.8"}
SAVE_IT = "Check the address, or save the page from a browser and give that file."
NAT64 = ipaddress.ip_network("64:ff9b::/96")
# Proxies such as Clash answer every look-up from this range, and resolve the name themselves.
PROXY_STAND_INS = ipaddress.ip_network("198.18.0.0/15")
LOCAL_SUFFIXES = (".localhost", ".local", ".internal", ".lan", ".home.arpa")


@dataclass(frozen=True)
class Fetched:
    """`url` is the address after redirects; `content_type` has no parameters."""

    url: str
    content_type: str
    data: bytes


async def fetch(url: str, *, allow_private: bool = False) -> Fetched:
    try:
        async with asyncio.timeout(DEADLINE_SECONDS):
            target, cookies = _parse(url), aiohttp.CookieJar()
            for _ in range(MAX_REDIRECTS + 1):
                result = await _get(target, cookies, allow_private)
                if isinstance(result, Fetched):
                    return result
                target = _parse(result, target)
    except TimeoutError:
        raise InputError(f"{url} did not arrive within {DEADLINE_SECONDS:g} seconds.", SAVE_IT) from None
    except (aiohttp.ClientError, OSError, ValueError) as error:
        # Some of aiohttp's messages quote the proxy's address, password and all.
        cause = getattr(error, "strerror", None) or getattr(error, "message", None) or type(error).__name__
        raise InputError(f"Cannot fetch {url}: {cause}.", SAVE_IT) from error
    raise InputError(f"{url} redirects more than {MAX_REDIRECTS} times.", SAVE_IT)


async def require_public(url: str) -> None:
    """Refuse an address that is not public, before another service is asked to read it."""
    target = _parse(url)
    await _addresses(target, allow_private=False, proxied=_proxy(target) is not None)


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        if inner := ip.ipv4_mapped or ip.sixtofour or (ip in NAT64 and ipaddress.IPv4Address(ip.packed[-4:])):
            return is_public(str(inner))
        if ip.is_site_local:
            return False
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def _parse(url: str, base: URL | None = None) -> URL:
    try:
        target = URL(url.strip()) if base is None else base.join(URL(url))
        if target.scheme in ("http", "https") and target.host and target.port:
            return target
    except ValueError:
        pass
    raise InputError(f"{url} is not a web address.", "Give one that starts with http:// or https://.")


def _proxy(target: URL) -> str | None:
    proxies = getproxies()
    proxy = proxies.get(target.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(target.raw_host or ""):
        return None
    if proxy.startswith("socks"):
        raise InputError("A SOCKS proxy cannot be used.", "Set HTTPS_PROXY and HTTP_PROXY to the proxy's HTTP port.")
    return proxy if "://" in proxy else f"http://{proxy}"


async def _addresses(target: URL, *, allow_private: bool, proxied: bool) -> list[str]:
    host = target.raw_host or ""
    is_outside_name = "." in host.strip(".") and host[-1].isalpha() and not host.endswith(LOCAL_SUFFIXES)
    try:
        addresses = await resolve(host)
    except (OSError, UnicodeError) as error:
        # Behind a proxy, outside names often resolve only at the proxy.
        if proxied and (allow_private or (is_outside_name and ":" not in host)):
            return []
        raise InputError(f"The host {host} was not found.", "Check the address and your connection.") from error
    if proxied and is_outside_name:
        addresses = [address for address in addresses if ipaddress.ip_address(address) not in PROXY_STAND_INS]
    if not allow_private and not all(map(is_public, addresses)):
        raise InputError(f"{host} is not a public address.", "Save the page as a file and give that instead.")
    return addresses


class _Checked(AbstractResolver):
    """Gives the addresses that were checked, so that a second look-up cannot give others."""

    def __init__(self, addresses: list[str]) -> None:
        self.addresses = addresses

    async def resolve(self, host: str, port: int = 0, family: int = socket.AF_INET) -> list[ResolveResult]:
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST,
            )
            for address in self.addresses
        ]

    async def close(self) -> None:
        pass


async def _get(target: URL, cookies: aiohttp.CookieJar, allow_private: bool) -> Fetched | str:
    """The page, or the address that it redirects to."""
    proxy = _proxy(target)
    addresses = await _addresses(target, allow_private=allow_private, proxied=proxy is not None)
    connector = aiohttp.TCPConnector(
        resolver=None if proxy else _Checked(addresses), ssl=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    )
    async with (
        aiohttp.ClientSession(connector=connector, headers=HEADERS, cookie_jar=cookies) as session,
        session.get(target, proxy=proxy, allow_redirects=False) as response,
    ):
        if response.status in REDIRECTS and "Location" in response.headers:
            return response.headers["Location"]
        if response.status >= 300:
            raise InputError(f"{target} answered {response.status} {response.reason or ''}".strip() + ".", SAVE_IT)
        data = bytearray()
        async for chunk in response.content.iter_chunked(2**16):
            data += chunk
            if max(len(data), response.content_length or 0) > MAX_FETCH_BYTES:
                raise InputError(
                    f"{target} is larger than the limit of {MAX_FETCH_BYTES // 10**6} MB for a fetched page.",
                    "Download it and give the file.",
                )
        return Fetched(str(target), response.content_type, bytes(data))
