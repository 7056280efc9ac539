"""The deck's own words, and the cues by which a language's sentences are shortened: a TOML file a language."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

FALLBACK = "en"


@dataclass(frozen=True)
class Phrases:
    language: str
    # False where the language has no file: the words are then English, and there are no cues.
    is_own: bool
    words: dict[str, str]
    cues: dict[str, re.Pattern[str]]

    def say(self, phrase: str, /, **values: object) -> str:
        return self.words[phrase].format(**values)

    def find(self, cue: str, text: str) -> re.Match[str] | None:
        return self.cues[cue].search(text) if cue in self.cues else None

    def find_all(self, cue: str, text: str) -> list[re.Match[str]]:
        return list(self.cues[cue].finditer(text)) if cue in self.cues else []

    def without(self, cue: str, text: str) -> str:
        return self.cues[cue].sub("", text) if cue in self.cues else text


@cache
def phrases_of(language: str) -> Phrases:
    is_own = (files(__name__) / f"{language}.toml").is_file()
    data = tomllib.loads((files(__name__) / f"{language if is_own else FALLBACK}.toml").read_text(encoding="utf-8"))
    cues = {name: re.compile(re.sub(r"\s*\n\s*", "", cue), re.IGNORECASE) for name, cue in data["cues"].items()}
    return Phrases(language, is_own, data["words"], cues if is_own else {})
