"""How far each depth goes, and the budgets that end the gathering. What was gathered is always written up."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal

from deercore.chat import Chat
from deercore.run import Run
from research.journal import Journal
from research.options import Depth, ResearchOptions

Resource = Literal["rounds", "searches", "tokens", "seconds"]


@dataclass(frozen=True)
class Effort:
    steps: int
    # Each researcher's, in a round.
    queries: int
    passages: int
    # Read for each query.
    pages: int
    replans: int
    section_words: int
    max_rounds: int
    max_searches: int
    max_tokens: int
    max_seconds: float


EFFORTS: dict[Depth, Effort] = {
    "quick": Effort(
        steps=3, queries=3, passages=6, pages=2, replans=0, section_words=180,
        max_rounds=1, max_searches=10, max_tokens=100_000, max_seconds=900,
    ),
    "standard": Effort(
        steps=5, queries=3, passages=14, pages=3, replans=1, section_words=400,
        max_rounds=3, max_searches=70, max_tokens=600_000, max_seconds=1_800,
    ),
    "deep": Effort(
        steps=8, queries=4, passages=24, pages=4, replans=2, section_words=750,
        max_rounds=5, max_searches=250, max_tokens=3_000_000, max_seconds=5_400,
    ),
}  # fmt: skip
# The evidence brief searches, then follows the leads in what it found.
BRIEF_ROUNDS = 2
# Enough for six sources, however many passages the best of them give.
BRIEF_PASSAGES = 18
# A model with no larger a window is usually small too: slow to read, and led astray by what is only near the point.
SMALL_WINDOW = 8_192


def effort_for(options: ResearchOptions, chat: Chat | None) -> Effort:
    effort = EFFORTS[options.depth]
    if not chat:
        effort = replace(effort, max_rounds=BRIEF_ROUNDS, passages=max(effort.passages, BRIEF_PASSAGES))
    elif chat.prompt_budget(0) <= SMALL_WINDOW:
        effort = replace(effort, passages=effort.passages // 2)
    chosen = options.model_dump(include={"max_rounds", "max_searches", "max_tokens", "max_seconds"}, exclude_none=True)
    return replace(effort, **chosen)


class Budget:
    """What is spent is kept in the journal, so a resumed run goes on from it."""

    def __init__(self, effort: Effort, run: Run, journal: Journal) -> None:
        self._effort = effort
        self._run = run
        self._journal = journal
        self._started = time.monotonic() - float(journal.get("spent", "seconds") or 0)
        self._tokens_before = self._tokens_used() - int(journal.get("spent", "tokens") or 0)

    @property
    def ran_out(self) -> dict[str, float]:
        """The budgets that cut the research short, with their sizes."""
        return {name: getattr(self._effort, f"max_{name}") for name in self._journal.values("ran out")}

    def note_spent(self, resource: Resource) -> None:
        self._journal.put("ran out", resource, resource)

    def allows_more(self) -> bool:
        """Whether time and tokens are left. Ask only when there is more to do, since a no goes into the report."""
        seconds, tokens = time.monotonic() - self._started, self._tokens_used() - self._tokens_before
        self._journal.put("spent", "seconds", str(seconds))
        self._journal.put("spent", "tokens", str(tokens))
        if seconds >= self._effort.max_seconds:
            self.note_spent("seconds")
        if tokens >= self._effort.max_tokens:
            self.note_spent("tokens")
        return not self.ran_out.keys() & {"seconds", "tokens"}

    @contextmanager
    def paused(self) -> Iterator[None]:
        """The time that a person takes to answer is not ours."""
        since = time.monotonic()
        yield
        self._started += time.monotonic() - since

    def _tokens_used(self) -> int:
        tokens = self._run.folder.record.tokens
        return tokens.prompt + tokens.completion
