"""Which layout serves which purpose. Names and order differ in every template, so types and geometry decide."""

from dataclasses import dataclass, replace
from itertools import groupby

from slides.render.colours import Colour
from slides.render.geometry import Box
from slides.render.scene import Slot, Stage
from slides.render.template.layout import GAP, Layout

# The least that slides can be composed in, in points.
SMALLEST_AREA = (340, 210)
MOST_MASTERS_COMPARED = 6


@dataclass(frozen=True)
class Stages:
    cover: Stage
    section: Stage
    content: Stage
    title_only: Stage
    # A heading and a body for each side, or a body for each.
    comparison: Stage | None
    # Content with a narrow text to its right.
    captioned: Stage | None
    # The title in a tall panel beside the content; the boldest first.
    side_titled: tuple[Stage, ...]


def choose_stages(layouts: list[Layout]) -> Stages:
    upright = [layout for layout in layouts if not layout.vertical] or layouts
    base = _content_layout(upright)
    content = _content_stage(base)
    family = [layout for layout in upright if layout.place[0] == base.place[0] and not layout.others]
    alike = [layout for layout in family if layout.title and layout.title.box.near(content.title.box, 12)]
    bare = next((layout for layout in alike if not layout.content), None)
    cover = max(upright, key=lambda layout: _cover_score(layout, base))
    section = max(upright, key=lambda layout: _section_score(layout, base))
    compared = [layout for layout in alike if _is_comparison(layout)]
    comparison = max(compared, key=lambda layout: len(layout.content), default=None)
    captioned = next((layout for layout in alike if _is_captioned(layout)), None)
    return Stages(
        cover=_opening_stage(cover),
        section=_opening_stage(section if _section_score(section, base) > 0 else cover),
        content=content,
        title_only=_content_stage(bare, content.area) if bare else replace(content, bodies=()),
        comparison=_content_stage(comparison) if comparison else None,
        captioned=_content_stage(captioned) if captioned else None,
        side_titled=tuple(_content_stage(layout) for layout in family if _is_side_titled(layout)),
    )


def _content_layout(layouts: list[Layout]) -> Layout:
    """Of each master's best layout for content, the one that artwork leaves the most room in."""
    masters = groupby(layouts, lambda layout: layout.place[0])
    best = sorted((max(group, key=_content_score) for _, group in masters), key=_content_score, reverse=True)

    def score(layout: Layout) -> float:
        clear = layout.clear_area(layout.content_area(_title(layout).box))
        return _content_score(layout) + 6 * min(clear.area / layout.slide.area, 0.5)

    return max(best[:MOST_MASTERS_COMPARED], key=score)


def _content_score(layout: Layout) -> float:
    if layout.title is None:
        return -10
    slide, title, main = layout.slide, layout.title.box, layout.main
    score = 2.0 * (title.top < 0.25 * slide.height and title.height < 0.3 * slide.height)
    score += title.width / slide.width - len(layout.others) - 0.1 * len(layout.bodies)
    if main is None:
        return score
    score += 2 * (len(layout.content) == 1) + (main.box.top >= title.bottom - 2 * GAP) + 0.5 * (layout.type == "obj")
    score -= 3 * (layout.title.type == "ctrTitle" or main.type == "subTitle" or layout.type == "secHead")
    return score + 2 * main.box.width / slide.width + 0.5 * main.box.height / slide.height


def _cover_score(layout: Layout, base: Layout) -> float:
    if layout.title is None:
        return -10
    score = 3.0 * (layout.type == "title") + 3 * (layout.title.type == "ctrTitle") - 2 * len(layout.others)
    # Where no layout is marked as a cover, a master that is not the one for content is likely to be it.
    score += 0.5 * ((layout.place[0] == base.place[0]) == (score > 0))
    score += 2 * any(slot.type == "subTitle" for slot in layout.bodies)
    return score + _stands_alone(layout)


def _section_score(layout: Layout, base: Layout) -> float:
    if layout.title is None or layout.others:
        return 0
    found = 3 * (layout.type == "secHead") + (
        _stands_alone(layout) and layout.title.type == "title" and len(layout.content) < 2
    )
    return found and found + 0.5 * (layout.place[0] == base.place[0])


