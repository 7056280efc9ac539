"""The model writer. Segments are drafted and checked all at once, then settled one after another.

Settling is quick, and needs what came before: it drops repeats, makes up for the earlier segments' drift
from the length budget, and evens out the hosts' shares.
"""

import asyncio
from contextlib import suppress
from dataclasses import replace

from deercore.chat import PromptTooLong, UnusableReply
from deercore.chat.audition import reads_well
from deercore.errors import DeercastError
from deercore.facts import Check
from deercore.report import Report
from deercore.run import Run
from deercore.statements import Topic
from podcast.phrases import Rotation, phrases_of
from podcast.plan import EpisodePlan, Segment
from podcast.script import Line
from podcast.writers.builtin import BuiltinWriter
from podcast.writers.builtin.material import Material
from podcast.writers.builtin.selection import Frame, by_merit, choose_frame
from podcast.writers.model.by_line import LineDrafter
from podcast.writers.model.by_segment import SegmentDrafter
from podcast.writers.model.checking import Editor, faults
from podcast.writers.model.desk import Desk
from podcast.writers.model.drafting import Drafter
from podcast.writers.model.excerpts import Excerpts
from podcast.writers.model.fitting import balanced, talk_of, trimmed
from podcast.writers.model.planning import Planner
from podcast.writers.model.repeats import Heard
from podcast.writers.model.turn import CURIOUS, EXPLAINER, Turn, other, without_gaps

MOST_EXTENSIONS = 4
# Less time than this holds no exchange.
SHORTEST_TALK_SECONDS = 4
# A draft this near its budget is not extended; one past this much of it is cut before it is checked.
NEAR_ENOUGH, FAR_OVER = 0.88, 1.35
# The episode may end this far from its budget, and may drift further while there is time left to make it up.
FINAL_DRIFT, DRIFT_OF_TIME_LEFT = 0.015, 0.05
FILLER_CANDIDATES = 60


