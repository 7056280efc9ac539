"""Meets a length with whole statements."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from deercore.statements import Statement

CLOSE_ENOUGH = 0.012
# How many further statements are tried for the last gap, and how many of the chosen may give way to them.
SPARES = 40
MOST_GIVEN_UP = 8


def fit(
    candidates: Iterator[Statement],
    seconds: float,
    own_seconds: Callable[[Statement], float],
    total_seconds: Callable[[list[Statement]], float],
) -> list[Statement]:
    """The best candidates whose talk, with all its questions, comes nearest to `seconds`. All, if they fall short."""
    pool: list[Statement] = []
    filled = 0.0
    for each in candidates:
        pool.append(each)
        if (filled := filled + own_seconds(each)) > seconds:
            break
    pool += islice(candidates, SPARES)

    def miss(chosen: list[Statement]) -> float:
        return abs(total_seconds(chosen) - seconds)

    count = bisect_right(range(1, len(pool) + 1), seconds, key=lambda count: total_seconds(pool[:count]))
    if count == len(pool):
        return pool
    best = pool[: max(count, 1)]
    for kept in range(count, max(count - MOST_GIVEN_UP, -1), -1):
        chosen = pool[:kept]
        for spare in pool[kept + (kept < count) : count + SPARES]:
            if miss(best) <= seconds * CLOSE_ENOUGH:
                return best
            trials = [[*chosen, each] for each in dict.fromkeys([spare, replace(spare, sequel=())])]
            best = min([best, *trials], key=miss)
            chosen = next((trial for trial in trials if total_seconds(trial) <= seconds), chosen)
    return best
