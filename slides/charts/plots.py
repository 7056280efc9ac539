"""Which charts a table allows. Where none would be right there is none, and the table is shown."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from deercore import tables
from deercore.tables import Change, TableFacts
from slides.charts.amounts import axis_for
from slides.charts.findings import change_finding, series_findings
from slides.outline import Chart, Series
from slides.phrases import Phrases
from slides.writers.phrasing import length

MOST_BARS = 12
MOST_GROUPED_BARS = 24
MOST_SERIES = 5
MOST_SLICES = 6
MOST_CHANGES = 6
LONGEST_LABEL = 70
# A bar this many times shorter than the longest cannot be seen.
SPREAD = 60


@dataclass(frozen=True)
class Plot:
    chart: Chart
    # What it shows, the main thing first.
    findings: list[str]
    points: list[tables.Point]
    footnote: str
    merit: float


def plots(facts: TableFacts, subject: str, words: Phrases) -> list[Plot]:
    """The best first. `subject` is what the table is about: its caption or its heading."""
    if facts.shape == "versus_prior":
        return list(_against_prior(facts, subject, words))
    found = [plot for group in facts.groups if (plot := _of_group(group, facts, subject, words))]
    found = [replace(plot, merit=plot.merit * 0.93**index) for index, plot in enumerate(found)]
    return sorted(found, key=lambda plot: -plot.merit)


def short_label(label: str) -> str:
    """Of a name given in two languages, the first."""
    first, slash, second = label.partition("/")
    return first.strip() if slash and not first.isascii() and second.isascii() and second.strip() else label


def _of_group(group: list[tables.Series], facts: TableFacts, subject: str, words: Phrases) -> Plot | None:
    group = [_labelled(series, facts) for series in group]
    main = group[0]
    rows = len(main.points)
    if main.is_parts or (main.order != "time" and rows * min(len(group), MOST_SERIES) > MOST_GROUPED_BARS):
        group = [main]
    footnotes = [words.say("some_columns", shown=MOST_SERIES, total=len(group))] if len(group) > MOST_SERIES else []
    group = group[:MOST_SERIES]
    shown = main.points if main.order != "free" else sorted(main.points, key=lambda point: -point.value)
    if main.order == "free" and rows > MOST_BARS:
        shown = shown[: MOST_BARS - 2]
        footnotes.append(words.say("largest_rows", shown=len(shown), total=rows))
    labels = [point.label for point in shown]
    if len(set(labels)) < len(labels) or len(labels) * len(group) < 3 or max(map(length, labels)) > LONGEST_LABEL:
        return None
    if main.highest.value == main.lowest.value:
        return None
    cells = [{point.label: point for point in series.points} for series in group]
    points = [column[label] for column in cells for label in labels if label in column]
    if any(point.quantity.bound for point in points):
        footnotes.append(words.say("bounds"))
    axis = axis_for(points, words)
    kind = _chart_type(main, labels)
    chart = Chart(
        type=kind,
        title=main.name if len(group) == 1 and main.name else subject,
        unit=axis.unit,
        categories=labels,
        series=[
            Series(name=series.name, values=[axis.plotted(column[each]) if each in column else None for each in labels])
            for series, column in zip(group, cells, strict=True)
        ],
        highlight=main.highest.label if len(group) == 1 and kind in ("bar", "column") else "",
    )
    found = [series_findings(series, series.name or subject, words) for series in group]
    findings = [found[0][0], *(each[0] for each in reversed(found[1:])), *found[0][1:]]
    measured = main.measure.kind != "number" or bool(axis.unit)
    merit = (1.15 if measured else 1) * min(1, 0.65 + len(points) / 20) * (1.1 if kind in ("line", "share") else 1)
    return Plot(chart, findings, points, " ".join(footnotes), merit)


def _labelled(series: tables.Series, facts: TableFacts) -> tables.Series:
    """With short labels, and only the rows under one heading: men and women are not ranked among regions."""
    points = series.points
    if series.order == "free":
        blocks: dict[int, list[tables.Point]] = {}
        headings = [row for row, role in enumerate(facts.roles) if role == "heading" and row + 1 < len(facts.roles)]
        if headings and headings[0] <= 1:
            for point in points:
                blocks.setdefault(sum(row < point.row for row in headings), []).append(point)
            points = max(blocks.values(), key=len)
    whole = len(points) == len(series.points)
    points = [replace(point, label=short_label(point.label)) for point in points]
    return replace(series, points=points, is_parts=series.is_parts and whole)


def _chart_type(main: tables.Series, labels: list[str]) -> Literal["bar", "column", "line", "share"]:
    if main.order == "time":
        return "line" if len(labels) > 3 and (not main.is_change or len(labels) > MOST_BARS) else "column"
    if main.is_parts and len(main.points) <= MOST_SLICES:
        return "share"
    return "column" if main.order == "bands" and max(map(length, labels)) < 16 else "bar"


def _against_prior(facts: TableFacts, subject: str, words: Phrases) -> Iterator[Plot]:
    """This period beside the last, for the largest rows that are in one unit."""
    periods = (facts.changes[0].prior.label, facts.changes[0].current.label)
    items = [each for each in facts.changes if each.role == "item" and length(each.name) <= LONGEST_LABEL]
    names = Counter(each.name for each in items)
    items = [each for each in items if names[each.name] == 1]
    if not items:
        return
    measure = Counter(each.current.measure for each in items).most_common(1)[0][0]
    # Bare numbers in rows that do not compare are staff here and shops there.
    if measure.kind == "number" and not (facts.series or measure.unit or measure.counted):
        return
    alike = sorted((each for each in items if each.current.measure == measure), key=lambda each: -_size(each))
    shown = [each for each in alike if _size(each) * SPREAD >= _size(alike[0]) > 0][:MOST_CHANGES]
    if len(shown) < 2:
        return
    points = [point for each in shown for point in (each.prior, each.current)]
    axis = axis_for(points, words)
    chart = Chart(
        type="bar" if max(length(each.name) for each in shown) > 16 else "column",
        title=subject,
        unit=axis.unit,
        categories=[each.name for each in shown],
        series=[
            Series(name=periods[0], values=[axis.plotted(each.prior) for each in shown]),
            Series(name=periods[1], values=[axis.plotted(each.current) for each in shown]),
        ],
    )
    total = len(facts.changes)
    footnote = words.say("some_rows", shown=len(shown), total=total) if len(shown) < total else ""
    moved = sorted(shown, key=lambda each: -abs(each.current.value - each.prior.value))
    stated = any(each.percent for each in shown)
    yield Plot(chart, [change_finding(each, words) for each in moved], points, footnote, 1.15 if stated else 0.95)


def _size(change: Change) -> float:
    return max(abs(change.current.value), abs(change.prior.value))
