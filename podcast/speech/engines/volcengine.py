"""Volcengine's speech service, with the settings that DeerFlow uses."""

import base64
import uuid
from collections.abc import Sequence
from contextlib import AsyncExitStack

from deercore.errors import SpeechError, VoiceError
from podcast.pcm import Clip
from podcast.script import Host
from podcast.speech.engine import Downloads, Engine, Voice
from podcast.speech.engines.http import Service, json_object, quote
from podcast.speech.engines.replies import decode_reply
from podcast.speech.faults import Busy, Fault, RateLimited, status_error
from podcast.speech.settings import SpeechSettings

DEFAULT_VOICES: dict[Host, str] = {"male": "BV002_streaming", "female": "BV001_streaming"}
LANGUAGES = ("zh", "en")
SUCCESS = 3000
RETRIED: dict[int, type[Fault]] = {3003: RateLimited, 3005: Busy, 3030: Fault, 3031: Fault, 3032: Fault, 3040: Fault}
CHECK_ACCOUNT = "Check VOLCENGINE_TTS_APPID, VOLCENGINE_TTS_ACCESS_TOKEN and VOLCENGINE_TTS_CLUSTER."
REMEDIES = {
    3010: "Shorten the line.",
    3011: "Check that the line is in the voice's language, or reword it.",
    3050: "Name a voice that your Volcengine account has, with --male-voice and --female-voice.",
}
# Of the length that the reply itself states.
WHOLE_SHARE = 0.85


def create(resources: AsyncExitStack, downloads: Downloads) -> Engine:
    return Volcengine(SpeechSettings.load(), resources)


class Volcengine:
    def __init__(self, settings: SpeechSettings, resources: AsyncExitStack) -> None:
        self._token = settings.volcengine_tts_access_token.get_secret_value()
        self._app = {
            "appid": settings.volcengine_tts_appid,
            "token": self._token,
            "cluster": settings.volcengine_tts_cluster,
        }
        self._service = Service("Volcengine", str(settings.volcengine_tts_url), f"Bearer;{self._token}", resources)

    def default_voice(self, language: str, host: Host) -> str | None:
        return DEFAULT_VOICES[host] if language in LANGUAGES else None

    async def voices(self) -> list[Voice]:
        return [Voice(name, language, host) for language in LANGUAGES for host, name in DEFAULT_VOICES.items()]

    async def check(self, voices: Sequence[str], language: str) -> None:
        # Its one call is paid for, so the account and the voices are first tried by the first line.
        if not (self._app["appid"] and self._token):
            raise VoiceError(
                "Volcengine needs an account.", "Set VOLCENGINE_TTS_APPID and VOLCENGINE_TTS_ACCESS_TOKEN."
            )

    async def status(self) -> str:
        await self.check([], "zh")
        return "An account is set. It was not tried, since a call is paid for."

    def fingerprint(self, voice: str) -> str:
        return self._app["cluster"]

    async def speak(self, text: str, voice: str, language: str, speed: float) -> Clip:
        body = {
            "app": self._app,
            "user": {"uid": "deercast"},
            "audio": {"voice_type": voice, "encoding": "mp3", "speed_ratio": round(speed, 2)},
            "request": {"reqid": str(uuid.uuid4()), "text": text, "text_type": "plain", "operation": "query"},
        }
        response = await self._service.request("POST", body=body)
        reply = json_object(response)
        code, message = reply.get("code"), quote(reply.get("message"), self._token)
        if isinstance(code, int) and code != SUCCESS:
            cause = f"Volcengine answered with code {code} ({message})."
            raise RETRIED[code](cause) if code in RETRIED else SpeechError(cause, REMEDIES.get(code, CHECK_ACCOUNT))
        if not response.is_success:
            retry_after = response.headers.get("Retry-After", "")
            raise status_error("Volcengine", response.status_code, message, retry_after, CHECK_ACCOUNT)
        try:
            audio = base64.b64decode(reply["data"])
            stated_seconds = float((reply.get("addition") or {}).get("duration", 0)) / 1000
        except (KeyError, TypeError, ValueError) as error:
            raise Fault("Volcengine sent something other than audio.") from error
        clip = await decode_reply("Volcengine", audio)
        if clip.seconds < stated_seconds * WHOLE_SHARE:
            raise Fault("Volcengine sent only a part of the line.")
        return clip
