"""Meets a length with whole statements."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from deercore.statements import Statement

# A short episode may miss by a larger share: a closer fit would cost it its best statement.
CLOSE_SHARE = 0.012
CLOSE_SECONDS = 1.3
# How many further statements are tried for the last gap, and how many of the chosen may give way to them.
SPARES = 80
MOST_GIVEN_UP = 12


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
    close_enough = min(max(seconds * CLOSE_SHARE, CLOSE_SECONDS), seconds * 2 * CLOSE_SHARE)
    for given_up in range(MOST_GIVEN_UP):
        # Once all that was chosen has given way, so do the first spares, one by one.
        chosen = pool[: max(count - given_up, 0)]
        for spare in pool[abs(count - given_up) + bool(given_up) : count + SPARES]:
            if miss(best) <= close_enough:
                return best
            trials = [[*chosen, each] for each in dict.fromkeys([spare, replace(spare, sequel=())])]
            best = min([best, *trials], key=miss)
            chosen = next((trial for trial in trials if total_seconds(trial) <= seconds), chosen)
    return best
