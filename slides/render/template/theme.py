"""Reading a layout's theme: its colours, its fonts, and what a colour in its XML comes to."""

from typing import Any

from lxml import etree
from PIL import ImageColor
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import namespaces
from pptx.slide import SlideLayout

from slides.render.colours import ACCENTS, Rgb, Scheme, relit

NAMESPACES = namespaces("a", "p", "r")
USUAL_MAP = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"} | {name: name for name in ACCENTS}
GAMMA = 2.2
BLACK: Rgb = (0, 0, 0)
WHITE: Rgb = (1, 1, 1)
# Every system has these or a twin of the same widths, and none is wider than Arial.
COMMON_FONTS = {"Arial", "Arimo", "Helvetica", "Liberation Sans", "Liberation Serif", "Times New Roman"}
# Any other font may be wide, or be missing and replaced by a wide one such as Verdana or DejaVu Sans.
UNKNOWN_STRETCH = 1.16


def find(element: Any, path: str) -> list[Any]:
    return list(etree._Element.xpath(element, path, namespaces=NAMESPACES))


def first(elements: list[Any], path: str, default: Any = None) -> Any:
    """The first match in the first element that has one: how DrawingML inherits."""
    return next((found for element in elements for found in find(element, path)), default)


def tag(element: Any) -> str:
    return str(etree.QName(element).localname)


def fraction(value: str) -> float:
    return float(value[:-1]) / 100 if value.endswith("%") else float(value) / 100_000


class Theme:
    def __init__(self, layout: SlideLayout) -> None:
        master = layout.slide_master
        self.part = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
        self.element = parse_xml(self.part.blob)
        named = {tag(entry): _literal(entry[0]) for entry in find(self.element, ".//a:clrScheme[1]/*[*]")[:12]}
        mapping = first([layout.element, master.element], "p:clrMapOvr/a:overrideClrMapping | p:clrMap")
        names = USUAL_MAP | dict(mapping.attrib if mapping is not None else {})
        self.scheme = Scheme(named | {name: named.get(target, BLACK) for name, target in names.items()})

    def colour(self, element: Any) -> tuple[Rgb, float]:
        """A colour element's colour and opacity."""
        is_reference = tag(element) == "schemeClr"
        rgb = self.scheme.colours.get(element.get("val"), WHITE) if is_reference else _literal(element)
        changes = {tag(child): fraction(child.get("val")) for child in find(element, "*[@val]")}
        rgb = relit(rgb, changes.get("lumMod", 1), changes.get("lumOff", 0))
        # Tints and shades are mixed in linear light.
        tint, shade = min(changes.get("tint", 1), 1), changes.get("shade", 1)
        red, green, blue = (((1 - tint + tint * part**GAMMA) * shade) ** (1 / GAMMA) for part in rgb)
        return (red, green, blue), changes.get("alpha", 1)

    def stretch(self, typeface: str) -> float:
        if typeface.startswith("+"):
            kind = "major" if typeface.startswith("+mj") else "minor"
            typeface = first([self.element], f".//a:{kind}Font/a:latin/@typeface", "")
        return 1 if typeface in COMMON_FONTS else UNKNOWN_STRETCH


def _literal(element: Any) -> Rgb:
    value = element.get("lastClr") or element.get("val", "")
    if tag(element) == "scrgbClr":
        red, green, blue = (fraction(element.get(part)) ** (1 / GAMMA) for part in "rgb")
        return red, green, blue
    if value == "window":
        return WHITE
    try:
        red, green, blue = ImageColor.getrgb(value if tag(element) == "prstClr" else f"#{value}")[:3]
    except ValueError:
        return BLACK
    return red / 255, green / 255, blue / 255
