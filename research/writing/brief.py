"""The evidence brief: a report with no model, made of the sources' own words."""

from pathlib import PurePath

from deercore.facts import check_text
from deercore.statements.grammar import grammar_of
from deercore.text import CITATION, sentences, word_count
from research.findings import Finding
from research.inquiry import Inquiry
from research.phrases import phrases_for
from research.retrieval.index import search_terms
from research.retrieval.names import phrase, short_title
from research.writing.draft import Chunk, Claim, Part

MOST_SOURCES = 6
KEY_SENTENCES = 4
SENTENCE_WORDS = range(5, 90)
# A related passage is shown by its best sentences only.
RELATED_SENTENCES = 2


def write_brief(inquiry: Inquiry, findings: list[Finding], language: str) -> list[Part]:
    """Key sentences, then a section for each central source, then what is only related."""
    locations = list(dict.fromkeys(finding.origin.location for finding in findings))[:MOST_SOURCES]
    by_source = [[finding for finding in findings if finding.origin.location == place] for place in locations]
    central = [group for group in by_source if any(finding.central for finding in group)] or by_source
    phrases = phrases_for(language)

    key_points = key_sentences(inquiry, [finding for group in central for finding in group])
    parts = [Part(kind="key_points", heading=phrases.key_points, chunks=key_points)]
    for group in central:
        parts += _sections(group, alone=len(central) == 1)
    related = [_related(inquiry, group[0]) for group in by_source if group not in central]
    parts.append(Part(kind="related", heading=phrases.related, chunks=related))

    supports = {finding.id: finding.support for finding in findings}
    for claim in (claim for part in parts for claim in part.claims):
        claim.checks = check_text(claim.text, {cited: supports[cited] for cited in claim.cites}, language)
    return parts


def key_sentences(inquiry: Inquiry, findings: list[Finding]) -> list[Chunk]:
    """The few sentences that between them cover most of the question and of the leads between its passages."""
    wanted = _wanted(inquiry, findings)
    candidates = [
        (sentence, finding, wanted & set(search_terms(sentence, finding.language)))
        for finding in findings
        for sentence in _prose(finding)
        if word_count(sentence) in SENTENCE_WORDS
    ]
    chosen: dict[int, Claim] = {}
    lacking, unheard = set(wanted), {finding.origin.location for finding in findings}

    def worth(place: int) -> float:
        _, finding, found = candidates[place]
        return len(found & lacking) + (0.3 * len(found) + 1 if found and finding.origin.location in unheard else 0)

    while len(chosen) < KEY_SENTENCES and (best := max(range(len(candidates)), key=worth, default=None)) is not None:
        if not worth(best):
            break
        sentence, finding, found = candidates[best]
        chosen[best] = Claim(text=_standing_alone(sentence, finding), cites=[finding.id])
        lacking -= found
        unheard.discard(finding.origin.location)
    return [Chunk(kind="list", claims=[chosen[place] for place in sorted(chosen)])] if chosen else []


def _wanted(inquiry: Inquiry, findings: list[Finding]) -> set[str]:
    return set(search_terms(" ".join([inquiry.search_text, *(each.lead for each in findings)]), inquiry.language))


def _prose(finding: Finding) -> list[str]:
    lines = [] if finding.excerpt.table else finding.words.splitlines()
    return [sentence for line in lines for sentence in sentences(line, finding.language)]


def _standing_alone(sentence: str, finding: Finding) -> str:
    """A sentence that leans on the one before it is labelled with its subject."""
    subject = short_title(_title(finding))
    leans = grammar_of(finding.language).find("dangling", sentence) and phrase(subject) not in phrase(sentence)
    return f"{subject}: {sentence}" if leans else sentence


def _title(finding: Finding) -> str:
    title = CITATION.sub("", finding.origin.title)
    return title if finding.origin.on_web else PurePath(title).stem if title.endswith((".pdf", ".docx")) else title


def _sections(findings: list[Finding], alone: bool) -> list[Part]:
    """One section for a source. The only source is laid out under its own headings."""
    chunks: dict[str, list[Chunk]] = {}
    for finding in sorted(findings, key=lambda finding: finding.excerpt.place):
        heading = CITATION.sub("", finding.excerpt.heading) if alone else ""
        chunks.setdefault(heading or _title(finding), []).append(Chunk.quoting(finding))
    return [Part(kind="section", heading=heading, chunks=quoted) for heading, quoted in chunks.items()]


def _related(inquiry: Inquiry, finding: Finding) -> Chunk:
    wanted, prose = _wanted(inquiry, [finding]), _prose(finding)
    if not prose or "\n" in finding.words:
        return Chunk.quoting(finding)
    runs = [prose[start : start + RELATED_SENTENCES] for start in range(len(prose))]
    best = max(runs, key=lambda run: len(wanted.intersection(search_terms(" ".join(run), finding.language))))
    start = finding.words.find(best[0])
    text = finding.words[start : finding.words.find(best[-1], start) + len(best[-1])]
    return Chunk(kind="quote", claims=[Claim(text=text, cites=[finding.id])])
