"""What each format's reader gives: a flat run of parts, which shared steps then turn into a Report."""

from dataclasses import dataclass, field

from deercore.errors import InputError
from deercore.limits import MAX_NESTING, MAX_WORDS
from deercore.report import Code, Figure, Formula, ListBlock, Table

# A heading known only by its look ranks below every heading that the file declares.
GUESSED_LEVEL = 10


@dataclass
class Heading:
    text: str
    level: int
    aside: bool = False


@dataclass
class Text:
    """A paragraph that may still hold line breaks. `role` is a Paragraph's, or a label such as "caption"."""

    text: str
    role: str = "body"
    bold: bool = False
    italic: bool = False


Part = Heading | Text | ListBlock | Table | Figure | Code | Formula


@dataclass
class Draft:
    """Here a Figure's path is still its source: a key of `embedded`, a data URI, a relative path or an address."""

    parts: list[Part]
    title: str = ""
    authors: list[str] = field(default_factory=list)
    date: str = ""
    embedded: dict[str, bytes] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    # Set in a report.md that we wrote, where everything is labelled and nothing is to be guessed.
    saved_language: str = ""


def too_deep(name: str) -> InputError:
    return InputError(f"{name} is nested more than {MAX_NESTING} deep.", "Flatten its lists, quotations or tables.")


def too_long(name: str) -> InputError:
    return InputError(f"{name} has more than {MAX_WORDS:,} words.", "Split it into shorter reports.")
