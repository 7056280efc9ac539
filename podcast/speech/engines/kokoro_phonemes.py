"""Text to the phonemes that Kokoro was trained on."""

import re
from functools import cache
from typing import cast

from onnxruntime import InferenceSession
from piper import PiperConfig, PiperVoice
from piper.config import PhonemeType

from podcast.speech.spoken.acronyms import FOR_ESPEAK
from podcast.speech.spoken.rules import apply, rule

# Kokoro has one symbol for each of these pairs.
PAIRS = {"aɪ": "I", "aʊ": "W", "eɪ": "A", "oʊ": "O", "əʊ": "Q", "ɔɪ": "Y", "dʒ": "ʤ", "tʃ": "ʧ"}
ENGLISH = {**PAIRS, "ɚ": "əɹ", "ɐ": "ə", "r": "ɹ", "ɹɹ": "ɹ", "ʲ": "", "x": "k", "ɬ": "l", "ʔn̩": "tᵊn", "əl": "ᵊl"}
AMERICAN = {**ENGLISH, "ɜːɹ": "ɜɹ", "ɜː": "ɜɹ", "ː": "", "ɾ": "T", "ʔ": "t", "o": "ɔ"}
RESPELLINGS = {"en-us": AMERICAN, "en": {**ENGLISH, "eə": "ɛː"}}
OTHER_LANGUAGES = {**PAIRS, "dz": "ʣ", "ts": "ʦ"}
CHINESE_MARKS = str.maketrans({"，": ", ", "、": ", ", "。": ". ", "！": "! ", "？": "? ", "：": ": ", "；": "; "})
# Outside the words that it knows, pypinyin gives a character one reading, which for these is often the wrong one.
# Each is swapped for a character that has only the right one. The text has a space between words.
READINGS = [
    rule(r"(?<!\S)长(?![大辈得成者官子女相出高])|(?<=[片时总])长(?!\S)", "常"),
    rule(r"(?<=[^\s因])为(?!\S)|(?<!\S)为(?=[准例主]| [零一二两三四五六七八九十百负])", "围"),
    rule(r"(?<=[偏喜嗜爱])好", "浩"),
    rule(r"(?<= )地(?= )", "的"),
    rule(r"(?<!\S)重(?=[塑构启组建写置试])", "虫"),
]


def espeak_phonemes(text: str, espeak_voice: str) -> str:
    if espeak_voice.startswith("en"):
        text = apply(FOR_ESPEAK, text)
    said = " ".join("".join(sentence) for sentence in _front_end(espeak_voice).phonemize(text))
    table = RESPELLINGS.get(espeak_voice, OTHER_LANGUAGES)
    return re.sub("|".join(sorted(table, key=len, reverse=True)), lambda match: table[match[0]], said)


def chinese_phonemes(text: str) -> str:
    """misaki's own entry point would pass English terms on as if their letters were phonemes."""
    import rjieba
    from misaki.zh import ZHG2P

    said = []
    for han, english, marks in re.findall(r"([\u4e00-\u9fff]+)|([A-Za-z\d](?:[A-Za-z\d.' -]*[A-Za-z\d])?)|(.)", text):
        if han:
            said += [f" {ZHG2P.word2ipa(word)}" for word in apply(READINGS, " ".join(rjieba.cut(han))).split()]
        else:
            said += [f" {espeak_phonemes(english, 'en-us')}" if english else marks.translate(CHINESE_MARKS)]
    return " ".join("".join(said).split())


@cache
def _front_end(espeak_voice: str) -> PiperVoice:
    # espeak-ng has one state a process. Going through a Piper voice, which needs no model for this, shares its lock.
    config = PiperConfig(0, 1, 0, espeak_voice, {}, PhonemeType.ESPEAK)
    return PiperVoice(cast(InferenceSession, None), config)
