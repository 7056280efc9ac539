"""Piper: small, quick local voices in many languages."""

import json
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

from piper import PiperConfig, PiperVoice, SynthesisConfig

from deercore.errors import VoiceError
from deercore.language import base_language
from podcast.pace import SENTENCE_PAUSE_SECONDS
from podcast.pcm import Clip, to_int16
from podcast.script import HOSTS, Host
from podcast.speech import clips
from podcast.speech.downloads import ModelFiles, stamp
from podcast.speech.engine import TRAITS, Downloads, Engine, Voice
from podcast.speech.engines.onnx import damaged, in_worker, session
from podcast.speech.spoken.acronyms import FOR_ESPEAK
from podcast.speech.spoken.rules import apply, rule

# Male, then female. A speaker of a model that has several follows a colon.
DEFAULT_VOICES: dict[str, tuple[str | None, str | None]] = {
    "ca": ("ca_ES-upc_pau-x_low", "ca_ES-upc_ona-medium"),
    "cs": ("cs_CZ-jirka-medium", "cs_CZ-kasandra-medium"),
    "cy": ("cy_GB-bu_tts-medium:gwryw-gogledd-pro", "cy_GB-bu_tts-medium:benyw-de-pro"),
    "de": ("de_DE-thorsten-medium", "de_DE-kerstin-medium"),
    "en": ("en_US-john-medium", "en_US-ljspeech-medium"),
    "es": ("es_ES-sharvard-medium:M", "es_ES-sharvard-medium:F"),
    "et": ("et_EE-news-medium:Albert", "et_EE-news-medium:Mari"),
    "fr": ("fr_FR-tom-medium", "fr_FR-siwis-medium"),
    "hi": ("hi_IN-pratham-medium", "hi_IN-priyamvada-medium"),
    "hu": ("hu_HU-imre-medium", "hu_HU-anna-medium"),
    "is": ("is_IS-steinn-medium", "is_IS-salka-medium"),
    "it": ("it_IT-riccardo-x_low", "it_IT-paola-medium"),
    "ja": ("ja_JP-hi_fi_captain-medium:male", "ja_JP-hi_fi_captain-medium:female"),
    "kk": ("kk_KZ-issai-high:ISSAI_KazakhTTS_M1_Iseke", "kk_KZ-issai-high:ISSAI_KazakhTTS_F1_Raya"),
    "nl": ("nl_NL-pim-medium", "nl_BE-nathalie-medium"),
    "pl": ("pl_PL-darkman-medium", "pl_PL-gosia-medium"),
    "ru": ("ru_RU-dmitri-medium", "ru_RU-irina-medium"),
    "sv": ("sv_SE-nst-medium", "sv_SE-lisa-medium"),
    "te": ("te_IN-venkatesh-medium", "te_IN-padmavathi-medium"),
    "uk": ("uk_UA-ukrainian_tts-medium:mykyta", "uk_UA-ukrainian_tts-medium:lada"),
    "ur": ("ur_PK-fasih-medium", "ur_PK-aegis_female-medium"),
    # Its other Chinese voices need a front end that brings PyTorch.
    "zh": (None, "zh_CN-huayan-medium"),
}
# The module and the extra of piper-tts that a kind of phoneme needs.
FRONT_ENDS = {"pinyin": ("g2pw", "zh"), "japanese": ("pyopenjtalk", "ja"), "thai": ("tltk", "th")}
MAX_LISTED_SPEAKERS = 10
# This voice swallows number words, so that 66,400 is heard as 66.4. It says their syllables when they stand apart.
RESPELLINGS = {
    "en_US-john-medium": [
        rule(r"(?i)\bthousand\b", "thow zand"),
        rule(r"(?i)\bhundred\b", "hun dread"),
        rule(r"(?i)\b(twen|thir|for|fif|six|seven|nine)ty-", lambda found: f"{found[1]}tee "),
    ]
}


@dataclass(frozen=True)
class Model:
    path: Path
    stamp: str
    config: PiperConfig
    speaker_id: int | None

    @cached_property
    def voice(self) -> PiperVoice:
        """Loaded by the first line that is not in the cache."""
        return PiperVoice(session(self.path, self.stamp), self.config)


