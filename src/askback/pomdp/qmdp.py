"""Policies that solve the model as if its state could be seen."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from askback.numerics.kernel import Doubles, Ints
from askback.pomdp.model import Pomdp
from askback.pomdp.progress import Progress
from askback.pomdp.solution import Solution
from askback.pomdp.vectors import VectorPolicy


@dataclass(frozen=True, eq=False)
class LikeliestPolicy:
    """Takes the likeliest state to be the true one."""

    worth: Doubles  # (n_actions, n_states)

    def values(self, beliefs: Doubles) -> Doubles:
        return np.asarray(self.worth.max(axis=0)[beliefs.argmax(axis=1)])

    def choose(self, beliefs: Doubles) -> Ints:
        return np.asarray(self.worth.argmax(axis=0)[beliefs.argmax(axis=1)], np.int32)

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {"worth": self.worth}

    @classmethod
    def load(cls, model: Pomdp, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls(arrays["worth"])


def solve_qmdp(
    model: Pomdp, *, seconds: float, precision: float, likeliest: bool = False
) -> Solution:
    """QMDP weighs each state's action values by the belief; `likeliest` uses one state's alone."""
    progress = Progress(seconds)
    worth = seen_worth(model, precision, progress)
    progress.record(None, float((worth @ model.start).max()))
    if likeliest:
        return progress.solution("mdp", LikeliestPolicy(worth))
    return progress.solution("qmdp", VectorPolicy(worth, np.arange(len(worth), dtype=np.int32)))


def seen_worth(model: Pomdp, precision: float, progress: Progress) -> Doubles:
    """Upper bounds, (n_actions, n_states), on each action's value where the state is seen."""
    ahead = model.discount / (1 - model.discount)
    worth = model.rewards + ahead * model.rewards.max()
    with progress.until_stopped():
        while True:
            values = worth.max(axis=0)
            reached = (model.transitions @ values).reshape(worth.shape)
            stepped = model.rewards + model.discount * reached
            change = stepped.max(axis=0) - values
            # No later step changes a value by more than the discount times this one's change.
            worth = stepped + ahead * change.max()
            if ahead * np.ptp(change) <= max(precision, rounding(model)):
                break
            progress.check()
    return np.asarray(worth)


def rounding(model: Pomdp) -> float:
    """A difference in value too small for double precision to settle."""
    return 1e-12 * float(np.abs(model.rewards).max()) / (1 - model.discount) ** 2
