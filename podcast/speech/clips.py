"""Trimming, joining and storing clips."""

from collections.abc import Sequence

import numpy as np

from podcast.pcm import FULL_SCALE, Clip

# Silence is 40 dB under the clip's peak, or under -60 dB whatever the peak.
SILENCE_SHARE = 0.01
SILENCE_FLOOR = FULL_SCALE // 1000
# Left at each end, for soft consonants.
MARGIN_SECONDS = 0.03
RATE_BYTES = 4
NO_SOUND = Clip(np.zeros(0, np.int16), 24_000)


def trim(clip: Clip) -> Clip:
    """The clip without the silence at its ends."""
    level = np.abs(clip.samples.astype(np.int32))
    loud = np.flatnonzero(level > max(level.max(initial=0) * SILENCE_SHARE, SILENCE_FLOOR))
    if not len(loud):
        return NO_SOUND
    margin = round(MARGIN_SECONDS * clip.rate)
    return Clip(clip.samples[max(loud[0] - margin, 0) : loud[-1] + margin], clip.rate)


def join(clips: Sequence[Clip], pauses: Sequence[float]) -> Clip:
    """One voice's clips, each but the last followed by its pause in seconds."""
    if not clips:
        return NO_SOUND
    rate = clips[0].rate
    parts = []
    for clip, pause in zip(clips, pauses, strict=True):
        parts += [clip.samples, np.zeros(round(pause * rate), np.int16)]
    return Clip(np.concatenate(parts[:-1]), rate)


def pack(clip: Clip) -> bytes:
    return clip.rate.to_bytes(RATE_BYTES, "little") + clip.samples.astype("<i2").tobytes()


def unpack(data: bytes) -> Clip:
    return Clip(np.frombuffer(data, "<i2", offset=RATE_BYTES), int.from_bytes(data[:RATE_BYTES], "little"))
