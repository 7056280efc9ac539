"""An HTML table, with its merged cells, as a Table."""

import re
from collections.abc import Callable

from lxml.html import HtmlElement

from deercore.errors import InputError
from deercore.readers.grid import make_table
from deercore.report import Table

MAX_CELLS = 1_000_000


def read_table(element: HtmlElement, text_of: Callable[[HtmlElement], str], name: str, *, tidy: bool) -> Table | None:
    """None for a table that only lays out the page. `tidy` drops empty rows and columns, and finds a title row."""
    rows = [row.xpath("td|th") for row in element.xpath("tr|*/tr")]
    if not any(rows) or next(element.iterdescendants("table", "pre", "formula", "h1", "h2"), None) is not None:
        return None
    if element.find("thead") is None and (len(rows) < 2 or max(map(len, rows)) < 2):
        return None
    covered = sum(_span(cell, "rowspan") * _span(cell, "colspan") for row in rows for cell in row)
    widest = max(sum(_span(cell, "colspan") for cell in row) for row in rows)
    if max(covered, widest * len(rows)) > MAX_CELLS:
        raise InputError(f"{name} has a table of more than {MAX_CELLS:,} cells.", "Shorten or remove it.")
    grid: list[dict[int, str]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        left = 0
        for cell in row:
            while left in grid[top]:
                left += 1
            squares = dict.fromkeys(range(left, left + _span(cell, "colspan")), text_of(cell))
            for below in grid[top : top + _span(cell, "rowspan")]:
                below.update(squares)
    columns = range(max(max(row, default=0) for row in grid) + 1)
    cells = [[row.get(column, "") for column in columns] for row in grid]
    if not tidy:
        return Table(header=cells[0], rows=cells[1:])
    return make_table(cells, _header_rows(rows), "".join(map(text_of, element.findall("caption"))))


def _header_rows(rows: list[list[HtmlElement]]) -> int:
    """Rows of header cells, or else as many as the first row's merged cells show."""
    marked = next((index for index, row in enumerate(rows) if any(cell.tag == "td" for cell in row)), 1)
    first = next((index for index, row in enumerate(rows) if len(row) > 1), None)
    if first is None:
        return marked
    grouped = any(_span(cell, "colspan") > 1 for cell in rows[first])
    return max(marked, first + max(1 + grouped, *(_span(cell, "rowspan") for cell in rows[first])))


def _span(cell: HtmlElement, attribute: str) -> int:
    value = cell.get(attribute, "").strip()
    return max(1, int(value)) if re.fullmatch(r"[0-9]{1,3}", value) else 1
