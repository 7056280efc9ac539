"""What the model is shown of some passages: all of them, or the best pieces from their start to their end."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import groupby

from deercore.chat import estimate_tokens, truncate_to_tokens
from deercore.numbers import round_long_figures
from deercore.report import Code, Figure, Formula, ListBlock, Passage, Report, Table
from deercore.statements import Statement
from deercore.statements.ranking import content_terms
from deercore.text import URL, join_sentences, plain, sentences

PIECE_TOKENS = 110
LONGEST_PIECE_TOKENS = 450
# For what holds no ranked statement. The best statement scores 1.
UNRANKED_SCORES = {"table": 0.55, "formula": 0.4, "code": 0.3}
UNRANKED_SCORE = 0.15


@dataclass(frozen=True)
class Excerpt:
    block_id: str
    heading: str
    text: str
    score: float

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.text) + 1


class Excerpts:
    def __init__(self, report: Report, ranked: list[Statement]) -> None:
        self._language = report.language
        self._terms = cache(partial(content_terms, language=report.language))
        self._passages = report.passages()
        self._statements: defaultdict[str, list[Statement]] = defaultdict(list)
        for statement in ranked:
            self._statements[statement.block_id].append(statement)
        self._pieces: dict[str, list[Excerpt]] = {}

    def choose(self, block_ids: Iterable[str], tokens: int) -> list[Excerpt]:
        """In reading order, and within `tokens` once written out by `as_text`."""
        pieces = [piece for block_id in block_ids for piece in self._of(block_id)]
        return _take(pieces, _best_spread(pieces, stretches=max(1, tokens // PIECE_TOKENS)), tokens)

    def about(self, text: str, block_ids: Iterable[str], tokens: int) -> list[Excerpt]:
        """The same, but the pieces that share most words with `text` come first."""
        pieces = [piece for block_id in block_ids for piece in self._of(block_id)]
        wanted = self._terms(text)
        shared = [len(wanted & self._terms(piece.heading)) + len(wanted & self._terms(piece.text)) for piece in pieces]
        return _take(pieces, sorted(range(len(pieces)), key=lambda at: -shared[at]), tokens)

    def _of(self, block_id: str) -> list[Excerpt]:
        if block_id not in self._pieces:
            passage = self._passages[block_id]
            texts = [text for piece in _cut(passage, self._language) if (text := piece.strip())]
            self._pieces[block_id] = [
                Excerpt(
                    block_id,
                    passage.heading,
                    truncate_to_tokens(text, LONGEST_PIECE_TOKENS),
                    self._score(text, passage),
                )
                for text in texts
            ]
        return self._pieces[block_id]

    def _score(self, text: str, passage: Passage) -> float:
        own = self._terms(text)
        held = (each for each in self._statements[passage.block.id] if len(each.terms & own) > len(each.terms) / 2)
        return max((each.score for each in held), default=UNRANKED_SCORES.get(passage.block.kind, UNRANKED_SCORE))


def as_text(excerpts: list[Excerpt]) -> str:
    sections = [
        "\n".join([f"## {heading}"] * bool(heading) + [excerpt.text for excerpt in group])
        for heading, group in groupby(excerpts, key=lambda excerpt: excerpt.heading)
    ]
    return "\n\n".join(sections)


def _take(pieces: list[Excerpt], order: list[int], tokens: int) -> list[Excerpt]:
    chosen, headings, left = [], set(), tokens
    for at in order:
        piece = pieces[at]
        cost = piece.tokens + (0 if piece.heading in headings else estimate_tokens(piece.heading) + 4)
        if cost <= left:
            chosen.append(at)
            headings.add(piece.heading)
            left -= cost
    if pieces and not chosen and tokens > 0:
        first = pieces[order[0]]
        return [replace(first, heading="", text=truncate_to_tokens(first.text, tokens - 1))]
    return [pieces[at] for at in sorted(chosen)]


def _best_spread(pieces: list[Excerpt], stretches: int) -> list[int]:
    """Indexes, the best piece of each stretch first, then each one's second best, and so on."""
    ranks = {}
    for _, stretch in groupby(range(len(pieces)), key=lambda at: at * stretches // len(pieces)):
        for rank, at in enumerate(sorted(stretch, key=lambda at: -pieces[at].score)):
            ranks[at] = rank
    return sorted(ranks, key=lambda at: (ranks[at], -pieces[at].score))


def _cut(passage: Passage, language: str) -> Iterator[str]:
    block = passage.block
    if isinstance(block, Table):
        head = [line for line in (block.caption, block.unit, " | ".join(block.header)) if line]
        rows = [round_long_figures(_bare(" | ".join(row)), language) for row in block.rows]
        for run in _runs(rows, LONGEST_PIECE_TOKENS - estimate_tokens("\n".join(head)) - len(head) - 30):
            yield "\n".join(["Table:", *head, *run])
    elif isinstance(block, Formula | Code):
        yield f"{block.kind.capitalize()}:\n{block.text}"
    elif isinstance(block, Figure):
        yield f"Picture: {_bare(block.caption)}" if block.caption else ""
    elif isinstance(block, ListBlock):
        items = [f"{'  ' * item.level}- {_bare(item.text)}" for item in block.items]
        yield from ("\n".join(run) for run in _runs(items, PIECE_TOKENS))
    else:
        yield from (
            join_sentences(run, language) for run in _runs(sentences(_bare(block.text), language), PIECE_TOKENS)
        )


def _runs(parts: list[str], tokens: int) -> Iterator[list[str]]:
    run: list[str] = []
    used = 0
    for part in parts:
        size = estimate_tokens(part) + 1
        if run and used + size > tokens:
            yield run
            run, used = [], 0
        run.append(part)
        used += size
    if run:
        yield run


def _bare(text: str) -> str:
    return URL.sub("", plain(text))
