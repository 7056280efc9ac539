"""A loopback server that speaks Edge's read-aloud protocol. Its `env` points deercast at it.

Faults: "close" and "stall" midway; "short-audio" and "short-text", which end the turn properly; "no-audio"; "garbage".
"""

import asyncio
import json
import re
from collections.abc import Callable
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from aiohttp import web

from podcast.speech.engines.edge_voices import DEFAULT_VOICES
from tests.servers.speech import Service, serve

CHUNK_BYTES = 16_000
TICKS = 10_000_000
VOICES = [
    *({"ShortName": pair[0], "Gender": "Male"} for pair in DEFAULT_VOICES.values()),
    *({"ShortName": pair[1], "Gender": "Female"} for pair in DEFAULT_VOICES.values()),
    {"ShortName": "en-GB-RyanNeural", "Gender": "Male"},
    {"ShortName": "en-GB-SoniaNeural", "Gender": "Female"},
    {"ShortName": "en-US-EmmaMultilingualNeural", "Gender": "Female"},
]


@dataclass
class Edge(Service):
    # Gives the HTTP status with which to refuse a handshake, or None.
    refuse: Callable[["Edge"], int | None] = lambda server: None
    handshake_delay: float = 0
    handshakes: int = 0
    sockets: int = 0

    @property
    def env(self):
        return {"DEERCAST_EDGE_URL": self.url}

    async def connect(self, http_request):
        self.handshakes += 1
        if status := self.refuse(self):
            return web.Response(status=status)
        await asyncio.sleep(self.handshake_delay)
        socket = web.WebSocketResponse(compress=False)
        self.sockets += 1
        try:
            await socket.prepare(http_request)
            with suppress(ConnectionError):
                async for message in socket:
                    if "Path:ssml" in message.data:
                        await self.answer(socket, message.data.partition("\r\n\r\n")[2])
        finally:
            self.sockets -= 1
        return socket

    async def answer(self, socket, ssml):
        voice = ElementTree.fromstring(ssml)[0]
        name = "-".join(re.search(r"\((.+), (.+)\)", voice.get("name")).groups())
        with self.serving(voice[0].text or "", name, 1 + int(voice[0].get("rate")[:-1]) / 100) as request:
            fault = self.fault(request)
            await asyncio.sleep(self.delay)
            await socket.send_str(_text_frame("turn.start", {}))
            if fault != "no-audio" and any(map(str.isalnum, request.text)):
                await self.send_speech(socket, request, fault)
            if fault == "stall":
                await socket.receive()
            if fault in ("close", "stall"):
                await socket.close()
            else:
                await socket.send_str(_text_frame("turn.end", {}))

    async def send_speech(self, socket, request, fault):
        text, seconds, audio = request.text, self.seconds(request), self.audio(request)
        if fault == "short-text":
            text, seconds = text[: len(text) // 2], seconds / 2
        if fault in ("close", "stall", "short-audio", "short-text"):
            audio = audio[: len(audio) // 2]
        if fault == "garbage":
            audio = b"<html>Sign in to this network</html>"
        mark = {"Offset": TICKS // 10, "Duration": round(seconds * TICKS), "text": {"Text": escape(text)}}
        await socket.send_str(_text_frame("audio.metadata", {"Metadata": [{"Type": "SentenceBoundary", "Data": mark}]}))
        header = b"X-RequestId:0\r\nContent-Type:audio/mpeg\r\nPath:audio\r\n"
        for start in range(0, len(audio), CHUNK_BYTES):
            await socket.send_bytes(len(header).to_bytes(2, "big") + header + audio[start : start + CHUNK_BYTES])


def _text_frame(path, body):
    return f"X-RequestId:0\r\nContent-Type:application/json\r\nPath:{path}\r\n\r\n{json.dumps(body)}"


async def _list_voices(request):
    return web.json_response(VOICES)


@contextmanager
def edge_server(**behaviour):
    server = Edge(**behaviour)
    with serve([web.get("/v1", server.connect), web.get("/voices/list", _list_voices)]) as address:
        server.url = f"ws://{address}/v1?TrustedClientToken=x"
        yield server
