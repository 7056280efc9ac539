"""A line while it is being worked on."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, Self

from deercore.facts import Check
from podcast.script import Host, Line

# Who has which part in a draft. They change places for a segment where that evens out their shares.
CURIOUS: Host = "female"
EXPLAINER: Host = "male"


@dataclass(frozen=True)
class Turn:
    speaker: Host
    text: str
    sources: tuple[str, ...] = ()
    writer: Literal["model", "builtin", "user"] = "model"
    # The failed checks of its earlier wordings, and --strict's verdicts.
    findings: tuple[Check, ...] = ()
    # It makes sense only straight after the turn that it was written for.
    reacts: bool = False

    @classmethod
    def of(cls, line: Line) -> Self:
        return cls(line.speaker, line.text, tuple(line.sources), line.writer)

    @property
    def asks(self) -> bool:
        return is_question(self.text)

    def line(self) -> Line:
        return Line(speaker=self.speaker, text=self.text, sources=list(self.sources), writer=self.writer)

    def reworded(self, text: str) -> Self:
        kept = tuple(check for check in self.findings if check.draft or check.text in text)
        return replace(self, text=text, findings=kept)


def other(host: Host) -> Host:
    return "male" if host == "female" else "female"


def is_question(text: str) -> bool:
    return text.rstrip('"”’」 ').endswith(("?", "？", "؟"))


def without_gaps(turns: Iterable[Turn | None]) -> list[Turn]:
    """The turns that are left, less the question and the reaction that belonged to a dropped one."""
    kept: list[Turn] = []
    for before, turn in pairwise([None, *turns]):
        if turn and (before or not turn.reacts):
            kept.append(turn)
        elif not turn and kept and kept[-1].asks:
            kept.pop()
    return kept
