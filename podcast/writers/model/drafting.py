"""What the two ways of drafting have in common."""

from typing import Protocol

from podcast.plan import EpisodePlan, Segment
from podcast.writers.model.turn import Turn


class Drafter(Protocol):
    async def draft(self, plan: EpisodePlan, segment: Segment, seconds: float, so_far: list[Turn]) -> list[Turn]:
        """About `seconds` of new turns to follow `so_far`, with their sources, not yet checked.

        Raises UnusableReply or PromptTooLong where the model gives none.
        """
