"""A formula typeset as outlines, which look the same in every viewer and take the theme's colour."""

import re
from functools import lru_cache
from threading import Lock
from xml.etree.ElementTree import Element

from slides.render.maths import normalised
from slides.render.scene import Outlines, Stroke

TYPESET_SIZE = 24
COMMANDS = {"M": "moveTo", "L": "lnTo", "Q": "quadBezTo", "C": "cubicBezTo", "Z": "close"}
# The maths font has no East Asian, Arabic or Indic letters.
OTHER_SCRIPTS = re.compile(r"[\u0590-\u1cff\u2e80-\uffff]")
# ziamath's font and settings are shared by the process.
_lock = Lock()


@lru_cache(maxsize=256)
def typeset(latex: str) -> Outlines | None:
    """None for what would not come out right."""
    if OTHER_SCRIPTS.search(latex):
        return None
    from ziamath.config import config
    from ziamath.zmath import Latex

    with _lock:
        config.svg2 = False  # Each glyph as its own path, not as a reference.
        try:
            formula = Latex(normalised(latex), size=TYPESET_SIZE)
            picture = formula.svgxml()
        except Exception:  # Its errors share no base class.
            return None
    if any(re.search(r"\\[a-zA-Z]", text) for text in formula.mathml.itertext()):
        return None  # A macro of the author's own, which would be drawn with its backslash.
    left, top, width, height = map(float, picture.attrib["viewBox"].split())
    paths = tuple(strokes for part in picture if (strokes := _strokes(part, left, top)))
    return Outlines(width, height, paths) if paths and width > 0 and height > 0 else None


def _strokes(part: Element, left: float, top: float) -> tuple[Stroke, ...]:
    if part.get("fill") == "none":
        return ()
    data = part.get("d", "")
    if part.tag == "rect":
        x, y, width, height = (float(part.attrib[name]) for name in ("x", "y", "width", "height"))
        data = f"M {x} {y} L {x + width} {y} L {x + width} {y + height} L {x} {y + height} Z"
    strokes = []
    for command, arguments in re.findall(r"([MLQCZ])([^MLQCZ]*)", data):
        numbers = [float(number) for number in arguments.replace(",", " ").split()]
        points = tuple((x - left, y - top) for x, y in zip(numbers[::2], numbers[1::2], strict=True))
        strokes.append((COMMANDS[command], points))
    return tuple(strokes)
