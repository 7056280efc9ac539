"""How long text takes to say at the nominal pace, to which every voice is calibrated."""

import re

from deercore.language import UNSPACED

# The mixer's mean gap between two lines.
PAUSE_SECONDS = 0.35
SENTENCE_PAUSE_SECONDS = 0.3


def line_seconds(text: str, language: str) -> float:
    """A line's time as it will be said, with the pause after it."""
    return speech_seconds(text, language) + PAUSE_SECONDS


def speech_seconds(spoken: str, language: str) -> float:
    syllables = len(re.findall(r"[aeiouyà-ü]+|[\u3040-\u9fff]", spoken.lower())) + 1.7 * len(re.findall(r"\d", spoken))
    return syllables * 0.21 + 0.15 * len(re.findall(r"[,;:.!?，。；：！？、]", spoken[:-1]))


def words_for(seconds: float, language: str) -> int:
    """About how many words, as `deercore.text.word_count` counts them, fill so many seconds."""
    return round(seconds * (4.0 if language in UNSPACED else 2.4))


def pause_after(spoken: str) -> float:
    """The pause that the text's last mark asks for."""
    return 0.3 if spoken[-1] in ".!?。！？" else 0.15
