"""Capitals: a heading's or a sentence's are dropped inside another sentence, and a name's are kept."""

import re
from collections import Counter

from deercore.report import ListBlock, Paragraph, Report
from deercore.text import stop_words

LETTERS = re.compile(r"[^\W\d_]+")
CAPITAL_INSIDE = re.compile(r"(?<=[a-zà-ÿ,] )[A-ZÀ-Þ][a-zà-ÿ]+")
COMMON_ENDING = re.compile(r"(?:tion|sion|ment|ity|ities|ing|ness|ance|ence|ive|ic|al|ed|ogy|ure|ción|dad|ique)s?$")
# German writes every noun with a capital.
CAPITAL_NOUNS = frozenset({"de"})


class Casing:
    """Learns from a report's own prose which words are names."""

    def __init__(self, report: Report) -> None:
        self._language = report.language
        blocks = [block for block in report.all_blocks() if isinstance(block, Paragraph | ListBlock)]
        # What stands before a colon at the start of a line is a label, with a heading's capitals.
        prose = re.sub(r"(?m)^[^:.\n]{1,70}:", "", "\n".join(block.text for block in blocks))
        self._small = Counter(word for word in LETTERS.findall(prose) if word.islower())
        self._capital = Counter(word.lower() for word in CAPITAL_INSIDE.findall(prose))

    def inside(self, text: str) -> str:
        """A sentence, as it is written after a comma."""
        first = LETTERS.match(text)
        if not first or self._is_name(first[0]) or self._starts_name(text):
            return text
        return first[0].lower() + text[first.end() :]

    def phrase(self, title: str) -> str:
        """A heading or a label, as it is written inside a sentence."""
        if self._language in CAPITAL_NOUNS:
            return title
        words = LETTERS.findall(title)
        if title.isupper() and (len(words) > 1 or title.lower() in self._small):
            title = LETTERS.sub(lambda word: word[0].lower() if word[0].lower() in self._small else word[0], title)
        elif any(word.islower() and len(word) > 4 for word in words):
            return self.inside(title)
        return LETTERS.sub(lambda word: word[0] if self._is_name(word[0]) else word[0].lower(), title)

    def _starts_name(self, text: str) -> bool:
        """As "New" does in "New Zealand"."""
        first, second, *_ = [*text.split(" ", 2), ""]
        return second.istitle() and self._capital[first.lower()] > 0 and first.lower() not in stop_words(self._language)

    def _is_name(self, word: str) -> bool:
        small = word.lower()
        if not word.istitle() or word == "I":
            return True
        if small in stop_words(self._language):
            return False
        if self._language in CAPITAL_NOUNS:
            return not self._small[small]
        return self._capital[small] > self._small[small] + self._small[small.removesuffix("s")] and not (
            self._capital[small] == 1 and COMMON_ENDING.search(small)
        )
