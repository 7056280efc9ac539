"""Steps along a line: across the slide where they are few and short, or else down it."""

from dataclasses import replace

from slides.outline import Step, TimelineSlide
from slides.render.compose.cards import stack, step_text
from slides.render.compose.page import BODY_SIZES, Page, largest_alike, tallest, titled
from slides.render.geometry import Box
from slides.render.inline import runs
from slides.render.measure import height, longest_word, natural_width
from slides.render.scene import Shape
from slides.render.template.roles import Stages

NARROWEST_STEP = 135


def timeline(slide: TimelineSlide, stages: Stages) -> Page:
    labels = [step.label if runs(step.label) else str(slide.continues + n) for n, step in enumerate(slide.steps, 1)]
    page = titled(slide, stages.title_only)
    if 1 < len(labels) <= page.area.width / NARROWEST_STEP and not _across(page, slide.steps, labels).crowded:
        return page
    return _down(titled(slide, stages.title_only), slide.steps, labels)


def _dot(page: Page, x: float, y: float) -> None:
    page.add(
        Shape("Halo", Box(x - 13, y - 13, 26, 26), fill=replace(page.palette.accent, opacity=0.2), outline="ellipse")
    )
    page.add(Shape("Point in time", Box(x - 7, y - 7, 14, 14), fill=page.palette.accent, outline="ellipse"))


def _across(page: Page, steps: list[Step], labels: list[str]) -> Page:
    columns = page.area.columns(len(steps), 14)
    style = {"colour": page.palette.accent, "bold": True, "heading_font": True}
    label_room = columns[0].band(52)
    sizes = [size for size in (32, 28, *BODY_SIZES) if size <= max(page.title_size + 4, 20)]
    heads = largest_alike(sizes, lambda s: [[page.paragraph(t, s, **style)] for t in labels], label_room)
    head_height = min(tallest(heads, label_room.width), label_room.height)
    inset = (14, 16, 12, 12)
    room = columns[0].inset(top=head_height + 48).inset(*inset)
    blocks = largest_alike(
        page.sizes(20 if room.width > 160 else 18), lambda size: [step_text(page, step, size) for step in steps], room
    )
    page.crowded |= tallest(blocks, room.width) > 1.4 * room.width
    page.crowded |= any(longest_word(paragraph) > room.width for block in blocks for paragraph in block)
    whole = page.area.band(head_height + 48 + max(tallest(blocks, room.width) + 40, 120))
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
        blocks = [step_text(page, step, size) for step in steps]
        needs = [
            max(height(head, head_width), height(block, area.width - head_width - 60)) + 14
            for head, block in zip(heads, blocks, strict=True)
        ]
        if sum(needs) <= area.height:
            break
    boxes = stack(page, needs)
    line = area.left + head_width + 30
    if boxes:
        page.rule(line, boxes[0].top, 0, boxes[-1].bottom - boxes[0].top)
    for box, head, block in zip(boxes, heads, blocks, strict=False):
        page.add(Shape("Label", replace(box, width=head_width), head, "ctr"))
        _dot(page, line, box.top + box.height / 2)
        page.add(Shape("Step", box.inset(left=head_width + 60), block, "ctr"))
    return page