class ModelWriter:
    _drafter: Drafter
    _frame: Frame

    def __init__(self, run: Run, report: Report, language: str) -> None:
        self._desk = Desk(run, report, language)
        self._builtin = BuiltinWriter(run, report, language)
        self._material = Material(report, run.options.focus, seek_doubts=run.options.format in ("debate", "critique"))
        self._excerpts = Excerpts(report, self._material.ranked)
        self._editor = Editor(self._desk, self._excerpts, self._builtin)
        self._heard = Heard(self._desk)
        self._spoken: list[Turn] = []
        self._written: dict[int, asyncio.Task[list[Turn]]] = {}
        # Segments on which the model has no more to say.
        self._exhausted: set[int] = set()
        self.findings: dict[str, list[Check]] = {}

    async def plan(self, seconds: float) -> EpisodePlan:
        desk = self._desk
        fixed = (self._builtin.greeting(desk.report.title), self._builtin.sign_off())
        greeting, sign_off = (desk.seconds(list(map(Turn.of, lines))) for lines in fixed)
        planner = Planner(desk, self._excerpts, seconds, greeting, sign_off)
        self._frame = choose_frame(self._material, seconds)

        audition = asyncio.ensure_future(reads_well(desk.chat))
        arc = asyncio.ensure_future(planner.with_arc())
        try:
            if await audition:
                self._drafter = SegmentDrafter(desk, self._excerpts, self._frame)
            else:
                self._drafter = LineDrafter(desk, self._material, self._frame)
                desk.run.inform(
                    f"{desk.chat.model} is writing line by line, which keeps a small model to the facts. "
                    "DEERCAST_DRAFTING=segments gives it a freer hand."
                )
                if not desk.translating:
                    return planner.plain()
            return await arc
        except (UnusableReply, PromptTooLong) as error:
            desk.warn(f"The model could not plan the episode, so it follows the report's headings. {error.cause}")
            return planner.plain()
        finally:
            arc.cancel()
            await asyncio.gather(arc, return_exceptions=True)

    async def write(self, plan: EpisodePlan, segment: Segment) -> list[Line]:
        return [turn.line() for turn in await self._writing(plan, segment.index)]

    def _writing(self, plan: EpisodePlan, index: int) -> asyncio.Task[list[Turn]]:
        if index not in self._written:
            self._written[index] = asyncio.ensure_future(self._write(plan, plan.segments[index]))
        return self._written[index]

    async def _write(self, plan: EpisodePlan, segment: Segment) -> list[Turn]:
        greeting, sign_off = self._fixed_lines(plan, segment)
        # Line by line, the takeaways have no lead-in of the model's.
        lead_in = self._lead_in(segment) if isinstance(self._drafter, LineDrafter) else []
        fixed = self._desk.seconds(greeting + lead_in + sign_off)
        budget = segment.seconds - fixed
        turns = await self._first_draft(plan, segment, budget) if budget >= SHORTEST_TALK_SECONDS else []
        if segment.index:
            await self._writing(plan, segment.index - 1)

        due = sum(part.seconds for part in plan.segments[: segment.index + 1]) - self._desk.seconds(self._spoken)
        self._spoken += greeting
        if budget >= SHORTEST_TALK_SECONDS:
            # What earlier segments left unfilled is made up, but not by a segment of twice its size.
            turns = await self._settled(plan, segment, turns, min(due - fixed, 2 * budget))
        if turns and not turns[0].asks:
            turns = [replace(turn, speaker=other(turns[0].speaker)) for turn in lead_in] + turns
        if sign_off and (self._spoken + turns)[-1].speaker == sign_off[0].speaker:
            sign_off = [replace(turn, speaker=other(turn.speaker)) for turn in sign_off]
        sign_off = balanced(sign_off, talk_of(self._spoken + turns), self._desk, last_chance=False)
        finished = [*greeting, *turns, *sign_off]
        self._spoken += turns + sign_off
        self._heard.add(finished, framing=segment.kind != "body")
        self.findings.update({turn.text: list(turn.findings) for turn in turns if turn.findings})
        if sign_off and self._editor.dropped:
            self.findings.setdefault(finished[-1].text, []).extend(self._editor.dropped)
        return finished

    def _lead_in(self, segment: Segment) -> list[Turn]:
        text = Rotation(phrases_of(self._desk.language)).next("close.ask") if segment.kind == "closing" else ""
        return [Turn(CURIOUS, text, writer="builtin")] if text else []

    def _fixed_lines(self, plan: EpisodePlan, segment: Segment) -> tuple[list[Turn], list[Turn]]:
        untranslated = self._desk.translating and plan.title == self._desk.report.title
        greeting = self._builtin.greeting("" if untranslated else plan.title) if segment.kind == "opening" else []
        sign_off = self._builtin.sign_off() if segment.kind == "closing" else []
        return list(map(Turn.of, greeting)), list(map(Turn.of, sign_off))

    async def _first_draft(self, plan: EpisodePlan, segment: Segment, seconds: float) -> list[Turn]:
        desk = self._desk
        try:
            turns = await self._more(plan, segment, [], seconds, Heard(desk))
            if not turns:
                raise UnusableReply("None of its lines passed the checks.")
        except (UnusableReply, PromptTooLong) as error:
            if desk.translating:
                cause = f'The model could not write the segment "{segment.title}" in translation. {error.cause}'
                raise DeercastError(cause, f"{error.remedy} Finished segments are kept.") from error
            desk.warn(f'The built-in writer stood in for the segment "{segment.title}". {error.cause}')
            return []
        return await self._extended(plan, segment, turns, seconds * NEAR_ENOUGH, seconds, Heard(desk))

    async def _extended(
        self, plan: EpisodePlan, segment: Segment, turns: list[Turn], enough: float, seconds: float, heard: Heard
    ) -> list[Turn]:
        for _ in range(MOST_EXTENSIONS):
            length = self._desk.seconds(turns)
            if length >= enough or seconds - length < SHORTEST_TALK_SECONDS or segment.index in self._exhausted:
                break
            with suppress(UnusableReply, PromptTooLong):
                turns = await self._more(plan, segment, turns, seconds, heard)
            if self._desk.seconds(turns) <= length:
                self._exhausted.add(segment.index)
        return turns

    async def _more(
        self, plan: EpisodePlan, segment: Segment, turns: list[Turn], seconds: float, heard: Heard
    ) -> list[Turn]:
        """The turns, followed by new and checked ones that bring them to about `seconds`."""
        desk, framing = self._desk, segment.kind != "body"
        missing = seconds - desk.seconds(turns)
        heard = heard.copy()
        heard.add(turns)
        drafted = await self._drafter.draft(plan, segment, missing, turns)
        drafted = without_gaps(turn if self._in_language(turn) else None for turn in drafted)
        drafted = trimmed(self._unrepeated(drafted, heard, framing), missing * FAR_OVER, SHORTEST_TALK_SECONDS, desk)
        return turns + heard.new_in(await self._editor.checked(drafted), framing=framing)

    async def _settled(self, plan: EpisodePlan, segment: Segment, turns: list[Turn], seconds: float) -> list[Turn]:
        desk = self._desk
        later = plan.segments[segment.index + 1 :]
        slack = FINAL_DRIFT * sum(part.seconds for part in plan.segments)
        slack += DRIFT_OF_TIME_LEFT * sum(part.seconds for part in later)
        if turns:
            turns = self._unrepeated(turns, self._heard, segment.kind != "body")
            turns = await self._extended(plan, segment, turns, seconds - slack, seconds, self._heard)
        else:
            turns = await self._stand_in(plan, segment, seconds)
        turns = trimmed(turns, seconds, slack, desk)
        if not later and not desk.translating and desk.seconds(turns) > seconds + 2 * slack:
            desk.warn(f'"{segment.title}" could not be cut to the time that was left, so its lines were dropped.')
            turns = []
        if desk.seconds(turns) < seconds - slack and not desk.translating:
            turns = self._filled(segment, turns, seconds, slack)
        if segment.kind != "opening":
            turns = balanced(turns, talk_of(self._spoken), desk, last_chance=len(later) <= 1)
        # A sentence can lose, with its neighbour, what made it right.
        return without_gaps(None if faults(turn, desk) else turn for turn in turns)

    async def _stand_in(self, plan: EpisodePlan, segment: Segment, seconds: float) -> list[Turn]:
        lines = await self._builtin.write(plan, segment.model_copy(update={"seconds": seconds}))
        # Its opening and closing come with the greeting and the sign-off, which alone have no sources.
        turns = [Turn.of(line) for line in lines if line.sources or segment.kind == "body"]
        return self._heard.new_in(turns, framing=True)

    def _filled(self, segment: Segment, turns: list[Turn], seconds: float, slack: float) -> list[Turn]:
        """With statements of the report's that have not been made yet, where the model has no more to say."""
        desk, heard = self._desk, self._heard.copy()
        heard.add(turns)
        statements = by_merit(self._material, [Topic(segment.title, segment.block_ids, 1)], self._frame)
        added: list[Turn] = []
        for _, statement in zip(range(FILLER_CANDIDATES), statements, strict=False):
            missing = seconds - desk.seconds(turns + added)
            if missing <= slack:
                break
            speaker = other((turns + added)[-1].speaker) if turns or added else EXPLAINER
            turn = Turn(speaker, self._material.words(statement), tuple(statement.block_ids), "builtin")
            if (
                not statement.first_person
                and desk.time(turn.text) <= missing + slack
                and heard.new_in([turn]) == [turn]
            ):
                heard.add([turn])
                added.append(turn)
        if added and any(turn.writer == "model" for turn in turns):
            desk.warn(f'The model wrote too little for "{segment.title}", so it ends in the report\'s own words.')
        return turns + added

    def _unrepeated(self, turns: list[Turn], heard: Heard, framing: bool) -> list[Turn]:
        kept = heard.new_in(turns, framing=framing)
        if kept != turns:
            self._desk.warn("The model repeated itself; the repeats were dropped.")
        return kept

    def _in_language(self, turn: Turn) -> bool:
        if foreign := self._desk.is_foreign(turn.text):
            self._desk.warn(f'A line in the wrong language was dropped: "{turn.text[:60]}".')
        return not foreign
