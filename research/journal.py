"""What a run has already asked of the outside world, kept so that nothing is asked twice.

LangGraph's checkpoints record finished nodes. This records each search and page as it arrives, so a node
that was killed halfway through loses nothing either.
"""

import asyncio
import sqlite3
from collections import defaultdict
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

Model = TypeVar("Model", bound=BaseModel)


class Journal:
    def __init__(self, path: Path | None = None) -> None:
        """Without a path it lasts as long as the process."""
        self._database = sqlite3.connect(path or ":memory:", isolation_level=None, check_same_thread=False)
        self._database.execute("PRAGMA journal_mode = WAL")
        self._database.execute("PRAGMA synchronous = NORMAL")
        self._database.execute("CREATE TABLE IF NOT EXISTS entries (kind, key, value, PRIMARY KEY (kind, key))")
        self._under_way: dict[tuple[str, str], asyncio.Lock] = defaultdict(asyncio.Lock)

    def close(self) -> None:
        self._database.close()

    def get(self, kind: str, key: str) -> str | None:
        row = self._database.execute("SELECT value FROM entries WHERE kind = ? AND key = ?", (kind, key)).fetchone()
        return row[0] if row else None

    def put(self, kind: str, key: str, value: str) -> None:
        self._database.execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", (kind, key, value))

    def values(self, kind: str) -> list[str]:
        rows = self._database.execute("SELECT value FROM entries WHERE kind = ? ORDER BY rowid", (kind,))
        return [value for (value,) in rows]

    async def once(self, key: str, model: type[Model], make: Callable[[], Awaitable[Model]]) -> Model:
        """The result of `make`, which runs only the first time that a key is asked for."""
        async with self._under_way[model.__name__, key]:
            if (stored := self.get(model.__name__, key)) is not None:
                return model.model_validate_json(stored)
            result = await make()
            self.put(model.__name__, key, result.model_dump_json())
            return result
