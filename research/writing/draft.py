"""The report while it is being written. Sentences cite findings by id; numbers are given only at the end."""

from typing import Literal

from pydantic import BaseModel

from deercore.facts import Check
from deercore.report import Table
from research.findings import Finding

PartKind = Literal["key_points", "section", "analysis", "conflicts", "conclusion", "follow_ups", "related"]
ORDER: tuple[PartKind, ...] = ("key_points", "section", "analysis", "conflicts", "conclusion", "related", "follow_ups")


class Claim(BaseModel):
    """A sentence, a list item or a table's row."""

    text: str
    cites: list[str] = []
    checks: list[Check] = []


class Chunk(BaseModel):
    kind: Literal["paragraph", "list", "quote", "table"]
    claims: list[Claim]
    table: Table | None = None

    @classmethod
    def quoting(cls, finding: Finding) -> "Chunk":
        """The finding as it stands in its source."""
        if finding.excerpt.table:
            return cls(
                kind="table", claims=[Claim(text=finding.words, cites=[finding.id])], table=finding.excerpt.table
            )
        lines = [line for line in finding.words.splitlines() if line.strip()]
        # A list's labels mean nothing without its levels.
        lines = [line for line in lines if not line.endswith((":", "："))] or lines
        claims = [Claim(text=line, cites=[finding.id]) for line in lines]
        return cls(kind="list" if len(lines) > 1 else "quote", claims=claims)


class Part(BaseModel):
    kind: PartKind
    heading: str
    # For a section: the plan's step, and what it asks.
    step: str = ""
    question: str = ""
    chunks: list[Chunk] = []
    by_model: bool = False
    # Why sentences were dropped, in words that the writer can act on.
    faults: list[str] = []

    @property
    def claims(self) -> list[Claim]:
        return [claim for chunk in self.chunks for claim in chunk.claims]

    @property
    def cites(self) -> list[str]:
        return list(dict.fromkeys(cited for claim in self.claims for cited in claim.cites))

    @property
    def text(self) -> str:
        joiners = {"paragraph": " ", "quote": " ", "list": "\n", "table": "\n"}
        return "\n\n".join(joiners[chunk.kind].join(claim.text for claim in chunk.claims) for chunk in self.chunks)


def in_order(parts: list[Part]) -> list[Part]:
    return sorted(parts, key=lambda part: (ORDER.index(part.kind), int(part.step or 0)))