def _stands_alone(layout: Layout) -> bool:
    """Whether the title is the slide's matter, and not a heading over it."""
    slide = layout.slide
    low = layout.title is not None and layout.title.box.bottom > 0.35 * slide.height
    return low and all(slot.box.area < 0.25 * slide.area for slot in layout.bodies)


def _is_comparison(layout: Layout) -> bool:
    middle = layout.slide.width / 2
    left = [slot.box for slot in layout.content if slot.box.right <= middle + GAP]
    right = [slot.box for slot in layout.content if slot.box.left >= middle - GAP]
    if not 1 <= len(left) == len(right) == len(layout.content) / 2 <= 2:
        return False
    return left[-1].height > 0.4 * layout.slide.height and left[-1].near(replace(right[-1], left=left[-1].left), 12)


def _is_captioned(layout: Layout) -> bool:
    if len(layout.content) != 2:
        return False
    exhibit, text = (slot.box for slot in sorted(layout.content, key=lambda slot: slot.box.left))
    tall = min(exhibit.height, text.height) > 0.5 * layout.slide.height
    return tall and exhibit.right <= text.left and exhibit.width > 2 * text.width > 360


def _is_side_titled(layout: Layout) -> bool:
    if layout.title is None or len(layout.content) != 1:
        return False
    title, body, slide = layout.title.box, layout.content[0].box, layout.slide
    return title.right <= body.left and title.height > 0.4 * slide.height and body.area > 0.35 * slide.area


def _title(layout: Layout) -> Slot:
    box = Box(0.06 * layout.slide.width, 0.05 * layout.slide.height, 0.88 * layout.slide.width, 64)
    return layout.title or layout.master_slot("title") or Slot("title", 0, box, box, inherits=False)


def _is_roomy(area: Box) -> bool:
    return area.width >= SMALLEST_AREA[0] and area.height >= SMALLEST_AREA[1]


def _content_stage(layout: Layout, area: Box | None = None) -> Stage:
    title = _title(layout)
    if area is None or layout.clear_area(area).area < 0.95 * area.area:
        area = layout.content_area(title.box)
    if not _is_roomy(area):
        # The layout leaves no room, so only its artwork is kept.
        page = layout.slide.inset(28, 16, 28, 32)
        title, area = replace(title, box=replace(page, height=50), inherits=False), page.inset(top=54)
    clear = layout.clear_area(area)
    veiled = clear.area < 0.6 * area.area or not _is_roomy(clear)
    area = area if veiled else clear
    if title.box.left + 1 >= area.left > title.box.left - 1:
        # Content lines up with the title's text, which stands inside its box.
        margin = min(layout.finished(title).inset[0], 2 * GAP)
        area = area.inset(left=margin, right=margin)
    stage = layout.stage(
        title, area, sorted(layout.content, key=lambda slot: (round(slot.box.left / 40), slot.box.top))
    )
    if veiled:
        scheme = layout.theme.scheme
        stage = replace(stage, veil=Colour("bg1", opacity=0.92), palette=scheme.palette(scheme.rgb(Colour("bg1"))))
    if stage.number or layout.numbers_itself:
        return stage
    corner = Box(layout.slide.width - 64, layout.slide.height - 26, 48, 20)
    number = layout.master_slot("sldNum") or Slot("sldNum", 0, corner, corner, inherits=False)
    return replace(stage, number=replace(layout.finished(number), index=4_000, size=10, align="r"))


def _opening_stage(layout: Layout) -> Stage:
    title, slide = _title(layout), layout.slide
    lines = [slot for slot in layout.bodies if slot is not layout.kicker and slot.box.common(title.box).height < GAP][
        :2
    ]
    below = Box.between(title.box.left, title.box.bottom + GAP, title.box.right, title.box.bottom + 90)
    for index, line in enumerate(lines):
        # A line may grow downwards only: the room above it is the title's.
        others = [slot.box for slot in (title, *lines, *layout.furniture.values()) if slot is not line]
        room = layout.room(line.box, others)
        if room.bottom > line.box.bottom:
            lines[index] = replace(line, room=room.inset(top=max(line.box.top - room.top, 0)))
    return layout.stage(title, lines[0].box if lines else below.common(slide.inset(bottom=20)), lines)
