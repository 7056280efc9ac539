"""The listening host of a small model's episode: the question before a point, and the reaction after it."""

import re
from collections.abc import Callable
from dataclasses import replace

from deercore.chat import BadReply, PromptTooLong, UnusableReply
from deercore.statements.grammar import grammar_of
from deercore.text import sentences
from podcast.writers.model.checking import faults
from podcast.writers.model.desk import Desk
from podcast.writers.model.dialogue import read_line
from podcast.writers.model.turn import Turn, is_question

NAME = re.compile(r"(?<![.!?:] )(?<!^)\b[A-Z][\w-]+")
NEGATION = re.compile(r"\b(?:not|no|never|cannot|neither|nor|without)\b|n['’]t\b", re.IGNORECASE)
# The question comes first, so these would point at nothing.
POINTING = re.compile(r"\b(?:this|these|those|the text)\b", re.IGNORECASE)
LONGEST_QUESTION_WORDS = 22
REACTION_WORDS = range(3, 10)
# A question with this share of its answer's terms leaves the answer nothing to say.
GIVEN_AWAY = 0.8
# Beyond its answer's words, a casual question may use only these. With others it asks for what is not coming.
ASKING_WORDS = """okay actually exactly really anything anyone much many long often big fast people talking talk happen
happening going deal mean matter look like kind different difference compare stand expect total plan catch"""


class Listener:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        # The examples are in English, and would pull a small model out of another language.
        self._is_casual = desk.language == "en" and not desk.translating

    async def question(self, answer: Turn) -> str:
        """Empty where the model finds none."""
        allowed = self._desk.terms(f"{answer.text} {ASKING_WORDS}")

        def casual(reply: str) -> str:
            text = self._read_question(reply, answer)
            if not self._desk.terms(text) <= allowed:
                raise BadReply("Ask about what the text says.")
            return text

        if (
            self._is_casual
            and self._desk.run.options.format not in ("debate", "critique")
            and (text := await self._ask("chat_question", answer, casual, attempts=1))
        ):
            return text
        return await self._ask("question", answer, lambda reply: self._read_question(reply, answer), attempts=2)

    async def reaction(self, answer: Turn) -> str:
        """A few words with no fact of their own, or none."""
        desk = self._desk

        def parse(reply: str) -> str:
            text = next(iter(sentences(read_line(reply, desk), desk.language)), "")
            own = desk.terms(text)
            is_echo = len(own) > 2 and len(own & desk.terms(answer.text)) >= len(own) - 1
            states = re.search(r"\d", text) or NEGATION.search(text) or new_names(text, answer.text)
            if len(text.split()) not in REACTION_WORDS or is_question(text) or is_echo or states:
                raise BadReply("React in a few words.")
            if faults(replace(answer, text=text), desk):
                raise BadReply("Add no figure.")
            return text

        return await self._ask("react", answer, parse, attempts=1) if self._is_casual else ""

    def _read_question(self, reply: str, answer: Turn) -> str:
        desk = self._desk
        text = next(filter(is_question, sentences(read_line(reply, desk), desk.language)), "")
        if not text or grammar_of(desk.language).length(text) > LONGEST_QUESTION_WORDS:
            raise BadReply("Ask one short question.")
        answered = desk.terms(answer.text)
        shared = desk.terms(text) & answered
        if not shared or faults(replace(answer, text=text), desk):
            raise BadReply("Ask about what the text says.")
        if len(shared) >= GIVEN_AWAY * len(answered):
            raise BadReply("Ask in fewer words, and leave the answer out.")
        if POINTING.search(text):
            raise BadReply("Name the subject.")
        if not desk.translating and new_names(text, f"{answer.text} {desk.report.title}"):
            raise BadReply("Name nothing that the text does not name.")
        desk.require_language(text)
        return text

    async def _ask(self, prompt: str, answer: Turn, parse: Callable[[str], str], attempts: int) -> str:
        asked = self._desk.prompt(prompt, answer=answer.text)
        try:
            return await self._desk.chat.ask(
                asked, parse, role="write", max_tokens=50, attempts=attempts, temperature=0.4
            )
        except (UnusableReply, PromptTooLong):
            return ""


def new_names(text: str, source: str) -> bool:
    return any(name.casefold() not in source.casefold() for name in NAME.findall(text))
