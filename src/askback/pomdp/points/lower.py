"""The lower bound: alpha vectors, each the value of a plan.

Single precision only picks a vector; its value is then taken in double precision.
"""

import numpy as np

from askback.numerics.kernel import Doubles, Flags, Ints, Records, kernel, subkernel
from askback.numerics.lanes import LANES, add, any_above, load, multiply, spread, store
from askback.pomdp.points.graph import mean
from askback.pomdp.points.machine import fence
from askback.pomdp.points.store import BIRTHS, LISTED, NEVER, NODES, VECTORS, Graph, Lower, Scratch

_BATCH = 32  # Beliefs that meet a tile while it is in the fastest cache.


@subkernel
def raise_beliefs(
    graph: Graph, lower: Lower, beliefs: Records, states: Ints, chances: Doubles, own: Scratch
) -> None:
    """Gives each belief its best vector, looking only at those born since its stamp."""
    births = graph.used[BIRTHS]
    fence()
    count = graph.used[LISTED]
    fence()
    oldest = births
    for belief in beliefs:
        belief.lower = mean(belief, states, chances, lower.vectors[belief.vector])
        oldest = min(oldest, belief.stamp)
    for first in range((count - 1) // LANES * LANES, -1, -LANES):
        tile, width = lower.tiles[first // LANES], min(LANES, count - first)
        born = lower.plans[lower.listed[first + width - 1]].born
        if born <= oldest:
            break
        for belief in beliefs:
            if born <= belief.stamp:
                continue
            sums = spread(0.0)
            for entry in range(belief.start, belief.start + belief.size):
                row = load(tile[np.uint32(states[np.uint64(entry)])])
                sums = add(sums, multiply(spread(chances[np.uint64(entry)]), row))
            if any_above(sums, spread(belief.lower)):
                store(own.lanes, sums)
                best = 0
                for lane in range(1, width):
                    if own.lanes[lane] >= own.lanes[best]:
                        best = lane
                vector = lower.listed[first + best]
                value = mean(belief, states, chances, lower.vectors[vector])
                if value > belief.lower:
                    belief.lower, belief.vector = value, vector
    for belief in beliefs:
        belief.stamp = births


@subkernel
def enlist(graph: Graph, lower: Lower, vector: int) -> None:
    place = graph.used[LISTED]
    tile, lane = lower.tiles[place // LANES], place % LANES
    for state in range(len(tile)):
        tile[state, lane] = lower.vectors[vector, state]
    lower.listed[place] = vector
    fence()
    graph.used[LISTED] += 1


@subkernel
def _covers(high: Doubles, low: Doubles) -> bool:
    state = 0
    while state < len(high) and high[state] >= low[state]:
        state += 1
    return state == len(high)


@kernel
def keep_needed(graph: Graph, lower: Lower, kept: Flags, stack: Ints) -> None:
    """Extends `kept` to every vector that a kept one's plan may go on to.

    Acting on the best of such a set earns at least its value, which is not so for any pruned set.
    A follower gives way to a vector that is as good in every state.
    """
    size = 0
    for vector in range(len(kept)):
        if kept[vector]:
            stack[size] = vector
            size += 1
    while size:
        size -= 1
        followers = lower.followers[stack[size]]
        for observation in range(len(followers)):
            follower = followers[observation]
            if kept[follower]:
                continue
            heir = graph.nodes[lower.plans[follower].witness].vector
            if _covers(lower.vectors[heir], lower.vectors[follower]):
                followers[observation] = follower = heir
            if not kept[follower]:
                kept[follower], stack[size] = True, follower
                size += 1


@kernel
def _raise_nodes(graph: Graph, lower: Lower, own: Scratch, first: int, last: int) -> None:
    for start in range(first, last, _BATCH):
        nodes = graph.nodes[start : min(start + _BATCH, last)]
        raise_beliefs(graph, lower, nodes, graph.states, graph.chances, own)


@kernel
def relist(graph: Graph, lower: Lower, vectors: Ints) -> None:
    graph.used[LISTED] = 0
    for vector in vectors:
        enlist(graph, lower, vector)


def raise_nodes(graph: Graph, lower: Lower, own: Scratch, nodes: range) -> None:
    _raise_nodes(graph, lower, own, nodes.start, nodes.stop)


def needed(graph: Graph, lower: Lower, vectors: Ints) -> Flags:
    kept = np.zeros(len(lower.vectors), np.bool_)
    kept[vectors] = True
    keep_needed(graph, lower, kept, np.empty(len(kept), np.int32))
    return kept


def prune(graph: Graph, lower: Lower) -> None:
    """Unlists the vectors that are best at no node, and frees those that no plan needs."""
    listed = lower.listed[: graph.used[LISTED]]
    wins = np.isin(listed, graph.nodes["vector"][: graph.used[NODES]])
    lower.plans["born"][listed[~wins]] = NEVER
    winners = listed[wins]
    relist(graph, lower, winners)
    free = np.flatnonzero(~needed(graph, lower, winners))
    graph.used[VECTORS] = len(lower.free) - len(free)
    lower.free[graph.used[VECTORS] :] = free
