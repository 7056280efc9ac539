"""Finding what has been said before, in the same words or in others."""

import re
from collections import Counter
from dataclasses import dataclass

from deercore.text import join_sentences, sentences
from podcast.writers.model.desk import Desk
from podcast.writers.model.turn import Turn, is_question, without_gaps

# The share of a sentence's terms that one earlier sentence must hold for it to say nothing new.
SAME_IDEA = 0.75
SAME_WORDS = 0.9
FEWEST_TERMS = 4
# "Right." may be a whole turn twice in an episode; anything longer than this only once.
SHORT_CHARACTERS = 24


@dataclass(frozen=True)
class _Sentence:
    terms: frozenset[str]
    asks: bool
    # A hook is meant to be taken up again, and a takeaway to echo.
    framing: bool


class Heard:
    """The sentences of the episode so far."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._sentences: list[_Sentence] = []
        self._wordings: set[str] = set()
        self._turns: Counter[str] = Counter()

    def copy(self) -> "Heard":
        twin = Heard(self._desk)
        twin._sentences, twin._wordings, twin._turns = list(self._sentences), set(self._wordings), self._turns.copy()
        return twin

    def add(self, turns: list[Turn], *, framing: bool = False) -> None:
        for turn in turns:
            self._turns[_wording(turn.text)] += 1
            for sentence in sentences(turn.text, self._desk.language):
                self._note(sentence, framing)

    def new_in(self, turns: list[Turn], *, framing: bool = False) -> list[Turn]:
        """The turns without the sentences that repeat what was heard, or one another."""
        heard = self.copy()
        kept: list[Turn | None] = []
        for turn in turns:
            fresh = []
            parts = sentences(turn.text, self._desk.language)
            for sentence in parts:
                if not heard._repeats(sentence, framing):
                    fresh.append(sentence)
                    heard._note(sentence, framing)
            text = join_sentences(fresh, self._desk.language)
            # What is left of "Right. <a repeat>" answers nothing.
            is_stump = len(fresh) < len(parts) and len(self._desk.terms(text)) < FEWEST_TERMS - 1
            if fresh and not heard._is_worn(text) and not (is_stump and not is_question(text)):
                kept.append(turn if fresh == parts else turn.reworded(text))
            else:
                kept.append(None)
        return without_gaps(kept)

    def _is_worn(self, text: str) -> bool:
        """Counts a whole turn, and says whether it has come too often, as "Really? Go on." may."""
        self._turns[_wording(text)] += 1
        return self._turns[_wording(text)] > (2 if len(_wording(text)) <= SHORT_CHARACTERS else 1)

    def _note(self, sentence: str, framing: bool) -> None:
        self._sentences.append(_Sentence(self._desk.terms(sentence), is_question(sentence), framing))
        self._wordings.add(_wording(sentence))

    def _repeats(self, sentence: str, framing: bool) -> bool:
        letters, terms = _wording(sentence), self._desk.terms(sentence)
        if len(letters) > SHORT_CHARACTERS and letters in self._wordings:
            return True
        if len(terms) < FEWEST_TERMS:
            return False
        figures, asks = {term for term in terms if term.isdigit()}, is_question(sentence)
        return any(
            len(terms & earlier.terms) >= len(terms) * (SAME_WORDS if framing or earlier.framing else SAME_IDEA)
            for earlier in self._sentences
            # An answer echoes its question, and the same words about other figures are news.
            if earlier.asks == asks and figures <= earlier.terms
        )


def _wording(sentence: str) -> str:
    return re.sub(r"\W", "", sentence).casefold()
