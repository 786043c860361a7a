"""Runs the search until it converges, or its time, trials or memory run out, or Ctrl-C."""

import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from functools import cache

import numpy as np
from joblib import cpu_count
from scipy.sparse import csr_array

from askback.errors import InputError, ModelError
from askback.pomdp.model import Pomdp
from askback.pomdp.points.search import Search
from askback.pomdp.solution import Bounds, Solution, announce

MEGABYTES = 2000.0
_ROUND = 16  # A round adds this fraction of the trials so far, so upkeep stays a fixed share.
_POLL = 0.01


def solve_points(
    model: Pomdp,
    *,
    seconds: float = 10.0,
    precision: float = 1e-3,
    threads: int | None = None,
    trials: int | None = None,
    megabytes: float = MEGABYTES,
    seed: int = 0,
    clock: Callable[[], float] = time.perf_counter,
) -> Solution:
    """A policy that earns at least `lower` from the start belief, where none earns over `upper`.

    It uses every core unless told `threads`, and stops before its tables outgrow `megabytes`.
    One thread gives the same result each time, if `trials` or `precision` ends the search.
    Compiling does not count towards `seconds`.
    """
    threads = cpu_count() if threads is None else threads
    if not 0 <= model.discount < 1:
        raise ModelError(f"the search needs a discount below 1, not {model.discount}")
    limits = {"seconds": seconds, "precision": precision, "trials": trials or 0, "seed": seed}
    for name, value in (limits | {"megabytes": megabytes}).items():
        if not value >= 0:
            raise InputError(f"{name} must be 0 or more, not {value}")
    if threads < 1:
        raise InputError(f"threads must be 1 or more, not {threads}")
    _compile()
    run = _Run(clock, seconds)
    # Ctrl-C reaches only this thread, which just waits, so it never tears the search's tables.
    with ThreadPoolExecutor(1) as driver:
        future = driver.submit(
            copy_context().run, run.solve, model, precision, threads, trials, megabytes, seed
        )
        while not future.done():
            try:
                wait([future], _POLL)
                run.halted()
            except KeyboardInterrupt:
                run.stopped = run.stopped or "interrupted"
        return future.result()


class _Run:
    def __init__(self, clock: Callable[[], float], seconds: float) -> None:
        self._clock, self._began, self._seconds = clock, clock(), seconds
        self._search: Search | None = None
        self.stopped = ""

    def halted(self) -> bool:
        """Whether to stop; if so, the search is told."""
        if not self.stopped and self._clock() - self._began >= self._seconds:
            self.stopped = "time"
        if self.stopped and self._search:
            self._search.halt()
        return bool(self.stopped)

    def solve(
        self,
        model: Pomdp,
        precision: float,
        threads: int,
        trials: int | None,
        megabytes: float,
        seed: int,
    ) -> Solution:
        search = self._search = Search(model, precision, threads, megabytes, seed, self.halted)
        history, done, most = [], 0, math.inf if trials is None else trials
        with ThreadPoolExecutor(threads) as workers:
            while True:
                history.append(announce(Bounds(self._clock() - self._began, *search.bounds)))
                if search.converged or self.halted():
                    break
                if done >= most or not search.make_room():
                    self.stopped = "trials" if done >= most else "memory"
                    break
                done += search.run_round(int(min(done // _ROUND + threads, most - done)), workers)
        stopped = "converged" if search.converged else self.stopped
        return Solution("points", search.finish(), tuple(history), stopped)


@cache
def _compile() -> None:
    """Runs every kernel on a small model, in the calling thread where Ctrl-C can end it."""
    same, halves = csr_array(np.tile(np.eye(2), (2, 1))), np.full(2, 0.5)
    model = Pomdp(same, same, np.eye(2), 0.5, halves, ("a", "b"), ("a", "b"), ("a", "b"))
    search = Search(model, 0.0, 1, MEGABYTES, 0, lambda: False)
    search.compile()
