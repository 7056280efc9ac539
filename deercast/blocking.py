"""Waiting for a coroutine from plain code, in a script or inside a notebook's running loop."""

import asyncio
import threading
from collections.abc import Coroutine
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")

# After Ctrl-C: long enough to save run.json, too short to sit out a download.
STOP_SECONDS = 3
# Windows delivers Ctrl-C only between waits.
POLL_SECONDS = 0.2


def run_blocking(work: Coroutine[Any, Any, T]) -> T:
    """Run `work` on a loop of its own. Ctrl-C cancels it and comes back promptly."""
    outcome: Future[T] = Future()
    running: Future[asyncio.Task[T]] = Future()

    async def supervise() -> None:
        running.set_result(task := asyncio.create_task(work))
        try:
            outcome.set_result(await task)
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=asyncio.run, args=(supervise(),), daemon=True)
    thread.start()
    try:
        while not wait([outcome], POLL_SECONDS).done:
            pass
    except KeyboardInterrupt:
        task = running.result()
        with suppress(RuntimeError):  # The loop has just closed by itself.
            task.get_loop().call_soon_threadsafe(task.cancel)
        wait([outcome], STOP_SECONDS)
        raise
    thread.join(STOP_SECONDS)
    return outcome.result()
