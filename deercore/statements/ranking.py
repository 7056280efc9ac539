"""Scores statements by how much they tell."""

import math
import re
from collections import Counter
from dataclasses import replace

from deercore.report import Passage, Report
from deercore.statements.gather import gather
from deercore.statements.grammar import Grammar, grammar_of
from deercore.statements.statement import Kind, Statement
from deercore.statements.tidy import heading
from deercore.text import terms

# The first cue that is found names the kind.
CUED_KINDS: tuple[Kind, ...] = ("definition", "recommendation", "forecast", "risk", "cause", "contrast")
NUMBER = re.compile(r"(?<![A-Za-z\d.,-])\d+(?:[.,]\d+)*")
SHORT_FORM = re.compile(r"(?<![A-Za-z])[A-Z][A-Z\d]{2,}")
# What a listener takes in at once.
EASY_WORDS = 30
EASY_NUMBERS = 4
FOCUS_GAIN = 3.0


def statements(report: Report, focus: str = "") -> list[Statement]:
    """The report's sentences that can stand alone, the most telling first. `position` gives the reading order."""
    grammar = grammar_of(report.language)
    distinct: dict[str, Statement] = {}
    skipped = False
    for each in gather(report):
        if not (skipped_now := each.text in distinct):
            distinct[each.text] = replace(each, linked="") if skipped else each
        skipped = skipped_now
    found = [
        replace(
            each,
            position=position,
            terms=content_terms(each.text, report.language),
            kind=_kind(each, grammar),
            about_report=bool(grammar.find("about_report", each.text)),
        )
        for position, each in enumerate(distinct.values())
    ]
    weights = _term_weights(found, report)
    wanted = content_terms(focus, report.language)
    passages = report.passages()
    scores = [
        each.score
        * _centrality(each, weights)
        * _interest(each, grammar)
        * ease(each.text, grammar)
        * standing(passages[each.block_id], grammar)
        * (1 + FOCUS_GAIN * _match(each, wanted, report.language))
        for each in found
    ]
    best = max(scores, default=0) or 1
    scored = [replace(each, score=round(score / best, 4)) for each, score in zip(found, scores, strict=True)]
    return sorted(scored, key=lambda each: -each.score)


def content_terms(text: str, language: str) -> frozenset[str]:
    return frozenset(term for term in terms(text, language) if len(term) > 1)


def standing(passage: Passage, grammar: Grammar) -> float:
    """Less than 1 under headings such as "Methods" and "Appendix", which listeners care less for."""
    minor = (
        grammar.find("appendix", each.title) or grammar.find("minor_heading", heading(each.title, grammar))
        for each in passage.path
    )
    return 0.55 if any(minor) else 1


def _kind(statement: Statement, grammar: Grammar) -> Kind:
    if statement.kind != "plain":
        return statement.kind
    cued = next((kind for kind in CUED_KINDS if grammar.find(kind, statement.text)), None)
    if cued not in ("recommendation", "forecast") and grammar.find("figure", statement.text):
        return "figure"
    return cued or "plain"


def _term_weights(found: list[Statement], report: Report) -> dict[str, float]:
    """A term weighs more the more the report comes back to it, and if the title or a summary has it."""
    counts = Counter(term for each in found for term in each.terms)
    in_title = content_terms(report.title, report.language)
    in_summary = {term for each in found if each.in_summary for term in each.terms}
    return {
        term: math.log(1 + count) * (1 + 0.5 * (term in in_title) + 0.3 * (term in in_summary))
        for term, count in counts.items()
    }


def _centrality(statement: Statement, weights: dict[str, float]) -> float:
    # The 4 keeps a short sentence of nothing but key words from winning; the root leaves room for other merits.
    return math.sqrt(math.fsum(weights[term] for term in statement.terms) / (len(statement.terms) + 4))


def _interest(statement: Statement, grammar: Grammar) -> float:
    gains = [
        (statement.in_summary, 1.2),
        (statement.kind not in ("plain", "list"), 1.1),
        (grammar.find("leaning", statement.text), 0.75),
        (not grammar.find("clause", statement.text), 0.85),
        (grammar.find("figure", statement.text), 1.2),
        (grammar.find("finding", statement.text), 1.2),
        (grammar.find("procedure", statement.text), 0.6),
        (statement.about_report, 0.8),
        (statement.first_person, 0.6),
    ]
    return math.prod(gain for applies, gain in gains if applies)


def ease(text: str, grammar: Grammar, numbers: int = EASY_NUMBERS) -> float:
    """Less than 1 for what is hard to follow by ear, or too short to tell anything."""
    length = grammar.length(text)
    burden = (
        max(0, length - EASY_WORDS) / 50
        + max(0, 10 - length) / 12
        + max(0, len(NUMBER.findall(text)) - numbers) / 6
        + max(0, len(set(SHORT_FORM.findall(text))) - 1) / 10
        + len(re.findall(r"[/(（;:]", text)) / 12
    )
    return 1 / (1 + burden)


def _match(statement: Statement, wanted: frozenset[str], language: str) -> float:
    if not wanted:
        return 0
    own = statement.terms | content_terms(f"{statement.section} {statement.label}", language)
    return math.sqrt(len(own & wanted) / len(wanted))
