"""Runs `convert` and `serve` from the environment of this Python, in an empty folder and on loopback."""

import json
import os
import re
import subprocess
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, build_opener

DEERCAST = str(Path(sysconfig.get_path("scripts"), "deercast"))
SECONDS_ALLOWED = 600


def try_convert() -> None:
    command = [DEERCAST, "convert", "--sample", "en", "--local", "--minutes", "1", "--json"]
    result = json.loads(subprocess.check_output(command, timeout=SECONDS_ALLOWED))
    assert {"podcast.mp3", "slides.pptx"} <= result["files"].keys(), result
    assert 45 < result["audio_seconds"] < 75, result


def try_serve() -> None:
    command = [DEERCAST, "serve", "--local", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            said = ""
            while not (address := re.search(r"http://127\.0\.0\.1:\d+", said)):
                line = server.stderr.readline()
                assert line, f"The server stopped:\n{said}"
                said += line
            direct = build_opener(ProxyHandler({}))
            expected = {"/": b"deercast", "/api/runs": b"podcast.mp3", "/feed.xml": b"<enclosure"}
            for path, content in expected.items():
                with direct.open(address[0] + path, timeout=SECONDS_ALLOWED) as reply:
                    assert content in reply.read(), path
        finally:
            server.kill()


if __name__ == "__main__":
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.chdir(folder)
        os.environ |= {"DEERCAST_CACHE": str(Path(folder, "cache")), "OPENAI_MODEL": "", "DEERCAST_AUTH": ""}
        try_convert()
        try_serve()
    print("convert and serve work.")
