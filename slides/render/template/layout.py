"""One layout of a template: its placeholders, the look that they inherit, and the room around them."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from pptx.slide import SlideLayout

from slides.render.colours import NEUTRALS, TEXT_CONTRAST, Colour, contrast
from slides.render.geometry import Box
from slides.render.scene import Face, Slot, Stage
from slides.render.template.backdrop import Backdrop
from slides.render.template.theme import Theme, find, first, fraction

TITLES = ("title", "ctrTitle")
BODIES = ("obj", "body", "subTitle")
FURNITURE = ("ftr", "sldNum", "dt")
DEFAULT_INSETS = {"lIns": 91_440, "tIns": 45_720, "rIns": 91_440, "bIns": 45_720}
# A brand's colour for titles is kept if it meets the contrast that large text needs.
TITLE_CONTRAST = 3
GAP = 8
# A placeholder lower than this share of the slide is for a line of text, not for content.
ONE_LINE = 0.13


class Layout:
    def __init__(self, source: SlideLayout, place: tuple[int, int], slide: Box, emu_per_point: float) -> None:
        self.source, self.place, self.slide, self._emu = source, place, slide, emu_per_point
        self.type: str = source.element.get("type", "")
        self._shapes: dict[tuple[str, int], list[Any]] = {}
        slots = [slot for shape in find(source.element, "*/p:spTree/p:sp[*/*/p:ph]") if (slot := self._slot(shape))]
        self.title = next((slot for slot in slots if slot.type in TITLES), None)
        self.bodies = sorted((slot for slot in slots if slot.type in BODIES), key=lambda s: (s.box.top, s.box.left))
        self.furniture = {slot.type: slot for slot in slots if slot.type in FURNITURE}
        # Placeholders for pictures and the like: a layout that is built around them looks bare without.
        self.others = [slot for slot in slots if slot.type not in TITLES + BODIES + FURNITURE]
        self.vertical = bool(find(source.element, ".//p:sp[*/*/p:ph]//a:bodyPr[@vert and @vert!='horz']"))

    @cached_property
    def theme(self) -> Theme:
        return Theme(self.source)

    @cached_property
    def backdrop(self) -> Backdrop:
        return Backdrop(self.source, self.theme, self.slide, self._emu)

    @cached_property
    def main(self) -> Slot | None:
        return max(self.bodies, key=lambda slot: slot.box.area, default=None)

    @cached_property
    def kicker(self) -> Slot | None:
        top = self.title.box.top if self.title else 0
        return next((slot for slot in self._lines() if slot.box.bottom <= top + GAP), None)

    @cached_property
    def footnote(self) -> Slot | None:
        return next((slot for slot in self._lines() if slot.box.top > 0.82 * self.slide.height), None)

    @cached_property
    def content(self) -> list[Slot]:
        return [slot for slot in self.bodies if slot not in (self.kicker, self.footnote)]

    def content_area(self, title: Box) -> Box:
        """The room for content: the placeholders' own, or all that is free under the title if theirs is small."""
        slide = self.slide
        area = self.content[0].box if self.content else Box(0, 0, 0, 0)
        for slot in self.content:
            area = area.around(slot.box)
        if area.width < 0.5 * slide.width:
            margin = min(max(title.left, 0.05 * slide.width), 0.1 * slide.width)
            area = Box.between(margin, title.bottom + 2 * GAP, slide.width - margin, title.bottom + 2 * GAP)
        if area.height < 0.5 * slide.height:
            area = Box.between(area.left, min(area.top, title.bottom + 5 * GAP), area.right, 0.92 * slide.height)
        if area.common(title).area:
            area = area.inset(top=title.bottom + GAP - area.top)
        for slot in filter(None, [*self.furniture.values(), self.footnote]):
            if area.common(slot.box).area and slot.box.top > area.top + area.height / 2:
                area = area.inset(bottom=area.bottom - slot.box.top + GAP / 2)
        return area

    def clear_area(self, area: Box) -> Box:
        """The largest part of the area that keeps its distance from the artwork."""
        clear = self.backdrop.clear_part(area)
        return clear.inset(*(GAP * (abs(inner - outer) > 1) for inner, outer in _sides(clear, area)))

    def stage(self, title: Slot, area: Box, bodies: list[Slot]) -> Stage:
        """The layout made ready for slides whose content goes in `area`."""
        lines = [slot if slot and slot not in bodies else None for slot in (self.kicker, self.footnote)]
        kicker, footnote, footer, number = (
            slot and self.finished(slot) for slot in (*lines, self.furniture.get("ftr"), self.furniture.get("sldNum"))
        )
        neighbours = [area, *(slot.box for slot in (*bodies, kicker, footnote, footer, number) if slot)]
        return Stage(
            name=self.source.name,
            master=self.place[0],
            layout=self.place[1],
            title=replace(self.finished(title), room=self.room(title.box, neighbours)),
            bodies=tuple(map(self.finished, bodies)),
            area=area,
            palette=self.theme.scheme.palette(self.backdrop.colour(area)),
            face=Face(max(self.theme.stretch("+mn-lt"), self.theme.stretch("+mj-lt"))),
            kicker=kicker,
            footnote=footnote,
            footer=footer,
            number=number,
        )

    def master_slot(self, kind: str) -> Slot | None:
        shape = self._on_master(kind)
        slot = None if shape is None else self._slot(shape)
        return slot and replace(slot, inherits=False)

    @property
    def numbers_itself(self) -> bool:
        """Whether the slide number is part of the artwork."""
        owners = [self.source.element, self.source.slide_master.element]
        return first(owners, ".//p:sp[not(*/*/p:ph)]//a:fld[@type='slidenum']") is not None

    def finished(self, slot: Slot) -> Slot:
        """The slot with its font, size and colour. Left until a layout is chosen, as most never are."""
        shapes = self._shapes.get((slot.type, slot.index), [])
        style = "title" if slot.type in TITLES else "other" if slot.type in FURNITURE else "body"
        levels = [level for shape in shapes for level in find(shape, ".//a:lstStyle/a:lvl1pPr")]
        levels += find(self.source.slide_master.element, f"p:txStyles/p:{style}Style/a:lvl1pPr")
        fonts = [font for level in levels for font in find(level, "a:defRPr")]
        inherits = slot.inherits and first(fonts, "@sz") is not None
        if not inherits:
            # LibreOffice keeps a placeholder's look on its sample text, where PowerPoint does not inherit it.
            levels += [level for shape in shapes for level in find(shape, ".//a:p[1]/a:pPr")]
            fonts += [font for shape in shapes for font in find(shape, ".//a:p[1]/*/a:rPr")]
        frames = [frame for shape in shapes for frame in find(shape, ".//a:bodyPr")]
        left, top, right, bottom = (
            int(first(frames, f"@{side}", usual)) / self._emu for side, usual in DEFAULT_INSETS.items()
        )
        points = 12_700 / self._emu / 100
        return replace(
            slot,
            inset=(left, top, right, bottom),
            anchor=first(frames, "@anchor", "t"),
            align="ctr" if first(frames, "@anchorCtr") in ("1", "true") else first(levels, "@algn", "l"),
            size=int(first(fonts, "@sz", 3200 if style == "title" else 1800)) * points,
            bold=first(fonts, "@b") in ("1", "true"),
            leading=fraction(first(levels, "a:lnSpc/a:spcPct/@val", "100%")),
            face=Face(
                stretch=self.theme.stretch(first(fonts, "a:latin/@typeface", "+mn-lt")),
                capitals=first(fonts, "@cap", "none") != "none",
                tracking=max(int(first(fonts, "@spc", 0)), 0) * points,
            ),
            bulleted=inherits and bool(first(levels, "a:buNone | a:buChar | a:buBlip", {}).get("char")),
            ink=self._ink(slot, shapes, first(fonts, "a:solidFill/*"), inherits),
            inherits=inherits,
        )

    def _ink(self, slot: Slot, shapes: list[Any], colour: Any, inherits: bool) -> Colour | None:
        own_fill = first(shapes, "p:spPr/a:solidFill/*[not(a:alpha)]")
        behind = self.backdrop.colour(slot.box) if own_fill is None else self.theme.colour(own_fill)[0]
        rgb = self.theme.scheme.colours["tx1"] if colour is None else self.theme.colour(colour)[0]
        least = TEXT_CONTRAST if slot.type in BODIES else TITLE_CONTRAST
        if contrast(rgb, behind) < least:
            return self.theme.scheme.ink(behind)
        if inherits:
            return None
        nearest = min(map(Colour, NEUTRALS), key=lambda neutral: contrast(self.theme.scheme.rgb(neutral), rgb))
        return self.theme.scheme.readable(nearest, behind, least=least)

    def room(self, box: Box, neighbours: list[Box]) -> Box:
        """The box, grown up and down over its own background."""
        reach = Box.between(box.left, max(box.top - 2 * box.height, 2), box.right, box.bottom + 2 * box.height)
        reach = reach.common(self.slide)
        for other in neighbours:
            if not reach.common(other).area:
                continue
            if other.top + other.height / 2 > box.top + box.height / 2:
                reach = reach.inset(bottom=reach.bottom - other.top + 2)
            else:
                reach = reach.inset(top=other.bottom - reach.top)
        clear = self.backdrop.clear_part(reach, like=box)
        return (
            clear
            if clear.width >= 0.75 * box.width and clear.area >= 0.6 * box.area and clear.height > 20
            else box.common(reach)
        )

    def _lines(self) -> list[Slot]:
        return [slot for slot in self.bodies if slot.type == "body" and slot.box.height < ONE_LINE * self.slide.height]

    def _on_master(self, kind: str) -> Any:
        kind = "title" if kind in TITLES else kind if kind in FURNITURE else "body"
        return first([self.source.slide_master.element], f"*/p:spTree/p:sp[*/*/p:ph/@type='{kind}']")

    def _slot(self, shape: Any) -> Slot | None:
        mark = first([shape], "*/*/p:ph")
        kind, index = mark.get("type", "obj"), int(mark.get("idx", 0))
        shapes = [each for each in (shape, self._on_master(kind)) if each is not None]
        # LibreOffice, known by its masters' lack of text styles, gives the layouts of every master the same boxes.
        trusted = bool(find(self.source.slide_master.element, "p:txStyles"))
        frame = first(shapes if trusted else shapes[::-1], "p:spPr/a:xfrm[a:off and a:ext]")
        if frame is None:
            return None
        given = Box(*(int(first([frame], f"*/@{side}")) / self._emu for side in ("x", "y", "cx", "cy")))
        box = given.common(self.slide)
        if not box.area:
            return None
        self._shapes[kind, index] = shapes
        return Slot(kind, index, box, box, inherits=trusted and box.near(given, 0.1))


def _sides(inner: Box, outer: Box) -> list[tuple[float, float]]:
    return [(inner.left, outer.left), (inner.top, outer.top), (inner.right, outer.right), (inner.bottom, outer.bottom)]
