"""Slides of points: bullets, the agenda, takeaways, a comparison."""

from dataclasses import replace

from slides.outline import (
    AgendaSlide,
    BaseSlide,
    BulletsSlide,
    ComparisonSlide,
    Point,
    Step,
    TakeawaysSlide,
)
from slides.render.compose.cards import cards, rows
from slides.render.compose.page import (
    BODY_SIZES,
    GUTTER,
    PADDING,
    Block,
    Page,
    largest,
    largest_alike,
    tallest,
    titled,
)
from slides.render.geometry import Box
from slides.render.inline import runs, with_amounts_stressed
from slides.render.measure import height
from slides.render.scene import Run, Shape, Stage
from slides.render.template.roles import Stages

STATEMENT_SIZES = (32, 28, *BODY_SIZES)
# A list that fills less of its area than this looks lost in it.
SPARSE = 0.6
BARE = 0.3
FULL = 0.8
SMALLEST_SIDE_TITLE = 24


def bullets(slide: BulletsSlide, stages: Stages, previous_look: str = "") -> Page:
    """Whether points fit is judged as a plain list. Where they do, they may be given a better look."""
    points = slide.points
    page = titled(slide, stages.content)
    filled = _list(page, points)
    if page.crowded or any(point.level for point in points):
        return page
    steps = _steps(points)
    looks: dict[str, Page] = {}
    if len(points) == 1:
        looks["statement"] = _statement(titled(slide, stages.content), points[0])
    elif all(point.heading for point in points):
        looks["cards"] = cards(titled(slide, stages.title_only), steps)
        looks["rows"] = rows(titled(slide, stages.title_only), steps)
    else:
        if filled > SPARSE:
            looks["list"] = page
        if filled < FULL and stages.side_titled:
            looks["side"] = _beside_title(slide, stages.side_titled[-1])
        if filled < FULL and not any(point.heading for point in points):
            looks["bands"] = cards(titled(slide, stages.title_only), steps, stacked=True)
        if filled > BARE:
            looks.setdefault("list", page)
    for look, option in looks.items():
        option.look = look
    # Two slides in a row look different where they can.
    return first_that_fits(*sorted(looks.values(), key=lambda option: option.look == previous_look), page)


def agenda(slide: AgendaSlide, stages: Stages) -> Page:
    page = titled(slide, stages.content)
    filled = _list(page, slide.points, first_number=slide.continues + 1)
    if page.crowded:
        return page
    first, sides = slide.continues + 1, stages.side_titled[:1]
    options = [_beside_title(slide, stage, first) for stage in sides]
    if filled < FULL and not any(point.level for point in slide.points):
        few = side_page(slide, sides[0]) if sides else titled(slide, stages.title_only)
        options.insert(0, rows(few, _steps(slide.points), first))
    return first_that_fits(*options, page)


def takeaways(slide: TakeawaysSlide, stages: Stages) -> Page:
    page = titled(slide, stages.content)
    _list(page, slide.points, first_number=slide.continues + 1)
    if page.crowded or any(point.level for point in slide.points):
        return page
    steps = _steps(slide.points)
    options = [
        rows(side_page(slide, stage), steps, first_number=slide.continues + 1) for stage in stages.side_titled[:1]
    ]
    return first_that_fits(*options, rows(titled(slide, stages.title_only), steps, slide.continues + 1), page)


