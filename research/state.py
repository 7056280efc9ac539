"""What flows through the research graph, and is checkpointed. Data only."""

import operator
from typing import Annotated, Any, TypedDict

from deercore.report import Report
from research.findings import Finding
from research.inquiry import Inquiry
from research.plan import Plan, Step
from research.review import Reply
from research.writing.draft import Part

# The classes that a checkpoint may hold.
STORED_TYPES = (Finding, Inquiry, Part, Plan, Reply, Report, Step)


class Request(TypedDict, total=False):
    question: str
    # Whether somebody is there to answer questions and review the plan. True if not given.
    attended: bool


class Result(TypedDict, total=False):
    report: Report
    reply: Reply


class HandedBack(TypedDict, total=False):
    """All that a researcher returns."""

    findings: Annotated[list[Finding], operator.add]
    conflicts: Annotated[list[str], operator.add]


class ResearchState(Request, Result, HandedBack, total=False):
    inquiry: Inquiry
    scouted: list[Finding]
    plan: Plan
    # What the user wants changed in the plan, and how often they have asked.
    change: str
    changes: int
    # The steps that no researcher has taken yet.
    waiting: list[Step]
    replans: int
    sections: Annotated[list[Part], operator.add]
    parts: list[Part]
    # The editor's, a list for each part.
    notes: list[list[str]]


class ResearcherState(HandedBack, total=False):
    inquiry: Inquiry
    step: Step
    round: int
    # To be made this round, then those of them that were.
    queries: list[str]
    calls: list[tuple[str, dict[str, Any]]]
    searched: list[str]
    passages: list[Finding]
    # The ids of the passages read in earlier rounds.
    seen: list[str]
    noted: list[Finding]


class SectionTask(TypedDict):
    inquiry: Inquiry
    part: Part
    findings: list[Finding]
    planned: list[Part]
