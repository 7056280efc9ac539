"""Finding the table in a grid of cells: titles above it, a header of one or two rows, totals and notes below."""

import re
from collections import Counter
from itertools import accumulate

from deercore.errors import InputError
from research.sheets.sheet import Sheet
from research.sheets.values import Cell, decimal_mark, is_figure, is_missing, read_column

Row = list[Cell]

SAMPLED_ROWS = 200
TOTAL = re.compile(
    r"(?:grand |sub-? ?)?totals?(?: \(.*\))?:?|.+ (?:sub)?total|sum(?:me)?|gesamt(?:summe)?|[合总總小共] ?[计計][:：]?",
    re.IGNORECASE,
)
YEAR = re.compile(r"(?:19|20)\d\d年?")


def to_sheet(grid: list[Row], name: str, *, comma_decimals: bool = False) -> Sheet | None:
    """None where there is no table. `comma_decimals` decides a figure such as 1,234 when nothing else does."""
    lines = {number: row for number, row in enumerate(grid, 1) if _filled(row)}
    used = sorted({place for row in lines.values() for place, cell in enumerate(row) if cell != ""})
    rows = [[row[place] if place < len(row) else "" for place in used] for row in lines.values()]
    if len(rows) < 2:
        return None
    header, above, start = _find_header(rows)

    header_width = len(list(lines.values())[max(start - 1, 0)])
    notes, body = [_line(row) for row in rows[:above]], []
    for number, row in zip(list(lines)[start:], rows[start:], strict=True):
        if _is_note(row, header):
            notes.append(_line(row))
        elif row not in rows[above:start]:
            _require_fit(lines[number], header_width, f"{name}, row {number},")
            body.append(row)
    kept = [place for place in range(len(used)) if header[place] or any(row[place] != "" for row in body)]
    if not body:
        return None

    names = _distinct([header[place] or f"column {place + 1}" for place in kept])
    mark = decimal_mark([cell for row in body for cell in row])
    columns = [read_column([row[place] for row in body], mark, comma_decimals) for place in kept]
    sheet = Sheet(name=name, columns=names, rows=[], notes=notes)
    for row, values in zip(body, zip(*(column.values for column in columns), strict=True), strict=True):
        (sheet.totals if _is_total(row) else sheet.rows).append(list(values))
    if len(sheet.totals) > len(sheet.rows):
        # "Total" is then an ordinary value, as in statistics with a row for each sex and for both.
        sheet.rows, sheet.totals = [list(row) for row in zip(*(c.values for c in columns), strict=True)], []
    for title, column in zip(names, columns, strict=True):
        sheet.units |= {title: column.unit} if column.unit else {}
        sheet.warnings += [f"In {name}, column {title!r}: {column.doubt}"] if column.doubt else []
    return sheet


def _find_header(rows: list[Row]) -> tuple[list[str], int, int]:
    """The column names, and the places of the header's first row and of the first row of data."""
    sample = rows[:SAMPLED_ROWS]
    usual = Counter(_filled(row) for row in sample if _filled(row) > 1).most_common(1)
    full = [
        place
        for place, row in enumerate(sample)
        if 2 * _filled(row) > (usual[0][0] if usual else 1) and not str(row[0]).endswith((":", "："))
    ] or [0]
    figures = [column for column in range(len(rows[0])) if _mostly_figures([sample[p][column] for p in full[1:]])]

    def names_figures(place: int) -> bool:
        cells = [rows[place][column] for column in figures if not is_missing(rows[place][column])]
        if not all(YEAR.fullmatch(str(cell)) or not is_figure(cell) for cell in cells):
            return False
        # Years head columns of other figures; above more years they are data.
        below = [rows[later][column] for later in full if later > place for column in figures]
        return not all(map(is_figure, cells)) or (bool(cells) and not _mostly_years(below))

    if not figures:
        return [str(cell) for cell in rows[full[0]]], full[0], full[0] + 1
    first_data = next((p for p in full if not names_figures(p) and any(is_figure(rows[p][c]) for c in figures)), 1)
    last = next((place for place in reversed(range(first_data)) if place in full and names_figures(place)), None)
    if last is None:
        return [""] * len(rows[0]), first_data, first_data
    lower = [str(cell) for cell in rows[last]]
    upper = [str(cell) for cell in rows[last - 1]] if last and any(rows[last - 1][1:]) else []
    if upper and _needs_row_above(lower, upper):
        # A heading merged across columns stands only in the first of them.
        groups = accumulate(upper, lambda before, cell: cell or before)
        merged = [
            f"{group} {cell}".strip() if group != cell else cell for group, cell in zip(groups, lower, strict=True)
        ]
        return merged, last - 1, last + 1
    return lower, last, last + 1


def _mostly_years(cells: Row) -> bool:
    return 2 * sum(bool(YEAR.fullmatch(str(cell))) for cell in cells) > len(cells)


def _needs_row_above(lower: list[str], upper: list[str]) -> bool:
    named = [cell for cell in lower if cell]
    repeats = len(set(named)) < len(named)
    completes = any(top and (not cell or cell == top) for top, cell in zip(upper, lower, strict=True))
    return not upper[0].endswith((":", "：")) and (repeats or completes)


def _mostly_figures(cells: Row) -> bool:
    given = [cell for cell in cells if not is_missing(cell)]
    return bool(given) and 2 * sum(map(is_figure, given)) >= len(given)


def _require_fit(row: Row, header_width: int, where: str) -> None:
    """A row longer than the header has had a value cut in two, which would shift every figure after it."""
    if _filled(row[header_width:]):
        raise InputError(
            f"{where} has more cells than the header.",
            "Put quotation marks around any value that holds the separator, or save the file as .xlsx.",
        )


def _is_note(row: Row, header: list[str]) -> bool:
    first = str(next(cell for cell in row if cell != ""))
    if len(header) > 1 and (first.startswith("#") and not is_figure(first[1:]) and _filled(row) < len(header)):
        return True
    return len(header) > 1 and _filled(row) == 1 and bool(re.search(r"[:：*。]|\.$|(?:\S+ ){3}|\d+ rows?", first))


def _is_total(row: Row) -> bool:
    labels = [cell for cell in row if isinstance(cell, str) and not is_missing(cell) and not is_figure(cell)]
    return len(labels) == 1 and bool(TOTAL.fullmatch(labels[0]))


def _filled(row: Row) -> int:
    return sum(cell != "" for cell in row)


def _line(row: Row) -> str:
    return " ".join(str(cell) for cell in row if cell != "")


def _distinct(names: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    numbered = []
    for name in names:
        seen[name] += 1
        numbered.append(name if seen[name] == 1 else f"{name} {seen[name]}")
    return numbered
