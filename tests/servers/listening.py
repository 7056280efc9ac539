"""What the plain HTTP stand-ins share."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class QuietHandler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


class _Listener(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def listening(handler):
    """Serves on a free loopback port, and gives its address."""
    with _Listener(("127.0.0.1", 0), handler) as listener:
        threading.Thread(target=listener.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{listener.server_port}"
        finally:
            listener.shutdown()
