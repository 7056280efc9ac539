"""The list of sources, with its links."""

import math
import re
from urllib.parse import quote, unquote

from deercore.text import clean
from slides.outline import Link, SourcesSlide
from slides.render.compose.lists import SPARSE, fill_body, first_that_fits, side_page, spread
from slides.render.compose.page import (
    PADDING,
    SMALL_SIZE,
    Block,
    Page,
    largest_alike,
    titled,
)
from slides.render.compose.takeaway import WIDE_AREA
from slides.render.inline import runs
from slides.render.scene import Run, Shape
from slides.render.template.roles import Stages

SOURCE_SIZES = (20, 18, 16, 14, 12)
MOST_LINKS_IN_ONE_COLUMN = 5
WEB_ADDRESS = re.compile(r"https?://(?:www\.)?([^\s/\[\]]+(?:/.*?)??)/?", re.IGNORECASE)
LONGEST_ADDRESS = 56
LONGEST_LINK = 2_000


def sources(slide: SourcesSlide, stages: Stages) -> Page:
    page = titled(slide, stages.content)
    filled = _links(page, slide.links)
    if len(slide.links) > MOST_LINKS_IN_ONE_COLUMN and page.area.width >= WIDE_AREA:
        two = titled(slide, stages.content)
        _links(two, slide.links, columns=2)
        return min(two, page, key=lambda option: option.crowded)
    if page.crowded or filled > SPARSE:
        return page
    if stages.side_titled:
        side = side_page(slide, stages.side_titled[-1])
        _links(side, slide.links)
        return first_that_fits(side, page)
    on_panel = titled(slide, stages.content)
    whole = on_panel.area.band(on_panel.area.height * (filled + 0.4), above=0.3)
    on_panel.add(Shape("Panel", whole, fill=on_panel.palette.panel))
    on_panel.bar(whole)
    on_panel.area = whole.inset(left=2 * PADDING, right=PADDING)
    _links(on_panel, slide.links, "ctr")
    return first_that_fits(on_panel, page)


def _links(page: Page, links: list[Link], anchor: str = "t", columns: int = 1) -> float:
    boxes = page.area.columns(columns, 2 * PADDING)
    share = math.ceil(len(links) / columns)
    groups = [links[start : start + share] for start in range(0, len(links), share)]
    blocks = largest_alike(
        SOURCE_SIZES[columns - 1 :],
        lambda size: [[line for link in group for line in _link(page, link, size)] for group in groups],
        boxes[0],
    )
    filled = fill_body(page, "Sources", blocks[0], boxes[0], anchor)
    for box, block in zip(boxes[1:], blocks[1:], strict=True):
        page.add(Shape("Sources", box, spread(block, box, 1.6)))
    return filled


def _link(page: Page, link: Link, size: float) -> Block:
    location = clean(link.location)
    web = WEB_ADDRESS.fullmatch(location)
    shown = clean(unquote(web[1])) if web else location
    if web and len(shown) > LONGEST_ADDRESS:
        shown = shown.split("/")[0]
    target = quote(location, safe="%/:?#@!$&'()*+,;=~") if web and len(location) < LONGEST_LINK else ""
    address = (Run(shown, link=target, colour=page.palette.accent if web else page.palette.muted),)
    title = address if clean(link.title) == location else runs(link.title)
    number = link.number if link.number and link.number > 0 else "•"
    indent = round(size * (1.1 if number == "•" else 2.2))
    block = [page.paragraph(title, size, bullet=number, indent=indent, before=size * 0.55)]
    if shown and title is not address:
        block.append(page.paragraph(address, max(size - 4, SMALL_SIZE), indent=indent, before=1))
    return block
