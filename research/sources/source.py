"""The one protocol that every search provider, RAGFlow and MCP server sits behind."""

from typing import Protocol

from pydantic import BaseModel

from deercore.errors import DeercastError
from research.documents import Origin

RESULTS = 8


class SourceError(DeercastError):
    """A source failed or refused us, as opposed to finding nothing."""


class Hit(BaseModel):
    origin: Origin
    # Separate pieces of the document's text.
    snippets: list[str] = []
    # The whole document as Markdown, where the provider gives it.
    page: str = ""
    # Whether there is more to read at the location.
    fetch: bool = True


class Source(Protocol):
    @property
    def name(self) -> str: ...

    async def search(self, query: str) -> list[Hit]:
        """Hits, best first. Raises SourceError."""
        ...
