"""From everything retrieved to the few passages that matter."""

from collections import Counter

from research.documents import Document
from research.findings import Finding, distinct
from research.retrieval.chains import rank
from research.retrieval.index import Indexed, PassageIndex
from research.retrieval.names import phrase

# A chain is two passages long, so the rankings take turns in twos.
TURN = 2
# One source gives this many passages before the others have had their turn.
FROM_ONE_SOURCE = 3


def best_passages(library: PassageIndex, retrieved: list[Document], questions: list[str], count: int) -> list[Finding]:
    """The first question is the main one; the others add only what is central to them.

    The library is ranked apart from the rest, so that the web cannot crowd out the user's own documents.
    """
    indexes = [library, PassageIndex([Indexed.of(document) for document in _merged(retrieved)])]
    placed = [
        (place // TURN, match)
        for order, question in enumerate(dict.fromkeys(questions))
        for index in indexes
        for place, match in enumerate(rank(index, question)[: count * FROM_ONE_SOURCE])
        if match.central or order == 0
    ]
    findings = distinct(
        Finding(
            origin=match.entry.document.origin,
            excerpt=match.entry.excerpt,
            language=match.entry.document.language,
            central=match.central,
            lead=match.lead,
        )
        for _, match in sorted(placed, key=lambda pair: pair[0])
    )
    return _varied(findings)[:count]


def _merged(documents: list[Document]) -> list[Document]:
    """One document a location, since each query may bring other pieces of it."""
    by_location: dict[str, Document] = {}
    for document in documents:
        known = by_location.get(document.origin.location, document)
        excerpts = {excerpt.text: excerpt for excerpt in [*known.excerpts, *document.excerpts]}
        by_location[document.origin.location] = known.model_copy(update={"excerpts": list(excerpts.values())})
    return list(by_location.values())


def _varied(findings: list[Finding]) -> list[Finding]:
    """Without copies of one text, which are no second source, and with a source's surplus moved to the end."""
    taken: Counter[str] = Counter()
    seen = set()
    first: list[Finding] = []
    surplus: list[Finding] = []
    for finding in findings:
        if (words := phrase(finding.words)) not in seen:
            seen.add(words)
            taken[finding.origin.location] += 1
            (first if taken[finding.origin.location] <= FROM_ONE_SOURCE else surplus).append(finding)
    return [*first, *surplus]
