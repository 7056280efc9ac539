"""What the languages' rules share."""

import re
from collections.abc import Callable, Iterable

Rule = tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]

# 1,234.5 or 1234.5 or .5
NUMBER = r"(?:(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<![\w.])\.\d+)"
# The end of a unit or a scale: not the M of M&A, nor the L of L'Oreal.
END = r"(?![A-Za-z0-9]|(?<=[ ][A-Z])[-&'.][A-Za-z])"
MONTH_NUMBER = r"(?:1[0-2]|0?[1-9])"
DAY_NUMBER = r"(?:3[01]|[12]\d|0?[1-9])"
YEAR = r"(?:1[89]|20)\d\d"
# Lexicon entries wait as these private-use characters, which no rule rewrites and `clean` removes from the text.
HELD = "\ue000-\uf8ff"
# Past this a number is a code, or beyond the words for scales.
MAX_DIGITS = 15


def rule(pattern: str, replacement: str | Callable[[re.Match[str]], str]) -> Rule:
    return re.compile(pattern), replacement


def apply(rules: Iterable[Rule], text: str) -> str:
    for pattern, replacement in rules:
        text = pattern.sub(replacement, text)
    return text


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of the words that fits."""
    return "(?:" + "|".join(map(re.escape, sorted(words, key=len, reverse=True))) + ")"


def is_code(digits: str) -> bool:
    """Whether a whole number is read digit by digit."""
    return len(digits) > MAX_DIGITS or (len(digits) > 1 and digits.startswith("0"))
