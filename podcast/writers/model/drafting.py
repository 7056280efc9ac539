"""The two ways of drafting, and the audition that chooses between them."""

import re
from typing import Protocol

from deercore.chat import PromptTooLong, UnusableReply
from podcast.plan import EpisodePlan, Segment
from podcast.writers.model.desk import Desk
from podcast.writers.model.turn import Turn

# The statements of prompts/audition.jinja that follow from its note. One slip is forgiven.
FOLLOWING = {"2", "5", "7"}


class Drafter(Protocol):
    async def draft(self, plan: EpisodePlan, segment: Segment, seconds: float, so_far: list[Turn]) -> list[Turn]:
        """About `seconds` of new turns to follow `so_far`, with their sources, not yet checked.

        Raises UnusableReply or PromptTooLong where the model gives none.
        """


async def can_write_segments(desk: Desk) -> bool:
    """A model that misreads a three-sentence note garbles a page of them, in ways that no check of figures sees."""
    if desk.chat.drafting != "auto":
        return desk.chat.drafting == "segments"
    try:
        reply = await desk.chat.ask(
            desk.prompt("audition"), str, role="write", max_tokens=80, temperature=0, partial=True
        )
    except (UnusableReply, PromptTooLong):
        return True
    # A model that reasons aloud gives its list last. A reply that names no statement proves nothing.
    listed = re.findall(r"\[[^\[\]]*\]", reply) or [reply]
    named = set(re.findall(r"\b[1-7]\b", listed[-1]))
    return not named or len(FOLLOWING ^ named) <= 1
