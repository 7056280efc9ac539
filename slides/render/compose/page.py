"""A slide being composed: its stage, the room that is left, and what has been placed so far."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from slides.outline import BaseSlide
from slides.render.geometry import Box
from slides.render.inline import runs
from slides.render.measure import EAST_ASIAN, clipped, fits, height, line_count, longest_word
from slides.render.scene import Element, Paragraph, Run, Shape, Slot, Stage

# The type scale, in points. Each ends at its floor: what does not fit there is split.
BODY_SIZES = (24, 22, 20, 18, 16)
TABLE_SIZES = (20, 18, 16, 14, 12)
TITLE_SIZES = (54, 48, 44, 40, 36, 32, 28, 26, 24, 22, 20, 18, 16, 14, 12)
SMALL_SIZE = 10
LARGEST_TITLE = 32
# A title grows into the room around its placeholder before it shrinks past this.
COMFORTABLE_TITLE = 24
GUTTER = 24
PADDING = 20

Block = list[Paragraph]


class Page:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.palette = stage.palette
        self.area = stage.area
        self.elements: list[Element] = []
        # Text that had to be cut short, in full.
        self.cut: list[str] = []
        # The content, or the takeaway, needs more than this slide.
        self.crowded = False
        self.takeaway_crowded = False
        # Which of several ways to arrange the same content this is.
        self.look = ""
        self.title_size: float = TITLE_SIZES[0]

    @property
    def body(self) -> Slot | None:
        return self.stage.bodies[0] if self.stage.bodies else None

    def sizes(self, most: float = BODY_SIZES[0]) -> list[float]:
        """The sizes to try for body text, which stays smaller than the title where the floor allows."""
        return [size for size in BODY_SIZES if size <= min(most, max(self.title_size - 2, BODY_SIZES[-2]))]

    def paragraph(self, text: str | tuple[Run, ...], size: float, **style: Any) -> Paragraph:
        given: dict[str, Any] = {"colour": self.palette.text, "face": self.stage.face} | style
        paragraph = Paragraph(runs(text) if isinstance(text, str) else text, size, **given)
        # Square characters fill their line, and need more air than Latin letters.
        return (
            replace(paragraph, leading=max(paragraph.leading, 1.1)) if EAST_ASIAN.search(paragraph.text) else paragraph
        )

    def place(self, shape: Shape) -> bool:
        """Add a shape, and say whether all its text fitted."""
        inner = shape.box.inset(*shape.inset)
        whole = fits(shape.paragraphs, inner.width, inner.height)
        if not whole:
            self.cut.append(" ".join(paragraph.text for paragraph in shape.paragraphs))
            shape = replace(shape, paragraphs=clipped(shape.paragraphs, inner.width, inner.height))
        self.elements.append(shape)
        return whole

    def add(self, shape: Shape) -> None:
        """Add a shape of the slide's content."""
        self.crowded |= not self.place(shape)

    def label(self, name: str, slot: Slot | None, text: str, least: float, most: float = 60) -> None:
        """Fill a placeholder in its own style, smaller where it must be."""
        if slot is None or not runs(text):
            return
        start = max(min(slot.size, most), least)
        sizes = [start, *(size for size in (*TITLE_SIZES, SMALL_SIZE) if least <= size < start)]

        def build(size: float) -> Block:
            style: dict[str, Any] = {"bold": slot.bold, "align": slot.align, "leading": slot.leading, "face": slot.face}
            return [Paragraph(runs(text), size, slot.ink, heading_font=slot is self.stage.title, **style)]

        box, inset = slot.box.common(slot.room), slot.inset
        if box.area < 0.8 * slot.box.area and slot.room.height >= box.height:
            box = slot.room
        block = largest(sizes, build, box.inset(*inset))
        width = box.inset(*inset).width
        # Slightly smaller type is better than a line for one last word.
        nearly = [build(max(block[0].size - step, least)) for step in (0, 2, 4)]
        block = min(nearly[: 2 + (block[0].size > 26)], key=lambda each: line_count(each[0], width))
        if block[0].size < min(COMFORTABLE_TITLE, start) or not _holds(block, box.inset(*inset)):
            inset = (inset[0], 0, inset[2], 0)
            block = largest([size for size in sizes if size <= 28] or sizes, build, slot.room.inset(*inset))
            needed = min(max(height(block, slot.room.inset(*inset).width), box.height), slot.room.height)
            top = box.top - (needed - box.height) * {"t": 0, "b": 1}.get(slot.anchor, 0.5)
            top = min(max(top, slot.room.top), slot.room.bottom - needed)
            box = Box(slot.room.left, top, slot.room.width, max(needed, height([replace(block[0], runs=())], 0)))
        if slot is self.stage.title:
            self.title_size = block[0].size
        self.place(Shape(name, box, block, slot.anchor, inset, slot=slot))

    def footnote(self, text: str) -> None:
        if not runs(text):
            return
        if self.stage.footnote:
            self.label("Footnote", self.stage.footnote, text, SMALL_SIZE)
            return
        block = [self.paragraph(text, SMALL_SIZE, colour=self.palette.muted)]
        needed = min(height(block, self.area.width), 4 * SMALL_SIZE)
        self.place(Shape("Footnote", self.area.band(needed, above=1), block, "b"))
        self.area = self.area.inset(bottom=needed + 8)

    def caption(self, text: str) -> None:
        """A line over a table or a chart that says what it holds."""
        if runs(text):
            room = self.area.band(44, above=0)
            block = largest((16, 14, 12), lambda size: [self.paragraph(text, size, bold=True)], room)
            block = [replace(block[0], colour=self.palette.muted)]
            box = room.band(height(block, room.width), above=0)
            self.place(Shape("Caption", box, block))
            self.area = self.area.inset(top=box.height + 8)

    def bar(self, box: Box) -> None:
        """An accent along the left edge of a box."""
        self.add(Shape("Accent", replace(box, width=4), fill=self.palette.accent))

    def rule(self, left: float, top: float, width: float, height: float = 0) -> None:
        self.add(Shape("Rule", Box(left, top, width, height), fill=self.palette.rule, outline="line"))


def titled(slide: BaseSlide, stage: Stage, most: float = LARGEST_TITLE) -> Page:
    page = Page(stage)
    page.label("Title", stage.title, slide.title, TITLE_SIZES[-1], most)
    page.label("Kicker", stage.kicker, slide.kicker, SMALL_SIZE)
    if stage.veil:
        page.add(Shape("Veil", page.area, fill=stage.veil))
        page.area = page.area.inset(14, 10, 14, 10)
    page.footnote(slide.footnote)
    return page


def largest(sizes: Iterable[float], build: Callable[[float], Block], box: Box) -> Block:
    """The text at the first size that fits the box with no word broken, or else at the last."""
    return largest_alike(sizes, lambda size: [build(size)], box)[0]


def largest_alike(sizes: Iterable[float], build: Callable[[float], list[Block]], box: Box) -> list[Block]:
    """Several texts at one size, each for a box as large as this."""
    for size in sizes:
        blocks = build(size)
        if all(_holds(block, box) for block in blocks):
            break
    return blocks


def tallest(blocks: Sequence[Block], width: float) -> float:
    return max(height(block, width) for block in blocks)


def _holds(block: Block, box: Box) -> bool:
    # A word too long for any size, such as an address, is no reason to shrink its neighbours.
    widest = max(map(longest_word, block), default=0)
    return fits(block, box.width, box.height) and not box.width < widest < 1.6 * box.width
