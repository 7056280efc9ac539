"""Chooses what is said: the opening's hook, the takeaways, and the order in which the rest earns its place."""

import heapq
import math
import re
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
SHORTEST_SCOPE = 9
ENOUGH_STATEMENTS = 200
SUMMARY_LOSS = 0.8
# A thought is easier to follow than a string of highlights, so what stands next to a chosen statement gains.
NEIGHBOUR_GAIN = 1.25
# A figure that is unlikely to come twice by chance: no year, and no small whole number.
FIGURE = re.compile(r"(?<![\d.,])(?!(?:19|20)\d\d(?![.,]?\d))(?:\d+(?:[.,]\d+)+|\d{3,})")
# The best statements belong in the chapters, however well they would close the episode.
KEPT_FOR_CHAPTERS = 6
POOREST_TAKEAWAY = 0.3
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
        for term in {*statement.terms, *FIGURE.findall(statement.text)}:
            self._by_term[term].append(statement)

    def repeats(self, statement: Statement, limit: float) -> bool:
        rarest = sorted(
            (term for term in statement.terms if term in self._by_term),
            key=lambda term: (len(self._by_term[term]), term),
        )
        alike = (
            other for term in [*rarest[:3], *FIGURE.findall(statement.text)] for other in self._by_term.get(term, [])
        )
        return statement.text in self._texts or any(_repeats(statement, other, limit) for other in alike)


def _repeats(statement: Statement, other: Statement, limit: float) -> bool:
    # What is told of tables shares its wording, and differs in its names and figures.
    if "table" in (statement.kind, other.kind):
        figures = set(FIGURE.findall(statement.text))
        fewest = max(1, len(figures) / 2) if statement.kind == "table" else max(2, len(figures))
        return len(figures & set(FIGURE.findall(other.text))) >= fewest
    if statement.block_id == other.block_id and "list" in (statement.kind, other.kind):
        return False
    return len(statement.terms & other.terms) / max(len(statement.terms), 4) >= limit


def choose_frame(material: Material, seconds: float) -> Frame:
    """A short episode, or a thin report, gets a lighter frame."""
    room = min(seconds, sum(map(material.length, material.ranked[:ENOUGH_STATEMENTS])))
    first = heapq.nsmallest(HOOK_CANDIDATES, material.ranked, key=material.place)
    early = [replace(each, sequel=()) for each in first if _can_open(each, material)]
    hook = _hook(material, early, longest=max(room / 7, 8), count=1 if room < 240 else 2)
    scopes = [each for each in early if each.about_report and material.grammar.length(each.text) >= SHORTEST_SCOPE]
    scope = max(scopes, key=lambda each: each.score * 0.9**each.position, default=None) if seconds >= 150 else None
    count = 0 if room < 45 else 1 if room < 130 else 2 if room < 270 else 3 if room < 1100 else 5
    return Frame(hook, scope, _takeaways(material, hook, count, longest=max(room / 12, 7)))


def _can_open(statement: Statement, material: Material) -> bool:
    return not (statement.first_person or material.grammar.find("promise", statement.text)) and material.is_sound(
        statement
    )


def _brevity(material: Material, statement: Statement, longest: float) -> float:
    return min(1, longest / material.seconds(statement.text)) ** 2


def _hook(material: Material, early: list[Statement], longest: float, count: int) -> list[Statement]:
    """Reports say near their start why their subject matters. For one that does not, its best statement serves."""
    best = [
        replace(each, sequel=()) for each in material.ranked[:3] if _can_open(each, material) and not each.in_summary
    ]
    candidates = [each for each in [*early, *best] if not each.about_report]

    def appeal(each: Statement) -> float:
        stakes = 1.35 if material.grammar.find("stakes", each.text) else 1
        place = 1.4 if each in early[:1] else 0.96 ** early.index(each) if each in early else 0.55
        # The subject comes before what the authors did about it.
        place *= 0.6 if material.grammar.find("about_authors", each.text) else 1
        plain = 0.6 if each.kind == "list" or (each.label and each.kind != "table") else 1
        return each.score * stakes * place * plain * _brevity(material, each, longest)

    if not candidates:
        return []
    hook = max(candidates, key=appeal)
    following = [each for each in candidates if each.linked and each.follows(hook) and each.score > hook.score * 0.6]
    return [hook, *following][:count]


