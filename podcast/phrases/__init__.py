"""The built-in writer's own words. They are data: a file a language, which en.toml explains."""

import tomllib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

# A phrase this short is a habit of speech and may come twice; a longer one would be noticed.
SHORT_CHARACTERS = 40


@dataclass(frozen=True)
class Phrases:
    language: str
    # False where the language has no file, and so only a greeting, the disclosure and bare tables.
    complete: bool
    # Ways to say each thing, by a name such as "ask.figure".
    choices: dict[str, list[str]]

    def say(self, name: str, turn: int = 0, /, **values: str) -> str:
        """One way to say it; empty where the language has none."""
        choices = self.choices.get(name, [""])
        template = choices[turn % len(choices)]
        text = template.format(**values)
        # A name such as "iPhone" keeps its small letter.
        if template.startswith("{") and text.partition(" ")[0].islower():
            return text[0].upper() + text[1:]
        return text

    def part(self, name: str, /, **values: str) -> str:
        """Words that go inside a sentence; empty where the language has none."""
        return self.choices.get(name, [""])[0].format(**values)


@dataclass
class Rotation:
    """Deals out the phrases of one episode, so that none comes back soon or often."""

    phrases: Phrases
    start: int = 0
    _turns: Counter[str] = field(default_factory=Counter)
    _said: Counter[str] = field(default_factory=Counter)

    def next(self, name: str, accept: Callable[[str], bool] = bool, /, **values: str) -> str:
        """Empty once every way to say it is worn out."""
        for _ in self.phrases.choices.get(name, []):
            text = self.phrases.say(name, self.start + self._turns[name], **values)
            self._turns[name] += 1
            if self._said[text] < (2 if len(text) <= SHORT_CHARACTERS else 1) and accept(text):
                self._said[text] += 1
                return text
        return ""


@cache
def phrases_of(language: str) -> Phrases:
    own = _read(language)
    if own:
        return Phrases(language, True, _flattened(own))
    bare = _read("any")
    disclosures = bare.pop("disclosure")
    return Phrases(
        language, False, _flattened(bare) | {"close.sign_off": [disclosures.get(language, disclosures["en"])]}
    )


def _read(name: str) -> dict[str, Any]:
    file = files("podcast.phrases") / f"{name}.toml"
    return tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}


def _flattened(tables: dict[str, Any]) -> dict[str, list[str]]:
    return {
        f"{table}.{name}": [choices] if isinstance(choices, str) else choices
        for table, entries in tables.items()
        for name, choices in entries.items()
    }
