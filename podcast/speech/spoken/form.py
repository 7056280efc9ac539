"""Turning writing into speech."""

from deercore.text import clean
from podcast.speech.lexicon import Lexicon


def spoken_form(text: str, language: str, lexicon: Lexicon | None = None) -> str:
    return lexicon.replace(clean(text), str) if lexicon else clean(text)
