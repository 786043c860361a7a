"""One way in to every solver."""

from importlib import import_module
from typing import Any

from askback.errors import InputError
from askback.pomdp.model import Pomdp
from askback.pomdp.solution import Solution

METHODS = ("points", "exact", "grid", "entropy", "qmdp")


def solve(
    model: Pomdp,
    method: str = "points",
    *,
    seconds: float = 10.0,
    precision: float = 1e-3,
    threads: int | None = None,
    **options: Any,
) -> Solution:
    """Stops after `seconds`, within `precision` of the best value, or on Ctrl-C."""
    if method not in METHODS:
        raise InputError(f"there is no method {method!r}; choose from {', '.join(METHODS)}")
    if method == "points" and threads is not None:
        options["threads"] = threads
    solver = getattr(import_module(f"askback.pomdp.{method}"), f"solve_{method}")
    solution: Solution = solver(model, seconds=seconds, precision=precision, **options)
    return solution
