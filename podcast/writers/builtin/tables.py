"""Tells tables as a person would: highest, lowest and trend, or the main rows against the prior period."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from deercore.language import HAN, UNSPACED
from deercore.numbers import format_number, is_blank, round_long_figures
from deercore.report import Passage, Report, Table
from deercore.statements import Statement
from deercore.statements.casing import Casing
from deercore.statements.grammar import Grammar, grammar_of
from deercore.statements.ranking import FOCUS_GAIN, content_terms, standing
from deercore.statements.standalone import NOT_SPEECH, is_clause
from deercore.statements.tidy import heading, tidy
from deercore.tables import Change, Point, Series, TableFacts, analyse
from deercore.text import sentences
from podcast.phrases import Phrases, phrases_of
from podcast.writers.builtin.amounts import say_amount

# What a table's first statement scores beside the prose. Each further one scores so much of the last.
FIGURES_SCORE = 0.9
WORDS_SCORE = 0.62
FADING = 0.88
MOST_SERIES = 4
MOST_ROWS = 8
LONGEST_NAME = 12
LONGEST_CELL = 16


def table_statements(report: Report, prose: list[Statement], focus: str, casing: Casing) -> list[Statement]:
    language = report.language
    grammar, wanted = grammar_of(language), content_terms(focus, language)
    discussed = frozenset().union(*(each.terms for each in prose))
    found: list[Statement] = []
    for passage in report.passages().values():
        if not isinstance(table := passage.block, Table):
            continue
        facts = analyse(table, language, passage.heading)
        teller = TableTeller(table, facts, grammar, phrases_of(language), casing, discussed, len(found))
        origin = Statement("", table.id, heading(passage.heading, grammar), kind="table", label=teller.subject())
        score = (FIGURES_SCORE if facts.cells else WORDS_SCORE) * standing(passage, grammar)
        for position, text in enumerate(teller.tell()):
            terms = content_terms(text, language)
            gain = 1 + FOCUS_GAIN * len(terms & wanted) / len(wanted) if wanted else 1
            kind = origin.kind if facts.series or facts.changes else "list"
            found.append(
                replace(
                    origin, text=text, position=position, terms=terms, kind=kind, score=score * gain * FADING**position
                )
            )
    return found


@dataclass
class TableTeller:
    table: Table
    facts: TableFacts
    grammar: Grammar
    phrases: Phrases
    casing: Casing
    # The terms of the report's prose: a column that it never mentions is not the table's point.
    discussed: frozenset[str]
    turn: int

    def subject(self) -> str:
        """What the caption says that the table is about."""
        caption = self.grammar.rewrite("caption", tidy(self.table.caption, self.grammar))
        if not caption or self.grammar.find("small_print", re.split("[:：]", caption)[0]):
            return ""
        return self._name(re.split(r"[,;，；—]", sentences(caption, self.grammar.language)[0])[0])

    def tell(self) -> list[str]:
        """Its sentences, the main one first. Each can be said without the others."""
        facts = self.facts
        if facts.shape == "versus_prior":
            told = map(self._change, self._main_changes())
        elif facts.series:
            told = map(self._series, self._main_series())
        else:
            told = map(self._row, [row for row, role in enumerate(facts.roles) if role != "heading"][:MOST_ROWS])
        return [self.grammar.sentence(text) for text in told if text and not NOT_SPEECH.search(text)]

    def _main_series(self) -> list[Series]:
        named = [each for each in self.facts.series if self._name(each.name) or len(self.facts.series) == 1]
        return sorted(named, key=lambda each: not content_terms(each.name, self.grammar.language) <= self.discussed)[
            :MOST_SERIES
        ]

    def _main_changes(self) -> list[Change]:
        """A short table leads with what matters; a long one, such as a balance sheet, with its totals."""
        changes = [each for each in self.facts.changes if each.role in ("item", "total")]
        if len(changes) > 2 * MOST_ROWS:
            changes.sort(key=lambda each: (each.role != "total", -abs(each.current.value)))
        return changes[:MOST_ROWS]

    def _series(self, series: Series) -> str:
        name = self._name(series.name) or self.subject()
        points = [point for point in series.points if self._name(point.label)]
        high, low = series.highest, series.lowest
        if not name or high not in points or low not in points or high.value == low.value:
            return ""
        values = [point.value for point in points]
        steady = all(a <= b for a, b in pairwise(values)) or all(a >= b for a, b in pairwise(values))
        if series.order == "time" or (series.order == "bands" and steady):
            return self._trend(name, series, points[0], points[-1])
        # A hedged or a shared extreme would make "the highest" untrue.
        tops = [self._name(point.label) for point in points if point.value == high.value]
        bottoms = [self._name(point.label) for point in points if point.value == low.value]
        if len(tops) > 2 or len(bottoms) > 2:
            return ""
        shape = "pair" if len(series.points) == 2 else "parts" if series.is_parts else "ranking"
        ends = {"high_label": self.grammar.series(tops), "low_label": self.grammar.series(bottoms)}
        return self._say(shape, name=name, high=self._amount(high), low=self._amount(low), **ends)

    def _trend(self, name: str, series: Series, first: Point, last: Point) -> str:
        values = {"name": name, **self._point("first", first), **self._point("last", last)}
        rises = last.value > first.value
        if series.order == "bands":
            return self._say("bands_up" if rises else "bands_down", **values)
        if series.highest.value > max(first.value, last.value):
            return self._say("peak", **values, **self._point("turn", series.highest))
        if series.lowest.value < min(first.value, last.value):
            return self._say("trough", **values, **self._point("turn", series.lowest))
        return self._say("rise" if rises else "fall", **values)

    def _change(self, change: Change) -> str:
        if not (name := self._name(change.name)):
            return ""
        values = {"name": name, **self._point("current", change.current), **self._point("prior", change.prior)}
        if not change.direction:
            return self._say("level", **values)
        way = "up" if change.direction > 0 else "down"
        if not change.percent:
            return self._say(way, **values)
        return self._say(f"{way}_by", percent=format_number(abs(change.percent.value), self.grammar.language), **values)

    def _row(self, row: int) -> str:
        """A row that compares with no other: its name, and what its first columns say of it."""
        name = self._name(self.facts.labels[row])
        cells = []
        for column in self.facts.columns:
            if column.index == self.facts.label_column or column.kind in ("rank", "id"):
                continue
            point = self.facts.cells.get((row, column.index))
            value = self._amount(point) if point else self._cell(self.table.rows[row][column.index])
            header = self._name(column.name)
            if value and header:
                general = self.grammar.find("general_column", header)
                template = self.phrases.choices["table.bare_cell" if general else "table.cell"][0]
                cells.append(template.format(header=header, value=value))
        while len(cells) > 1 and (len(cells) > 3 or self.grammar.length(" ".join(cells)) > 2 * LONGEST_CELL):
            cells.pop()
        return (
            self._say("row", name=name, cells=self.phrases.say("table.between").join(cells)) if name and cells else ""
        )

    def _cell(self, written: str) -> str:
        text = tidy(written, self.grammar).rstrip(".。")
        if (
            is_blank(text)
            or self.grammar.length(text) > LONGEST_CELL
            or re.search("[?？:：;；]", text)
            or not self._is_sayable(text)
        ):
            return ""
        if any(self.grammar.find(cue, text) for cue in ("pointer", "first_person")):
            return ""
        return round_long_figures(self.casing.inside(text), self.grammar.language)

    def _name(self, label: str) -> str:
        """A header or a row label without its gloss in another language; empty if it cannot be said."""
        name = (
            heading(re.sub(r"(?<=》)\s*/.*", "", label), self.grammar)
            if not label[:1].isdigit()
            else tidy(label, self.grammar)
        )
        name = self.grammar.rewrite("header", name)
        sayable = self._is_sayable(name) and self.grammar.length(name) <= LONGEST_NAME
        return self.casing.phrase(name) if sayable else ""

    def _is_sayable(self, text: str) -> bool:
        foreign = self.grammar.language not in UNSPACED and HAN.search(text)
        return bool(re.search(r"\w", text)) and not foreign and not NOT_SPEECH.search(text)

    def _point(self, role: str, point: Point) -> dict[str, str]:
        label = self._name(point.label)
        when = (
            self.phrases.choices.get("table.year", ["{year}"])[0].format(year=label)
            if re.fullmatch(r"\d{4}", label)
            else label
        )
        return {role: self._amount(point), f"{role}_label": when}

    def _amount(self, point: Point) -> str:
        return say_amount(point, self.phrases)

    def _say(self, shape: str, **values: str) -> str:
        self.turn += 1
        return self.phrases.say(f"table.{shape}", self.turn, **values) if all(values.values()) else ""
