"""A name for a stretch of text that has no heading."""

import re
from collections import Counter

from deercore.language import UNSPACED
from deercore.text import plain, stop_words, terms


def key_phrase(text: str, language: str, taken: set[str]) -> str:
    """The pair of words, or the word, that the text comes back to most; empty if it repeats none."""
    counts: Counter[str] = Counter()
    if language in UNSPACED:
        counts.update(
            term for term in terms(text, language) if len(term) > 1 and not re.match(r"[\d\u3040-\u309f]", term)
        )
    else:
        common = stop_words(language)
        for clause in re.split(r"[^\w\s-]", plain(text)):
            words = [
                word if len(word) > 3 and word.isalpha() and word.lower() not in common else ""
                for word in clause.split()
            ]
            counts.update(word for word in words if word)
            counts.update(
                f"{first} {second}" for first, second in zip(words, words[1:], strict=False) if first and second
            )
    used = {title.lower() for title in taken}
    fresh = [phrase for phrase, count in counts.items() if count > 1 and phrase.lower() not in used]
    best = max(fresh, key=lambda phrase: counts[phrase] * len(phrase), default="")
    return best[:1].upper() + best[1:]
