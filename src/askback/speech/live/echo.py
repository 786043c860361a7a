"""Keep the agent from hearing itself through a loudspeaker."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from askback.speech.activity import FRAME
from askback.speech.interface import Samples
from askback.speech.live.device import frames_in

_BANDS = (2, 8, 16, 32, 64, 128)  # The first bin of each.
_WINDOW = np.hanning(FRAME)
_MAX_DELAY = frames_in(0.6)
_SLACK = 3  # Frames by which the delay may be longer than it seems.
_FADING = 0.6  # Of a room's ringing, from one frame to the next.
_LEARNING, _REMEMBERED = frames_in(1), frames_in(6)
_AUDIBLE = 1e-3  # As a frame's power: about 70 dB below full scale.
_MARGIN = 5.0  # The caller must have this many times the power of the likely echo.


class EchoGate:
    """Silences each frame that the agent's own voice could explain.

    It learns the echo's delay and its gain in each band, and lets nothing through while the agent
    speaks until it has. With headphones the gain is next to nothing, so the caller always passes.
    """

    def __init__(self) -> None:
        self._recent = np.zeros((_MAX_DELAY, len(_BANDS)))  # What was played, newest first.
        self._ringing = np.zeros(len(_BANDS))
        self._match = np.zeros(_MAX_DELAY)  # Of what is heard with what was played, by delay.
        self._echoes: deque[NDArray[np.float64]] = deque(maxlen=_REMEMBERED)

    def __call__(self, heard: Samples, played: Samples) -> Samples:
        self._recent = np.vstack([_power(played), self._recent[:-1]])
        delay = int(self._match.argmax())
        sounding = self._recent[: delay + _SLACK + 1].max(axis=0)
        self._ringing = np.maximum(sounding, _FADING * self._ringing)
        if self._ringing.sum() < _AUDIBLE:
            return heard
        power = _power(heard)
        is_playing = sounding.sum() >= _AUDIBLE
        # Once a reply is over, a rough gain must do, or the answer to a short one would be lost.
        if len(self._echoes) >= (_LEARNING if is_playing else 1):
            if power.sum() > _MARGIN * self._gains() @ self._ringing:
                return heard
        if is_playing:
            self._echoes.append(np.stack([power, self._recent[delay]]))
            self._match *= 1 - 1 / _REMEMBERED
            self._match += np.sqrt(power.sum() * self._recent.sum(axis=1))
        return 0 * heard

    def relearn(self) -> None:
        """After an interruption, which may only have been the volume going up."""
        self._echoes.clear()

    def _gains(self) -> NDArray[np.float64]:
        heard, played = np.quantile(self._echoes, 0.9, axis=0)
        return np.asarray(heard / np.maximum(played, _AUDIBLE))


def _power(frame: Samples) -> NDArray[np.float64]:
    return np.add.reduceat(np.abs(np.fft.rfft(frame * _WINDOW)) ** 2, _BANDS)
