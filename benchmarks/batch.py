"""Decks from a folder of different reports: two jobs against one, a second run, and memory against a tenth of them.

The targets are 1.5 times as fast with two jobs, and at most a tenth of that time when nothing has changed.
Memory counts as flat if ten times the reports take at most 1.3 times as much.
"""

import json
import sys

from benchmarks.inputs import write_report
from benchmarks.measure import Measured, conclude, deercast, parser_for, workplace
from deercast.batch.summary import SUMMARY_FILE

SPEEDUP_TARGET, RERUN_TARGET, MEMORY_TARGET = 1.5, 0.1, 1.3


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--reports", type=int, default=200)
    parser.add_argument("--words", type=int, default=250, help="in each report, at least")
    size = parser.parse_args()

    with workplace() as folder:
        counts = {"all": size.reports, "tenth": max(size.reports // 10, 2)}
        for name, count in counts.items():
            for number in range(count):
                write_report(folder / name / f"report-{number}.md", size.words, seed=number)

        def convert(inputs: str, jobs: int, status: str) -> Measured:
            out = folder / f"{inputs}-{jobs}"
            measured = deercast(folder, "convert", inputs, "-o", out, "--only", "slides", "--local", "--jobs", jobs)
            assert json.loads((out / SUMMARY_FILE).read_bytes())["counts"] == {status: counts[inputs]}
            return measured

        few, one = convert("tenth", 2, "finished"), convert("all", 1, "finished")
        two, again = convert("all", 2, "finished"), convert("all", 2, "unchanged")
    speedup, rerun, memory = one.seconds / two.seconds, again.seconds / two.seconds, two.peak_mb / few.peak_mb
    return conclude(
        speedup >= SPEEDUP_TARGET and rerun <= RERUN_TARGET and memory <= MEMORY_TARGET,
        one_job_seconds=one.seconds,
        two_jobs_seconds=two.seconds,
        speedup=speedup,
        rerun_seconds=again.seconds,
        rerun_ratio=rerun,
        tenth_mb=few.peak_mb,
        all_mb=two.peak_mb,
        memory_ratio=memory,
    )


if __name__ == "__main__":
    sys.exit(main())
