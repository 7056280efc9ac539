"""Tells tables as a person would: highest, lowest and trend, or the main rows against the prior period."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, pairwise

from deercore.language import HAN, UNSPACED
from deercore.numbers import format_number, is_blank, round_long_figures
from deercore.report import Report, Table
from deercore.statements import Statement
from deercore.statements.bullets import predicated
from deercore.statements.casing import Casing
from deercore.statements.grammar import Grammar, grammar_of
from deercore.statements.ranking import FOCUS_GAIN, content_terms, ease, standing
from deercore.statements.standalone import NOT_SPEECH, is_clause
from deercore.statements.tidy import heading, tidy
from deercore.tables import Change, Point, Series, TableFacts, analyse
from deercore.text import sentences
from podcast.phrases import Phrases, phrases_of
from podcast.writers.builtin.amounts import say_amount

# What a table's first statement scores beside the prose. Each further one scores so much of the last.
FIGURES_SCORE = 0.82
WORDS_SCORE = 0.55
TITLE_GAIN = 1.2
FADING = 0.88
MOST_SERIES = 4
# A wide table is for looking things up, and seldom has one point.
WIDEST_PLAIN_TABLE = 8
WIDE_LOSS = 0.7
MOST_ROWS = 8
MOST_NAMED = 6
MOST_CELLS = 2
LONGEST_NAME = 12
LONGEST_CELL = 16


def table_statements(report: Report, prose: list[Statement], focus: str, casing: Casing) -> list[Statement]:
    language = report.language
    grammar, wanted = grammar_of(language), content_terms(focus, language)
    mentions = Counter(term for each in prose for term in each.terms)
    discussed = frozenset(term for term, count in mentions.items() if count > 1)
    in_title = content_terms(report.title, language)
    found: list[Statement] = []
    for passage in report.passages().values():
        if not isinstance(table := passage.block, Table):
            continue
        facts = analyse(table, language, passage.heading)
        teller = TableTeller(table, facts, grammar, phrases_of(language), casing, discussed, len(found))
        origin = Statement("", table.id, heading(passage.heading, grammar), kind="table", label=teller.subject())
        score = (FIGURES_SCORE if facts.cells else WORDS_SCORE) * standing(passage, grammar)
        if len(table.header) > WIDEST_PLAIN_TABLE:
            score *= WIDE_LOSS
        for position, text in enumerate(teller.tell()):
            terms = content_terms(text, language)
            gain = (TITLE_GAIN if terms & in_title else 1) * ease(text, grammar, numbers=6)
            gain *= 1 + FOCUS_GAIN * len(terms & wanted) / len(wanted) if wanted else 1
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
        told: Iterator[str]
        if self._is_garbled():
            return []
        if facts.shape == "versus_prior":
            told = map(self._change, self._main_changes())
        elif facts.series:
            told = map(self._series, self._main_series())
        else:
            rows = [row for row, role in enumerate(facts.roles) if role != "heading"]
            told = chain([self._overview(rows)], map(self._row, rows[:MOST_ROWS]))
        return [self.grammar.sentence(text) for text in told if text and not NOT_SPEECH.search(text)]

    def _is_garbled(self) -> bool:
        """A header of data or of gaps shows a table that was cut at a page's end or read wrongly."""
        header = self.table.header[1:]
        lost = sum(not cell or bool(re.fullmatch(r"[(-]?\d+[.,]\d[\d.,]*\)?", cell)) for cell in header)
        return lost > len(header) / 3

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
        # Rows under different subheadings, such as "Sex" and "Age", do not compare.
        if self.facts.roles.count("heading") > 1 and series.order != "time":
            return ""
        if not name or high not in points or low not in points or high.value == low.value:
            return ""
        values = [point.value for point in points]
        steady = all(a <= b for a, b in pairwise(values)) or all(a >= b for a, b in pairwise(values))
        if series.order == "time" or (series.order == "bands" and steady):
            return self._trend(name, series, points[0], points[-1])
        if series.order == "bands":
            return self._say("bands", name=name, **self._point("high", high), **self._point("low", low))
        tops = [self._name(point.label) for point in points if point.value == high.value]
        bottoms = [self._name(point.label) for point in points if point.value == low.value]
        if len(tops) > 2 or len(bottoms) > 2 or len({*tops, *bottoms}) < len(tops) + len(bottoms):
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

    def _overview(self, rows: list[int]) -> str:
        """Names the things that a table of words is about."""
        names = list(dict.fromkeys(map(self._row_name, rows)))
        if (
            self._rows_are_aspects
            or len(names) < 3
            or not all(names)
            or self.grammar.length(" ".join(names[:MOST_NAMED])) > 2 * LONGEST_NAME
        ):
            return ""
        return self._say("some" if len(names) > MOST_NAMED else "all", names=self.grammar.series(names[:MOST_NAMED]))

    @property
    def _rows_are_aspects(self) -> bool:
        at = self.facts.label_column
        return at is not None and bool(self.grammar.find("aspect_column", self.facts.columns[at].name))

    def _row(self, row: int) -> str:
        """A row that compares with no other: its name, and what its first columns say of it."""
        name = self._row_name(row)
        clauses: list[str] = []
        own_sentence = ""
        for column in self.facts.columns:
            point = self.facts.cells.get((row, column.index))
            value = self._amount(point) if point else self._cell(self.table.rows[row][column.index])
            header = self._name(column.name)
            if (
                not (name and value and header)
                or column.index == self.facts.label_column
                or column.kind in ("rank", "id")
            ):
                continue
            general = self.grammar.find("general_column", header)
            if self._rows_are_aspects and not general:
                clauses.append(predicated(header, value, self.grammar) or self._clause("entry", header, value))
            elif said := predicated(name, value, self.grammar):
                own_sentence = own_sentence or said
            elif general or (not point and self.grammar.language not in UNSPACED and is_clause(value, self.grammar)):
                clauses.append(value if is_clause(value, self.grammar) else self._clause("bare_cell", header, value))
            elif not self.grammar.find("headless", value):
                plural = self.grammar.find("plural", header)
                clauses.append(self._clause("plural_cell" if plural else "cell", header, value))
        clauses = clauses[: MOST_CELLS + self._rows_are_aspects]
        if len(clauses) > 1 and self.grammar.length(" ".join(clauses)) > 2 * LONGEST_CELL:
            clauses.pop()
        return self._say("row", name=name, cells=self.phrases.say("table.between").join(clauses)) or own_sentence

    def _row_name(self, row: int) -> str:
        """Empty for a label that does not tell its row from the others in words."""
        label = self.facts.labels[row]
        in_words = re.search(r"^(?:19|20)\d\d|^\D*[^\W\d]", label)
        return self._name(label) if in_words and self.facts.labels.count(label) == 1 else ""

    def _clause(self, name: str, header: str, value: str) -> str:
        return self.phrases.choices[f"table.{name}"][0].format(header=header, value=value)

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
        return round_long_figures(
            self.casing.phrase(text, may_be_name=True) if len(text.split()) < 4 else self.casing.inside(text),
            self.grammar.language,
        )

    def _name(self, label: str) -> str:
        """A header or a row label without its gloss in another language; empty if it cannot be said."""
        name = (
            heading(re.sub(r"(?<=》)\s*/.*", "", label), self.grammar)
            if not label[:1].isdigit()
            else tidy(label, self.grammar)
        )
        name = self.grammar.rewrite("header", name)
        sayable = (
            self._is_sayable(name)
            and self.grammar.length(name) <= LONGEST_NAME
            and not self.grammar.find("abbreviated", name)
        )
        return self.casing.phrase(name, may_be_name=True) if sayable else ""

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
