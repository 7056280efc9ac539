"""A loopback server with OpenAI's /audio/speech. Its `env` points deercast at it.

Faults: a whole `web.Response`; an HTTP status; "close" midway; "stall"; "short-audio"; "garbage".
"""

import asyncio
from contextlib import contextmanager

from aiohttp import web

from tests.servers.speech import Service, serve

KEY = "speech-secret"


class SpeechServer(Service):
    @property
    def env(self):
        return {"DEERCAST_SPEECH_URL": self.url, "DEERCAST_SPEECH_MODEL": "reader-1", "DEERCAST_SPEECH_KEY": KEY}

    async def synthesise(self, http_request):
        body = await http_request.json()
        with self.serving(
            body["input"], body["voice"], body["speed"], body=body, headers=dict(http_request.headers)
        ) as request:
            fault = self.fault(request)
            if isinstance(fault, web.Response):
                return fault
            if isinstance(fault, int):
                return web.json_response({"error": {"message": "not this time"}}, status=fault)
            await asyncio.sleep(3600 if fault == "stall" else self.delay)
            audio = b"<html>Sign in to this network</html>" if fault == "garbage" else self.audio(request)
            half = audio[: len(audio) // 2]
            if fault != "close":
                return web.Response(body=half if fault == "short-audio" else audio, content_type="audio/mpeg")
            response = web.StreamResponse(headers={"Content-Length": str(len(audio))})
            await response.prepare(http_request)
            await response.write(half)
            http_request.transport.close()
            return response


async def _list_models(request):
    known = request.headers.get("Authorization") == f"Bearer {KEY}"
    return web.json_response({"data": []}, status=200 if known else 401)


@contextmanager
def openai_speech_server(**behaviour):
    server = SpeechServer(**behaviour)
    with serve([web.post("/v1/audio/speech", server.synthesise), web.get("/v1/models", _list_models)]) as address:
        server.url = f"http://{address}/v1"
        yield server
