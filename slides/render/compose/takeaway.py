"""The sentence that goes with a chart, a table, a picture or a formula."""

from slides.outline import ChartSlide, FigureSlide
from slides.render.compose.page import BODY_SIZES, GUTTER, PADDING, Block, Page, largest, titled
from slides.render.inline import runs, with_amounts_stressed
from slides.render.measure import height
from slides.render.scene import Shape
from slides.render.template.roles import Stages

# In a narrower area, a column of text would leave the exhibit too little.
WIDE_AREA = 760


def with_takeaway(slide: ChartSlide | FigureSlide, stages: Stages, needs_width: bool = False) -> Page:
    """A page with the takeaway beside the exhibit where there is room, or else below it."""
    if runs(slide.takeaway) and not needs_width and stages.content.area.width >= WIDE_AREA:
        page = titled(slide, stages.captioned or stages.content)
        slot = page.stage.bodies[1] if stages.captioned else None
        box = page.area.inset(left=(slot.box.left - page.area.left) if slot else page.area.width * 0.73)
        inset = (PADDING + 4, 12, PADDING - 4, 12)
        block = largest(BODY_SIZES[2:], lambda size: _words(page, slide.takeaway, size), box.inset(*inset))
        if page.place(Shape("Takeaway", box, block, "ctr", inset, page.palette.panel, slot=slot)):
            page.bar(box)
            page.area = page.area.inset(right=box.width + GUTTER)
            return page
    page = titled(slide, stages.content)
    takeaway_below(page, slide.takeaway)
    return page


def takeaway_below(page: Page, text: str, panel: bool = True) -> None:
    if not runs(text):
        return
    inset = (PADDING, 10, PADDING, 10) if panel else (0, 4, 0, 4)
    room = page.area.band(page.area.height * 0.3, above=1).inset(*inset)
    block = largest(BODY_SIZES[2 + panel :], lambda size: _words(page, text, size), room.band(50))
    box = page.area.band(min(height(block, room.width), room.height) + inset[1] + inset[3], above=1)
    fill = page.palette.panel if panel else None
    page.takeaway_crowded = not page.place(Shape("Takeaway", box, block, "ctr", inset, fill))
    if panel:
        page.bar(box)
    page.area = page.area.inset(bottom=box.height + 14)


def _words(page: Page, text: str, size: float) -> Block:
    return [page.paragraph(with_amounts_stressed(runs(text), page.palette.accent), size)]