def comparison(slide: ComparisonSlide, stages: Stages) -> Page:
    page = titled(slide, stages.comparison or stages.title_only)
    palette, sides = page.palette, (slide.left, slide.right)
    columns = page.area.columns(2, GUTTER)
    heading_inset, inset = (PADDING, 6, PADDING, 6), (PADDING, PADDING + 4, PADDING, 10)
    inks = (palette.on_accent, palette.on_second)
    heading_room = columns[0].band(64).inset(*heading_inset)
    headings = largest_alike(
        page.sizes(22),
        lambda size: [
            [page.paragraph(side.heading, size, colour=ink, bold=True, heading_font=True)]
            for side, ink in zip(sides, inks, strict=True)
        ],
        heading_room,
    )
    heading_height = min(max(tallest(headings, heading_room.width) + 12, 52), 64)
    room = columns[0].inset(top=heading_height).inset(*inset)
    blocks = largest_alike(
        page.sizes(22 if room.width > 300 else 20),
        lambda size: [_points(page, side.points, size) for side in sides],
        room,
    )
    blocks = [spread(block, room, 1.1) for block in blocks]
    needed = heading_height + tallest(blocks, room.width) + 3 * PADDING
    columns = [column.band(max(needed, 0.75 * column.height), above=0.15) for column in columns]
    slots = page.stage.bodies
    for index, (column, fill) in enumerate(zip(columns, (palette.accent, palette.second_fill), strict=True)):
        own = [None, None, *slots[index * len(slots) // 2 : (index + 1) * len(slots) // 2]]
        head, body = replace(column, height=heading_height), column.inset(top=heading_height)
        page.place(Shape("Heading", head, headings[index], "ctr", heading_inset, fill, slot=own[-2]))
        page.add(Shape("Points", body, blocks[index], "t", inset, palette.panel, slot=own[-1]))
    return page


def _steps(points: list[Point]) -> list[Step]:
    return [Step(heading=point.heading, text=point.text) for point in points]


def first_that_fits(*pages: Page) -> Page:
    return next((page for page in pages if not page.crowded and len(page.cut) <= len(pages[-1].cut)), pages[-1])


def side_page(slide: BaseSlide, stage: Stage) -> Page:
    page = titled(slide, stage, most=40)
    title = next((shape for shape in page.elements if isinstance(shape, Shape) and shape.slot is stage.title), None)
    page.crowded = title is None or title.paragraphs[0].size < SMALLEST_SIDE_TITLE
    return page


def _beside_title(slide: AgendaSlide | BulletsSlide, stage: Stage, first_number: int = 0) -> Page:
    page = side_page(slide, stage)
    _list(page, slide.points, first_number)
    return page


def _points(page: Page, points: list[Point], size: float, first_number: int = 0) -> Block:
    block = []
    for point in points:
        text = with_amounts_stressed(runs(point.text), page.palette.accent)
        if heading := runs(point.heading):
            colon = (
                "" if heading[-1].text.endswith(tuple(":：.。?？")) else ":" if heading[-1].text < "\u2e80" else "："
            )
            text = (*(replace(run, bold=True) for run in (*heading, Run(colon + " " * (colon != "：")))), *text)
        indent = round(size * (1.8 if first_number else 1.1))
        if point.level:
            style = {"bullet": "–", "level": 1, "indent": indent + size, "before": size * 0.25}
            block.append(page.paragraph(text, max(size - 2, BODY_SIZES[-1]), **style))
        else:
            block.append(page.paragraph(text, size, bullet=first_number or "•", indent=indent, before=size * 0.55))
    return block


def spread(block: Block, box: Box, most: float) -> Block:
    """The block with spare room shared out between its items, up to `most` ems each."""
    starts = [paragraph for paragraph in block[1:] if paragraph.bullet and not paragraph.level]
    extra = max(box.height * 0.92 - height(block, box.width), 0) / max(len(starts), 1)
    return [
        replace(paragraph, before=int(min(paragraph.before + extra, most * paragraph.size)))
        if paragraph.bullet and not paragraph.level
        else paragraph
        for paragraph in block
    ]


def fill_body(page: Page, name: str, block: Block, centred: bool = False) -> float:
    """Put a list in the body, and tell what share of it the words take."""
    box = page.area
    centred |= page.stage.title.box.right <= box.left
    spaced = spread(block, box, 1.8)
    # A short list stands a little lower, so that not all the spare room is under it.
    drop = 0 if centred else min(max(box.height - height(spaced, box.width), 0) // 3, 40)
    page.add(Shape(name, box, spaced, "ctr" if centred else "t", (0, drop, 0, 0), slot=page.body))
    return height(block, box.width) / box.height


def _list(page: Page, points: list[Point], first_number: int = 0) -> float:
    # Long passages in the largest size would compete with the title.
    sizes = page.sizes(22 if sum(len(point.text) for point in points) > 240 else 24)
    block = largest(sizes, lambda size: _points(page, points, size, first_number), page.area)
    return fill_body(page, "Points", block)


def _statement(page: Page, point: Point) -> Page:
    inset = (2 * PADDING + 4, PADDING, 2 * PADDING, PADDING)

    def build(size: float) -> Block:
        text = page.paragraph(
            with_amounts_stressed(runs(point.text), page.palette.accent), size, before=12, leading=1.1
        )
        heading = page.paragraph(point.heading, min(size, 22), colour=page.palette.accent, bold=True)
        return [heading, text] if heading.runs else [text]

    block = largest(STATEMENT_SIZES[len(point.text) > 90 :], build, page.area.inset(*inset))
    box = page.area.band(max(height(block, page.area.inset(*inset).width) + 5 * PADDING, page.area.height * 0.7))
    page.add(Shape("Statement", box, block, "ctr", inset, page.palette.panel, slot=page.body))
    page.bar(box)
    return page
