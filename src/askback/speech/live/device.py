"""What a live call needs of a microphone and a speaker."""

from collections import deque
from threading import Lock
from typing import NamedTuple, Protocol

import numpy as np

from askback.speech.activity import FRAME
from askback.speech.interface import RATE, Clip, Samples


class Frame(NamedTuple):
    heard: Samples  # FRAME samples from the microphone, at RATE,
    played: Samples  # and those that went to the speaker meanwhile.
    position: int  # How many samples have now been played or dropped, since the call began.
    time: float  # When it was complete, by `time.perf_counter`.


class Device(Protocol):
    def read(self) -> Frame | None:
        """Wait for the next frame; none is skipped. None means that the caller has gone."""

    def play(self, clip: Clip) -> int:
        """Queue it without waiting, and return the position at which it will have been played."""

    def hush(self) -> None:
        """Drop what has not been played."""


class Playlist:
    """Samples that wait to be played. One thread may add while another takes."""

    def __init__(self) -> None:
        self.position = self.end = 0
        self._waiting: deque[Samples] = deque()
        self._lock = Lock()

    def add(self, samples: Samples) -> int:
        with self._lock:
            self._waiting.append(samples)
            self.end += len(samples)
            return self.end

    def take(self, count: int = FRAME) -> Samples:
        """Filled up with silence."""
        taken, filled = np.zeros(count, np.float32), 0
        with self._lock:
            while self._waiting and filled < count:
                part, rest = np.split(self._waiting.popleft(), [count - filled])
                taken[filled : filled + len(part)] = part
                filled += len(part)
                if len(rest):
                    self._waiting.appendleft(rest)
            self.position += filled
        return taken

    def clear(self) -> None:
        with self._lock:
            self._waiting.clear()
            self.position = self.end


def frames_in(seconds: float) -> int:
    return round(seconds * RATE / FRAME)
