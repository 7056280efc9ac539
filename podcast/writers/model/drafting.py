"""The two ways of drafting, and the audition that chooses between them."""

from typing import Literal, Protocol

from pydantic import BaseModel, Field

from deercore.chat import PromptTooLong, UnusableReply
from deercore.settings import EnvSettings
from podcast.plan import EpisodePlan, Segment
from podcast.writers.model.desk import Desk
from podcast.writers.model.turn import Turn

# The statements of prompts/audition.jinja that follow from its note. One slip is forgiven.
FOLLOWING = {2, 5, 7}


class Drafter(Protocol):
    async def draft(self, plan: EpisodePlan, segment: Segment, seconds: float, so_far: list[Turn]) -> list[Turn]:
        """About `seconds` of new turns to follow `so_far`, with their sources, not yet checked.

        Raises UnusableReply or PromptTooLong where the model gives none.
        """


class DraftingSettings(EnvSettings):
    deercast_drafting: Literal["auto", "segments", "lines"] = "auto"


class Audition(BaseModel):
    follow: list[int] = Field(description="the number of a statement that follows")


async def can_write_segments(desk: Desk) -> bool:
    """A model that misreads a three-sentence note garbles a page of them, in ways that no check of figures sees."""
    if (setting := DraftingSettings.load().deercast_drafting) != "auto":
        return setting == "segments"
    try:
        answer = await desk.chat.ask_json(desk.prompt("audition"), Audition, role="write", max_tokens=60, attempts=1)
    except (UnusableReply, PromptTooLong):
        return True
    return len(FOLLOWING ^ set(answer.follow)) <= 1
