"""A right figure in the wrong place: told of another row, column or period than its own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from deercore.facts.evidence import Fact
from deercore.facts.matching import same_date
from deercore.facts.mentions import Clause, Mention, Reading
from deercore.numbers import find_quantities
from deercore.tables import TableFacts, labels
from deercore.text import terms

ROW, COLUMN = 0, 1
RESPECTIVELY = re.compile(r"respectively|分别|依次|それぞれ|respectivamente|respectivement|bzw", re.IGNORECASE)
NAME_PARTS = re.compile(r"[《》“”\"()（）]| ?/ |[:：] ?")
# Two clauses are about the same thing when they share this much of their terms, and so many of them.
SAME_TOPIC = 0.6
FEWEST_TERMS = 2


@dataclass(frozen=True)
class Naming:
    """A row or column that a clause names."""

    index: int
    clause: Clause


def other_place(claim: Mention, fact: Fact, line: Reading, matches: dict[Mention, list[Fact]]) -> str:
    """What the line tells the figure of, where that is clearly not what the source tells it of."""
    if fact.cell and fact.source.table:
        places = (_other_label(axis, claim, fact, fact.source.table, line, matches) for axis in (ROW, COLUMN))
        return next(filter(None, places), "")
    return _other_clause(claim, fact, matches)


def _labels(table: TableFacts, axis: int) -> list[str]:
    if axis == ROW:
        return table.labels
    return [column.name if column.has_values else "" for column in table.columns]


def _other_label(
    axis: int, claim: Mention, fact: Fact, table: TableFacts, line: Reading, matches: dict[Mention, list[Fact]]
) -> str:
    assert fact.cell
    names, own = _labels(table, axis), fact.cell[axis]
    if not names[own]:
        return ""
    sentence = line.sentence(claim.clause)
    named = [n for clause in sentence for n in _namings(tuple(names), clause, line, fact.source.language)]
    others = [naming for naming in named if names[naming.index] != names[own]]
    if axis == COLUMN:
        # A growth rate is told along with the periods that it compares.
        others = [n for n in others if table.columns[n.index].is_change == table.columns[own].is_change]
    neighbours = {
        mention: {f.cell[axis] for f in facts if f.cell and f.source is fact.source}
        for mention, facts in matches.items()
        if mention.clause.sentence == claim.clause.sentence and mention is not claim
    }
    if len(others) < len(named) and any(names[naming.index] == names[own] for naming in named):
        return _swapped(claim, own, named, neighbours, names, line)
    words = set(terms("".join(clause.text for clause in sentence), line.language))
    for naming in others:
        taken = any(naming.index in places for places in neighbours.values())
        # "Net profit" may be the line's short name for a long label.
        hints = set(terms(names[own], line.language)) - set(terms(names[naming.index], line.language))
        if not taken and not hints & words and not _is_compared_with(naming, names[naming.index]):
            return names[naming.index]
    return ""


def _is_compared_with(naming: Naming, name: str) -> bool:
    lead = r"(?:than|ahead of|behind|above|below|beats?|unlike|compared (?:with|to)|against|after|since|比|较|超过|高于|低于|领先)"
    return bool(
        re.search(rf"{lead}(?: in| the)? ?《?{re.escape(name.strip('《')[:2])}", naming.clause.text, re.IGNORECASE)
    )


def _swapped(
    claim: Mention, own: int, named: list[Naming], neighbours: dict[Mention, set[int]], names: list[str], line: Reading
) -> str:
    """In "A has 5, and B has 7" each clause names one row, so the figures cannot change places."""
    here = {naming.index for naming in named if naming.clause == claim.clause}
    if len(here) != 1 or names[(other := here.pop())] == names[own] or RESPECTIVELY.search(line.text):
        return ""
    homes = {naming.clause for naming in named if naming.index == own}
    crossed = any(mention.clause in homes and other in places for mention, places in neighbours.items())
    return names[other] if crossed else ""


def _namings(names: tuple[str, ...], clause: Clause, line: Reading, language: str) -> Iterator[Naming]:
    text = clause.text.casefold()
    spans = [
        (match.start(), match.end(), index)
        for index, name in enumerate(names)
        for form in _forms(name)
        if form in text
        for match in re.finditer(rf"(?<![a-z0-9])(?<!\d[.,]){re.escape(form)}(?![a-z0-9]|[.,]\d)|{_han(form)}", text)
    ]
    dates = [m.quantity for m in line.mentions if m.clause == clause and m.quantity.kind in ("year", "date")]
    for index, name in enumerate(names if dates else ()):
        periods = [q for q in _periods(name, language)] if labels.period_of(name, language, whole=True) else []
        if len(periods) == 1:
            spans += [
                (d.start - clause.start, d.end - clause.start, index) for d in dates if same_date(d, periods[0], set())
            ]
    for start, end, index in spans:
        # 流浪地球 is not named by 流浪地球2.
        if not any(s <= start and end <= e and e - s > end - start for s, e, _ in spans):
            yield Naming(index, clause)


def _han(form: str) -> str:
    """Chinese has no spaces, so a label may touch a figure."""
    return re.escape(form) if not form[0].isascii() and not form[-1].isascii() else "(?!)"


@lru_cache(maxsize=4096)
def _periods(name: str, language: str) -> tuple:
    return tuple(q for q in find_quantities(name, language) if q.kind in ("year", "date"))


@lru_cache(maxsize=4096)
def _forms(name: str) -> frozenset[str]:
    """The label and its parts: "《长津湖》/ The Battle at Lake Changjin" goes by either name."""
    parts = {part.strip().casefold() for part in [name, *NAME_PARTS.split(name)]}
    return frozenset(part for part in parts if len(part) > 1)


def same_topic(one: Clause, other: Clause) -> bool:
    return len(one.topic & other.topic) >= FEWEST_TERMS and one.likeness(other) >= SAME_TOPIC


def _other_clause(claim: Mention, fact: Fact, matches: dict[Mention, list[Fact]]) -> str:
    """The claim follows one clause of the source, but with a figure from elsewhere in place of that clause's."""
    if not fact.clause:
        return ""
    used = {id(match) for facts in matches.values() for match in facts}
    own = claim.clause.likeness(fact.clause)
    for rival in fact.source.facts:
        alike = rival.quantity.kind == claim.quantity.kind and id(rival) not in used
        if alike and rival.clause and same_topic(claim.clause, rival.clause):
            if own <= claim.clause.likeness(rival.clause) / 2:
                return f"what it gives {rival.quantity.text} for"
    return ""
