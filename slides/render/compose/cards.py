"""Items side by side or one under another: cards, rows, timelines and key figures."""

import math
import re
from dataclasses import replace

from slides.outline import KeyFigure, KeyFiguresSlide, Step, TimelineSlide
from slides.render.compose.page import BODY_SIZES, GUTTER, PADDING, Block, Page, largest_alike, tallest, titled
from slides.render.compose.takeaway import takeaway_below
from slides.render.geometry import Box
from slides.render.inline import runs, with_amounts_stressed
from slides.render.measure import height, longest_word, natural_width
from slides.render.scene import Paragraph, Run, Shape
from slides.render.template.roles import Stages

FIGURE_SIZES = (96, 72, 60, 54, 48, 44, 40, 36, 32, 28, 24)
NARROWEST_CARD = 230
NARROWEST_FIGURE = 180
NARROWEST_STEP = 135
MOST_CARDS = 6
# What follows the last digit of a key figure: "million", "亿元".
UNIT = re.compile(r"(.*\d[%％+]?)(\s?[^\d%％+]{2,}|\s?[^\x00-\xff])")


def cards(page: Page, steps: list[Step], stacked: bool = False) -> Page:
    """Each item on its own panel. With `stacked`, the panels are as wide as the slide."""
    if len(steps) > MOST_CARDS:
        page.crowded = True
        return page
    area = page.area
    boxes = (
        area.band(110 * len(steps), above=0.3).rows(len(steps), 14)
        if stacked
        else _grid(area, len(steps), NARROWEST_CARD)
    )
    side = PADDING + 8 * stacked
    room = boxes[0].inset(side, 12, PADDING, 8)
    sizes = page.sizes(24 if room.width > 300 else 22 if room.width > 200 else 18)
    blocks = largest_alike(sizes, lambda size: [_words(page, step, size, accented=True) for step in steps], room)
    needed = tallest(blocks, room.width)
    # A card is for a few lines: more would read better across the slide.
    page.crowded |= needed > min(room.height, 230)
    for box, block in zip(boxes, blocks, strict=True):
        if stacked:
            page.add(Shape("Card", box, block, "ctr", (side, 0, PADDING, 0), page.palette.panel))
            page.bar(box)
        else:
            _card(page, box, block, needed, in_one_row=boxes[0].top == boxes[-1].top)
    return page


def _card(page: Page, box: Box, block: Block, needed: float, in_one_row: bool) -> None:
    """`needed` is the height of the fullest card's text, which is centred; the others line up with it."""
    card = box.band(max(needed + 5 * PADDING, 0.66 * box.height), above=0.35) if in_one_row else box
    top = min(max((card.height - needed) / 2, 0), 3 * PADDING)
    page.add(Shape("Card", card, block, "t", (PADDING, top, PADDING, 0), page.palette.panel))
    page.add(Shape("Accent", replace(card, height=4), fill=page.palette.accent))


def rows(page: Page, steps: list[Step], first_number: int = 0) -> Page:
    """Items under one another, each led by its number or, with no `first_number`, by its heading on a panel."""
    area = page.area
    if first_number:
        leads = [str(first_number + index) for index in range(len(steps))]
        lead_width, margin = 48.0, 0
    else:
        leads, lead_width, margin = [step.heading for step in steps], area.width * 0.28, 16
        steps = [step.model_copy(update={"heading": ""}) for step in steps]
    text_left = lead_width + 10 + margin
    style = {"colour": page.palette.accent, "bold": True, "heading_font": True}
    for size in page.sizes(22 if first_number else 20):
        lead_blocks = [[page.paragraph(lead, size + 12 if first_number else size, **style)] for lead in leads]
        blocks = [_words(page, step, size) for step in steps]
        needs = [
            max(height(lead, lead_width - 2 * margin), height(block, area.width - text_left)) + size
            for lead, block in zip(lead_blocks, blocks, strict=True)
        ]
        if sum(needs) <= area.height and all(longest_word(lead[0]) <= lead_width - 2 * margin for lead in lead_blocks):
            break
    for index, box in enumerate(_stack(page, needs)):
        if index:
            line = box if first_number else box.inset(left=text_left)
            page.rule(line.left, line.top, line.width)
        lead = replace(box, width=lead_width).inset(top=3, bottom=3)
        fill = None if first_number else page.palette.panel
        page.add(Shape("Lead", lead, lead_blocks[index], "ctr", (margin, 0, margin, 0), fill))
        page.add(Shape("Point", box.inset(left=text_left), blocks[index], "ctr"))
    return page


def timeline(slide: TimelineSlide, stages: Stages) -> Page:
    labels = [step.label if runs(step.label) else str(slide.continues + n) for n, step in enumerate(slide.steps, 1)]
    page = titled(slide, stages.title_only)
    if 1 < len(labels) <= page.area.width / NARROWEST_STEP and not _across(page, slide.steps, labels).crowded:
        return page
    return _down(titled(slide, stages.title_only), slide.steps, labels)


