"""Multi-hop ranking with no model.

Many answers lie in two passages, of which the second shares few words with the question. So passages are
scored in pairs: by how much of the question the two cover between them, and by whether a name or a title
leads from the first to the second.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from research.retrieval.index import Entry, PassageIndex, Scores
from research.retrieval.names import names, phrase, short_title

FIRST_HOPS = 10
SECOND_HOPS = 6
# What each clue is worth, as a multiple of its rarity. One matching word is worth 1.
TITLE_IN_QUESTION = 1.0
NAME_IN_QUESTION = 0.5
TITLE_LINK = 2.0
NAME_LINK = 0.6
# Further names in common tell the right namesake from the wrong one.
FURTHER_LINK = 0.5
# A word in the second passage counts for less when the first has it too, or when nothing joins the two.
REPEATED_WORD = 0.15
STRAY_WORD = 0.5
# A second passage must add this share of what the rarest word would.
MIN_ADDED = 0.7
# Each further partner of one passage counts for less, so that a wrong first hop cannot take every place.
CROWDING = 0.97
# Shares of the best score: above the first a passage is central to the answer, below the second it is noise.
CENTRAL = 0.9
NEAR_BEST = 0.55
# The share of the question's words that some pair must hold for anything to count as evidence.
MIN_COVERAGE = 0.4


@dataclass(frozen=True)
class Match:
    entry: Entry
    central: bool
    # The name that led here from a better passage, if one did.
    lead: str = ""


@dataclass(frozen=True)
class _Pair:
    score: float
    first: int
    second: int
    lead: str = ""


def rank(index: PassageIndex, question: str) -> list[Match]:
    """The passages that bear on the question, best first; none if nothing does."""
    words = index.term_scores(question) if index.entries else np.zeros(0)
    if not words.any():
        return []
    phrases = _phrase_scores(index, question)
    clues = np.vstack([words, *phrases])
    named = sum(phrases, np.zeros(len(index.entries))) > 0
    alone = clues.sum(axis=0)
    best_alone = [number for number in _descending(alone) if alone[number] >= NEAR_BEST * alone.max()]

    firsts = _descending(alone)[:FIRST_HOPS]
    pairs = [pair for first in firsts for pair in _pairs(index, clues, named, first, phrase(question))]
    pairs.sort(key=lambda pair: -pair.score)
    if not any(words[:, [pair.first, pair.second]].any(axis=1).mean() >= MIN_COVERAGE for pair in pairs):
        return []

    matches: dict[int, Match] = {}
    for pair in pairs:
        share = pair.score / pairs[0].score
        for number, lead in [(pair.first, ""), (pair.second, pair.lead)] if share >= NEAR_BEST else []:
            central = share >= CENTRAL or alone[number] >= CENTRAL * alone.max()
            matches.setdefault(number, Match(index.entries[number], bool(central), lead))
    for number in best_alone:
        matches.setdefault(number, Match(index.entries[number], bool(alone[number] >= CENTRAL * alone.max())))
    return list(matches.values())


def _descending(scores: Scores) -> list[int]:
    return [int(number) for number in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]]


def _phrase_scores(index: PassageIndex, question: str) -> list[Scores]:
    """A row for each title and each name that the question gives whole."""
    clues = [(TITLE_IN_QUESTION, subject, about) for subject, about in index.subjects_in(phrase(question)).items()]
    for name in map(phrase, names(question, index.languages[0])):
        clues.append((NAME_IN_QUESTION, name, index.mentioning(name)))
    rows = [np.zeros(len(index.entries)) for _ in clues]
    for row, (weight, words, passages) in zip(rows, clues, strict=True):
        row[passages] = weight * index.rarity(len(index.mentioning(words)))
    return rows


def _pairs(index: PassageIndex, clues: Scores, named: Scores, first: int, question: str) -> list[_Pair]:
    """The first passage alone, and with each of the passages that add most to it."""
    own = clues[:, [first]]
    links = _links(index, first, question)
    link_scores = np.zeros(len(index.entries))
    link_scores[list(links)] = [strength for strength, _ in links.values()]

    lacking = np.where(own > 0, 0, clues).sum(axis=0)
    added = link_scores + lacking * np.where(np.logical_or(named, link_scores), 1, STRAY_WORD)
    added = np.where(
        added >= MIN_ADDED * index.rarity(1), added + REPEATED_WORD * np.minimum(clues, own).sum(axis=0), 0
    )
    pairs = [_Pair(own.sum(), first, first)]
    for place, second in enumerate(_descending(added)[:SECOND_HOPS]):
        lead = links[second][1] if second in links else ""
        pairs.append(_Pair((own.sum() + added[second]) * CROWDING**place, first, second, lead))
    return pairs


def _links(index: PassageIndex, first: int, question: str) -> dict[int, tuple[float, str]]:
    """For each passage of another document that this one leads to, the strongest lead and its name."""
    entry = index.entries[first]
    leads = [(NAME_LINK, name, index.mentioning(phrase(name))) for name in entry.names if phrase(name) not in question]
    for about in index.subjects_in(entry.words).values():
        leads.append((TITLE_LINK, short_title(index.entries[about[0]].document.origin.title), about))
    leads.append((TITLE_LINK, short_title(entry.document.origin.title), index.mentioning(entry.subject)))

    strengths: dict[int, dict[str, float]] = defaultdict(dict)
    for weight, name, passages in leads:
        # A title that the question gives has been counted once already.
        weight = NAME_LINK if phrase(name) in question else weight
        strength = weight * index.rarity(len(index.mentioning(phrase(name))))
        for second in passages:
            if index.entries[second].document is not entry.document:
                strengths[second][name] = max(strength, strengths[second].get(name, 0))

    links = {}
    for second, by_name in strengths.items():
        best, *others = sorted(by_name, key=by_name.__getitem__, reverse=True)
        links[second] = (by_name[best] + FURTHER_LINK * sum(by_name[name] for name in others[:2]), best)
    return links
