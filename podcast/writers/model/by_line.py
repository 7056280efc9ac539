"""Drafting for a small model: code chooses each point, the model puts it into speech and finds its question."""

import math
import re
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Literal

from deercore.chat import BadReply, PromptTooLong, UnusableReply
from deercore.statements import Statement, Topic
from deercore.tasks import gather_or_cancel
from deercore.text import join_sentences, sentences
from podcast.phrases import Rotation, phrases_of
from podcast.plan import EpisodePlan, Segment
from podcast.writers.builtin.material import Material
from podcast.writers.builtin.selection import Frame, by_merit
from podcast.writers.model.desk import Desk
from podcast.writers.model.dialogue import read_line, without_ceremony
from podcast.writers.model.listener import NEGATION, Listener, new_names
from podcast.writers.model.turn import CURIOUS, EXPLAINER, Turn, is_question, other

QUESTION_SECONDS = 4
STRETCH_SECONDS = 15
CANDIDATES = 12
ROUNDS = 3
# A retelling keeps at least this much of its note's terms, and takes at least this much of its own from there.
KEPT, FAITHFUL = 0.5, 0.5
# A model that is shown one such opening starts every line with it.
FILLER = re.compile(r"^(?:Well|So|Okay|Now|Alright), (.)")


class LineDrafter:
    def __init__(self, desk: Desk, material: Material, frame: Frame) -> None:
        self._desk = desk
        self._material = material
        self._frame = frame
        self._listener = Listener(desk)
        self._tried: defaultdict[int, set[str]] = defaultdict(set)

    async def draft(self, plan: EpisodePlan, segment: Segment, seconds: float, so_far: list[Turn]) -> list[Turn]:
        told = await self._told_points(segment, seconds)
        # A point that follows on from the last is the listening host's to add, so that it is not all questions.
        asked = [
            at for at, (note, _) in enumerate(told) if _needs_question(note, told[at - 1][0] if at else None, segment)
        ]
        # Every other point that ends an exchange gets a reaction.
        ends = [at for at in range(len(told)) if segment.kind == "body" and at + 1 in (*asked, len(told))][::2]
        questions = await _for_each(self._listener.question, {at: told[at][1] for at in asked})
        reactions = await _for_each(self._listener.reaction, {at: told[at][1] for at in ends})
        stock = Rotation(phrases_of(self._desk.language), segment.index + len(so_far))

        turns: list[Turn] = []
        for at, (note, answer) in enumerate(told):
            before = so_far + turns
            listener = next((other(turn.speaker) for turn in reversed(before) if not turn.reacts), CURIOUS)
            lead: list[tuple[str, Literal["model", "builtin"]]] = []
            if not before:
                lead.append((self._signpost(plan, segment, note, stock), "builtin"))
            if at in questions:
                lead.append((questions[at], "model") if questions[at] else (stock.next(f"ask.{note.kind}"), "builtin"))
            leading = [Turn(listener, text, answer.sources, writer) for text, writer in lead if text]
            text = answer.text if at % 3 == 1 and leading else FILLER.sub(lambda found: found[1].upper(), answer.text)
            turns += [*leading, replace(answer, text=text, speaker=other(listener) if leading else listener)]
            if reaction := reactions.get(at):
                turns.append(Turn(other(turns[-1].speaker), reaction, answer.sources, reacts=True))
        return turns

    async def _told_points(self, segment: Segment, seconds: float) -> list[tuple[Statement, Turn]]:
        """In reading order. A point that the model cannot retell faithfully makes way for the next best."""
        told: list[tuple[Statement, Turn]] = []
        for _ in range(ROUNDS):
            left = seconds - sum(self._desk.time(turn.text) + QUESTION_SECONDS for _, turn in told)
            notes = self._choose(segment, left)
            retold = await gather_or_cancel(map(self._retold, notes))
            told += [(note, turn) for note, turn in zip(notes, retold, strict=True) if turn]
            if all(retold):
                break
        if not told:
            raise UnusableReply("The model could not put the report's statements into speech.")
        return sorted(told, key=lambda point: self._material.place(point[0]))

    def _signpost(self, plan: EpisodePlan, segment: Segment, first: Statement, stock: Rotation) -> str:
        subject = "" if self._desk.translating or segment.kind != "body" else self._material.subject(first.section)
        place = "first" if segment.index == 1 else "last" if segment.index == len(plan.segments) - 2 else "next"
        return subject and stock.next(f"turn.{place}", subject=subject)

    def _choose(self, segment: Segment, seconds: float) -> list[Statement]:
        """The best statements not yet tried that about fill the time."""
        tried, chosen, left = self._tried[segment.index], [], seconds
        passed_over = 0
        for statement in self._candidates(segment):
            if left < QUESTION_SECONDS or passed_over > CANDIDATES:
                break
            if statement.text in tried or statement.first_person:
                continue
            cost = self._desk.time(self._material.words(statement)) + QUESTION_SECONDS * 0.7
            if cost > left + QUESTION_SECONDS:
                passed_over += 1
                continue
            chosen.append(statement)
            tried.add(statement.text)
            left -= cost
        return chosen

    def _candidates(self, segment: Segment) -> Iterator[Statement]:
        if segment.kind != "body":
            kept = self._frame.opening if segment.kind == "opening" else self._frame.takeaways
            summary = (each for each in self._material.ranked if each.in_summary and self._material.is_sound(each))
            return chain(kept, (each for each in summary if not each.about_report))
        # Each stretch of the segment's passages gets its turn, so that a long one is told to its end.
        blocks = segment.block_ids
        size = math.ceil(len(blocks) / max(1, segment.seconds // STRETCH_SECONDS))
        stretches = [Topic(segment.title, blocks[at : at + size], 1) for at in range(0, len(blocks), size)]
        return by_merit(self._material, stretches, self._frame)

    async def _retold(self, note: Statement) -> Turn | None:
        desk, words = self._desk, self._material.words(note)
        source = desk.terms(words)

        def parse(reply: str) -> str:
            parts = sentences(without_ceremony(read_line(reply, desk), desk), desk.language)
            # A small model runs on after the point with thoughts of its own.
            while not desk.translating and parts and not _is_from(desk.terms(parts[-1]), source):
                parts.pop()
            text = join_sentences(parts, desk.language)
            if not text or is_question(text):
                raise BadReply("Say the note itself.")
            desk.require_language(text)
            if not desk.translating:
                own = desk.terms(text)
                if len(own & source) < KEPT * len(source) or not _is_from(own, source) or new_names(text, words):
                    raise BadReply("Stay closer to the note.")
                if len(NEGATION.findall(text)) != len(NEGATION.findall(words)):
                    raise BadReply("Keep the note's meaning.")
            return text

        try:
            text = await desk.chat.ask(
                desk.prompt("retell", note=words),
                parse,
                role="write",
                max_tokens=desk.reply_tokens(desk.time(words)) - 50,
                attempts=1,
                temperature=0.4,
                partial=True,
            )
        except (UnusableReply, PromptTooLong):
            return None
        return Turn(EXPLAINER, text, tuple(note.block_ids))


async def _for_each(ask: Callable[[Turn], Awaitable[str]], answers: dict[int, Turn]) -> dict[int, str]:
    return dict(zip(answers, await gather_or_cancel(map(ask, answers.values())), strict=True))


def _needs_question(note: Statement, before: Statement | None, segment: Segment) -> bool:
    follows = before is not None and before.block_id == note.block_id and note.position == before.position + 1
    return segment.kind != "closing" and not (follows and note.position % 2 == 0)


def _is_from(terms: frozenset[str], source: frozenset[str]) -> bool:
    return bool(terms) and len(terms & source) >= FAITHFUL * len(terms)
