"""`deercast convert --script-only` on a long report, against one a tenth as long: reading, script, checks and deck.

The reports are generated Markdown. The target is at most 12 times the time. Starting up costs both the same and
flatters that ratio, so it is given again without the time of a one-section report.
"""

import sys

from benchmarks.inputs import write_report
from benchmarks.measure import conclude, deercast, parser_for, workplace

TARGET = 12


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--words", type=int, default=100_000, help="in the long report")
    words = parser.parse_args().words

    with workplace() as folder:
        reports = [write_report(folder / f"{count}-words.md", count) for count in (1, words // 10, words)]
        least, short, long = (deercast(folder, "convert", path, "--script-only", "--local").seconds for path in reports)
    return conclude(
        long / short <= TARGET,
        least_seconds=least,
        short_seconds=short,
        long_seconds=long,
        ratio=long / short,
        ratio_without_start_up=(long - least) / (short - least),
    )


if __name__ == "__main__":
    sys.exit(main())
