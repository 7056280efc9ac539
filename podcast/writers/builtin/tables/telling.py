"""A report's tables as statements, scored beside those of its prose."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from deercore.report import Report, Table
from deercore.statements import Statement
from deercore.statements.casing import Casing
from deercore.statements.grammar import grammar_of
from deercore.statements.ranking import FOCUS_GAIN, content_terms, ease, familiar_forms, origins
from deercore.tables import analyse
from podcast.phrases import phrases_of
from podcast.writers.builtin.tables.comparisons import tell_changes, tell_groups, tell_series
from podcast.writers.builtin.tables.rows import tell_rows
from podcast.writers.builtin.tables.wording import Told, Wording

# What a table's first statement scores. Each further one scores so much of the last.
COMPARISON_SCORE = 0.78
ROWS_SCORE = 0.5
FADING = 0.88
TITLE_GAIN = 1.2
# A wide table is for looking things up, and seldom has one point.
WIDEST_PLAIN_TABLE = 8
WIDE_LOSS = 0.8
# A trend has three values, each with its year.
EASY_NUMBERS = 6


def table_statements(report: Report, prose: list[Statement], focus: str, casing: Casing) -> list[Statement]:
    language = report.language
    grammar, familiar = grammar_of(language), familiar_forms(report)
    wanted, in_title = content_terms(focus, language), content_terms(report.title, language)
    mentions = Counter(term for each in prose for term in each.terms)
    discussed = frozenset(term for term, count in mentions.items() if count > 1)
    found: list[Statement] = []
    for passage, origin in origins(report):
        if not isinstance(table := passage.block, Table) or _is_garbled(table):
            continue
        facts = analyse(table, language, passage.heading)
        words = Wording(table, facts, grammar, phrases_of(language), casing, turn=len(found))
        compares = bool(facts.series or facts.changes)
        origin = replace(origin, kind="table" if compares else "list", label=words.subject())
        score = origin.score * (COMPARISON_SCORE if compares else ROWS_SCORE)
        score *= WIDE_LOSS if len(table.header) > WIDEST_PLAIN_TABLE else 1
        for at, (text, sequel, gist) in enumerate(told for told in _tell(words, discussed) if told.text):
            terms = content_terms(text, language)
            gain = FADING**at * ease(text, grammar, familiar, EASY_NUMBERS) * (TITLE_GAIN if terms & in_title else 1)
            gain *= 1 + FOCUS_GAIN * len(terms & wanted) / max(len(wanted), 1)
            sequels = (sequel,) if sequel else ()
            found.append(
                replace(origin, text=text, sequel=sequels, gist=gist, position=at, terms=terms, score=score * gain)
            )
    return found


def _tell(words: Wording, discussed: frozenset[str]) -> Iterator[Told]:
    facts = words.facts
    if len({each.section for each in facts.series if each.order != "time"}) > 1:
        return tell_groups(words)
    if facts.shape == "versus_prior":
        return tell_changes(words)
    return tell_series(words, discussed) if facts.series else tell_rows(words)


def _is_garbled(table: Table) -> bool:
    """A header of data or of gaps shows a table that was cut at a page's end or read wrongly."""
    header = table.header[1:]
    lost = sum(not cell or bool(re.fullmatch(r"[(-]?\d+[.,]\d[\d.,]*\)?", cell)) for cell in header)
    return lost > len(header) / 3
