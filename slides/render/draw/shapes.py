"""Drawing text, figures, tables, pictures and formulas."""

import io

from slides.render.colours import Colour
from slides.render.draw.markup import Pen, fill
from slides.render.images import Bitmap
from slides.render.scene import Equation, Grid, Outlines, Picture, Shape, Slot

PLAIN_TABLE_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
# Pixels enlarged more than this look blurred.
MOST_POINTS_A_PIXEL = 2
PATH_UNITS = 100
QUOTATION_MARK = Outlines(
    20,
    36,
    (
        (
            ("moveTo", ((0, 36),)),
            ("lnTo", ((0, 20),)),
            ("quadBezTo", ((0, 2), (18, 0))),
            ("lnTo", ((18, 7),)),
            ("quadBezTo", ((9, 8), (9, 18))),
            ("lnTo", ((18, 18),)),
            ("lnTo", ((18, 36),)),
            ("close", ()),
        ),
    ),
)


def draw_shape(pen: Pen, shape: Shape) -> None:
    slot = shape.slot
    if shape.outline == "line":
        pen.append(
            f"<p:cxnSp><p:nvCxnSpPr>{pen.identity(shape.name)}<p:cNvCxnSpPr/><p:nvPr/></p:nvCxnSpPr>"
            f"<p:spPr>{pen.frame(shape.box)}{_preset('line')}{pen.line(shape.fill)}</p:spPr></p:cxnSp>"
        )
        return
    geometry = _custom(QUOTATION_MARK) if shape.outline == "quote" else _preset(shape.outline)
    in_place = slot is not None and slot.inherits and shape.box.near(slot.box, 0.01)
    look = "" if in_place else pen.frame(shape.box) + geometry
    look += fill(shape.fill) if shape.fill or not slot else ""
    insets = " ".join(f'{side}Ins="{pen.emu(inset)}"' for side, inset in zip("ltrb", shape.inset, strict=True))
    text = (
        f'<p:txBody><a:bodyPr wrap="square" {insets} numCol="1" anchor="{shape.anchor}"><a:normAutofit/></a:bodyPr>'
        f"<a:lstStyle/>{pen.paragraphs(shape.paragraphs, slot)}</p:txBody>"
    )
    kind = ' txBox="1"' if shape.paragraphs and not slot and not shape.fill else ""
    pen.append(
        f"<p:sp><p:nvSpPr>{pen.identity(shape.name)}<p:cNvSpPr{kind}/>{pen.placeholder(slot)}</p:nvSpPr>"
        f"<p:spPr>{look}</p:spPr>{text if shape.paragraphs else ''}</p:sp>"
    )


def draw_slide_number(pen: Pen, slot: Slot, number: int) -> None:
    size = "" if slot.inherits else f' sz="{pen.hundredths(slot.size)}"'
    align = "" if slot.inherits else f'<a:pPr algn="{slot.align}"/>'
    pen.append(
        f"<p:sp><p:nvSpPr>{pen.identity('Slide number')}<p:cNvSpPr/>{pen.placeholder(slot)}</p:nvSpPr>"
        f"<p:spPr>{'' if slot.inherits else pen.frame(slot.box)}</p:spPr><p:txBody><a:bodyPr/><a:p>{align}"
        '<a:fld id="{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}" type="slidenum">'
        f"<a:rPr{size}>{fill(slot.ink) if slot.ink else ''}</a:rPr><a:t>{number}</a:t></a:fld></a:p></p:txBody></p:sp>"
    )


def draw_table(pen: Pen, grid: Grid) -> None:
    margins = " ".join(f'mar{side}="{pen.emu(inset)}"' for side, inset in zip("LTRB", grid.inset, strict=True))
    rows = ""
    for index, (row, height) in enumerate(zip(grid.cells, grid.heights, strict=True)):
        borders = {
            "lnL": None,
            "lnR": None,
            "lnT": None,
            "lnB": pen.palette.quiet if index == len(grid.cells) - 1 else None,
        }
        shade = pen.palette.accent if index == 0 else pen.palette.panel if index % 2 == 0 else None
        look = "".join(pen.line(colour, 0.75, side) for side, colour in borders.items()) + fill(shade)
        cells = "".join(
            f"<a:tc><a:txBody><a:bodyPr/>{pen.paragraphs(cell)}</a:txBody>"
            f'<a:tcPr {margins} anchor="ctr">{look}</a:tcPr></a:tc>'
            for cell in row
        )
        rows += f'<a:tr h="{pen.emu(height)}">{cells}</a:tr>'
    columns = "".join(f'<a:gridCol w="{pen.emu(width)}"/>' for width in grid.widths)
    table = (
        f'<a:tbl><a:tblPr rtl="{int(pen.right_to_left)}" firstRow="1" bandRow="1">'
        f"<a:tableStyleId>{PLAIN_TABLE_STYLE}</a:tableStyleId></a:tblPr><a:tblGrid>{columns}</a:tblGrid>{rows}</a:tbl>"
    )
    pen.graphic_frame("Table", grid.description, grid.box, grid.slot, "table", table)


def draw_picture(pen: Pen, picture: Picture, bitmap: Bitmap) -> None:
    _, relation = pen.slide.part.get_or_add_image_part(io.BytesIO(bitmap.data))
    box = picture.box.holding(bitmap.width, bitmap.height, MOST_POINTS_A_PIXEL)
    slot = picture.slot if picture.slot and picture.slot.type == "obj" else None
    pen.append(
        f"<p:pic><p:nvPicPr>{pen.identity('Picture', picture.description)}"
        f'<p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr>{pen.placeholder(slot)}</p:nvPicPr>'
        f'<p:blipFill><a:blip r:embed="{relation}"/><a:stretch><a:fillRect/></a:stretch></p:blipFill>'
        f"<p:spPr>{pen.frame(box)}{_preset('rect')}{pen.line(pen.palette.rule, 0.5)}</p:spPr></p:pic>"
    )


def draw_equation(pen: Pen, equation: Equation, colour: Colour) -> None:
    pen.append(
        f"<p:sp><p:nvSpPr>{pen.identity('Formula', equation.description)}"
        '<p:cNvSpPr><a:spLocks noChangeAspect="1"/></p:cNvSpPr><p:nvPr/></p:nvSpPr>'
        f"<p:spPr>{pen.frame(equation.box)}{_custom(equation.outlines)}{fill(colour)}{pen.line(None)}</p:spPr></p:sp>"
    )


def _preset(name: str) -> str:
    return f'<a:prstGeom prst="{name}"><a:avLst/></a:prstGeom>'


def _custom(outlines: Outlines) -> str:
    paths = ""
    for path in outlines.paths:
        paths += f'<a:path w="{round(outlines.width * PATH_UNITS)}" h="{round(outlines.height * PATH_UNITS)}">'
        for command, points in path:
            placed = "".join(f'<a:pt x="{round(x * PATH_UNITS)}" y="{round(y * PATH_UNITS)}"/>' for x, y in points)
            paths += f"<a:{command}>{placed}</a:{command}>"
        paths += "</a:path>"
    return f"<a:custGeom><a:pathLst>{paths}</a:pathLst></a:custGeom>"
