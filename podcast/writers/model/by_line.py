"""Drafting for a small model: code chooses each point, the model puts it into speech and finds its question."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from deercore.chat import BadReply, PromptTooLong, UnusableReply
from deercore.statements import Statement, Topic
from deercore.tasks import gather_or_cancel
from deercore.text import join_sentences, sentences
from podcast.phrases import Rotation, phrases_of
from podcast.plan import EpisodePlan, Segment
from podcast.writers.builtin.material import Material
from podcast.writers.builtin.selection import Frame, by_merit
from podcast.writers.model.checking import faults
from podcast.writers.model.desk import Desk
from podcast.writers.model.dialogue import read_line, without_ceremony
from podcast.writers.model.turn import CURIOUS, EXPLAINER, Turn, is_question, other

QUESTION_SECONDS = 4
CANDIDATES = 12
# A retelling keeps at least this much of its note's terms, and takes at least this much of its own from there.
KEPT, FAITHFUL = 0.5, 0.5
LONGEST_QUESTION_WORDS = 22
NAME = re.compile(r"(?<![.!?:] )(?<!^)\b[A-Z][\w-]+")
NEGATION = re.compile(r"\b(?:not|no|never|cannot|neither|nor|without)\b|n['’]t\b", re.IGNORECASE)


class LineDrafter:
    def __init__(self, desk: Desk, material: Material, frame: Frame) -> None:
        self._desk = desk
        self._material = material
        self._frame = frame
        self._told: defaultdict[int, set[str]] = defaultdict(set)

    async def draft(self, plan: EpisodePlan, segment: Segment, seconds: float, so_far: list[Turn]) -> list[Turn]:
        notes = self._choose(segment, seconds)
        retold = await gather_or_cancel(map(self._retold, notes))
        if not any(turn and turn.writer == "model" for turn in retold):
            raise UnusableReply("The model could not put the report's statements into speech.")
        told = [(note, turn) for note, turn in zip(notes, retold, strict=True) if turn]
        # A point that follows on from the last is the listening host's to add, so that it is not all questions.
        asked = [at == 0 or not self._follows(told[at - 1][0], note, segment) for at, (note, _) in enumerate(told)]
        questions = await gather_or_cancel(
            self._question(note, turn) for (note, turn), ask in zip(told, asked, strict=True) if ask
        )
        stock = Rotation(phrases_of(self._desk.language), segment.index + len(so_far))
        turns: list[Turn] = []
        for (note, turn), ask in zip(told, asked, strict=True):
            last = (so_far + turns)[-1].speaker if so_far or turns else EXPLAINER
            asker = other(last) if so_far or turns else CURIOUS
            if ask:
                question = questions.pop(0)
                text = question or stock.next(f"ask.{note.kind}")
                turns += [Turn(asker, text, turn.sources, "model" if question else "builtin")] * bool(text)
            turns.append(replace(turn, speaker=other(asker) if ask else asker))
        if segment.kind == "closing" and not so_far and (lead := stock.next("close.ask")):
            turns = [Turn(CURIOUS, lead, turns[0].sources, "builtin"), *turns[turns[0].speaker == CURIOUS :]]
        return turns

    def _choose(self, segment: Segment, seconds: float) -> list[Statement]:
        """The best statements not yet told that about fill the time, in reading order."""
        told, chosen, left = self._told[segment.index], [], seconds
        passed_over = 0
        for statement in self._candidates(segment):
            if left < QUESTION_SECONDS or passed_over > CANDIDATES:
                break
            if statement.text in told or statement.first_person:
                continue
            cost = self._desk.time(self._material.words(statement)) + QUESTION_SECONDS * 0.7
            if cost > left + QUESTION_SECONDS:
                passed_over += 1
                continue
            chosen.append(statement)
            told.add(statement.text)
            left -= cost
        return sorted(chosen, key=self._material.place)

    def _candidates(self, segment: Segment) -> Iterator[Statement]:
        if segment.kind == "body":
            return by_merit(self._material, [Topic(segment.title, segment.block_ids, 1)], self._frame)
        return iter(self._frame.opening if segment.kind == "opening" else self._frame.takeaways)

    def _follows(self, before: Statement, note: Statement, segment: Segment) -> bool:
        neighbours = before.block_id == note.block_id and note.position == before.position + 1
        return segment.kind == "closing" or (neighbours and note.position % 2 == 0)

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
                if len(own & source) < KEPT * len(source) or not _is_from(own, source) or _new_names(text, words):
                    raise BadReply("Stay closer to the note.")
                if bool(NEGATION.search(text)) != bool(NEGATION.search(words)):
                    raise BadReply("Keep the note's meaning.")
            return text

        try:
            text = await desk.chat.ask(
                desk.prompt("retell", note=words),
                parse,
                role="write",
                max_tokens=desk.reply_tokens(desk.time(words)) - 50,
                attempts=2,
                temperature=0.4,
                partial=True,
            )
        except (UnusableReply, PromptTooLong):
            fate = "is left out" if desk.translating else "is said in the report's own words"
            desk.warn(f'The model could not retell a statement faithfully, so it {fate}: "{words[:60]}".')
            return None if desk.translating else Turn(EXPLAINER, words, tuple(note.block_ids), "builtin")
        return Turn(EXPLAINER, text, tuple(note.block_ids))

    async def _question(self, note: Statement, answer: Turn) -> str:
        """Empty where the model finds none."""
        desk = self._desk

        def parse(reply: str) -> str:
            text = next(filter(is_question, sentences(read_line(reply, desk), desk.language)), "")
            if not text or self._material.grammar.length(text) > LONGEST_QUESTION_WORDS:
                raise BadReply("Ask one short question.")
            if not desk.terms(text) & desk.terms(answer.text) or faults(replace(answer, text=text), desk):
                raise BadReply("Ask about what the text says.")
            if not desk.translating and _new_names(text, f"{answer.text} {desk.report.title}"):
                raise BadReply("Name nothing that the text does not name.")
            desk.require_language(text)
            return text

        prompt = desk.prompt("question", answer=answer.text)
        try:
            return await desk.chat.ask(prompt, parse, role="write", max_tokens=50, attempts=2, temperature=0.4)
        except (UnusableReply, PromptTooLong):
            return ""


def _is_from(terms: frozenset[str], source: frozenset[str]) -> bool:
    return bool(terms) and len(terms & source) >= FAITHFUL * len(terms)


def _new_names(text: str, source: str) -> bool:
    return any(name.casefold() not in source.casefold() for name in NAME.findall(text))
