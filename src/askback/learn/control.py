"""Play simulated calls by a table of action values, and improve it by temporal differences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from askback.decide.summary import Keys, Summary, masks_of
from askback.decide.table import Table
from askback.numerics.kernel import Doubles, Flags, Floats, Ints
from askback.numerics.mdp import Learning, Steps, learn_from
from askback.simulate.episodes import Batch
from askback.track.tracker import Tracker


class Problem(Protocol):
    """Simulated calls, seen as an MDP."""

    @property
    def tracker(self) -> Tracker: ...

    def open(self, size: int, first: int) -> Batch: ...

    def observe(self, batch: Batch) -> Summary: ...

    def earned(self, batch: Batch) -> Doubles:
        """Each call's reward for the last move, now that it has been answered or was the end."""


class Played(NamedTuple):
    """`Steps`, with a key for each state."""

    keys: Keys
    actions: Ints
    rewards: Doubles
    last: Flags

    @classmethod
    def joined(cls, parts: Sequence["Played"]) -> "Played":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def steps(self, keys: Keys) -> Steps:
        return Steps(np.searchsorted(keys, self.keys).astype(np.int32), *self[1:])


@dataclass(frozen=True)
class Schedule:
    rounds: int = 64
    calls: int = 2048  # In a round.
    first_epsilon: float = 0.6
    last_epsilon: float = 0.1


def blank_table(unmet: Doubles) -> Table:
    return Table(np.zeros(1, np.int64), unmet[None].copy(), unmet)


def play(
    problem: Problem, batch: Batch, table: Table, epsilon: float, random: np.random.Generator
) -> Played:
    size = len(batch.calls)
    keys, actions, rewards, live = [], [], [], []
    for _ in batch.turns(problem.tracker):
        rewards.append(problem.earned(batch))
        live.append(~batch.calls["ended"])
        seen, going = problem.observe(batch), np.flatnonzero(live[-1])
        chosen = np.zeros(size, np.int32)
        chosen[going] = table.choose(seen.keys[going], epsilon, random.random(len(going)))
        batch.move(seen.choices[np.arange(size), chosen])
        keys.append(seen.keys)
        actions.append(chosen)
    rewards = [*rewards[1:], problem.earned(batch)]
    last = [~going_on for going_on in (*live[1:], np.zeros(size, np.bool_))]
    taken = np.array(live).T
    return Played(*(np.array(each).T[taken] for each in (keys, actions, rewards, last)))


def learn_by_playing(
    problem: Problem, unmet: Doubles, how: Learning, schedule: Schedule, seed: int
) -> tuple[Table, Doubles, Floats]:
    """The table, how often each value was updated, and rows of calls played and mean reward."""
    random, table = np.random.default_rng(seed), blank_table(unmet)
    visits, curve = np.zeros_like(table.values), []
    epsilons = np.linspace(schedule.first_epsilon, schedule.last_epsilon, schedule.rounds)
    for done, epsilon in enumerate(epsilons):
        batch = problem.open(schedule.calls, done * schedule.calls)
        played = play(problem, batch, table, epsilon, random)
        new = np.setdiff1d(played.keys, table.keys)
        at = np.searchsorted(table.keys, new)
        table = Table(np.insert(table.keys, at, new), np.insert(table.values, at, unmet, 0), unmet)
        visits = np.insert(visits, at, 0, 0)
        learn_from(played.steps(table.keys), table.values, visits, masks_of(table.keys), how)
        curve.append(((done + 1) * schedule.calls, batch.results().reward.mean()))
    return table, visits, np.array(curve, np.float32)
