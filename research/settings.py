"""What whoever runs deercast sets up: addresses, keys and MCP commands. A run only picks among them by name."""

from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from platformdirs import user_config_path
from pydantic import AfterValidator, BeforeValidator, Field
from pydantic_settings import NoDecode

from deercore.settings import EnvSettings
from research.options import ReaderName, SearchName


def _address(value: str) -> str:
    parts = urlsplit(value.strip())
    if value and (parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0):
        raise ValueError("give an address that starts with http:// or https://")
    return value.strip().rstrip("/")


def _key(value: str) -> str:
    if not (value.isascii() and value.strip().isprintable()):
        raise ValueError("it holds a character that no key has, so copy it again")
    return value.strip()


def _names(value: object) -> object:
    return value.lower().replace(",", " ").split() if isinstance(value, str) else value


def _in_config_folder(name: str) -> Path:
    return user_config_path("deercast", appauthor=False) / name


Address = Annotated[str, AfterValidator(_address)]
Key = Annotated[str, AfterValidator(_key), Field(repr=False)]


class ResearchSettings(EnvSettings):
    deercast_search: Annotated[tuple[SearchName, ...], NoDecode, BeforeValidator(_names)] = ("ddgs",)
    deercast_reader: ReaderName = "builtin"
    deercast_mcp_config: Path = Field(default_factory=lambda: _in_config_folder("mcp.json"))
    deercast_preferences: Path = Field(default_factory=lambda: _in_config_folder("preferences.md"))
    deercast_skills: Path = Field(default_factory=lambda: _in_config_folder("skills"))

    tavily_api_key: Key = ""
    tavily_base_url: Address = "https://api.tavily.com"
    brave_api_key: Key = ""
    brave_base_url: Address = "https://api.search.brave.com"
    bocha_api_key: Key = ""
    bocha_base_url: Address = "https://api.bochaai.com"
    searxng_base_url: Address = ""
    arxiv_base_url: Address = "https://export.arxiv.org"
    jina_api_key: Key = ""
    jina_base_url: Address = "https://r.jina.ai"
    firecrawl_api_key: Key = ""
    firecrawl_base_url: Address = "https://api.firecrawl.dev"
    ragflow_api_key: Key = ""
    ragflow_base_url: Address = ""
