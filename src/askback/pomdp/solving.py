"""One way in to every solver."""

import inspect
import math
from collections.abc import Callable
from functools import cache
from pkgutil import resolve_name
from typing import Any

import numpy as np

from askback.errors import InputError
from askback.pomdp.model import Pomdp
from askback.pomdp.solution import WATCHER, Bounds, Solution

METHODS = ("points", "exact", "grid", "entropy", "qmdp")
MOST_THREADS = 256


def solve(
    model: Pomdp,
    method: str = "points",
    *,
    seconds: float = 10.0,
    precision: float = 1e-3,
    threads: int | None = None,
    watch: Callable[[Bounds], None] | None = None,
    **options: Any,
) -> Solution:
    """Stops after `seconds`, within `precision` of the best value, or on Ctrl-C.

    Compiling does not count as time. `watch` is called with each new pair of bounds, and
    `options` go to the method.
    """
    check_request(method, seconds, precision, threads)
    if not isinstance(model, Pomdp):
        raise InputError("solve takes a Pomdp; make one with read_pomdp or Pomdp.of")
    solver = _solver(method)
    known = inspect.signature(solver).parameters.keys() - {"model", "seconds", "precision"}
    if unknown := sorted(options.keys() - known):
        choices = ", ".join(sorted(known)) or "none"
        raise InputError(f"{method} has no option {unknown[0]!r}; it has {choices}")
    if threads is not None and "threads" in known:
        options["threads"] = threads
    compile_solver(method)
    token = WATCHER.set(watch)
    try:
        return solver(model, seconds=seconds, precision=precision, **options)
    finally:
        WATCHER.reset(token)


def check_request(method: str, seconds: float, precision: float, threads: int | None) -> None:
    if method not in METHODS:
        raise InputError(f"there is no method {method!r}; choose from {', '.join(METHODS)}")
    if not seconds > 0:
        raise InputError(f"seconds must be more than 0, not {seconds:g}")
    if not 0 <= precision < math.inf:
        raise InputError(f"precision must be a number from 0, not {precision:g}")
    if threads is not None and not 1 <= threads <= MOST_THREADS:
        raise InputError(f"threads must be from 1 to {MOST_THREADS}, not {threads}")


@cache
def compile_solver(method: str) -> None:
    """Compiles or loads a method's kernels, by solving a tiny model to the end."""
    stay, shuffle, hint = np.eye(2), np.full((2, 2), 0.5), [[0.9, 0.1], [0.1, 0.9]]
    rewards = [[0, 0], [1, -4], [-4, 1]]
    tiny = Pomdp.of([stay, shuffle, shuffle], [hint, shuffle, shuffle], rewards, 0.3)
    if _solver(method)(tiny, seconds=math.inf, precision=0.01).stopped == "interrupted":
        raise KeyboardInterrupt


def _solver(method: str) -> Callable[..., Solution]:
    solver: Callable[..., Solution] = resolve_name(f"askback.pomdp.{method}:solve_{method}")
    return solver
