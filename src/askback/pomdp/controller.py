"""Run a policy one step at a time."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from askback.errors import InputError
from askback.pomdp import checks
from askback.pomdp.backup import update
from askback.pomdp.model import Pomdp
from askback.pomdp.solution import Policy

_MOST_LISTED = 10


class Controller:
    """Holds a belief. Take `action`, tell `observe` what followed, and repeat."""

    def __init__(self, model: Pomdp, policy: Policy, belief: ArrayLike | None = None) -> None:
        self.model, self.policy = model, policy
        self.reset(belief)

    def reset(self, belief: ArrayLike | None = None) -> None:
        """Start again, from the model's start belief unless another is given."""
        chances = self.model.start if belief is None else belief
        self.belief = checks.belief("belief", chances, len(self.model.states))

    @property
    def action(self) -> str:
        return self.model.actions[int(self.policy.choose(self.belief[None])[0])]

    @property
    def value(self) -> float:
        """The policy's estimate of the discounted reward to come."""
        return float(self.policy.values(self.belief[None])[0])

    def observe(self, observation: str | int, action: str | int | None = None) -> str:
        """Update the belief, and return the next action. Name `action` if you took another."""
        model, n_states = self.model, len(self.model.states)
        done = _number("action", self.action if action is None else action, model.actions)
        seen = _number("observation", observation, model.observations)
        rows = slice(done * n_states, (done + 1) * n_states)
        chances = self.belief @ model.transitions[rows] @ model.emissions[rows]
        if not chances[seen]:
            possible = [model.observations[n] for n in np.flatnonzero(chances)]
            raise InputError(
                f"observation {model.observations[seen]!r} is impossible after action "
                f"{model.actions[done]!r} from this belief; the model allows {_listed(possible)}"
            )
        self.belief = update(model, self.belief[None], [done], [seen])[0]
        return self.action


def _number(what: str, given: str | int, names: tuple[str, ...]) -> int:
    if isinstance(given, Integral) and 0 <= int(given) < len(names):
        return int(given)
    if isinstance(given, str) and given in names:
        return names.index(given)
    raise InputError(
        f"there is no {what} {given!r}; give a number from 0 to {len(names) - 1}, "
        f"or one of {_listed(list(names))}"
    )


def _listed(names: list[str]) -> str:
    return ", ".join(names[:_MOST_LISTED]) + ", …" * (len(names) > _MOST_LISTED)
