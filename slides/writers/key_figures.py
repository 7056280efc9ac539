"""Figures from running text, set large, each with words that make sense without the rest."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby

from deercore.language import UNSPACED
from deercore.numbers import Quantity, find_quantities
from slides.outline import KeyFigure, KeyFiguresSlide
from slides.writers.draft import Draft, Offer
from slides.writers.lines import Line, Said
from slides.writers.material import Material, Stretch, flattened
from slides.writers.phrasing import POINT, VERBATIM, length, masked
from slides.writers.text_slides import best_claim, drafted, titled

MOST_FIGURES = 4
LONGEST_VALUE = 22
# Below this, a bare count is no headline.
SMALLEST_COUNT = 20


def key_figure_offers(material: Material) -> Iterator[Offer]:
    for _, group in groupby(material.stretches, key=lambda stretch: stretch.path[-1].id):
        stretches = list(group)
        found = [
            (line, figure) for each in stretches for line in each.lines if (figure := _in_sentence(material, line))
        ]
        if len(found) > 1:
            yield partial(_from_prose, material, stretches, found)
        for stretch in stretches:
            for name, items in _named_lists(
                stretch.heading, [item for each in stretch.lists.values() for item in each]
            ):
                if all(item.label and _is_figure(material, item.text) for item in items):
                    yield partial(_from_list, material, stretch, name, items)


def _named_lists(name: str, items: list[Line]) -> Iterator[tuple[str, list[Line]]]:
    if 1 < len(items) <= MOST_FIGURES + 2:
        yield name, items
    for item in items:
        yield from _named_lists(item.label or item.text, item.children)


def _is_figure(material: Material, text: str) -> bool:
    figures = find_quantities(text, material.report.language)
    return length(text) <= LONGEST_VALUE + 4 and len(figures) == 1 and figures[0].kind in ("number", "money", "percent")


def _from_list(material: Material, stretch: Stretch, name: str, items: list[Line], said: Said) -> Draft | None:
    title, worth = titled(None, name, material, said)
    if not title or not all(map(said.is_new, items)):
        return None
    slide = KeyFiguresSlide(title=title, figures=[KeyFigure(value=item.text, label=item.label) for item in items])
    return drafted(material, [stretch], slide, flattened(items), worth * 0.9)


def _from_prose(
    material: Material, stretches: list[Stretch], found: list[tuple[Line, KeyFigure]], said: Said
) -> Draft | None:
    figures = {line.spoken: figure for line, figure in found}
    distinct = {figures[line.spoken].value: line for line in reversed(said.unsaid([line for line, _ in found]))}
    best = sorted(distinct.values(), key=lambda line: -line.score)[:MOST_FIGURES]
    lines = [line for line, _ in found if line in best]
    if len(lines) < 2:
        return None
    near = [each for each in stretches if any(line in each.lines for line in lines)]
    others = said.unsaid([line for each in near for line in each.prose if line not in lines])
    claim = (
        best_claim(material, others, " ".join([near[0].heading, *(line.text for line in lines)]), said)
        if len(near) == 1
        else None
    )
    title, worth = titled(claim, near[0].heading, material, said)
    if not title:
        return None
    slide = KeyFiguresSlide(title=title, figures=[figures[line.spoken] for line in lines])
    return drafted(material, near, slide, [*filter(None, [claim]), *lines], worth * (0.55 + 0.14 * len(lines)))


def _in_sentence(material: Material, line: Line) -> KeyFigure | None:
    """The line's headline figure. Its label is the rest of the sentence where that reads well, else all of it."""
    text, cues = line.text, material.cues
    if not re.search(r"\d", text) or VERBATIM.search(text) or cues.find("leaning", text):
        return None
    figures = [
        each for each in find_quantities(masked(text), material.report.language) if _is_headline(material, each, text)
    ]
    if not 1 <= len(figures) <= 2 or not material.phraser.is_sentence(text) or material.grammar.find("procedure", text):
        return None
    figure = _with_counter(material, figures[0], text)
    hedge = cues.find("hedge", text[: figure.start])
    start = hedge.start() if hedge else figure.start
    value, before, after = text[start : figure.end].strip(), text[:start], text[figure.end :]
    if length(value) > LONGEST_VALUE or figures[0].in_range:
        return None
    verb = cues.find("valued", before)
    if not before and after.startswith(" ") and len(figures) == 1:
        return KeyFigure(value=material.phraser.finished(value), label=after.strip())
    if verb and length(subject := before[: verb.start()]) > 10 and (not after or after.startswith("，")):
        return KeyFigure(value=value, label=subject, detail=after.lstrip("，"))
    return KeyFigure(value=value, label=text) if length(text) <= POINT and len(figures) == 1 else None


def _is_headline(material: Material, figure: Quantity, text: str) -> bool:
    if figure.in_words or figure.kind not in ("number", "money", "percent", "points", "multiple"):
        return False
    if figure.kind != "number" or figure.scale > 1:
        return True
    return figure.value >= SMALLEST_COUNT and bool(figure.unit or material.cues.find("counted", text[figure.end :]))


def _with_counter(material: Material, figure: Quantity, text: str) -> Quantity:
    """Chinese and Japanese say what is counted with the number: 5.46 亿条."""
    counter = material.cues.find("counted", text[figure.end :]) if material.report.language in UNSPACED else None
    return replace(figure, end=figure.end + counter.end()) if counter else figure