def key_figures(slide: KeyFiguresSlide, stages: Stages) -> Page:
    page = titled(slide, stages.title_only)
    takeaway_below(page, slide.takeaway, panel=False)
    figures = slide.figures
    page.crowded = len(figures) > MOST_CARDS
    boxes = _grid(page.area, len(figures), NARROWEST_FIGURE)
    in_one_row = boxes[0].top == boxes[-1].top
    room = boxes[0].inset(PADDING, 12, PADDING, 8)
    align = "ctr" if len(figures) == 1 else "l"
    one_line = (s for s in FIGURE_SIZES if all(natural_width(_value(page, f, s)) <= room.width for f in figures))
    most = min(next(one_line, FIGURE_SIZES[-1]), 96 if len(figures) == 1 else 72)

    def build(size: float) -> list[Block]:
        label_size = 24 if size > 72 else 20 if size > 44 else 18 if size > 32 else 16
        blocks = []
        for figure in figures:
            label = page.paragraph(figure.label, label_size, bold=len(figure.label) < 48, before=6)
            detail = page.paragraph(figure.detail, max(label_size - 4, 16), colour=page.palette.muted, before=8)
            lines = [_value(page, figure, size), *(line for line in (label, detail) if line.runs)]
            blocks.append([replace(line, align=align) for line in lines])
        return blocks

    def holds_if_wrapped(size: float) -> bool:
        """Whether each card would still hold its text if a viewer gave the unit a line of its own."""
        return all(
            height(block, room.width) + size * (len(block[0].runs) > 1) <= boxes[0].height for block in build(size)
        )

    sizes = [size for size in FIGURE_SIZES if size <= most and holds_if_wrapped(size)]
    blocks = largest_alike(sizes or FIGURE_SIZES[-1:], build, room)
    needed = tallest(blocks, room.width)
    for box, block in zip(boxes, blocks, strict=True):
        _card(page, box, block, needed, in_one_row)
    return page


def _value(page: Page, figure: KeyFigure, size: float) -> Paragraph:
    text = runs(figure.value)
    if len(text) == 1 and (match := UNIT.fullmatch(text[0].text)):
        text = (Run(match[1]), Run(match[2], scale=max(round(size / 2), 16) / size))
    return page.paragraph(text, size, colour=page.palette.accent, bold=True, heading_font=True)


def _words(page: Page, step: Step, size: float, accented: bool = False) -> Block:
    text = page.paragraph(with_amounts_stressed(runs(step.text), page.palette.accent), size, before=size * 0.4)
    colour = page.palette.accent if accented else page.palette.text
    heading = page.paragraph(step.heading, size + 2, colour=colour, bold=True, heading_font=True)
    return [heading, text] if heading.runs else [text]


def _grid(area: Box, count: int, narrowest: float) -> list[Box]:
    """Even rows of boxes; those of a short last row are wider, to leave no hole."""
    most_across = max(int((area.width + GUTTER) / (narrowest + GUTTER)), 1)
    down = math.ceil(count / most_across)
    lengths = [count // down + (index < count % down) for index in range(down)]
    return [box for row, length in zip(area.rows(down, 18), lengths, strict=True) for box in row.columns(length, 18)]


def _stack(page: Page, needs: list[float]) -> list[Box]:
    """A box for each row, with some of the spare room. None, and the page is crowded, if they need too much."""
    spare = page.area.height - sum(needs)
    if spare < 0 and len(needs) > 1:
        page.crowded = True
        return []
    extra = min(spare / len(needs), 56)
    top = page.area.band(sum(needs) + extra * len(needs)).top
    boxes = []
    for need in needs:
        boxes.append(replace(page.area, top=top, height=need + extra))
        top += need + extra
    return boxes


def _dot(page: Page, x: float, y: float) -> None:
    page.add(
        Shape("Halo", Box(x - 13, y - 13, 26, 26), fill=replace(page.palette.accent, opacity=0.2), outline="ellipse")
    )
    page.add(Shape("Point in time", Box(x - 7, y - 7, 14, 14), fill=page.palette.accent, outline="ellipse"))


def _across(page: Page, steps: list[Step], labels: list[str]) -> Page:
    columns = page.area.columns(len(steps), 14)
    style = {"colour": page.palette.accent, "bold": True, "heading_font": True}
    label_room = columns[0].band(52)
    heads = largest_alike(
        (36, 32, 28, *BODY_SIZES), lambda s: [[page.paragraph(t, s, **style)] for t in labels], label_room
    )
    head_height = min(tallest(heads, label_room.width), label_room.height)
    inset = (14, 16, 12, 12)
    room = columns[0].inset(top=head_height + 48).inset(*inset)
    blocks = largest_alike(
        page.sizes(20 if room.width > 160 else 18), lambda size: [_words(page, step, size) for step in steps], room
    )
    whole = page.area.band(head_height + 48 + max(tallest(blocks, room.width) + 48, 150))
    line = whole.top + head_height + 22
    page.rule(whole.left, line, whole.width)
    for column, head, block in zip(columns, heads, blocks, strict=True):
        box = column.common(whole)
        page.add(Shape("Label", replace(box, height=head_height), head, "b"))
        _dot(page, box.left + 13, line)
        page.add(Shape("Step", box.inset(top=head_height + 48), block, "t", inset, page.palette.panel))
    return page


def _down(page: Page, steps: list[Step], labels: list[str]) -> Page:
    area = page.area
    style = {"colour": page.palette.accent, "bold": True, "heading_font": True, "align": "r"}
    for size in page.sizes(22):
        heads = [[page.paragraph(label, size + 2, **style)] for label in labels]
        head_width = min(max(natural_width(head[0]) for head in heads) + 16, area.width * 0.24)
        blocks = [_words(page, step, size) for step in steps]
        needs = [
            max(height(head, head_width), height(block, area.width - head_width - 60)) + 14
            for head, block in zip(heads, blocks, strict=True)
        ]
        if sum(needs) <= area.height:
            break
    boxes = _stack(page, needs)
    line = area.left + head_width + 30
    if boxes:
        page.rule(line, boxes[0].top, 0, boxes[-1].bottom - boxes[0].top)
    for box, head, block in zip(boxes, heads, blocks, strict=False):
        page.add(Shape("Label", replace(box, width=head_width), head, "ctr"))
        _dot(page, line, box.top + box.height / 2)
        page.add(Shape("Step", box.inset(left=head_width + 60), block, "ctr"))
    return page
