"""Solve the summary POMDP that the policy `pomdp` follows."""

import math
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askback.decide.pomdp import SUMMARY, VALUED
from askback.domain.domain import Domain
from askback.domain.model import Reward, TaskKind
from askback.errors import TrainingError
from askback.numerics.kernel import Doubles, Floats
from askback.pomdp.backup import successors
from askback.pomdp.model import Pomdp
from askback.pomdp.points import solve_points
from askback.simulate.flat import FlatDialogue, Form, flatten
from askback.simulate.flat.building import State
from askback.simulate.flat.consent import Stage
from askback.simulate.flat.form import Action
from askback.simulate.flat.user import User
from askback.track.records import NONE, Move

NOISE = 0.25  # About the middle of the lines that the other policies are trained on.
PRECISION = 0.05  # As a share of the reward for success. A finer one chooses no better.
# The chances of a slot's likeliest value and its runner-up, at which moves are valued.
_POINTS = (
    *((first, (1 - first) / 2) for first in (0.05, 1 / 3, 0.5, 0.65, 0.8, 0.9, 1.0)),
    *((0.5, 0.45), (0.7, 0.27)),
)


def require_forms(domain: Domain) -> None:
    for task in domain.tasks.values():
        if task.kind is not TaskKind.FORM:
            raise TrainingError(
                f"the policy pomdp serves only forms, and the task {task.name!r} is a {task.kind}: "
                "its model has no rows to offer; choose learned"
            )


def learn_pomdp(domain: Domain) -> dict[str, NDArray[Any]]:
    require_forms(domain)
    return {"vectors": solve_summary(domain.reward)}


def solve_summary(reward: Reward) -> Floats:
    flat = flatten(Form.plain(SUMMARY, reward), NOISE)
    precision = max(PRECISION * abs(reward.success), abs(reward.turn))
    # Stopping at a precision, not at a time, gives every run the same policy.
    solution = solve_points(flat.model, seconds=math.inf, precision=precision, threads=1)
    if solution.stopped == "interrupted":
        raise KeyboardInterrupt  # Half a policy must not be stored as the whole.
    return _value_moves(flat, solution.policy.arrays()["vectors"])


def _value_moves(flat: FlatDialogue, vectors: Doubles) -> Floats:
    """Look one step ahead for every move, since the best of all may not be allowed."""
    talking = [flat.states.index(State(User(goal), Stage.TALKING)) for goal in flat.form.goals()]
    actions = [flat.actions.index(_action(s + 1, move)) for s, move in VALUED]
    slot_beliefs = [(first, second, 1 - first - second) for first, second in _POINTS]
    made, belief = [], np.zeros(len(flat.states))
    for one, other in product(slot_beliefs, repeat=2):
        belief[talking] = np.outer(one, other).ravel()
        _, ahead = successors(flat.model, belief)
        followers = (ahead[actions] @ vectors.T).argmax(axis=2)
        made.append(
            [_earlier(flat.model, a, vectors[f]) for a, f in zip(actions, followers, strict=True)]
        )
    by_move = np.array(made, np.float32).swapaxes(0, 1)[:, :, talking]
    # A commit is allowed only with consent, and then pays if the likeliest values are right.
    by_move[VALUED.index((2, Move.COMMIT)), :, 0] = flat.form.reward.success
    return np.ascontiguousarray(by_move)


def _earlier(model: Pomdp, action: int, followed: Doubles) -> Doubles:
    """The vector of an action, given the one to follow after each observation."""
    rows = slice(action * len(model.states), (action + 1) * len(model.states))
    ahead = (model.emissions[rows].toarray() * followed.T).sum(axis=1)
    return np.asarray(model.rewards[action] + model.discount * (model.transitions[rows] @ ahead))


def _action(slot: int, move: Move) -> Action:
    """The agent states only the likeliest values, which are those numbered 1."""
    stated = {
        Move.IMPLICIT: ((3 - slot, 1),),
        Move.CONFIRM: ((slot, 1),),
        Move.SELECT: ((slot, 1), (slot, 2)),
        Move.RECAP: ((1, 1), (2, 1)),
    }
    return Action(move, slot if move <= Move.SELECT else NONE, stated.get(move, ()))
