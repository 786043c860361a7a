"""A noisy telephone line, for simulated callers."""

import numpy as np

from askback.speech.audio import resample
from askback.speech.interface import Clip, Samples

LINE_RATE = 8_000
_MU, _LEVELS = 255, 127
_PAUSE = LINE_RATE * 3 // 10  # Before and after the speech.


def down_the_line(clip: Clip, snr: float | None, random: np.random.Generator) -> Samples:
    """At 8 kHz, with white noise `snr` decibels below the speech, and 8-bit µ-law."""
    speech = resample(clip, LINE_RATE)
    speech = speech * 0.5 / max(np.abs(speech).max(), 1e-6)
    line = np.pad(speech, _PAUSE)
    if snr is not None:
        line += random.normal(0, np.sqrt(np.mean(speech**2) / 10 ** (snr / 10)), len(line))
    coded = np.round(_LEVELS * np.log1p(_MU * np.abs(line).clip(0, 1)) / np.log1p(_MU))
    decoded = np.sign(line) * np.expm1(coded / _LEVELS * np.log1p(_MU)) / _MU
    return resample(Clip(decoded.astype(np.float32), LINE_RATE))
