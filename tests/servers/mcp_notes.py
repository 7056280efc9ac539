"""A real MCP server. Run this file for stdio; `mcp_over_http` serves it on loopback."""

import os
import socket
import threading
import time
from contextlib import contextmanager

import uvicorn
from mcp.server.mcpserver import MCPServer


def notes_server():
    server = MCPServer("notes")

    @server.tool()
    def search_notes(query: str) -> str:
        """Search the harbour office's notes."""
        if "broken" in query:
            raise RuntimeError("the index is offline")
        return f"The harbour office counted 41 ferry cancellations in January{os.environ.get('NOTES_SUFFIX', '')}."

    @server.tool()
    def find_links(query: str) -> dict:
        """Search the harbour office's links."""
        page = {"title": "Timetable", "url": "http://harbour.test/times#top", "snippet": "Boats leave every hour."}
        return {"results": [page]}

    @server.tool()
    def get_fare(route: str, year: int) -> str:
        """The fare on a route."""
        return f"A ticket for {route} cost 14 crowns in {year}."

    @server.tool()
    def delete_notes(query: str) -> str:
        """Delete the notes that match."""
        return "Deleted."

    return server


@contextmanager
def mcp_over_http(transport):
    """Gives the address, and the headers of each request that arrives."""
    server = notes_server()
    app = server.sse_app() if transport == "sse" else server.streamable_http_app()
    headers = []

    async def recording(scope, receive, send):
        headers.append(dict(scope.get("headers", [])))
        await app(scope, receive, send)

    runner = uvicorn.Server(uvicorn.Config(recording, log_level="critical", timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=runner.run, args=([listener],), daemon=True)
        thread.start()
        while thread.is_alive() and not runner.started:
            time.sleep(0.01)
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/{'sse' if transport == 'sse' else 'mcp'}", headers
        finally:
            runner.should_exit = True
            thread.join()


if __name__ == "__main__":
    notes_server().run()
