"""A solver's clock, its bounds so far, and why it stopped."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from askback.pomdp.solution import Bounds, Policy, Solution, announce


class LimitReached(Exception):
    """Unwinds a solver to `Progress.until_stopped`. Its text is the reason: time or memory."""


class Progress:
    def __init__(self, seconds: float) -> None:
        self._started = time.perf_counter()
        self._seconds = seconds
        self._history: list[Bounds] = []
        self._stopped = "converged"

    @property
    def elapsed(self) -> float:
        return time.perf_counter() - self._started

    @property
    def left(self) -> float:
        return max(self._seconds - self.elapsed, 0.0)

    @property
    def running(self) -> bool:
        return self._stopped == "converged"

    def check(self) -> None:
        if not self.left:
            raise LimitReached("time")

    def record(self, lower: float | None, upper: float | None) -> None:
        self._history.append(announce(Bounds(self.elapsed, lower, upper)))

    @contextmanager
    def until_stopped(self) -> Iterator[None]:
        try:
            yield
        except LimitReached as limit:
            self._stopped = str(limit)
        except KeyboardInterrupt:
            self._stopped = "interrupted"

    def solution(self, method: str, policy: Policy) -> Solution:
        last = self._history[-1]._replace(seconds=self.elapsed)
        return Solution(method, policy, (*self._history, last), self._stopped)