def _takeaways(material: Material, hook: list[Statement], count: int, longest: float) -> list[Statement]:
    """From the conclusion or the summary; failing those, the gist of what was told, or a statement kept back."""
    grammar, blocks = material.grammar, len(material.passages)
    recaps = [
        replace(each, text=each.gist)
        for each in material.ranked[: 2 * KEPT_FOR_CHAPTERS]
        if each.gist and not each.in_summary
    ]
    if sum(each.in_summary for each in material.ranked) >= count + 2:
        recaps = []
    opened = Said(hook)
    kept = (
        each
        for at, each in enumerate(material.ranked)
        if each.in_summary or (at >= KEPT_FOR_CHAPTERS and each.kind != "table")
    )

    def appeal(each: Statement) -> float:
        gains = [
            (each.in_summary, 1.5),
            (material.place(each)[0] > blocks * 0.6 and each.kind != "table", 1.2),
            (each.kind == "recommendation", 1.1),
            # It is heard far from its heading and its neighbours.
            (each.label and each.kind != "table", 0.7),
            (grammar.find("leaning", each.text), 0.6),
            (grammar.length(each.text) < SHORTEST_SCOPE and each.kind != "table", 0.7),
            (grammar.find("promise", each.text), 0),
            (grammar.find("anecdote", each.text), 0.6),
            (each.about_report or each.first_person or each.kind == "list", 0),
        ]
        return each.score * math.prod(gain for applies, gain in gains if applies)

    candidates = [
        each for each in heapq.nlargest(TAKEAWAY_CANDIDATES, kept, key=appeal) if not opened.repeats(each, SAME)
    ]
    chosen: list[Statement] = []
    said = Said()
    for each in sorted([*recaps, *candidates], key=lambda each: -appeal(each) * _brevity(material, each, longest)):
        crowded = (
            not each.in_summary
            and each.kind != "table"
            and any(other.section == each.section != "" for other in chosen)
        )
        if len(chosen) == count or crowded or appeal(each) < POOREST_TAKEAWAY or said.repeats(each, SAME * 0.8):
            continue
        if material.is_sound(alone := replace(each, sequel=())):
            chosen.append(alone)
            said.add(each)
    return sorted(chosen, key=material.place)


def by_merit(material: Material, topics: list[Topic], frame: Frame) -> Iterator[Statement]:
    """The body's statements, in the order that they earn a place. Any first so many cover the whole report."""
    said, kept_back = Said(frame.opening), Said(each for each in frame.takeaways if each.text != each.gist)
    topic_of = {block_id: at for at, topic in enumerate(topics) for block_id in topic.block_ids}
    ordered = sorted((each for each in material.ranked if each.block_id in topic_of), key=material.place)
    # The frame has had the best of a summary, and the chapters tell the rest in more detail.
    merits = [each.score * (SUMMARY_LOSS if each.in_summary else 1) for each in ordered]
    queues: list[list[tuple[float, int]]] = [[] for _ in topics]
    taken: Counter[str] = Counter()
    filled = [0.0] * len(topics)
    settled: set[int] = set()

    def worth(at: int) -> float:
        return merits[at] * max(SECTION_FADING ** taken[ordered[at].section], 0.6)

    def offer(at: int) -> None:
        heapq.heappush(queues[topic_of[ordered[at].block_id]], (-worth(at), at))

    def claim(topic: int) -> float:
        # A topic's turn comes by its weight, unless all that it has left is poor.
        return math.sqrt(topics[topic].weight / (filled[topic] + 8)) * queues[topic][0][0] ** 2

    for at in range(len(ordered)):
        offer(at)
    while waiting := [topic for topic, queue in enumerate(queues) if queue]:
        topic = max(waiting, key=claim)
        offered, at = heapq.heappop(queues[topic])
        each = ordered[at]
        if at not in settled and worth(at) < -offered * 0.95:
            offer(at)
        elif at not in settled:
            settled.add(at)
            if said.repeats(each, SAME) or kept_back.repeats(each, ECHO) or not material.is_sound(each):
                continue
            said.add(each)
            taken[each.section] += 1
            filled[topic] += material.length(each)
            for near in _neighbours(ordered, at):
                merits[near] *= NEIGHBOUR_GAIN
                offer(near)
            yield each


def _neighbours(ordered: list[Statement], at: int) -> Iterator[int]:
    each = ordered[at]
    for near in (at - 1, at + 1):
        if (
            0 <= near < len(ordered)
            and each.kind != "table"
            and (ordered[near].section, ordered[near].label) == (each.section, each.label)
        ):
            yield near
