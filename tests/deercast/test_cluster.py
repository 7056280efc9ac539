import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from distributed import Client
from PIL import Image

import deercast
from tests.reports import edit, read_json, write_report

TOWNS = ["Alderwick", "Brindlemoor", "Carrowby", "Dunmere", "Eastholt", "Fenwold"]


@pytest.fixture
def cluster(edge, tmp_path, monkeypatch):
    """A real scheduler and two workers. Only the workers know where the speech service is."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"

    def start(name, *arguments):
        (tmp_path / name).mkdir()
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0"]
        own = {"DEERCAST_CACHE": str(tmp_path / name / "cache")}
        return subprocess.Popen(command, cwd=tmp_path / name, env=os.environ | own, stderr=subprocess.DEVNULL)

    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__LOCKS__LEASE_TIMEOUT", "10s")
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__LOCKS__LEASE_VALIDATION_INTERVAL", "1s")
    scheduler = start("scheduler", "scheduler", "--port", str(port))
    workers = [start(f"worker{number}", "worker", address, "--nthreads", "1", "--no-nanny") for number in (1, 2)]
    monkeypatch.setenv("DEERCAST_EDGE_URL", "ws://127.0.0.1:1/v1?TrustedClientToken=x")
    try:
        with Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers
    finally:
        for process in (*workers, scheduler):
            process.kill()
            process.wait()


def test_every_report_comes_out_once_although_a_worker_is_killed(cluster, edge, events, wait_until):
    address, workers = cluster
    for town in TOWNS:
        write_report(Path("in", f"{town}.md"), town)
    edit(Path("in/Fenwold.md"), "## Costs", "![The harbour branch](img/branch.png)\n\n## Costs")
    Path("in/img").mkdir()
    Image.effect_noise((800, 600), 50).save("in/img/branch.png")
    Image.new("RGB", (50, 50), "red").save("cover.png")
    edge.delay = 0.1
    options = {"cluster": address, "minutes": 0.5, "tts": "edge", "tts_concurrency": 3, "cover": "cover.png"}

    with ThreadPoolExecutor(1) as background:
        batch = background.submit(deercast.convert_many, ["in"], "out", progress=events.append, **options)
        wait_until(lambda: batch.done() or (any(event.type == "ended" for event in events) and edge.active))
        workers[0].kill()
        assert not batch.done(), batch.result()
        results = batch.result()

    assert [(result.status, result.error) for result in results] == [("finished", None)] * 6
    assert sorted(event.run for event in events if event.type == "ended") == TOWNS
    assert sorted(path.name for path in Path("out").iterdir()) == [*TOWNS, "summary.json"]
    for town, result in zip(TOWNS, results, strict=True):
        assert town in result.files["podcast.vtt"].read_text("utf-8")
        assert read_json(result.files["run.json"])["inputs"] == [str(Path("in", f"{town}.md").resolve())]
        assert not (result.folder / "versions").exists()
    assert len(list(Path("out/Fenwold/figures").iterdir())) == 1
    assert max(request.concurrent for request in edge.requests) <= 3

    edit(Path("out/Dunmere/script.json"), "Dunmere", "Gullhaven")
    again = deercast.convert_many(["in"], "out", **options)
    assert [result.folder.name for result in again if result.status != "unchanged"] == ["Dunmere"]
    assert "Gullhaven" in Path("out/Dunmere/podcast.vtt").read_text("utf-8")


def test_local_refuses_a_cluster_elsewhere(report):
    with pytest.raises(deercast.UsageError, match="--local"):
        deercast.convert_many([report], "out", cluster="tls://scheduler.invalid:8786", local=True)
