"""What every solver returns."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

from askback.numerics.kernel import Doubles, Ints

STOPS = ("converged", "time", "trials", "memory", "interrupted")


class Policy(Protocol):
    def values(self, beliefs: Doubles) -> Doubles:
        """Its estimate of each belief's value. `beliefs` is (batch, n_states)."""

    def choose(self, beliefs: Doubles) -> Ints:
        """An action for each belief."""

    def arrays(self) -> dict[str, NDArray[Any]]:
        """All that its class's `load(model, arrays)` needs."""


class Bounds(NamedTuple):
    """On the best value of the start belief. None where a method proves none."""

    seconds: float
    lower: float | None
    upper: float | None


WATCHER: ContextVar[Callable[[Bounds], None] | None] = ContextVar("watcher", default=None)


def announce(bounds: Bounds) -> Bounds:
    """Solvers pass new bounds through this, for whoever gave `solve` a `watch`."""
    if watch := WATCHER.get():
        watch(bounds)
    return bounds


@dataclass(frozen=True)
class Solution:
    method: str
    policy: Policy
    history: tuple[Bounds, ...]  # The last is the result.
    stopped: str  # One of STOPS.

    def __repr__(self) -> str:
        return f"<Solution by {self.method}, {self.stopped}: {self.history[-1]}>"

    @property
    def seconds(self) -> float:
        return self.history[-1].seconds

    @property
    def lower(self) -> float | None:
        return self.history[-1].lower

    @property
    def upper(self) -> float | None:
        return self.history[-1].upper
