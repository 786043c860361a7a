"""A form that is small enough to flatten, and all that either side can say in it.

Slots and values are numbered as in the simulator: from 1, since slot 0 is the task.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple, Self

import numpy as np

from askback.domain.domain import Domain
from askback.domain.model import Need, Reward, TaskKind
from askback.errors import ModelError
from askback.numerics.kernel import Ints, Records
from askback.simulate.records import ALIKES, SLOT_DATA
from askback.simulate.snapshot import Snapshot
from askback.track.records import NONE, Move, Said

MAX_SLOTS, MAX_VALUES, MAX_GOALS = 3, 10, 30

Goal = tuple[int, ...]  # A value for each slot; slot `s` is at `s - 1`.


class Item(NamedTuple):
    kind: Said
    slot: int = 0
    value: int = 0


Utterance = tuple[Item, ...]  # Any yes or no, then the slots in order.
YES, NO = Item(Said.AFFIRM), Item(Said.NEGATE)


class Action(NamedTuple):
    move: Move
    subject: int = NONE
    stated: tuple[tuple[int, int], ...] = ()  # The slots and values that the agent says.


@dataclass(frozen=True, eq=False)
class Form:
    slots: Records  # (slots + 1,) of SLOT_DATA
    alikes: Ints
    reward: Reward

    @classmethod
    def of(cls, domain: Domain) -> Self:
        task, *others = domain.tasks.values()
        if others or task.kind is not TaskKind.FORM:
            raise ModelError("a flat model is of an agent whose only task is a form")
        for name in domain.slots:
            if task.slots.get(name) is not Need.REQUIRED or name in domain.dictated:
                raise ModelError(f"a flat model has no optional or dictated slot, as {name!r} is")
        world = Snapshot.of(domain, seed=0)
        _check_size(world.slots["size"][1:].tolist())
        return cls(world.slots, world.alikes, domain.reward)

    @classmethod
    def plain(cls, sizes: Sequence[int], reward: Reward) -> Self:
        """Slots with so many values each, of which no two sound more alike than the rest."""
        _check_size(sizes)
        slots = np.zeros(len(sizes) + 1, SLOT_DATA)
        slots["size"], slots["twin"] = (1, *sizes), NONE
        slots["offset"] = np.cumsum(slots["size"] + 1) - slots["size"] - 1
        themselves = np.concatenate([np.arange(size + 1) for size in slots["size"]])
        return cls(slots, np.repeat(themselves[:, None], ALIKES, 1).astype(np.int32), reward)

    @property
    def places(self) -> range:
        return range(1, len(self.slots))

    def values(self, slot: int) -> range:
        return range(1, self.slots["size"][slot] + 1)

    def goals(self) -> list[Goal]:
        return list(product(*map(self.values, self.places)))

    def actions(self) -> Iterator[Action]:
        """Every move that a form allows, with every value that it could state."""
        yield Action(Move.ASK)
        for s in self.places:
            yield Action(Move.REQUEST, s)
            for echoed in self._statements([other for other in self.places if other != s]):
                yield Action(Move.IMPLICIT, s, echoed)
            for value in self.values(s):
                yield Action(Move.CONFIRM, s, ((s, value),))
            for one, other in combinations(self.values(s), 2):
                yield Action(Move.SELECT, s, ((s, one), (s, other)))
        for stated in self._statements(self.places):
            if len(stated) == len(self.places):
                yield Action(Move.RECAP, NONE, stated)
            elif len(stated) > 1:
                yield Action(Move.REVIEW, NONE, stated)
        yield Action(Move.COMMIT)
        yield Action(Move.HANDOVER)

    def _statements(self, places: Sequence[int]) -> Iterator[tuple[tuple[int, int], ...]]:
        for count in range(1, len(places) + 1):
            for some in combinations(places, count):
                for values in product(*map(self.values, some)):
                    yield tuple(zip(some, values, strict=True))


def _check_size(sizes: Sequence[int]) -> None:
    if not sizes or min(sizes) < 2:
        raise ModelError("a flat model needs a slot, and two values or more in each")
    if len(sizes) > MAX_SLOTS or max(sizes) > MAX_VALUES or math.prod(sizes) > MAX_GOALS:
        raise ModelError(
            f"slots of {', '.join(map(str, sizes))} values make {math.prod(sizes):,} goals; a flat "
            f"model has at most {MAX_GOALS}, in {MAX_SLOTS} slots of up to {MAX_VALUES} values. "
            "The policy pomdp serves a form of any size"
        )
