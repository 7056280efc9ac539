"""How long a script takes with a slow model, against the same calls made one after another.

    python -m benchmarks.script_concurrency REPORT [--minutes 10] [--reply-seconds 2]

The model is a scripted stand-in on loopback that waits before each reply. The script is written twice with an
empty cache, the second time with DEERCAST_MODEL_CONCURRENCY=1. Imports are warmed up first. The target is a third.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import deercast
from tests.servers.chat import chat_server
from tests.servers.scriptwriter import scriptwriter

TARGET = 1 / 3


def write_script(report: Path, minutes: float, reply_seconds: float) -> tuple[float, int]:
    """The seconds that it took, and the number of calls."""
    answer = scriptwriter()

    def slowly(request: object) -> object:
        time.sleep(reply_seconds)
        return answer(request)

    with tempfile.TemporaryDirectory() as folder, chat_server(slowly) as server:
        os.environ["DEERCAST_CACHE"] = str(Path(folder, "cache"))
        started = time.perf_counter()
        deercast.convert(report, Path(folder), minutes=minutes, only="podcast", script_only=True, local=True)
        return time.perf_counter() - started, len(server.requests)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("report", type=Path)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--reply-seconds", type=float, default=2)
    arguments = parser.parse_args()

    write_script(arguments.report, 1, 0)
    together, calls = write_script(arguments.report, arguments.minutes, arguments.reply_seconds)
    os.environ["DEERCAST_MODEL_CONCURRENCY"] = "1"
    in_turn, _ = write_script(arguments.report, arguments.minutes, arguments.reply_seconds)
    ratio = together / in_turn
    print(
        json.dumps(
            {"calls": calls, "seconds": round(together, 1), "in_turn": round(in_turn, 1), "ratio": round(ratio, 2)}
        )
    )
    return int(ratio > TARGET)


if __name__ == "__main__":
    sys.exit(main())
