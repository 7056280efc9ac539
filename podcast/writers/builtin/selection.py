"""Chooses what is said: the opening's hook, the takeaways, and the order in which the rest earns its place."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from deercore.statements import Statement, Topic
from podcast.writers.builtin.material import Material

# Statements that share this much of their terms say the same. A takeaway may echo more, but not all.
SAME = 0.62
ECHO = 0.8
HOOK_CANDIDATES = 12
TAKEAWAY_CANDIDATES = 80
LONGEST_TAKEAWAY = 34
# Each statement taken from a section leaves the next one so much of its score.
SECTION_FADING = 0.93


@dataclass(frozen=True)
class Frame:
    """The statements that are kept for the opening and the closing."""

    hook: list[Statement]
    # What the report sets out to do.
    scope: Statement | None
    takeaways: list[Statement]

    @property
    def opening(self) -> list[Statement]:
        return [*self.hook, *filter(None, [self.scope])]


class Said:
    """What has been chosen so far, indexed so that a repeat is found without reading it all."""

    def __init__(self, statements: Iterable[Statement] = ()) -> None:
        self._by_term: defaultdict[str, list[Statement]] = defaultdict(list)
        self._texts: set[str] = set()
        for statement in statements:
            self.add(statement)

    def add(self, statement: Statement) -> None:
        self._texts.add(statement.text)
        for term in statement.terms:
            self._by_term[term].append(statement)

    def repeats(self, statement: Statement, limit: float) -> bool:
        rarest = sorted(
            (term for term in statement.terms if term in self._by_term),
            key=lambda term: (len(self._by_term[term]), term),
        )
        alike = (other for term in rarest[:3] for other in self._by_term[term])
        return statement.text in self._texts or any(_repeats(statement, other, limit) for other in alike)


def _repeats(statement: Statement, other: Statement, limit: float) -> bool:
    # Rows of tables share their wording, and differ in their names and figures.
    if "table" in (statement.kind, other.kind) or (statement.block_id == other.block_id and statement.kind == "list"):
        figures = {term for term in statement.terms if term.isdigit()}
        return len(figures) > 1 and figures <= other.terms
    return len(statement.terms & other.terms) / max(len(statement.terms), 4) >= limit


def choose_frame(material: Material, seconds: float) -> Frame:
    """A short episode, or a thin report, gets a lighter frame."""
    room = min(seconds, sum(material.seconds(material.words(each)) for each in material.ranked[:60]))
    hook = _hook(material, longest=max(room / 6, 8), count=1 if room < 240 else 2)
    said = Said(hook)
    about = (each for each in _early(material) if each.about_report and not said.repeats(each, SAME))
    scope = next(about, None) if room >= 150 else None
    count = 0 if room < 45 else 1 if room < 130 else 2 if room < 270 else 3 if room < 1100 else 5
    frame = Frame(hook, scope and replace(scope, sequel=()), [])
    return replace(frame, takeaways=_takeaways(material, Said(frame.opening), count, longest=max(room / 8, 7)))


def _early(material: Material) -> list[Statement]:
    first = heapq.nsmallest(HOOK_CANDIDATES, material.ranked, key=material.place)
    return [each for each in first if not each.first_person and material.is_sound(each)]


def _hook(material: Material, longest: float, count: int) -> list[Statement]:
    """Reports say near their start why their subject matters."""
    early = [replace(each, sequel=()) for each in _early(material) if not each.about_report]

    def appeal(at: int) -> float:
        each = early[at]
        stakes = 1.35 if material.grammar.find("stakes", each.text) else 1
        plain = 0.6 if each.label or each.kind in ("list", "table") else 1
        return math.sqrt(each.score) * stakes * plain * 0.93**at * min(1, longest / material.seconds(each.text)) ** 2

    if not early:
        return []
    best = max(range(len(early)), key=appeal)
    following = [
        each for each in early[best + 1 : best + count] if each.linked and each.position == early[best].position + 1
    ]
    return [early[best], *following]


def _takeaways(material: Material, said: Said, count: int, longest: float) -> list[Statement]:
    """From the conclusion or the summary where there is one, else from different parts of the report."""
    grammar, last = material.grammar, len(material.passages)
    candidates = [
        replace(each, sequel=())
        for each in material.ranked
        if not (each.about_report or each.first_person or each.kind == "list" or (each.label and not each.in_summary))
        and grammar.length(each.text) <= LONGEST_TAKEAWAY
    ]

    def appeal(each: Statement) -> float:
        closing = each.in_summary and material.place(each)[0] > last / 2
        place = 1.7 if closing else 1.4 if each.in_summary else 0.6 if each.kind == "table" else 1
        return (
            each.score
            * place
            * (1.15 if each.kind == "recommendation" else 1)
            * min(1, longest / material.seconds(each.text)) ** 2
        )

    chosen: list[Statement] = []
    for each in sorted(candidates[: TAKEAWAY_CANDIDATES * 5], key=appeal, reverse=True)[:TAKEAWAY_CANDIDATES]:
        crowded = not each.in_summary and any(other.section == each.section != "" for other in chosen)
        if len(chosen) < count and not crowded and not said.repeats(each, SAME * 0.8) and material.is_sound(each):
            chosen.append(each)
            said.add(each)
    return sorted(chosen, key=material.place)


def by_merit(material: Material, topics: list[Topic], frame: Frame) -> Iterator[Statement]:
    """The body's statements, in the order that they earn a place. Any first so many cover the whole report."""
    said, kept_back = Said(frame.opening), Said(frame.takeaways)
    topic_of = {block_id: at for at, topic in enumerate(topics) for block_id in topic.block_ids}
    queues: list[list[tuple[float, int, Statement]]] = [[] for _ in topics]
    for order, each in enumerate(material.ranked):
        if each.block_id in topic_of:
            queues[topic_of[each.block_id]].append((-each.score, order, each))
    taken: Counter[str] = Counter()
    filled = [0.0] * len(topics)

    def worth(each: Statement) -> float:
        return each.score * max(SECTION_FADING ** taken[each.section], 0.7)

    def claim(at: int) -> float:
        # A topic's turn comes by its weight, unless all that it has left is poor.
        return math.sqrt(topics[at].weight / (filled[at] + 5)) * -queues[at][0][0]

    while waiting := [at for at, queue in enumerate(queues) if queue]:
        at = max(waiting, key=claim)
        stale, order, each = heapq.heappop(queues[at])
        if worth(each) < -stale * 0.95:
            heapq.heappush(queues[at], (-worth(each), order, each))
        elif not said.repeats(each, SAME) and not kept_back.repeats(each, ECHO) and material.is_sound(each):
            said.add(each)
            taken[each.section] += 1
            filled[at] += material.seconds(material.words(each))
            yield each
