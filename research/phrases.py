"""The fixed words of a report. A language that has none of its own gets the English ones."""

import tomllib
from functools import cache
from importlib.resources import files

from pydantic import BaseModel


class Phrases(BaseModel):
    key_points: str
    findings: str
    analysis: str
    conflicts: str
    conclusion: str
    follow_ups: str
    related: str
    method: str
    source: str
    calculation: str
    greeting: str
    refusal: str
    brief: str
    searched: str
    followed: str
    unanswered: str
    ran_out: str
    budgets: dict[str, str]


@cache
def phrases_for(language: str) -> Phrases:
    languages = tomllib.loads(files("research").joinpath("phrases.toml").read_text("utf-8"))
    return Phrases(**languages["en"] | languages.get(language, {}))
