"""First come, first served, under a limit that falls when the service is busy and creeps back when it is not."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

# Full rounds of successes before one more request at a time is tried.
ROUNDS_BEFORE_RAISING = 4


class Throttle:
    def __init__(self, ceiling: int) -> None:
        self.ceiling = ceiling
        self.limit = ceiling
        self._successes = 0
        # A dict keeps its order and drops any member cheaply.
        self._queue: dict[asyncio.Event, None] = {}

    @contextmanager
    def place(self) -> Iterator[asyncio.Event]:
        """A place in the queue, kept through retries. Its event is set while it is within the limit."""
        turn = asyncio.Event()
        self._queue[turn] = None
        self._admit()
        try:
            yield turn
        finally:
            del self._queue[turn]
            self._admit()

    def succeeded(self) -> None:
        self._successes += 1
        if self.limit < self.ceiling and self._successes >= self.limit * ROUNDS_BEFORE_RAISING:
            self._set_limit(self.limit + 1)

    def slow_down(self, limit_when_sent: int) -> None:
        """Halve the limit, once for all the requests that were sent under it."""
        self._set_limit(min(self.limit, max(1, limit_when_sent // 2)))

    def _set_limit(self, limit: int) -> None:
        self.limit = limit
        self._successes = 0
        self._admit()

    def _admit(self) -> None:
        for position, turn in enumerate(islice(self._queue, self.ceiling)):
            if position < self.limit:
                turn.set()
            else:
                turn.clear()
