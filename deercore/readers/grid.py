"""Rows of cells, however ragged, become a Table with one header row."""

import re

from deercore.readers.lines import join_lines
from deercore.report import Table

UNIT_LINE = re.compile(
    r"[（(]?(?:(?:金额|货币)?单位\s*[:：].{1,30}|units?\s*:.{1,40}"
    r"|(?:all )?(?:figures |amounts |values |dollars |[$€£¥] ?|[A-Z]{3} )?in (?:[$€£¥]|\w+ )?"
    r"(?:thousands|millions|billions|percent)\b.{0,60})[)）]?",
    re.IGNORECASE,
)
FIGURE_CELL = re.compile(r"[-−–+(（<>~≈$€£¥\s]*\d[\d.,\s]*[%)）*]*")
YEAR = re.compile(r"(?:19|20)\d\d")


def is_figure(cell: str) -> bool:
    """Whether a cell holds a number that is no year, and so is unlikely to head a column."""
    return bool(FIGURE_CELL.fullmatch(cell)) and not YEAR.fullmatch(cell)


def make_table(rows: list[list[str]], header_rows: int = 1, caption: str = "") -> Table | None:
    """None where there is nothing in it. A cell that spans columns is expected once in each of them."""
    width = max(map(len, rows), default=0)
    rows = [[join_lines(cell) for cell in row] + [""] * (width - len(row)) for row in rows]
    header_rows -= sum(not any(row) for row in rows[:header_rows])
    used = [column for column in range(width) if any(row[column] for row in rows)]
    rows = [[row[column] for column in used] for row in rows if any(row)]
    if not rows:
        return None
    table = Table(caption=caption, header=[], rows=[])
    while len(rows) > 2 and len(used) > 1 and (banner := _banner(rows[0])):
        if UNIT_LINE.fullmatch(banner):
            table.unit = banner
        elif table.caption:
            break
        else:
            table.caption = banner
        rows, header_rows = rows[1:], header_rows - 1
    header_rows = max(1, min(header_rows, len(rows) - 1))
    table.header = [join_lines("\n".join(dict.fromkeys(cells)), " ") for cells in zip(*rows[:header_rows], strict=True)]
    table.rows = [row for row in rows[header_rows:] if row != table.header]
    return table


def _banner(row: list[str]) -> str:
    """The text of a row that is one cell across the whole table."""
    filled = [cell for cell in row if cell]
    spans = len(filled) == len(row) or (len(filled) == 1 and (len(row) > 2 or UNIT_LINE.fullmatch(filled[0])))
    return filled[0] if spans and len(set(filled)) == 1 else ""
