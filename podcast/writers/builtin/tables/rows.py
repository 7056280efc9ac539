"""Tables whose rows do not compare: what they are about, and what each row says."""

import re
from collections import Counter
from collections.abc import Iterator

from deercore.language import UNSPACED
from deercore.statements.bullets import predicated
from deercore.statements.standalone import is_clause
from podcast.writers.builtin.tables.wording import LONGEST_CELL, LONGEST_NAME, Told, Wording

MOST_ROWS = 8
MOST_NAMED = 6
MOST_CELLS = 2


def tell_rows(words: Wording) -> Iterator[Told]:
    facts = words.facts
    if facts.label_column is None:
        return
    times = Counter(facts.labels)
    # A label must tell its row from the others, in words.
    rows = [
        row
        for row, label in enumerate(facts.labels)
        if facts.roles[row] != "heading" and times[label] == 1 and re.search(r"^(?:19|20)\d\d|^\D*[^\W\d]", label)
    ]
    amounts = [column.index for column in facts.columns if column.has_values]
    if len(amounts) == 1 and all(
        column.index in (facts.label_column, *amounts) or words.grammar.find("general_column", column.name)
        for column in facts.columns
    ):
        rows.sort(key=lambda row: facts.roles[row] != "total")
        for row in rows[:MOST_ROWS]:
            yield Told(words.sentence("single", name=words.name(facts.labels[row]), value=words.cell(row, amounts[0])))
        return
    aspects = bool(words.grammar.find("aspect_column", facts.columns[facts.label_column].name))
    told = [text for row in rows[:MOST_ROWS] if (text := _row(words, row, aspects=aspects))]
    # A list of names says little without an example.
    if told and not aspects and len(rows) == len(facts.labels) and (overview := _overview(words, rows)):
        yield Told(overview, told.pop(0))
    yield from map(Told, told)


def _overview(words: Wording, rows: list[int]) -> str:
    names = [words.name(words.facts.labels[row]) for row in rows[:MOST_NAMED]]
    if len(names) < 3 or not all(names) or words.grammar.length(" ".join(names)) > 2 * LONGEST_NAME:
        return ""
    return words.sentence("some" if len(rows) > MOST_NAMED else "all", names=words.grammar.series(names))


def _row(words: Wording, row: int, *, aspects: bool) -> str:
    """With `aspects`, the row names an aspect and the columns name the things that are compared in it."""
    facts, grammar = words.facts, words.grammar
    name = words.name(facts.labels[row])
    cells = [
        (header, value)
        for column in facts.columns
        if column.index != facts.label_column and column.kind not in ("rank", "id")
        if (header := words.name(column.name)) and (value := words.cell(row, column.index))
    ]
    if aspects and all(
        facts.cells.get((row, column.index)) for column in facts.columns if column.index != facts.label_column
    ):
        entries = [
            words.phrases.part("table.entry", header=header, value=value) for header, value in cells[:MOST_NAMED]
        ]
        return words.sentence("entries", name=name, entries=grammar.series(entries)) if entries else ""
    clauses = [clause for header, value in cells if (clause := _clause(words, header, value, aspects=aspects))]
    clauses = clauses[: 2 * MOST_CELLS if aspects else MOST_CELLS]
    while len(clauses) > 1 and grammar.length(" ".join(clauses)) > 2 * LONGEST_CELL:
        clauses.pop()
    if clauses or not name:
        return words.sentence("row", name=name, cells=words.phrases.part("table.between").join(clauses))
    return next((grammar.sentence(said) for _, value in cells if (said := predicated(name, value, grammar))), "")


def _clause(words: Wording, header: str, value: str, *, aspects: bool) -> str:
    """Empty for a cell that needs the row's name as its subject."""
    grammar = words.grammar
    general = grammar.find("general_column", header)
    if aspects and not general:
        return predicated(header, value, grammar) or words.phrases.part("table.aspect", header=header, value=value)
    if grammar.find("headless", value) or grammar.find("participle", value):
        return ""
    if grammar.language not in UNSPACED and is_clause(value, grammar):
        return value
    form = "bare_cell" if general else "plural_cell" if grammar.find("plural", header) else "cell"
    return words.phrases.part(f"table.{form}", header=header, value=value)
