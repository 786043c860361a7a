"""A device with no hardware: it plays a caller's clips into a call, and records the agent."""

import time
from collections import deque
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from askback.speech.activity import FRAME
from askback.speech.audio import resample
from askback.speech.interface import RATE, Clip, Samples
from askback.speech.live.device import Frame, Playlist, frames_in


class Cue(NamedTuple):
    """The caller's answer to one reply."""

    samples: Samples  # At RATE.
    wait: float = 0.3  # Seconds from the end of the reply,
    interrupts: bool = False  # or from its start.


class ScriptedDevice:
    """Each cue is drawn when a new reply starts. The caller goes once there is none to draw.

    `room` takes each frame that is played, and gives what the microphone adds: echo or noise.
    Without `real_time`, frames come as fast as they are read, and the agent's work takes no time.
    """

    def __init__(
        self,
        cues: Iterable[Cue | Samples],
        real_time: bool = True,
        room: Callable[[Samples], Samples] | None = None,
    ) -> None:
        self._cues = (cue if isinstance(cue, Cue) else Cue(cue) for cue in cues)
        self._real_time, self._room = real_time, room
        self._agent, self._caller = Playlist(), Playlist()
        self._played: list[Samples] = []
        self._unread: deque[Frame] = deque()
        self._started: float | None = None
        self._cue: Cue | None = None
        self._waited, self._replied, self._finished = 0, False, False

    @property
    def recording(self) -> Clip:
        """All that the speaker has played, with the silences."""
        return Clip(np.concatenate([np.zeros(0, np.float32), *self._played]), RATE)

    def read(self) -> Frame | None:
        if not self._unread:
            if self._finished and self._agent.position == self._agent.end:
                return None
            if self._real_time:
                time.sleep(max(self._due() - time.perf_counter(), 0))
            self._follow_script()
            self._advance()
        return self._unread.popleft()

    def play(self, clip: Clip) -> int:
        self._catch_up()
        self._replied = True
        return self._agent.add(resample(clip))

    def hush(self) -> None:
        self._catch_up()
        self._agent.clear()

    def _due(self) -> float:
        self._started = self._started or time.perf_counter()
        return self._started + (len(self._played) + 1) * FRAME / RATE

    def _catch_up(self) -> None:
        """Time has passed while the call was busy."""
        while self._real_time and self._due() <= time.perf_counter():
            self._advance()

    def _advance(self) -> None:
        at = self._due() if self._real_time else time.perf_counter()
        played, heard = self._agent.take(), self._caller.take()
        if self._room:
            heard += self._room(played)
        self._played.append(played)
        self._unread.append(Frame(heard, played, self._agent.position, at))

    def _follow_script(self) -> None:
        if self._replied and self._cue is None:
            self._cue, self._waited = next(self._cues, None), 0
            self._finished = self._cue is None
        self._replied = False
        if self._cue and (self._cue.interrupts or self._agent.position == self._agent.end):
            self._waited += 1
            if self._waited > frames_in(self._cue.wait):
                self._caller.add(self._cue.samples)
                self._cue = None
