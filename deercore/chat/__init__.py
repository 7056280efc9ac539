"""One chat layer for all three graphs. LangChain and the OpenAI client are imported at the first request."""

from deercore.chat.client import Chat
from deercore.chat.errors import BadReply, Moderated, PromptTooLong, UnusableReply
from deercore.chat.opening import open_chat, probe, require_chat
from deercore.chat.settings import Role
from deercore.chat.tokens import estimate_tokens, truncate_to_tokens
from deercore.chat.window import within_window

__all__ = [
    "BadReply",
    "Chat",
    "Moderated",
    "PromptTooLong",
    "Role",
    "UnusableReply",
    "estimate_tokens",
    "open_chat",
    "probe",
    "require_chat",
    "truncate_to_tokens",
    "within_window",
]
