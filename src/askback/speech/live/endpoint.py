"""Find where each utterance starts, pauses and ends in a stream."""

from collections import deque
from enum import Enum, auto

import numpy as np

from askback.speech.activity import SPEECH, STILL_SPEECH, Activity
from askback.speech.interface import Samples
from askback.speech.live.device import frames_in

MAX_SECONDS = 20
_PRE_ROLL = frames_in(0.4)  # Speech is only noticed some way into its first word.
_PAUSE = frames_in(0.16)


class Event(Enum):
    START = auto()
    PAUSE = auto()  # It may be over. If it is, `utterance` will not change.
    RESUME = auto()
    END = auto()


class Endpointer:
    def __init__(self, end_after: float) -> None:
        self._activity, self.end_after = Activity(), end_after
        self._before: deque[Samples] = deque(maxlen=_PRE_ROLL)
        self._frames: list[Samples] = []
        self._quiet = 0
        self.is_open = False
        self.voiced = 0  # Frames of clear speech in the utterance.

    def __call__(self, frame: Samples) -> Event | None:
        (chance,) = self._activity(frame)
        if not self.is_open:
            self._before.append(frame)
            if chance < SPEECH:
                return None
            self._frames, self._quiet, self.voiced, self.is_open = list(self._before), 0, 1, True
            self._before.clear()
            return Event.START
        self._frames.append(frame)
        self.voiced += int(chance >= SPEECH)
        paused = self._quiet >= _PAUSE
        self._quiet = 0 if chance >= (SPEECH if paused else STILL_SPEECH) else self._quiet + 1
        if paused and not self._quiet:
            return Event.RESUME
        is_over = self._quiet >= max(frames_in(self.end_after), _PAUSE + 1)
        if is_over or len(self._frames) >= frames_in(MAX_SECONDS):
            self.is_open = False
            return Event.END
        return Event.PAUSE if self._quiet == _PAUSE else None

    @property
    def utterance(self) -> Samples:
        return np.concatenate(self._frames[: len(self._frames) - max(self._quiet - _PAUSE, 0)])
