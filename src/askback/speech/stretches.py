"""Find the stretches of voice between an utterance's pauses, however short those are."""

import numpy as np
from scipy.signal import butter, sosfilt

from askback.speech.interface import RATE, Samples

_STEP = RATE // 100
_VOWELS = butter(2, (150, 1200), "band", fs=RATE, output="sos")
_QUIET, _CLEAR = -55.0, -38.0  # Decibels from the peak: a pause, and a vowel,
_ABOVE_NOISE = (6.0, 12.0)  # or this far above the noise, if that is more.
_PAUSE, _VOWEL = 4, 5  # The steps that each lasts at least.


def stretches_in(speech: Samples) -> list[tuple[int, int]]:
    """The first and last sample of each. A click, or the end of "six", has no vowel and is none."""
    steps = sosfilt(_VOWELS, speech)[: len(speech) // _STEP * _STEP].reshape(-1, _STEP)
    level = 10 * np.log10(np.square(steps).mean(axis=1) + 1e-12)
    level -= level.max()
    quiet, clear = np.maximum((_QUIET, _CLEAR), np.percentile(level, 10) + np.array(_ABOVE_NOISE))
    runs: list[tuple[int, int]] = []
    for start, end in np.flatnonzero(np.diff(np.r_[0, level > quiet, 0])).reshape(-1, 2).tolist():
        joins = runs and start - runs[-1][1] < _PAUSE
        runs.append((runs.pop()[0] if joins else start, end))
    return [(a * _STEP, b * _STEP) for a, b in runs if (level[a:b] > clear).sum() >= _VOWEL]
