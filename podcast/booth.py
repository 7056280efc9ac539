"""Where lines are spoken as soon as they are written, and handed to the mixer in order."""

import asyncio
import itertools
from collections import defaultdict
from collections.abc import AsyncIterator, Coroutine
from typing import TYPE_CHECKING, Any, TypeVar

from deercore.errors import SpeechError
from deercore.run import Run
from podcast.script import Line, Script

if TYPE_CHECKING:
    from podcast.pcm import Clip
    from podcast.speech.speaker import Speaker

T = TypeVar("T")
Take = tuple[Line, "asyncio.Task[None]"]

QUOTED_CHARACTERS = 60


class Booth:
    """One run's speech in flight. LangGraph waits for every branch of a step; this lets the mixer not wait."""

    def __init__(self, run: Run) -> None:
        self.script: asyncio.Future[Script] = asyncio.Future()
        # The length that progress is measured against: the plan's, then the script's.
        self.expected_seconds = run.options.minutes * 60
        self._run = run
        self._speakers: dict[str, asyncio.Task[Speaker]] = {}
        self._segments: defaultdict[int, asyncio.Future[tuple[list[Take], bool]]] = defaultdict(asyncio.Future)
        self._tasks: list[asyncio.Task[Any]] = []

    async def speaker(self, language: str) -> "Speaker":
        """The engine and its checked voices, opened once."""
        from podcast.speech.speaker import open_speaker

        if language not in self._speakers:
            opening = self._run.resources.enter_async_context(open_speaker(self._run, language))
            self._speakers[language] = self._spawn(opening)
        return await asyncio.shield(self._speakers[language])

    def start(self, index: int, lines: list[Line], language: str, *, last: bool) -> None:
        """Begin to speak a segment, without waiting for it."""
        takes = [(line, self._spawn(self._prepare(line, language))) for line in lines]
        self._segments[index].set_result((takes, last))

    async def clips(self, language: str) -> AsyncIterator[tuple[Line, "Clip"]]:
        speaker = await self.speaker(language)
        numbers = itertools.count(1)
        for index in itertools.count():
            takes, last = await asyncio.shield(self._segments[index])
            for (line, spoken), number in zip(takes, numbers, strict=False):
                try:
                    await spoken
                    clip = await speaker.clip(line.text, line.speaker)
                except SpeechError as error:
                    cause = f'Line {number} ("{line.text[:QUOTED_CHARACTERS]}") could not be spoken. {error.cause}'
                    raise SpeechError(cause, error.remedy) from error
                yield line, clip
            if last:
                return

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _prepare(self, line: Line, language: str) -> None:
        await (await self.speaker(language)).prepare(line.text, line.speaker)

    def _spawn(self, work: Coroutine[Any, Any, T]) -> "asyncio.Task[T]":
        self._tasks.append(task := asyncio.create_task(work))
        return task