def create(resources: AsyncExitStack, downloads: Downloads) -> Engine:
    return Piper(ModelFiles("rhasspy/piper-voices", "DEERCAST_PIPER_VOICES", downloads))


class Piper:
    def __init__(self, files: ModelFiles) -> None:
        self._files = files
        self._models: dict[str, Model] = {}

    def default_voice(self, language: str, host: Host) -> str | None:
        return DEFAULT_VOICES.get(language, (None, None))[HOSTS.index(host)]

    async def voices(self) -> list[Voice]:
        if self._files.folder:
            names = [path.stem for path in sorted(self._files.folder.glob("*.onnx"))]
        else:
            index = json.loads((await self._files.fetch("voices.json", "Piper's list of voices")).read_bytes())
            names = []
            for name, entry in index.items():
                speakers = entry["speaker_id_map"]
                names += [f"{name}:{s}" for s in speakers] if 0 < len(speakers) <= MAX_LISTED_SPEAKERS else [name]
        genders = {name: host for pair in DEFAULT_VOICES.values() for host, name in zip(HOSTS, pair, strict=True)}
        return [Voice(name, _language_of(name), genders.get(name, "")) for name in names]

    async def check(self, voices: Sequence[str], language: str) -> None:
        # Every small file first, so that no model is downloaded for a pair that cannot speak.
        configs = {voice: await self._config(voice, language) for voice in voices}
        for voice, config in configs.items():
            path = await self._files.fetch(_model_file(voice), f"Piper's voice {voice}")
            self._models[voice] = Model(path, stamp(path), config, config.speaker_id_map.get(voice.partition(":")[2]))

    async def status(self) -> str:
        english = filter(None, DEFAULT_VOICES["en"])
        return " ".join(self._files.status(_model_file(voice), f"The English voice {voice}") for voice in english)

    def fingerprint(self, voice: str) -> str:
        return self._models[voice].stamp

    async def speak(self, text: str, voice: str, language: str, speed: float) -> Clip:
        return await in_worker(lambda: _synthesise(self._models[voice], text, speed))

    async def _config(self, voice: str, language: str) -> PiperConfig:
        listing = f"`deercast voices --tts piper --language {language}` lists its voices."
        if _language_of(voice) not in (language, "") or not (_language_of(voice) or self._files.folder):
            raise VoiceError(f"Piper has no voice {voice} for this language.", listing)
        path = await self._files.fetch(f"{_model_file(voice)}.json", f"Piper's voice {voice}")
        try:
            config = PiperConfig.from_dict(json.loads(path.read_bytes()))
        except (ValueError, KeyError, TypeError) as error:
            raise damaged(path) from error
        if (speaker := voice.partition(":")[2]) and speaker not in config.speaker_id_map:
            raise VoiceError(f"Piper's voice {voice} has no speaker {speaker}.", listing)
        module, extra = FRONT_ENDS.get(config.phoneme_type.value, ("piper", ""))
        if not find_spec(module):
            raise VoiceError(f"Piper's voice {voice} needs a front end.", f'Run: pip install "piper-tts[{extra}]"')
        return config


def _language_of(voice: str) -> str:
    """Empty for a voice of the user's own, which may have any name."""
    return base_language(voice) if TRAITS["piper"].names_voice(voice) else ""


def _model_file(voice: str) -> str:
    name = voice.partition(":")[0]
    return f"{base_language(name)}/{name.replace('-', '/')}/{name}.onnx"


def _synthesise(model: Model, text: str, speed: float) -> Clip:
    if model.config.espeak_voice.startswith("en"):
        text = apply(FOR_ESPEAK, text)
    text = apply(RESPELLINGS.get(model.path.stem, []), text)
    # Normalising would lift each sentence to full scale, however softly it is meant.
    settings = SynthesisConfig(model.speaker_id, model.config.length_scale / speed, normalize_audio=False)
    sentences = model.voice.synthesize(text, settings)
    parts = [Clip(to_int16(sentence.audio_float_array), sentence.sample_rate) for sentence in sentences]
    said = [part for part in map(clips.trim, parts) if part.seconds]
    return clips.join(said, [SENTENCE_PAUSE_SECONDS / speed] * len(said))
