import socket
import threading
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
import uvicorn

from deercast.web.library import ACTIVE
from deercast.web.server import create_app
from deercast.web.site import Site


class Client(httpx.Client):
    def start(self, **order):
        response = self.post("/api/runs", json=order)
        assert response.status_code == 202, response.text
        return f"/api/runs/{response.json()['id']}"

    def settled(self, run):
        """The run, once it needs nothing more from the server."""
        with self.stream("GET", f"{run}/events") as events:
            for line in events.iter_lines():
                if '"status":"waiting"' in line:
                    break
        info = self.get(run).json()
        assert info["status"] == "waiting" or info["status"] not in ACTIVE
        return info


@pytest.fixture
def serve(edge, wait_until):
    """Starts a real server on loopback and gives a client of it."""
    with ExitStack() as stack:

        def start(**site):
            listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            config = uvicorn.Config(
                create_app(Site(Path("out"), **site)), log_level="warning", timeout_graceful_shutdown=1
            )
            server = uvicorn.Server(config)
            thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
            thread.start()
            stack.callback(thread.join, 30)
            stack.callback(setattr, server, "should_exit", True)
            wait_until(lambda: server.started)
            return stack.enter_context(Client(base_url=f"http://127.0.0.1:{listener.getsockname()[1]}", timeout=180))

        yield start


@pytest.fixture
def api(serve):
    return serve()


@pytest.fixture
def text(report):
    return report.read_text("utf-8")
