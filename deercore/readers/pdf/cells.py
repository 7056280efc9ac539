"""What ruled and unruled tables share: rows of runs, the text of a cell, and the check that a table came out whole."""

import re

from deercore.readers.draft import Part, Text
from deercore.readers.grid import is_figure, make_table
from deercore.readers.inline import superscript
from deercore.readers.pdf.page import Run

RAISED = re.compile(r"⟦([^⟦⟧]*)⟧")
FUSED = re.compile(r"[-−(]?\d[\d,]*[.,]\d+[%)]? +[-−(]?\d[\d,]*(?:[.,]\d+)?%?(?: |$)")
GARBLED = "garbled"


def rows_of(runs: list[Run]) -> list[list[Run]]:
    rows: list[list[Run]] = []
    for run in sorted(runs, key=lambda run: run.baseline):
        if rows and run.baseline - rows[-1][0].baseline < 0.4 * run.size:
            rows[-1].append(run)
        else:
            rows.append([run])
    return [sorted(row, key=lambda run: run.left) for row in rows]


def lowered(text: str, footnotes: frozenset[str] = frozenset()) -> str:
    """Text with its raised pieces as powers or citation marks, and without the signs of `footnotes`."""
    return RAISED.sub(
        lambda found: (
            "" if found[1] in footnotes else superscript(text[max(0, found.start() - 8) : found.start()], found[1])
        ),
        text,
    )


def cell_text(runs: list[Run]) -> str:
    text = "\n".join(" ".join(run.text for run in row) for row in rows_of(runs))
    # A narrow cell wraps even inside a number.
    return lowered(re.sub(r"(?<=\d[,.])\n(?=\d)|(?<=,\d)\n(?=\d\d)|(?<=,\d\d)\n(?=\d)|(?<=\d)\n(?=[,.]\d)", "", text))


def checked_table(rows: list[list[str]], header_rows: int) -> list[Part]:
    """The table, or a mark in its place where figures ran together, since a wrong table is worse than none."""
    table = make_table(rows, header_rows)
    if table is None:
        return []
    fused = sum(any(FUSED.match(cell) for cell in row) for row in table.rows)
    return [Text("", GARBLED) if fused * 4 > len(table.rows) else table]


def has_figures(row: list[str]) -> bool:
    return any(map(is_figure, row[1:]))
