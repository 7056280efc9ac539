"""Reading a server's refusal. Each provider has its own words for the same few things."""

import re
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from time import time
from typing import Literal

Kind = Literal[
    "key", "model", "address", "quota", "overflow", "moderation", "rejected",
    "busy", "broken", "unreachable", "timeout", "empty", "blank",
]  # fmt: skip

WORDINGS: dict[Kind, str] = {
    "moderation": r"content exists risk|data_?inspection_?failed|content[_ ](filter|policy|management)"
    r"|sensitive_?content|inappropriate content|invalid_prompt",
    "overflow": r"context[_ ](length|size|window)|maximum context|prompt (is )?too long|input (is )?too long"
    r"|range of input length|maximum model length|max message tokens|too many (input )?tokens|request too large"
    r"|input (length|tokens?( count)?).{0,30}exceed",
    "quota": r"insufficient[_ ](quota|balance)|arrearage|account_?overdue|credit balance",
    "key": r"(invalid|incorrect|missing)[_ ]?api[_ -]?key|api[_ -]?key.{0,30}(invalid|not valid)|authentication",
    "model": r"model_?not_?(found|open)|(invalid|unknown|no such)[_ ]model|endpointormodel|supported api model names"
    r"|model\b.{0,80}(not found|not exist)",
}
WINDOW = re.compile(
    r"(?:maximum context length is|n_ctx\W+|context (?:size|window|length) (?:of |is |\()|model length of|\[1,)"
    r" ?(\d{3,})"
)


@dataclass
class Fault(Exception):
    """One request that gave no answer."""

    kind: Kind
    # The server's own words, for people; `body` is all that it sent.
    detail: str = ""
    body: str = ""
    retry_after: float | None = None

    @property
    def window(self) -> int | None:
        """The context size that an overflow message names."""
        found = WINDOW.search(self.body)
        return int(found[1]) if found else None


def classify(status: int, body: str) -> Kind:
    if status == 401:
        return "key"
    if status == 402:
        return "quota"
    for kind, wording in WORDINGS.items():
        # A rate limit may speak of too many tokens; it still only asks us to wait.
        if re.search(wording, body, re.IGNORECASE) and (status != 429 or kind == "quota"):
            return kind
    by_status: dict[int, Kind] = {
        200: "empty",
        403: "key",
        404: "address",
        405: "address",
        413: "overflow",
        500: "broken",
    }
    if status in by_status:
        return by_status[status]
    if status in (408, 409, 429) or status > 500:
        return "busy"
    return "rejected" if status >= 400 else "address"


def seconds_to_wait(retry_after: str) -> float | None:
    """Retry-After is a number of seconds or a date."""
    try:
        return max(0.0, float(retry_after))
    except ValueError:
        try:
            return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time())
        except ValueError:
            return None
