"""One limit on model and speech calls across a batch's processes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from deercast.lifecycle import try_lock

POLL_SECONDS = 0.03


@dataclass(frozen=True)
class FolderGate:
    """A slot is a file lock, since the system gives that back when its holder is killed and a semaphore stays taken."""

    folder: Path

    @asynccontextmanager
    async def __call__(self, service: str, limit: int) -> AsyncIterator[None]:
        slots = [FileLock(self.folder / f"{service}-{number}", thread_local=False) for number in range(limit)]
        while not (held := next(filter(try_lock, slots), None)):
            await asyncio.sleep(POLL_SECONDS)
        try:
            yield
        finally:
            held.release()
