"""The built-in writer: plans and words a whole episode at once, since its phrases must vary across all of it."""

import asyncio
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Literal

from deercore.errors import UsageError
from deercore.facts import Check
from deercore.language import LANGUAGE_NAMES
from deercore.report import Report
from deercore.run import Run
from deercore.statements import Statement, Topic, topics
from deercore.statements.ranking import content_terms
from podcast.phrases import Rotation, phrases_of
from podcast.plan import EpisodePlan, Segment
from podcast.script import Line
from podcast.writers.builtin import framing
from podcast.writers.builtin.conversation import Conversation
from podcast.writers.builtin.dialogue import Dialogue, Turn
from podcast.writers.builtin.length import fit
from podcast.writers.builtin.material import Material
from podcast.writers.builtin.questions import Questions
from podcast.writers.builtin.selection import Frame, by_merit, choose_frame

# Chapters grow in number and in length together: 3 in three minutes, 6 in ten, 14 in an hour.
CHAPTERS_PER_ROOT_MINUTE = 1.85
MOST_IN_OPENING = 6
NAME_A_MODEL = "Name a chat model in OPENAI_MODEL for more."


@dataclass(frozen=True)
class Chapter:
    kind: Literal["opening", "body", "closing"]
    title: str
    turns: list[Turn]


