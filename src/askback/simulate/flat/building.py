"""Multiply the four models out into transitions (eq. 67) and observations (eq. 64)."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from askback.numerics.kernel import Doubles
from askback.pomdp.model import Pomdp
from askback.simulate.conditions import HABITS
from askback.simulate.flat.consent import Stage, domain_model, ends_call
from askback.simulate.flat.form import Action, Form, Item
from askback.simulate.flat.recognition import Heard, recognition_model
from askback.simulate.flat.user import User, user_output_model, user_transition_model
from askback.track.records import Move

DISCOUNT = 0.99
ENDED = 0  # The number of the state after a call, and of the only observation there.


class State(NamedTuple):
    user: User
    stage: Stage
    right: bool = False  # The caller consents, and to their own goal.


@dataclass(frozen=True, eq=False)
class FlatDialogue:
    """A model, and what its numbers stand for. None is the end of the call."""

    form: Form
    model: Pomdp
    states: tuple[State | None, ...]
    actions: tuple[Action, ...]
    observations: tuple[Heard | None, ...]


def flatten(form: Form, noise: float, discount: float = DISCOUNT) -> FlatDialogue:
    """For the reference callers, on a line that mishears this share of turns."""
    factors = _Factors(form, noise)
    actions, goals = factors.actions, form.goals()
    states: list[State | None] = [None, *(State(User(goal), Stage.OPENING) for goal in goals)]
    numbers = {state: number for number, state in enumerate(states)}
    moves: list[dict[tuple[int, int], float]] = [{} for _ in actions]
    emitted: list[dict[int, Doubles]] = [{} for _ in actions]
    for s, state in enumerate(states):  # It grows as states are reached.
        for a, action in enumerate(actions):
            if state is None or ends_call(state.stage, action):
                moves[a][s, ENDED] = 1.0
                continue
            for reached, joint in factors.outcomes(state, action):
                if (number := numbers.setdefault(reached, len(states))) == len(states):
                    states.append(reached)
                moves[a][s, number] = chance = joint.sum()
                # The stages are split so that this does not depend on the state before.
                emitted[a][number] = joint / chance
    rewards = np.array([[_reward(form, state, action) for state in states] for action in actions])
    start = np.zeros(len(states))
    start[1 : len(goals) + 1] = 1 / len(goals)
    model = Pomdp.of(
        [_transitions(each, len(states)) for each in moves],
        [_emissions(each, len(states), len(factors.observations)) for each in emitted],
        rewards,
        discount,
        start,
        states=[_name_state(state) for state in states],
        actions=[_name_action(action) for action in actions],
        observations=[_name_heard(heard) for heard in factors.observations],
    )
    return FlatDialogue(form, model, tuple(states), actions, factors.observations)


class _Factors:
    def __init__(self, form: Form, noise: float) -> None:
        self.form, self.actions = form, tuple(form.actions())
        self.habits = {name: habit.usual for name, habit in HABITS.items()}
        outputs = {
            (user, action): list(user_output_model(self.habits, user, action))
            for action in self.actions
            if not ends_call(Stage.TALKING, action)
            for goal in form.goals()
            for user, _ in user_transition_model(form, self.habits, goal, action)
        }
        meant = sorted({said for each in outputs.values() for said, _ in each})
        recognised = recognition_model(form, noise, meant)
        heard = sorted({each for row in recognised.values() for each in row})
        self.observations = (None, *heard)
        rows = {x: np.array([0, *(row.get(h, 0) for h in heard)]) for x, row in recognised.items()}
        self._seen = {key: sum(p * rows[x] for x, p in each) for key, each in outputs.items()}

        @cache
        def stages(stage: Stage, action: Action) -> dict[Stage, Doubles]:
            after = np.array([-1, *(domain_model(stage, action, each) for each in heard)])
            return {Stage(each): 1.0 * (after == each) for each in np.unique(after[1:])}

        self._stages = stages

    def outcomes(self, state: State, action: Action) -> Iterator[tuple[State, Doubles]]:
        """Each next state, with the chance of reaching it together with each observation."""
        for user, chance in user_transition_model(self.form, self.habits, state.user.goal, action):
            recapped = tuple(value for _, value in action.stated) == user.goal
            for stage, leads_there in self._stages(state.stage, action).items():
                joint = chance * self._seen[user, action] * leads_there
                if joint.any():
                    yield State(user, stage, stage.consents and recapped), joint


def _reward(form: Form, state: State | None, action: Action) -> float:
    """As in the simulator, a turn is paid for when the caller answers it."""
    if state is None:
        return 0.0
    if ends_call(state.stage, action):
        return form.reward.success * (action.move == Move.COMMIT and state.right)
    return form.reward.turn


def _transitions(chances: dict[tuple[int, int], float], states: int) -> csr_array:
    return csr_array((list(chances.values()), tuple(zip(*chances, strict=True))), (states, states))


def _emissions(rows: dict[int, Doubles], states: int, observations: int) -> csr_array:
    table = np.zeros((states, observations))
    table[:, ENDED] = 1.0  # Also in the states that the action never reaches.
    for state, row in rows.items():
        table[state] = row
    return csr_array(table)


def _name_values(values: Iterable[tuple[int, int]]) -> str:
    """Slots are letters, so that any agent's names are safe in a file."""
    return "".join(f"-{chr(ord('a') + slot - 1)}{value or ''}" for slot, value in values)


def _name_state(state: State | None) -> str:
    if state is None:
        return "ended"
    marks = "-changed" * state.user.changed + "-right" * state.right
    return state.stage.name.lower() + _name_values(enumerate(state.user.goal, 1)) + marks


def _name_action(action: Action) -> str:
    asked = [(action.subject, 0)] if action.move <= Move.IMPLICIT else []
    return action.move.name.lower() + _name_values([*asked, *action.stated])


def _name_heard(heard: Heard | None) -> str:
    def name(item: Item) -> str:
        return item.kind.name.lower() + _name_values([item[1:]] if item.slot else [])

    if heard is None:
        return "ended"
    return f"{'_'.join(map(name, heard.items)) or 'nothing'}_{round(100 * heard.confidence)}"
