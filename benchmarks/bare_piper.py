"""The baseline of speech_piper: Piper alone, with its defaults, speaks a script line by line and keeps nothing."""

import json
import sys
from pathlib import Path

from piper import PiperVoice

if __name__ == "__main__":
    script, male, female = sys.argv[1:]
    voices = {"male": PiperVoice.load(male), "female": PiperVoice.load(female)}
    for line in json.loads(Path(script).read_bytes())["lines"]:
        list(voices[line["speaker"]].synthesize(line["text"]))
