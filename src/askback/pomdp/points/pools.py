"""The store's arrays, which grow between rounds, up to a limit."""

import math
import mmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askback.numerics.kernel import Doubles
from askback.numerics.lanes import LANES
from askback.pomdp.model import Pomdp
from askback.pomdp.points import store
from askback.pomdp.points.graph import fill_slots
from askback.pomdp.points.store import Graph, Lower, Upper

_GROWTH = 1.5
_FIRST_VISITS = 16


class Pools:
    def __init__(self, model: Pomdp, informed: Doubles, threads: int, megabytes: float) -> None:
        n_states, n_actions = informed.shape
        n_seen = len(model.observations)
        self._limit = megabytes * 1e6
        # The most that one visit by each thread can add, in the order of `used`.
        self._margin = threads * np.array([1, n_states, n_actions * n_seen, 1, 1, 1, n_states])
        self._sizes = np.zeros(store.N_POOLS, np.int64)
        self.graph = Graph(
            used=np.zeros(store.HALT + 1, np.int64),
            room=np.zeros(store.N_POOLS, np.int64),
            locks=np.zeros(store.ADDING + 1, np.int32),
            nodes=np.zeros(0, store.NODE),
            choices=np.zeros((0, n_actions), store.CHOICE),
            edges=np.zeros(0, store.EDGE),
            states=np.zeros(0, np.int32),
            chances=np.zeros(0),
            slots=np.zeros(0, np.int32),
        )
        self.lower = Lower(
            vectors=np.zeros((0, n_states)),
            plans=np.zeros(0, store.PLAN),
            followers=np.zeros((0, n_seen), np.int32),
            free=np.zeros(0, np.int32),
            listed=np.zeros(0, np.int32),
            tiles=np.zeros((0, n_states, LANES), np.float32),
        )
        self.upper = Upper(
            informed=informed,
            corners=informed.max(axis=1),
            newest=np.full(n_states, -1, np.int32),
            blocks=np.zeros(0, store.BLOCK),
            members=np.zeros((0, LANES), np.int32),
            drops=np.zeros((0, LANES), np.float32),
            rows=np.zeros((0, LANES), np.float32),
        )
        self._resize(3 * self._margin + n_actions + _FIRST_VISITS)

    def make_room(self) -> bool:
        """Grows the pools that are nearly full. False if one is full and may not grow."""
        used, room = self.graph.used[: store.N_POOLS], self.graph.room
        for crowded in (used > 0.9 * room, used > room):
            sizes = np.where(crowded, self._sizes * _GROWTH, self._sizes).astype(np.int64)
            if self._bytes(sizes) <= self._limit and sizes.max() < 2**31:
                self._resize(sizes)
                break
        return bool((used <= room).all())

    def _lengths(self, sizes: NDArray[np.int64]) -> dict[str, int]:
        nodes, entries, edges, vectors, listed, blocks, rows = map(int, sizes)
        return {
            **dict.fromkeys(["nodes", "choices"], nodes),
            **dict.fromkeys(["states", "chances"], entries),
            **dict.fromkeys(["vectors", "plans", "followers", "free"], vectors),
            **dict.fromkeys(["blocks", "members", "drops"], blocks),
            "slots": 2 << nodes.bit_length(),
            "edges": edges,
            "listed": listed,
            "tiles": listed // LANES + 1,
            "rows": rows,
        }

    def _bytes(self, sizes: NDArray[np.int64]) -> int:
        arrays = self.graph._asdict() | self.lower._asdict() | self.upper._asdict()
        return sum(
            length * arrays[name].itemsize * math.prod(arrays[name].shape[1:])
            for name, length in self._lengths(sizes).items()
        )

    def _resize(self, sizes: NDArray[np.int64]) -> None:
        had_vectors, had_slots = len(self.lower.free), len(self.graph.slots)
        for name, length in self._lengths(sizes).items():  # One at a time, to keep the peak low.
            for part in ("graph", "lower", "upper"):
                arrays = getattr(self, part)
                if name in arrays._fields and len(getattr(arrays, name)) < length:
                    longer = _lengthened(getattr(arrays, name), length)
                    setattr(self, part, arrays._replace(**{name: longer}))
        self.lower.free[had_vectors:] = np.arange(had_vectors, len(self.lower.free))
        if len(self.graph.slots) > had_slots:
            self.graph.slots.fill(-1)
            fill_slots(self.graph)
        self._sizes, self.graph.room[:] = sizes, sizes - self._margin


def _lengthened(array: NDArray[Any], length: int) -> NDArray[Any]:
    """In pages of its own: unused ones cost nothing, and outgrown ones go back to the system."""
    shape = (length, *array.shape[1:])
    pages = mmap.mmap(-1, math.prod(shape) * array.itemsize, access=mmap.ACCESS_COPY)
    longer: NDArray[Any] = np.ndarray(shape, array.dtype, pages)
    longer[: len(array)].view(np.uint8)[:] = array.view(np.uint8)  # Records copy slowly.
    return longer
