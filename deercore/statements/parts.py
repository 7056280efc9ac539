"""Cuts a report into topics along its headings."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from deercore.report import ListBlock, Paragraph, Passage, Report, Section, Table
from deercore.statements.grammar import Grammar, grammar_of
from deercore.statements.key_phrase import key_phrase, phrase_counts
from deercore.statements.ranking import FOCUS_GAIN, content_terms, standing
from deercore.statements.tidy import heading

# However long, a table or a picture is told in about so many words.
TABLE_WORDS = 80
OTHER_WORDS = 5
LONGEST_JOINED_TITLE = 9


@dataclass(frozen=True)
class Topic:
    title: str
    block_ids: list[str]
    # Its share of the attention; the weights of a report's topics add up to 1.
    weight: float


@dataclass(frozen=True)
class _Piece:
    passages: list[Passage]
    weight: float


def topics(report: Report, count: int, focus: str = "") -> list[Topic]:
    """The whole report in at most `count` parts, in order. Parts that match `focus` weigh more."""
    grammar = grammar_of(report.language)
    passages = list(report.passages().values())
    if not passages:
        return []
    wanted = content_terms(focus, report.language)
    weights = {each.block.id: _weight(each, wanted, grammar) for each in passages}
    total, count = sum(weights.values()), max(count, 1)
    pieces = _cut(passages, 0, total / count, weights)
    while len(pieces) > count:
        at = min(range(len(pieces) - 1), key=lambda at: _joining_cost(pieces, at))
        pieces[at : at + 2] = [_joined(pieces[at], pieces[at + 1])]

    titles = [_title(piece, weights, report, grammar) for piece in pieces]
    if len(set(titles) - {""}) < len(titles):
        titles = _with_key_phrases(titles, pieces, report)
    return [
        Topic(title, [each.block.id for each in piece.passages], piece.weight / total)
        for title, piece in zip(titles, pieces, strict=True)
    ]


def _with_key_phrases(titles: list[str], pieces: list[_Piece], report: Report) -> list[str]:
    """The titles, with one of its own for each piece that has none, or an earlier piece's."""
    prose = (
        ". ".join(each.block.text for each in piece.passages if isinstance(each.block, Paragraph | ListBlock))
        for piece in pieces
    )
    counts = [phrase_counts(text, report.language) for text in prose]
    everywhere: Counter[str] = Counter()
    for own in counts:
        everywhere.update(own)
    named: list[str] = []
    for title, own in zip(titles, counts, strict=True):
        found = "" if title and title not in named else key_phrase(own, everywhere, {*named, report.title})
        named.append(found or title or report.title)
    return named


def _weight(passage: Passage, wanted: frozenset[str], grammar: Grammar) -> float:
    block = passage.block
    most = math.inf if isinstance(block, Paragraph | ListBlock) else TABLE_WORDS if isinstance(block, Table) else 0
    words = max(min(grammar.length(block.text), most), OTHER_WORDS)
    if wanted:
        own = content_terms(f"{passage.heading} {block.text}", grammar.language)
        words *= 1 + FOCUS_GAIN * len(own & wanted) / len(wanted)
    return words * standing(passage, grammar)


def _cut(passages: list[Passage], depth: int, target: float, weights: dict[str, float]) -> list[_Piece]:
    """Pieces of a section: itself if it is small enough, else its subsections, else runs of its blocks."""
    weight = sum(weights[each.block.id] for each in passages)
    has_subsections = any(len(each.path) > depth for each in passages)
    # A heading is a better title than any we could find, so a headed section is split only when far too big.
    if weight <= target * (1.4 if has_subsections or not passages[0].heading else 2.2) and depth:
        return [_Piece(passages, weight)]
    if has_subsections:
        groups = groupby(passages, key=lambda each: each.path[depth].id if len(each.path) > depth else "")
        pieces = [piece for _, group in groups for piece in _cut(list(group), depth + 1, target, weights)]
        smallest = target / 4
    else:
        pieces = [_Piece([each], weights[each.block.id]) for each in passages]
        smallest = target * 1.1
    grouped = pieces[:1]
    for piece in pieces[1:]:
        if grouped[-1].weight + piece.weight <= smallest:
            grouped[-1] = _joined(grouped[-1], piece)
        else:
            grouped.append(piece)
    return grouped


def _joined(first: _Piece, second: _Piece) -> _Piece:
    return _Piece(first.passages + second.passages, first.weight + second.weight)


def _joining_cost(pieces: list[_Piece], at: int) -> float:
    """Small pieces are joined first; a piece of one section joins another section only as a last resort."""
    first, second = pieces[at : at + 2]
    shared = len(_shared_path(first.passages[-1], second.passages[0]))
    earlier = at > 0 and len(_shared_path(pieces[at - 1].passages[-1], first.passages[-1])) > shared
    later = at + 2 < len(pieces) and len(_shared_path(second.passages[0], pieces[at + 2].passages[0])) > shared
    size = math.sqrt(min(first.weight, second.weight) * (first.weight + second.weight))
    return size * (6 if earlier or later else 1)


def _shared_path(first: Passage, last: Passage) -> list[Section]:
    return [mine for mine, theirs in zip(first.path, last.path, strict=False) if mine is theirs]


def _title(piece: _Piece, weights: dict[str, float], report: Report, grammar: Grammar) -> str:
    """The heading over the whole piece if the piece starts its section, else its weightiest headings."""
    shared = _shared_path(piece.passages[0], piece.passages[-1])
    below: Counter[str] = Counter()
    for each in piece.passages:
        if len(each.path) > len(shared) and (title := heading(each.path[len(shared)].title, grammar)):
            below[title] += round(weights[each.block.id])
    above = heading(shared[-1].title, grammar) if shared else ""
    whole = bool(shared) and len(below) == len(shared[-1].sections)
    if above and (not below or (whole and above != heading(report.title, grammar))):
        return above
    telling = [(title, weight) for title, weight in below.most_common() if not grammar.find("plain_heading", title)]
    main = {title for title, weight in telling[:2] if weight > piece.weight / 4}
    names = [title for title in below if title in main]
    joined = grammar.series(names) if names else ""
    if joined and grammar.length(joined) <= LONGEST_JOINED_TITLE and not re.search("[,:：?？]", joined):
        return joined
    return max(names, key=below.__getitem__) if names else next(iter(below), "")
