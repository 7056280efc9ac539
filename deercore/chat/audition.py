"""A short reading test, which decides how free a hand a model gets."""

import re

from deercore.chat.client import Chat
from deercore.chat.errors import PromptTooLong, UnusableReply
from deercore.prompts import Prompts

# The statements of prompts/audition.jinja that follow from its note. One slip is forgiven.
FOLLOWING = {"2", "5", "7"}


async def reads_well(chat: Chat) -> bool:
    """A model that misreads a three-sentence note garbles a page of them, in ways that no check of figures sees."""
    if chat.drafting != "auto":
        return chat.drafting == "segments"
    try:
        reply = await chat.ask(
            Prompts("deercore.chat").render("audition"), str, role="write", max_tokens=80, temperature=0, partial=True
        )
    except (UnusableReply, PromptTooLong):
        return True
    # A model that reasons aloud gives its list last. A reply that names no statement proves nothing.
    listed = re.findall(r"\[[^\[\]]*\]", reply) or [reply]
    named = set(re.findall(r"\b[1-7]\b", listed[-1]))
    return not named or len(FOLLOWING ^ named) <= 1
