"""From a grid of cells to a Sheet: the table, apart from its titles, totals and notes."""

import re
from collections import Counter

from deercore.errors import InputError
from research.sheets.header import Row, filled, find_header
from research.sheets.sheet import Sheet
from research.sheets.values import decimal_mark, is_figure, is_missing, read_column

TOTAL = re.compile(
    r"(?:grand |sub-? ?)?totals?(?: \(.*\))?:?|.+ (?:sub)?total|sum(?:me)?|gesamt(?:summe)?|[合总總小共] ?[计計][:：]?",
    re.IGNORECASE,
)
# A cell alone on its row is a note if it reads like one, and otherwise a name with no figures.
NOTE = re.compile(r"[:：*。]|\.$|(?:\S+ ){3}|\d+ rows?")


def to_sheet(grid: list[Row], name: str, *, comma_decimals: bool = False) -> Sheet | None:
    """None where there is no table. `comma_decimals` decides a figure such as 1,234 when nothing else does."""
    lines = [(number, row) for number, row in enumerate(grid, 1) if filled(row)]
    used = sorted({place for _, row in lines for place, cell in enumerate(row) if cell != ""})
    rows = [[row[place] if place < len(row) else "" for place in used] for _, row in lines]
    if len(rows) < 2:
        return None
    header = find_header(rows)
    width = max((len(row) for _, row in lines[header.start : header.end]), default=used[-1] + 1)

    notes, body = [_line(row) for row in rows[: header.start]], []
    for (number, line), row in zip(lines[header.end :], rows[header.end :], strict=True):
        if _is_note(row):
            notes.append(_line(row))
        elif filled(line[width:]):
            # A value has been cut in two, which would shift every figure after it.
            raise InputError(
                f"{name} has more cells in row {number} than in its header.",
                "Put quotation marks around any value that holds the separator, or save the file as .xlsx.",
            )
        elif row not in rows[header.start : header.end]:
            body.append(row)
    kept = [place for place, title in enumerate(header.names) if title or any(row[place] != "" for row in body)]
    titles = _distinct([header.names[place] or f"column {place + 1}" for place in kept])
    sheet = Sheet(name=name, columns=titles, rows=[], notes=notes)
    return _with_rows(sheet, [[row[place] for place in kept] for row in body], comma_decimals) if body else None


def _with_rows(sheet: Sheet, body: list[Row], comma_decimals: bool) -> Sheet:
    mark = decimal_mark([cell for row in body for cell in row])
    columns = {
        title: read_column(title, [row[place] for row in body], mark, comma_decimals)
        for place, title in enumerate(sheet.columns)
    }
    totals = [_is_total(row) for row in body]
    # Statistics with a row for each group and for all of them use "Total" as an ordinary value.
    set_apart = 3 * sum(totals) <= len(body) + 1
    for is_total, values in zip(totals, zip(*(each.values for each in columns.values()), strict=True), strict=True):
        (sheet.totals if is_total and set_apart else sheet.rows).append(list(values))
    sheet.units = {title: column.unit for title, column in columns.items() if column.unit}
    sheet.warnings = [
        f"In {sheet.name}, column {title!r}: {each.doubt}" for title, each in columns.items() if each.doubt
    ]
    return sheet


def _is_note(row: Row) -> bool:
    first = str(next(cell for cell in row if cell != ""))
    comment = first.startswith("# ") and filled(row) < len(row)
    return len(row) > 1 and (comment or (filled(row) == 1 and bool(NOTE.search(first))))


def _is_total(row: Row) -> bool:
    if not any(isinstance(cell, str) and TOTAL.fullmatch(cell) for cell in row):
        return False
    return sum(not is_missing(cell) and not is_figure(cell) for cell in row) == 1


def _line(row: Row) -> str:
    return " ".join(str(cell) for cell in row if cell != "")


def _distinct(names: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    numbered = []
    for name in names:
        seen[name] += 1
        numbered.append(name if seen[name] == 1 else f"{name} {seen[name]}")
    return numbered
