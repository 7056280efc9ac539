"""Reads a model's slide. Plain lines are asked for, because small models write them far better than JSON."""

import re
from dataclasses import dataclass, field

from deercore.text import clean

FIELD = re.compile(
    r"(?:slide\s)?(?:(?P<title>title|标题|título|titel|titre|タイトル)|(?P<takeaway>takeaway|subtitle|要点|结论)"
    r"|(?P<side>side(?:\s\w)?|left|right)|(?P<notes>(?:speaker(?:'s)?\s)?notes?|备注|讲稿|notas|notizen|ノート))\s?[:：]\s*",
    re.IGNORECASE,
)
BULLET = re.compile(r"(?:[-*•–]|\d{1,2}[.)、])\s+|[•·]")
# Words of the form that was asked for, which small models copy.
ECHO = re.compile(
    r"^(?:key ?words?|a number with its unit|(?:the )?(?:main )?finding|a short phrase)\s?(?:[:：,]\s*|$)"
    r"|^(?:(?:date or )?name of the [^:]*|as a short sentence|what the speaker says):?\s*"
    r"|\s*\((?:\w+ (?:or|to) \w+ such lines|a fourth only[^)]*)\)",
    re.IGNORECASE,
)


@dataclass
class Reply:
    title: str = ""
    takeaway: str = ""
    notes: str = ""
    # Points by the side that they stand under; "" is no side.
    points: dict[str, list[str]] = field(default_factory=dict)


def read_reply(text: str) -> Reply:
    reply, side, waiting = Reply(), "", ""
    for row in filter(None, map(_unmarked, text.splitlines())):
        bullet = BULLET.match(row)
        row = row[bullet.end() :] if bullet else row
        if named := FIELD.match(row):
            waiting, row, bullet = named.lastgroup or "", row[named.end() :], None
            if waiting == "title" and reply.title:
                break
        row = ECHO.sub("", ECHO.sub("", row)).strip()
        if not row:
            continue
        if waiting == "notes":
            reply.notes = f"{reply.notes} {row}".strip()
            continue
        if waiting == "side":
            side = row.rstrip(":：")
        elif waiting:
            setattr(reply, waiting, row[1:-1] if re.fullmatch(r'"[^"]*"|“[^“”]*”', row) else row)
        elif bullet or re.search("[:：].", row):
            reply.points.setdefault(side, []).append(row)
        waiting = ""
    return reply


def _unmarked(row: str) -> str:
    return clean(re.sub(r"\*\*|^\s*#+\s|^\s*```.*", "", row))
