"""Splits a table whose rows stand in groups: men and women are never ranked among regions, nor assets among debts."""

import re

from deercore.report import Table
from deercore.tables import TableFacts

FEWEST_ROWS = 3


def has_header(table: Table) -> bool:
    """A table that lost its header at a page break would be numbers with no meaning."""
    named = [
        each for each in table.header if re.search(r"[^\W\d]{2}|[\u3400-\u9fff]|^\W*(?:19|20)\d\d\b|^[A-Z]\d?$", each)
    ]
    numbered = all(name.strip().isdigit() for name in table.header[1:])
    return len(named) >= len(table.header) / 2 or len(table.header) < 4 or numbered


def parts_of(table: Table, facts: TableFacts) -> list[tuple[str, Table]]:
    """Each group's name and rows, up to its total. None where the table is all one."""
    # In accounts, an item with nothing to report looks like a heading; the real ones end in a colon.
    bare = [row for row, role in enumerate(facts.roles) if role == "heading" and not any(table.rows[row][1:])]
    starts = [row for row in bare if table.rows[row][0].rstrip().endswith((":", "："))] or bare
    if len(starts) < 2 or starts[0] > 1:
        return []
    parts = []
    for start, end in zip(starts, [*starts[1:], len(table.rows)], strict=True):
        total = next((row for row in range(start + 1, end) if facts.roles[row] == "total"), end - 1)
        name = facts.labels[start if total >= end - 2 else total].rstrip(":：")
        if total - start >= FEWEST_ROWS:
            parts.append((name, table.model_copy(update={"rows": table.rows[start + 1 : total + 1]})))
    return parts
