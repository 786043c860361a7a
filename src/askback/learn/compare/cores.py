"""Run jobs on this machine's cores, and give their results in order."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import redirect_stdout
from itertools import islice
from typing import TypeVar

from askback.errors import InputError

T = TypeVar("T")

WORTH_SPREADING = 4.0  # Seconds of work left; starting the processes takes about two.
_AHEAD = 8  # Jobs for each process that may run before the results so far have been taken.


def on_cores(jobs: Iterable[Callable[[], T]], count: int, cores: int | None) -> Iterator[T]:
    """Start here, and bring in more processes once the rest looks long, or if `cores` says so."""
    waiting, quickest = iter(jobs), float("inf")
    if cores is not None and cores > 1:
        yield from _in_processes(waiting, min(cores, count))
    for done, job in enumerate(waiting, 1):
        started = time.perf_counter()
        result = _aside(job)
        quickest = min(quickest, time.perf_counter() - started)
        yield result
        # The first job also loads the kernels, so it says little about the others.
        if cores is None and 1 < done < count - 1 and quickest * (count - done) > WORTH_SPREADING:
            yield from _in_processes(waiting, None)


def _in_processes(waiting: Iterator[Callable[[], T]], cores: int | None) -> Iterator[T]:
    from joblib import Parallel, cpu_count, delayed

    cores = cores or cpu_count()
    # Mapping large arrays would make them read-only, and so compile every kernel again.
    with Parallel(cores, max_nbytes=None, batch_size=1, return_as="generator") as parallel:
        while some := list(islice(waiting, _AHEAD * cores)):
            try:
                yield from parallel(delayed(_aside)(job) for job in some)
            except BrokenExecutor:
                remedy = "it may have run out of memory; try fewer --cores"
                raise InputError(f"a process died while simulating calls: {remedy}") from None


def _aside(job: Callable[[], T]) -> T:
    with redirect_stdout(sys.stderr):  # What the user's code prints must not break the JSON.
        return job()
