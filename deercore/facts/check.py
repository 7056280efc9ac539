"""One verdict."""

from typing import Literal

from pydantic import BaseModel

Verdict = Literal[
    "supported",
    "rounded",
    "derived",
    "unchecked",
    "unsupported",
    "wrong_magnitude",
    "wrong_unit",
    "wrong_direction",
    "misplaced",
    "misquoted",
]
PASSING: tuple[Verdict, ...] = ("supported", "rounded", "derived", "unchecked")


class Check(BaseModel):
    kind: Literal["figure", "date", "quotation", "trend", "claim"]
    # The words that were checked.
    text: str
    verdict: Verdict
    # The id of the passage that decided it, and its words.
    passage: str = ""
    evidence: str = ""
    # What is wrong and how to mend it, for a person or a model.
    finding: str = ""
    # The earlier wording that this check was made on, where that has since been rewritten or replaced.
    draft: str = ""

    @property
    def ok(self) -> bool:
        return self.verdict in PASSING
