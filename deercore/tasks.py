"""Running coroutines together."""

import asyncio
from collections.abc import Awaitable, Iterable
from typing import TypeVar

T = TypeVar("T")

TICK_SECONDS = 0.1


async def gather_or_cancel(work: Iterable[Awaitable[T]]) -> list[T]:
    """Results in order. The first failure cancels the rest and is raised as itself, not in a group."""
    tasks = [asyncio.ensure_future(item) for item in work]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def wait_attentively(work: Awaitable[T], seconds: float) -> T:
    """Like `asyncio.wait_for`, but time in which our own work held up the event loop does not count."""
    task = asyncio.ensure_future(work)
    try:
        for _ in range(round(seconds / TICK_SECONDS)):
            await asyncio.wait([task], timeout=TICK_SECONDS)
            if task.done():
                return task.result()
        raise TimeoutError
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
