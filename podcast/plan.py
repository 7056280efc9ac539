"""The plan of an episode, and the interface of the two writers."""

from typing import Literal, Protocol

from pydantic import BaseModel

from deercore.facts import Check
from podcast.script import Line

# What the default jingle adds before and after the talk, together.
JINGLE_SECONDS = 6.0


class Segment(BaseModel):
    index: int
    kind: Literal["opening", "body", "closing"]
    # The chapter's title.
    title: str
    block_ids: list[str]
    # Its budget, as `podcast.pace.line_seconds` counts.
    seconds: float
    # What the segment is to bring out, for a model.
    angle: str = ""


class EpisodePlan(BaseModel):
    title: str
    language: str
    hook: str = ""
    segments: list[Segment]


class Writer(Protocol):
    # By a finished line's text: what the fact check found in its drafts, and any --strict verdicts.
    findings: dict[str, list[Check]]

    async def plan(self, seconds: float) -> EpisodePlan:
        """Share out `seconds` of talk, or fewer where the report is too thin to fill them."""

    async def write(self, plan: EpisodePlan, segment: Segment) -> list[Line]:
        """One segment's finished, checked lines. Called for all segments at once."""
