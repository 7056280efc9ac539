"""What the stand-in speech services share: a voice, a request log, and a server on a thread of its own."""

import asyncio
import io
import threading
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache

import av
import numpy as np
from aiohttp import web

from deercore.language import HAN
from podcast.pace import speech_seconds

RATE = 24_000
# One MP3 frame at 24 kHz and 48 kbit/s.
FRAME_BYTES, FRAME_SECONDS = 144, 0.024
LOOP_SECONDS = 6
SILENT_FRAMES = 6


@dataclass
class Request:
    text: str
    voice: str
    speed: float
    # 1 for the first time that this text is asked for.
    attempt: int
    # Requests being served when it came, itself included.
    concurrent: int
    body: dict = field(default_factory=dict)
    headers: dict = field(default_factory=dict)


@dataclass
class Service:
    delay: float = 0
    # Names what goes wrong with a request; None where nothing does. Each server lists the faults that it knows.
    fault: Callable[[Request], object] = lambda request: None
    # How much faster than the nominal pace its voices are.
    pace: float = 1
    url: str = ""
    requests: list[Request] = field(default_factory=list)
    active: int = 0

    @property
    def texts(self):
        return [request.text for request in self.requests]

    @contextmanager
    def serving(self, text, voice, speed, **details):
        self.active += 1
        self.requests.append(Request(text, voice, speed, self.texts.count(text) + 1, self.active, **details))
        try:
            yield self.requests[-1]
        finally:
            self.active -= 1

    def seconds(self, request):
        return speech_seconds(request.text, "zh" if HAN.search(request.text) else "en") / request.speed / self.pace

    def audio(self, request):
        """An MP3 as long as the text, with silence at both ends. Cut from ready frames, so it costs nothing."""
        silence, sound = _frames(sum(request.voice.encode()) % 3)
        size = max(round(self.seconds(request) / FRAME_SECONDS), 4) * FRAME_BYTES
        return silence + (sound * (size // len(sound) + 1))[:size] + silence


@cache
def _frames(voice):
    """Encoded silence, and a loop of buzzing syllables whose pitch and level differ by voice."""
    time = np.arange(LOOP_SECONDS * RATE) / RATE
    phase = 2 * np.pi * np.cumsum((110 + 50 * voice) * (1 + 0.1 * np.sin(2 * np.pi * time / 2))) / RATE
    buzz = sum(np.sin(harmonic * phase) / harmonic for harmonic in range(1, 16))
    syllables = 0.15 + np.sin(np.pi * 4.5 * time) ** 2 * (0.7 + 0.15 * np.sin(2 * np.pi * time / 1.5))
    sound = _encode(buzz * syllables * (0.16 + 0.06 * voice))
    return _encode(np.zeros(RATE))[: SILENT_FRAMES * FRAME_BYTES], sound[3 * FRAME_BYTES : -3 * FRAME_BYTES]


def _encode(samples):
    file = io.BytesIO()
    with av.open(file, "w", format="mp3", options={"write_xing": "0", "id3v2_version": "0"}) as container:
        # With no bit reservoir, any run of frames is a valid stream.
        stream = container.add_stream("libmp3lame", RATE, {"reservoir": "0"}, layout="mono", bit_rate=48_000)
        frame = av.AudioFrame.from_ndarray(samples.astype(np.float32)[None], format="fltp", layout="mono")
        frame.sample_rate = RATE
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


@contextmanager
def serve(routes):
    """Serves aiohttp routes on loopback, and gives the host and port."""
    app = web.Application()
    app.add_routes(routes)
    runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1)
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()

    def wait(work):
        return asyncio.run_coroutine_threadsafe(work, loop).result()

    try:
        wait(runner.setup())
        wait(web.TCPSite(runner, "127.0.0.1", 0).start())
        yield f"127.0.0.1:{runner.addresses[0][1]}"
    finally:
        wait(runner.cleanup())
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
