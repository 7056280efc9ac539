import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.reports import write_report

COMMAND = [sys.executable, "-m", "deercast"]


@pytest.fixture
def report():
    return write_report(Path("town.md").absolute())


@pytest.fixture
def cli():
    """Runs the real command in a process of its own."""

    def run(*arguments, **options):
        return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)

    return run


@pytest.fixture
def start_cli():
    started = []
    # A background job's shell ignores Ctrl-C, and children inherit that unless a handler is set.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)

    def start(*arguments):
        started.append(subprocess.Popen([*COMMAND, *map(str, arguments)], stderr=subprocess.PIPE, encoding="utf-8"))
        return started[-1]

    yield start
    signal.signal(signal.SIGINT, earlier)
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def wait_until():
    def wait(condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.02)

    return wait
