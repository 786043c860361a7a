"""The search in rounds: trials on every thread, then sweeping, pruning and growing."""

from collections.abc import Callable
from concurrent.futures import Executor

import numpy as np

from askback.pomdp.model import Pomdp
from askback.pomdp.points.first_bounds import blind_vectors, informed_values
from askback.pomdp.points.lower import needed, prune, raise_nodes, relist
from askback.pomdp.points.pools import Pools
from askback.pomdp.points.store import BIRTHS, HALT, LISTED, NODES, VECTORS, new_scratch
from askback.pomdp.points.trials import Mix, plant, run_trials
from askback.pomdp.points.upper import sweep
from askback.pomdp.vectors import VectorPolicy

_MIX = Mix()
_SWEEPS = 3
_PRUNE_AT = 1.3  # Times the vectors that the last pruning left.
_PRUNED_TOGETHER = 1024  # Nodes between looks at whether to halt.
_ROUNDING = 1e-14  # Of the largest value, for each step of the horizon.


class Search:
    def __init__(
        self,
        model: Pomdp,
        precision: float,
        threads: int,
        megabytes: float,
        seed: int,
        halted: Callable[[], bool],
    ) -> None:
        self._model = model
        horizon = 1 / (1 - model.discount)
        self._rounding = _ROUNDING * float(np.abs(model.rewards).max()) * horizon**2
        self._precision = max(precision - 2 * self._rounding, self._rounding)
        blind = blind_vectors(model, self._precision / 100, halted)
        informed = informed_values(model, self._precision / 100, halted)
        self._pools = Pools(model, informed, threads, megabytes)
        self._used = self._pools.graph.used
        streams = np.random.SeedSequence(seed).generate_state(threads, np.uint64)
        self._scratches = [new_scratch(model, stream) for stream in streams]
        self._pruned = len(blind)

        graph, lower, own = self._pools.graph, self._pools.lower, self._scratches[0]
        actions = np.arange(len(blind), dtype=np.int32)
        lower.vectors[actions], lower.followers[actions] = blind, actions[:, None]
        lower.plans["action"][actions], lower.plans["born"][actions] = actions, actions + 1
        graph.used[[VECTORS, BIRTHS]] = len(blind)
        relist(graph, lower, actions)
        states = np.flatnonzero(model.start)
        own.states[: len(states)], own.chances[: len(states)] = states, model.start[states]
        own.beliefs["size"][0] = len(states)
        plant(graph, lower, self._pools.upper, own)
        raise_nodes(graph, lower, own, range(1))
        sweep(model.dynamics, graph, self._pools.upper, 1)

    @property
    def bounds(self) -> tuple[float, float]:
        root = self._pools.graph.nodes[0]
        return float(root["lower"]) - self._rounding, float(root["upper"]) + self._rounding

    @property
    def converged(self) -> bool:
        root = self._pools.graph.nodes[0]
        return bool(root["upper"] - root["lower"] <= self._precision)

    def halt(self) -> None:
        """Ends the round that is running. Any thread may call it."""
        self._used[HALT] = 1

    def compile(self) -> None:
        """Runs the kernels that setting up did not."""
        graph, lower, upper = self._pools.graph, self._pools.lower, self._pools.upper
        run_trials(self._model.dynamics, graph, lower, upper, self._scratches[0], 1, 0.0, _MIX)
        prune(graph, lower)

    def make_room(self) -> bool:
        return self._pools.make_room()

    def run_round(self, trials: int, workers: Executor) -> int:
        """Runs at most this many trials, and says how many."""
        dynamics, pools, threads = self._model.dynamics, self._pools, len(self._scratches)
        shared = dynamics, pools.graph, pools.lower, pools.upper
        running = [
            workers.submit(
                run_trials, *shared, own, (trials + turn) // threads, self._precision, _MIX
            )
            for turn, own in enumerate(self._scratches)
        ]
        done = sum(future.result() for future in running)
        sweep(dynamics, pools.graph, pools.upper, 1 if pools.graph.used[HALT] else _SWEEPS)
        if pools.graph.used[LISTED] > _PRUNE_AT * self._pruned:
            self._prune(workers)
        return done

    def finish(self) -> VectorPolicy:
        """The vectors that are best somewhere, and all that their plans need. Ends the search."""
        graph, lower = self._pools.graph, self._pools.lower
        kept = needed(graph, lower, lower.listed[: graph.used[LISTED]])
        vectors, actions = lower.vectors, lower.plans["action"][kept]
        del graph, lower, self._pools  # Their memory is free before the copy takes more.
        return VectorPolicy(vectors[kept], actions)

    def _prune(self, workers: Executor) -> None:
        graph, lower = self._pools.graph, self._pools.lower
        nodes, threads = range(graph.used[NODES]), len(self._scratches)

        def share(turn: int) -> None:
            for first in nodes[turn * _PRUNED_TOGETHER :: threads * _PRUNED_TOGETHER]:
                if not graph.used[HALT]:
                    some = nodes[first : first + _PRUNED_TOGETHER]
                    raise_nodes(graph, lower, self._scratches[turn], some)

        list(workers.map(share, range(threads)))
        prune(graph, lower)
        self._pruned = int(graph.used[LISTED])
