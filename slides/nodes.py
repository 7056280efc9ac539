"""The slides graph's state and nodes."""

import asyncio
import operator
from typing import Annotated, TypedDict

from langgraph.types import Send

from deercore.facts import Check
from deercore.report import Report
from deercore.run import Run
from slides import stages
from slides.outline import Outline, Slide
from slides.writers.draft import Draft, Writer


class DeckInput(TypedDict, total=False):
    """With both, the outline is rendered and checked against the report."""

    report: Report
    outline: Outline


class DeckState(DeckInput, total=False):
    plan: list[Draft]
    written: Annotated[list[tuple[int, Slide]], operator.add]
    findings: dict[str, list[Check]]


class SlideTask(TypedDict):
    number: int
    total: int
    draft: Draft


class DeckNodes:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._writer: Writer
        self._done = 0

    def route(self, state: DeckState) -> str:
        return "fit" if "outline" in state else "outline"

    async def outline(self, state: DeckState) -> DeckState:
        report = Report.model_validate(state["report"])
        self._run.begin("outline")
        self._writer = await asyncio.to_thread(stages.choose_writer, self._run, report)
        return {"report": report, "plan": await self._writer.plan()}

    def fan_out(self, state: DeckState) -> list[Send]:
        plan = state["plan"]
        return [Send("write", SlideTask(number=at, total=len(plan), draft=draft)) for at, draft in enumerate(plan)]

    async def write(self, state: SlideTask) -> DeckState:
        slide = await self._writer.write(state["draft"])
        self._done += 1
        self._run.progress("outline", self._done, state["total"])
        return {"written": [(state["number"], slide)]}

    async def assemble(self, state: DeckState) -> DeckState:
        slides = [slide for _, slide in sorted(state["written"], key=operator.itemgetter(0))]
        return {"outline": stages.assemble(self._run, state["report"], slides), "findings": self._writer.findings}

    def fit(self, state: DeckState) -> DeckState:
        if "plan" in state:
            return {"outline": stages.save_new_outline(self._run, state["report"], state["outline"], state["findings"])}
        report = Report.model_validate(state["report"]) if "report" in state else None
        return {"outline": stages.refit_outline(self._run, report, Outline.model_validate(state["outline"]))}

    def render(self, state: DeckState) -> None:
        stages.save_deck(self._run, state["outline"])
