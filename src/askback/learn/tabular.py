"""Learn the table policies: SARSA(λ), Watkins's Q(λ), and dynamic programming on counts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askback.decide.summary import ACTIONS, Keys, Summary, summarise
from askback.decide.table import Table, levels_of
from askback.domain.domain import Domain
from askback.learn.control import Played, Schedule, blank_table, learn_by_playing, play
from askback.learn.replay import replay_logs
from askback.numerics.kernel import Doubles, Floats
from askback.numerics.mdp import Learning, Model, iterate_values
from askback.simulate.conditions import Varied
from askback.simulate.episodes import BATCH, Batch, Simulator
from askback.track.records import Move
from askback.track.tracker import Tracker

DISCOUNT = 0.99
TRACE = 0.7
MEMORY = 3.0
SCHEDULE = Schedule()
EPSILONS = (1.0, 0.5, 0.3, 0.3)  # While `dp` gathers calls, planning again after each.
BATCHES = 12  # At each of them.
LEAST_TRIES = 8  # An action that was tried less often in a state is not chosen there.
SIMULATED_WORTH = 30  # The logged tries of an action that weigh as much as all its simulated ones.

# Before anything is known of a state: get on with the task, and ask only what must be asked.
_HABITS = (
    *(Move.COMMIT, Move.CLOSE, Move.ANSWER, Move.OFFER, Move.RELAX, Move.NOMATCH, Move.MORE),
    *(Move.IMPLICIT, Move.REQUEST, Move.CONFIRM, Move.RECAP, Move.ASK),
)
_UNMET = np.zeros(ACTIONS)
_UNMET[list(_HABITS)] = np.linspace(0.01, 0.001, len(_HABITS))


@dataclass(frozen=True)
class _Calls:
    simulator: Simulator
    tracker: Tracker
    levels: tuple[float, float]
    seed: int

    def open(self, size: int, first: int) -> Batch:
        return Batch(self.simulator, Varied(), size, self.seed, first)

    def observe(self, batch: Batch) -> Summary:
        return summarise(batch.view, self.levels)

    def earned(self, batch: Batch) -> Doubles:
        reward, succeeded = self.simulator.reward, batch.callers["succeeded"]
        return np.where(batch.calls["ended"], float(reward.success) * succeeded, reward.turn)


def learn_table(
    name: str, domain: Domain, simulator: Simulator, tracker: Tracker, seed: int
) -> dict[str, NDArray[Any]]:
    """`explore` is the table of `sarsa`, followed ε-softly."""
    calls = _Calls(simulator, tracker, levels_of(name), seed)
    if name == "dp":
        table, curve = _learn_model(calls, replay_logs(domain, tracker, calls.levels))
    else:
        how = Learning(name == "q-lambda", TRACE, DISCOUNT, MEMORY)
        table, visits, curve = learn_by_playing(calls, _UNMET, how, SCHEDULE, seed)
        table = _trusted(table.keys, table.values, visits)
    return {"keys": table.keys, "values": table.values, "unmet": table.unmet, "curve": curve}


def _learn_model(calls: _Calls, logged: Played | None) -> tuple[Table, Floats]:
    random, table = np.random.default_rng(calls.seed), blank_table(_UNMET)
    gathered: list[Played] = []
    curve = []
    for epsilon in EPSILONS:
        for _ in range(BATCHES):
            batch = calls.open(BATCH, len(gathered) * BATCH)
            gathered.append(play(calls, batch, table, epsilon, random))
            curve.append((len(gathered) * BATCH, batch.results().reward.mean()))
        table = plan(Played.joined(gathered))
    if logged is not None:
        table = plan(logged, Played.joined(gathered))
    return table, np.array(curve, np.float32)


def plan(played: Played, simulated: Played | None = None) -> Table:
    """The best table for a model counted from `played`. `simulated` fills in where that is thin."""
    every = played if simulated is None else Played.joined([played, simulated])
    keys = np.unique(every.keys)
    model, shape = Model.counted(every.steps(keys)), (len(keys), ACTIONS)
    pairs = model.states * ACTIONS + model.actions
    guessed = pairs[len(played.keys) :]
    model.weights[len(played.keys) :] = np.minimum(
        SIMULATED_WORTH / np.bincount(guessed)[guessed], 1
    )
    tries = np.bincount(pairs, minlength=len(keys) * ACTIONS).reshape(shape)
    # The best of several lucky tries would flatter every state that leads to it.
    solid = tries.ravel()[pairs] >= np.minimum(tries.max(axis=1), LEAST_TRIES)[model.states]
    values = iterate_values(Model(*(each[solid] for each in model)), shape, DISCOUNT)
    return _trusted(keys, values, tries)


def _trusted(keys: Keys, values: Doubles, tries: NDArray[Any]) -> Table:
    enough = tries >= LEAST_TRIES
    rows = np.where(enough.any(axis=1, keepdims=True), np.where(enough, values, -np.inf), _UNMET)
    return Table(keys, rows, _UNMET)
