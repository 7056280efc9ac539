import asyncio
import os
import sys
import time
from pathlib import Path

import pytest

import deercast
from deercast.workers import WorkerDied, WorkerPool
from tests.reports import read_json, write_report

TOWNS = ["Alderwick", "Brindlemoor", "Carrowby", "Dunmere"]


def test_jobs_share_one_limit_and_keep_their_reports_apart(edge):
    edge.delay = 0.05
    for town in TOWNS:
        write_report(Path("in", f"{town}.md"), town)
    results = deercast.convert_many(["in"], "out", jobs=3, tts_concurrency=2, only="podcast", minutes=0.5)
    assert [result.status for result in results] == ["finished"] * 4
    assert max(request.concurrent for request in edge.requests) == 2
    for town, result in zip(TOWNS, results, strict=True):
        heard = result.files["podcast.vtt"].read_text("utf-8")
        assert [name for name in TOWNS if name in heard] == [town]

    write_report(Path("in/Dunmere.md"), "Dunmere", "9,100")
    os.environ["DEERCAST_CACHE"] += "-moved"
    deercast.convert_many(["in"], "out", tts_concurrency=2, only="podcast", minutes=0.5)
    assert [run["status"] for run in read_json(Path("out/summary.json"))["runs"]] == ["unchanged"] * 3 + ["finished"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a named pipe to hang on")
def test_a_report_that_hangs_its_reader_fails_alone(report, monkeypatch):
    os.mkfifo("stuck.md")
    monkeypatch.setenv("DEERCAST_READ_SECONDS", "15")
    stuck, good = deercast.convert_many(["stuck.md", report], "out", jobs=2, only="slides")
    assert "stuck.md" in stuck.error.cause
    assert good.ok


async def test_a_worker_that_crashes_or_hangs_is_replaced():
    pool = WorkerPool()

    async def call(*arguments):
        async with pool.borrow() as worker:
            return await worker.call(*arguments)

    first = await call(os.getpid)
    with pytest.raises(ValueError, match="invalid literal"):
        await call(int, "x")
    assert await call(os.getpid) == first
    with pytest.raises(WorkerDied):
        await call(os.abort)
    second = await call(os.getpid)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(call(time.sleep, 600), 0.2)
    assert len({first, second, await call(os.getpid)}) == 3
    pool.close()
