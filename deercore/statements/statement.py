"""One thing that a report says."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "plain", "figure", "cause", "contrast", "definition", "risk", "recommendation", "forecast", "list", "table"
]


@dataclass(frozen=True)
class Statement:
    """A sentence that can be said or shown without what stands around it."""

    text: str
    block_id: str
    # The nearest heading, without its numbering.
    section: str = ""
    # From 0 to 1; the report's most telling statement has 1. Until ranking, what its place and form count for.
    score: float = 1
    kind: Kind = "plain"
    # Its place among the statements, in reading order.
    position: int = 0
    # The label of its bullet, or of the bullet above it.
    label: str = ""
    # The block that introduces its list, where words were taken from there.
    lead_id: str = ""
    # The sentences straight after it that make sense only after it: "This is because ...".
    sequel: tuple[str, ...] = ()
    # As it reads straight after the statement before, with its "However"; empty unless they are neighbours.
    linked: str = ""
    # A much shorter form, where it has one: its main clause, or a list without its heading.
    gist: str = ""
    # It says "I" or "we" in a way that could not be reworded, so whoever says it must quote it.
    first_person: bool = False
    # It stands in an abstract, a summary or a conclusion.
    in_summary: bool = False
    # It is about the report itself: "This report compares ...".
    about_report: bool = False
    terms: frozenset[str] = frozenset()

    @property
    def block_ids(self) -> list[str]:
        return [block_id for block_id in (self.lead_id, self.block_id) if block_id]

    def follows(self, other: "Statement | None") -> bool:
        """Whether it is the next statement of the same block."""
        return other is not None and (other.block_id, other.position + 1) == (self.block_id, self.position)

    def overlap(self, other: "Statement") -> float:
        """The share of the shorter one's terms that both have. From about 0.6, they say the same."""
        return len(self.terms & other.terms) / max(min(len(self.terms), len(other.terms)), 4)
