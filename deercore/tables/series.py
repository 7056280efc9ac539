"""Which of a table's values compare with each other."""

import re
import statistics
from collections import Counter
from dataclasses import replace
from typing import Literal

from deercore.language import HAN
from deercore.numbers.quantity import Date
from deercore.tables import labels
from deercore.tables.model import Change, Column, Point, Series, TableFacts

# A series this many times smaller than its neighbour would lie flat on their shared axis.
SPREAD = 25
# Rounded shares seldom add up to exactly 100.
SHARE_SLACK = 1.5


def adds_up(parts: list[Point], total: Point) -> bool:
    slack = sum(point.quantity.precision for point in [*parts, total]) / 2
    return abs(sum(point.value for point in parts) - total.value) <= min(slack, abs(total.value) * 0.02)


def column_series(facts: TableFacts, language: str) -> list[Series]:
    rows = [row for row, role in enumerate(facts.roles) if role == "item" and facts.labels[row]]
    if len({facts.labels[row] for row in rows}) < len(rows):
        return []
    periods = {row: labels.period_of(facts.labels[row], language, whole=True) for row in rows}
    order: Literal["time", "bands", "free"] = "free"
    if all(periods.values()):
        order = "time"
        # Months and quarters with no year may run over New Year, so they stay as they are.
        if all(period and period.year for period in periods.values()):
            rows.sort(key=lambda row: periods[row] or Date())
    elif sum(bool(labels.BAND.match(facts.labels[row]) or facts.labels[row].isdigit()) for row in rows) > len(rows) / 2:
        order = "bands"
    found = []
    for column in facts.columns:
        if not column.has_values or labels.UNCERTAINTY.search(column.name):
            continue
        points = [facts.cells[row, column.index] for row in rows if (row, column.index) in facts.cells]
        if len(points) < 2 or len({point.measure for point in points}) > 1 or not any(p.value for p in points):
            continue
        totals = [facts.cells.get((row, column.index)) for row, role in enumerate(facts.roles) if role == "total"]
        total = next(filter(None, reversed(totals)), None)
        series = Series(column.name, points[0].measure, points, order, is_change=column.is_change, total=total)
        found.append(replace(series, is_parts=_is_parts(series)))
    latest = max((column.period for column in facts.columns if column.period and not column.is_change), default=None)
    earlier = {column.index for column in facts.columns if latest and column.period and column.period < latest}
    return sorted(found, key=lambda series: (series.is_change, series.points[0].column in earlier))


def _is_parts(series: Series) -> bool:
    if series.order == "time" or series.is_change or series.lowest.value < 0:
        return False
    if series.measure.kind == "percent":
        return abs(sum(point.value for point in series.points) - 100) <= SHARE_SLACK
    return series.total is not None and adds_up(series.points, series.total)


def period_columns(facts: TableFacts) -> list[Column]:
    """The columns that hold the same thing for different periods, earliest first."""
    levels = [column for column in facts.columns if column.has_values and not column.is_change]
    dated = [column for column in levels if column.period]
    if len(dated) > 1:
        wording = Counter(map(_wording, dated)).most_common(1)[0][0]
        dated = [column for column in dated if _wording(column) == wording]
        if len({column.period for column in dated}) == len(dated) > 1:
            with_years = all(column.period and column.period.year for column in dated)
            return sorted(dated, key=lambda column: column.period or Date()) if with_years else dated
    prior = [column for column in levels if labels.PRIOR.search(column.header)]
    current = [column for column in levels if column not in prior and (labels.CURRENT.search(column.header) or dated)]
    return [prior[0], current[0]] if prior and current else []


def _wording(column: Column) -> str:
    """A header without its period: "Revenue 2023" and "Revenue 2024" are worded alike, "Cost 2024" is not."""
    words = re.findall(
        r"[^\W\d]{2,}", re.sub(r"[(（].*?[)）]|[年月日第]|[一二三四]季度|[上下]半|财年", " ", column.name.lower())
    )
    return " ".join(word for word in words if word not in labels.MONTHS and word not in ("fy", "est", "forecast"))


def row_series(facts: TableFacts, periods: list[Column]) -> list[Series]:
    found = []
    for row, role in enumerate(facts.roles):
        points = _along(facts, row, periods)
        if role in ("item", "total") and len(points) > 2 and len({point.measure for point in points}) == 1:
            found.append((role, Series(facts.labels[row], points[0].measure, points, "time")))
    items = [series for role, series in found if role == "item"]
    return items or [series for _, series in found]


def _along(facts: TableFacts, row: int, columns: list[Column]) -> list[Point]:
    cells = ((column, facts.cells.get((row, column.index))) for column in columns)
    return [replace(point, label=column.name) for column, point in cells if point]


def changes(facts: TableFacts, periods: list[Column]) -> list[Change]:
    found = []
    for row, role in enumerate(facts.roles):
        points = _along(facts, row, periods[-2:])
        if len(points) == 2 and points[0].measure == points[1].measure and facts.labels[row]:
            prior, current = points
            change = Change(facts.labels[row], current, prior, role=role)
            stated = [facts.cells.get((row, column.index)) for column in facts.columns if column.is_change]
            if percent := next((point for point in stated if point and _is_growth(point, change)), None):
                change = replace(change, percent=replace(percent.quantity, value=abs(percent.value) * change.direction))
            found.append(change)
    return found


def _is_growth(stated: Point, change: Change) -> bool:
    """Whether the stated percentage is the move between the two levels, as far as their rounding shows."""
    prior, current = change.prior, change.current
    if stated.measure.kind != "percent" or current.measure.kind == "percent" or min(prior.value, current.value) <= 0:
        return False
    ratio = current.value / prior.value
    slack = 100 * ratio * sum(p.quantity.precision / p.value for p in (prior, current)) + stated.quantity.precision
    return abs(abs(ratio - 1) * 100 - abs(stated.value)) <= slack


def axis_groups(all_series: list[Series], kindred: set[str]) -> list[list[Series]]:
    """`kindred` names the series that are known to measure one thing."""
    groups: list[list[Series]] = []
    for series in all_series:
        for group in groups:
            if _share_axis(group[0], series, alike={group[0].name, series.name} <= kindred):
                group.append(series)
                break
        else:
            groups.append([series])
    return groups


def _share_axis(one: Series, other: Series, *, alike: bool) -> bool:
    if (one.measure, one.is_change) != (other.measure, other.is_change):
        return False
    if any(labels.TOTAL.search(series.name) for series in (one, other)):
        return False
    sizes = sorted(statistics.fmean(abs(point.value) for point in series.points) for series in (one, other))
    if one.measure.kind != "percent" and sizes[1] > sizes[0] * SPREAD:
        return False
    measure = one.measure
    if alike or measure.kind != "number" or measure.unit or measure.counted:
        return True
    # Bare numbers name no unit: only their headers, or their look as scores, can show that they are alike.
    scores = all(p.quantity.precision < 1 and 0 <= p.value <= 100 for series in (one, other) for p in series.points)
    same_precision = one.points[0].quantity.precision == other.points[0].quantity.precision
    return _last_word(one.name) == _last_word(other.name) or (scores and same_precision and sizes[1] < sizes[0] * 3)


def _last_word(name: str) -> str:
    return name[-2:] if HAN.match(name[-1:]) else "".join(re.findall(r"[^\W\d]+", name.lower())[-1:])
