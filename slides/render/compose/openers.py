"""Slides that say one thing: the cover, a section's opening, a quotation."""

from dataclasses import replace

from slides.outline import CoverSlide, QuoteSlide, SectionSlide
from slides.render.compose.page import BODY_SIZES, Block, Page, largest, titled
from slides.render.geometry import Box
from slides.render.inline import runs
from slides.render.measure import EAST_ASIAN, balanced_width, height
from slides.render.scene import Shape
from slides.render.template.roles import Stages

LARGEST_OPENING = 54
QUOTE_SIZES = (36, 32, 28, *BODY_SIZES)


def opening(slide: CoverSlide | SectionSlide, stages: Stages) -> Page:
    page = _opening(slide, stages)
    page.elements = [_balanced(shape) if isinstance(shape, Shape) else shape for shape in page.elements]
    return page


def _balanced(shape: Shape) -> Shape:
    """With margins that leave no word alone on the last line."""
    if len(shape.paragraphs) > 1:
        return shape
    paragraph, (left, top, right, bottom) = shape.paragraphs[0], shape.inset
    width = shape.box.inset(*shape.inset).width
    spare = width - balanced_width(paragraph, width)
    share = {"ctr": 0.5, "r": 1}.get(paragraph.align, 0)
    return replace(shape, inset=(left + spare * share, top, right + spare * (1 - share), bottom))


def _opening(slide: CoverSlide | SectionSlide, stages: Stages) -> Page:
    stage = stages.cover if isinstance(slide, CoverSlide) else stages.section
    page = titled(slide.model_copy(update={"footnote": ""}), stage, LARGEST_OPENING)
    byline = slide.byline if isinstance(slide, CoverSlide) else ""
    small = " · ".join(text for text in (byline, slide.footnote) if runs(text))
    if len(stage.bodies) > 1:
        page.label("Subtitle", stage.bodies[0], slide.subtitle, 12)
        page.label("Byline", stage.bodies[1], small, 10)
        return page

    slot = page.body
    colour, align = (slot.ink, slot.align) if slot else (page.palette.text, stage.title.align)
    inset = (slot or stage.title).inset

    def build(size: float) -> Block:
        lines = [(slide.subtitle, size), (small, max(size - 6, 12))]
        return [page.paragraph(*line, colour=colour, align=align, before=8) for line in lines if runs(line[0])]

    if block := largest((*BODY_SIZES, 14, 12), build, page.area.inset(*inset)):
        page.place(Shape("Subtitle", page.area, block, slot.anchor if slot else "t", inset, slot=slot))
    return page


def quote(slide: QuoteSlide, stages: Stages) -> Page:
    page = titled(slide, stages.content)
    margin = page.area.width * 0.07
    inset = (margin + 72, 24, margin, 24)
    inner = page.area.inset(*inset)

    def build(size: float) -> Block:
        italic = not EAST_ASIAN.search(slide.quote)
        words = tuple(replace(run, italic=italic) for run in runs(slide.quote))
        block = [page.paragraph(words, size, heading_font=True, leading=1.05)]
        if runs(slide.attribution):
            block.append(page.paragraph(f"— {slide.attribution}", 16, colour=page.palette.accent, bold=True, before=18))
        return block

    block = largest(QUOTE_SIZES, build, inner.inset(bottom=inner.height * 0.15))
    page.add(Shape("Quotation", page.area, block, "ctr", inset, page.palette.panel, slot=page.body))
    top = inner.band(height(block, inner.width), above=0.5).top + 6
    for left in (page.area.left + margin, page.area.left + margin + 24):
        page.add(Shape("Quotation mark", Box(left, top, 20, 36), fill=page.palette.accent, outline="quote"))
    return page