class BuiltinWriter:
    def __init__(self, run: Run, report: Report, language: str) -> None:
        self._run = run
        self._options = run.options
        self._report = report
        self._phrases = phrases_of(language)
        self._planned: list[tuple[Segment, Chapter]] = []
        # It has no drafts: what fails a check is never chosen.
        self.findings: dict[str, list[Check]] = {}

    async def plan(self, seconds: float) -> EpisodePlan:
        if self._phrases.language != self._report.language:
            raise UsageError(
                f"The report is in {_name(self._report.language)}, and an episode in "
                f"{_name(self._phrases.language)} needs a chat model to translate it.",
                "Name one in OPENAI_MODEL, or leave out --language.",
            )
        chapters = await asyncio.to_thread(self._episode, seconds)
        for limit in self._limits():
            self._run.warn("script", limit)
        self._planned = [(self._segment(index, chapter), chapter) for index, chapter in enumerate(chapters)]
        return EpisodePlan(
            title=self._report.title, language=self._report.language, segments=[segment for segment, _ in self._planned]
        )

    async def write(self, plan: EpisodePlan, segment: Segment) -> list[Line]:
        """A segment of its own plan, or of a model's for which it stands in. No lines where the blocks say nothing."""
        turns = next((chapter.turns for planned, chapter in self._planned if planned == segment), None)
        return [turn.line() for turn in turns or await asyncio.to_thread(self._stand_in, plan, segment)]

    def greeting(self, title: str = "") -> list[Line]:
        """The show's and the hosts' names, and the subject if `title` is given. In the episode's language."""
        dialogue = Dialogue(self._phrases.language)
        framing.greet(dialogue, self._phrases, self._options, title, short=self._is_short)
        return [turn.line() for turn in dialogue.end_chapter()]

    def sign_off(self) -> list[Line]:
        """The last lines, which say that the voices are synthetic. In the episode's language."""
        dialogue = Dialogue(self._phrases.language)
        framing.sign_off(dialogue, self._phrases, self._options, short=self._is_short)
        return [turn.line() for turn in dialogue.end_chapter()]

    def restate(self, block_ids: list[str], near: str) -> Line | None:
        """The report's own statement that comes nearest to `near`. The caller gives it its speaker."""
        material, wanted = self._material, content_terms(near, self._report.language)
        allowed = set(block_ids)
        alike = [each for each in material.ranked if each.block_id in allowed and len(each.terms & wanted) > 1]
        alike.sort(key=lambda each: -len(each.terms & wanted) / math.sqrt(len(each.terms)))
        best = next((each for each in alike if not each.first_person and material.is_sound(each)), None)
        return Turn("male", best.text, best.block_ids).line() if best else None

    @cached_property
    def _material(self) -> Material:
        return Material(self._report, self._options.focus, seek_doubts=self._options.format in ("debate", "critique"))

    @property
    def _is_short(self) -> bool:
        return self._options.minutes * 60 < framing.SHORT_SECONDS

    def _episode(self, seconds: float) -> list[Chapter]:
        material = self._material
        frame = choose_frame(material, seconds)
        room = min(seconds, 15.0 * len(material.ranked))
        count = 1 if room < framing.SHORT_SECONDS else round(CHAPTERS_PER_ROOT_MINUTE * math.sqrt(room / 60))
        parts = topics(self._report, count, self._options.focus)
        chosen = fit(
            by_merit(material, parts, frame),
            seconds,
            material.length,
            lambda chosen: sum(self._seconds(chapter.turns) for chapter in self._compose(frame, parts, chosen)),
        )
        return self._compose(frame, parts, chosen)

    def _compose(self, frame: Frame, parts: list[Topic], chosen: list[Statement]) -> list[Chapter]:
        talk = self._conversation(0)
        # What is chosen from an abstract is told in the opening.
        ordered = sorted(chosen, key=self._material.place)
        summary = list(takewhile(lambda each: each.in_summary and each.section == ordered[0].section, ordered[:-1]))[
            :MOST_IN_OPENING
        ]
        bodies = []
        for part in parts:
            block_ids = set(part.block_ids)
            if own := [each for each in ordered[len(summary) :] if each.block_id in block_ids]:
                bodies.append((self._material.title(part.title, own), own))
        framing.greet(talk.dialogue, self._phrases, self._options, self._report.title, short=self._is_short)
        opening = framing.opening(talk, frame, summary, [own[0] for _, own in bodies])
        chapters = [Chapter("opening", self._phrases.say("chapter.opening", title=self._report.title), opening)]
        for at, (title, own) in enumerate(bodies):
            chapters.append(Chapter("body", title, talk.chapter(own, _place(at, len(bodies)))))
        framing.takeaways(talk, frame.takeaways)
        framing.sign_off(talk.dialogue, self._phrases, self._options, short=self._is_short)
        name = "chapter.takeaways" if frame.takeaways else "chapter.closing"
        title = self._phrases.say(name, show=self._options.show_name)
        return [*chapters, Chapter("closing", title, talk.dialogue.end_chapter())]

    def _stand_in(self, plan: EpisodePlan, segment: Segment) -> list[Turn]:
        material = self._material
        bodies = [each.index for each in plan.segments if each.kind == "body"]
        # The same frame for every segment, so that no statement is said in two.
        frame = choose_frame(material, sum(each.seconds for each in plan.segments))

        def compose(chosen: list[Statement]) -> list[Turn]:
            talk = self._conversation(segment.index)
            if segment.kind == "body":
                return talk.chapter(chosen, _place(bodies.index(segment.index), len(bodies)))
            if segment.kind == "opening":
                framing.greet(talk.dialogue, self._phrases, self._options, plan.title, short=self._is_short)
                return framing.opening(talk, frame, [], [])
            framing.takeaways(talk, frame.takeaways)
            framing.sign_off(talk.dialogue, self._phrases, self._options, short=self._is_short)
            return talk.dialogue.end_chapter()

        if segment.kind != "body":
            return compose([])
        candidates = by_merit(material, [Topic(segment.title, segment.block_ids, 1)], frame)
        return compose(
            fit(
                candidates,
                segment.seconds,
                material.length,
                lambda chosen: self._seconds(compose(chosen)),
            )
        )

    def _conversation(self, index: int) -> Conversation:
        # Reports start at different phrases, so that two episodes do not sound alike.
        rotation = Rotation(self._phrases, len(self._report.title) + 2 * index)
        dialogue = Dialogue(self._report.language, "male" if index % 2 else "female")
        return Conversation(
            self._material, Questions(self._material, rotation, self._options.format), self._options.format, dialogue
        )

    def _segment(self, index: int, chapter: Chapter) -> Segment:
        block_ids = list(dict.fromkeys(block_id for turn in chapter.turns for block_id in turn.sources))
        return Segment(
            index=index,
            kind=chapter.kind,
            title=chapter.title,
            block_ids=block_ids,
            seconds=self._seconds(chapter.turns),
        )

    def _seconds(self, turns: list[Turn]) -> float:
        return sum(self._material.seconds(turn.text) for turn in turns)

    def _limits(self) -> Iterator[str]:
        """What was asked for that it cannot do in full."""
        options, language = self._options, self._report.language
        if not self._phrases.complete:
            yield (
                f"The built-in writer has no phrases in {_name(language)}, so the hosts read the report's statements "
                f"in turn, without questions. {NAME_A_MODEL}"
            )
        if options.format in ("debate", "critique"):
            yield (
                f"With no model, a {options.format} brings out the risks and limits that the report itself names, "
                f"and adds no argument of its own. {NAME_A_MODEL}"
            )
        if options.audience:
            yield f"With no model, the script keeps the report's own words, whatever the --audience. {NAME_A_MODEL}"
        if options.focus and not self._material.mentions(options.focus):
            yield (
                f'No statement has the words of --focus "{options.focus}", so the episode covers the whole report. '
                "Use words that the report uses."
            )


def _name(language: str) -> str:
    return LANGUAGE_NAMES.get(language, language)


def _place(at: int, count: int) -> str:
    return "first" if at == 0 else "last" if at == count - 1 else "next"
