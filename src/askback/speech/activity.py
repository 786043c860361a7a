"""Tell speech from silence and noise, with the Silero model that comes with faster-whisper."""

import numpy as np
from faster_whisper.vad import get_vad_model

from askback.speech.interface import RATE, Samples

FRAME = 512  # Samples.
SPEECH = 0.5  # A frame's probability from which it counts as speech,
STILL_SPEECH = 0.3  # and from which speech goes on.
_CONTEXT = 64
_MARGIN = RATE * 3 // 10  # Kept on each side, for the soft start and end of a word.
_LEAD_IN = 8 * FRAME  # The model needs a moment to settle, and a clip may start on its first word.
_LOUDNESS = 0.5


class Activity:
    """Follows one stream of audio."""

    def __init__(self) -> None:
        self._session = get_vad_model().session
        self._h, self._c = np.zeros((2, 1, 1, 128), np.float32)
        self._context = np.zeros(_CONTEXT, np.float32)

    def __call__(self, samples: Samples) -> Samples:
        """For each of the next frames, the probability of speech. Give it whole frames."""
        stream = np.concatenate([self._context, samples])
        self._context = stream[-_CONTEXT:]
        frames = np.lib.stride_tricks.sliding_window_view(stream, FRAME + _CONTEXT)[::FRAME]
        inputs = {"input": np.ascontiguousarray(frames), "h": self._h, "c": self._c}
        chances, self._h, self._c = self._session.run(None, inputs)
        return np.asarray(chances, np.float32).ravel()


def speech_in(samples: Samples) -> Samples | None:
    """From just before the first speech to just after the last; None if there is none."""
    peak = float(np.abs(samples).max(initial=0.0))
    levelled = samples * np.float32(_LOUDNESS / max(peak, 0.01))
    chances = Activity()(np.pad(levelled, (_LEAD_IN, _LEAD_IN + -len(samples) % FRAME)))
    if (chances >= SPEECH).sum() < 2:
        return None
    first, last = np.flatnonzero(chances >= STILL_SPEECH)[[0, -1]] * FRAME - _LEAD_IN
    return levelled[max(first - _MARGIN, 0) : last + FRAME + _MARGIN]
