"""Items side by side or one under another, as cards or rows."""

import math
from dataclasses import replace

from slides.outline import Step
from slides.render.compose.page import GUTTER, PADDING, Block, Page, largest_alike, tallest
from slides.render.geometry import Box
from slides.render.inline import runs, with_amounts_stressed
from slides.render.measure import height, longest_word
from slides.render.scene import Shape

NARROWEST_CARD = 230
MOST_CARDS = 6


def cards(page: Page, steps: list[Step], stacked: bool = False) -> Page:
    """Each item on its own panel. With `stacked`, the panels are as wide as the slide."""
    if len(steps) > MOST_CARDS:
        page.crowded = True
        return page
    area = page.area
    boxes = (
        area.band(140 * len(steps), above=0.3).rows(len(steps), 14)
        if stacked
        else grid(area, len(steps), NARROWEST_CARD)
    )
    side = PADDING + 8 * stacked
    room = boxes[0].inset(side, 16, PADDING, 12)
    sizes = page.sizes(24 if room.width > 300 else 22 if room.width > 200 else 18)
    blocks = largest_alike(sizes, lambda size: [step_text(page, step, size, accented=True) for step in steps], room)
    needed = tallest(blocks, room.width)
    # A card is for a few lines: more, or an odd one out, would read better in rows.
    page.crowded |= needed > min(room.height, 230) or boxes[-1].width != boxes[0].width
    for box, block in zip(boxes, blocks, strict=True):
        if stacked:
            page.add(Shape("Card", box, block, "ctr", (side, 0, PADDING, 0), page.palette.panel))
            page.bar(box)
        else:
            card(page, box, block, needed, in_one_row=boxes[0].top == boxes[-1].top)
    return page


def card(page: Page, box: Box, block: Block, needed: float, in_one_row: bool) -> None:
    """`needed` is the height of the fullest card's text, which is centred; the others line up with it."""
    box = box.band(max(needed + 5 * PADDING, 220), above=0.35) if in_one_row else box
    top = max((box.height - needed) / 2, 0)
    page.add(Shape("Card", box, block, "t", (PADDING, top, PADDING, 0), page.palette.panel))
    page.add(Shape("Accent", replace(box, height=4), fill=page.palette.accent))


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
        blocks = [step_text(page, step, size) for step in steps]
        needs = [
            max(height(lead, lead_width - 2 * margin), height(block, area.width - text_left)) + size
            for lead, block in zip(lead_blocks, blocks, strict=True)
        ]
        if sum(needs) <= area.height and all(longest_word(lead[0]) <= lead_width - 2 * margin for lead in lead_blocks):
            break
    for index, box in enumerate(stack(page, needs)):
        if index:
            line = box if first_number else box.inset(left=text_left)
            page.rule(line.left, line.top, line.width)
        lead = replace(box, width=lead_width).inset(top=3, bottom=3)
        fill = None if first_number else page.palette.panel
        page.add(Shape("Lead", lead, lead_blocks[index], "ctr", (margin, 0, margin, 0), fill))
        page.add(Shape("Point", box.inset(left=text_left), blocks[index], "ctr"))
    return page


def step_text(page: Page, step: Step, size: float, accented: bool = False) -> Block:
    text = page.paragraph(with_amounts_stressed(runs(step.text), page.palette.accent), size, before=size * 0.4)
    colour = page.palette.accent if accented else page.palette.text
    heading = page.paragraph(step.heading, size + 2, colour=colour, bold=True, heading_font=True)
    return [heading, text] if heading.runs else [text]


def grid(area: Box, count: int, narrowest: float) -> list[Box]:
    """Even rows of boxes; those of a short last row are wider, to leave no hole."""
    most_across = max(int((area.width + GUTTER) / (narrowest + GUTTER)), 1)
    down = math.ceil(count / most_across)
    lengths = [count // down + (index < count % down) for index in range(down)]
    return [box for row, length in zip(area.rows(down, 18), lengths, strict=True) for box in row.columns(length, 18)]


def stack(page: Page, needs: list[float]) -> list[Box]:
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
