"""Beliefs as nodes: what follows one, and finding one that was met before."""

import numpy as np

from askback.numerics.kernel import Doubles, Ints, Record, kernel, subkernel
from askback.pomdp.backup import move
from askback.pomdp.model import Dynamics
from askback.pomdp.points.machine import lock, unlock
from askback.pomdp.points.store import ADDING, ENTRIES, NODES, Graph, Scratch

_IGNORED_BITS = np.uint64(14)  # Of each chance, so that rounding seldom parts equal beliefs.
_ODD = np.uint64(0x9E3779B97F4A7C15)


@subkernel
def mean(belief: Record, states: Ints, chances: Doubles, values: Doubles) -> float:
    total = 0.0
    for entry in range(belief.start, belief.start + belief.size):
        total += chances[np.uint64(entry)] * values[np.uint32(states[np.uint64(entry)])]
    return total


@subkernel
def expand(dynamics: Dynamics, graph: Graph, node: Record, action: int, own: Scratch) -> int:
    """Puts the beliefs that can follow the action in `own`, and counts them."""
    reached, sizes = own.reached, own.sizes
    for state in range(len(reached)):
        reached[state] = 0.0
    for entry in range(node.start, node.start + node.size):
        move(dynamics, action, graph.states[entry], graph.chances[entry], reached)
    for state in range(len(reached)):
        if reached[state] > 0:
            row = action * len(reached) + state
            for entry in range(dynamics.seen_starts[row], dynamics.seen_starts[row + 1]):
                chance = reached[state] * dynamics.seen_chances[np.uint32(entry)]
                if chance > 1e-300:  # Less would overflow when divided by.
                    seen = np.uint32(dynamics.seen[np.uint32(entry)])
                    at = np.uint32(own.offsets[seen] + sizes[seen])
                    own.states[at], own.chances[at] = state, chance
                    sizes[seen] += 1
    count = 0
    for observation in range(len(sizes)):
        if sizes[observation]:
            belief, total = own.beliefs[count], 0.0
            belief.start, belief.size = own.offsets[observation], sizes[observation]
            for entry in range(belief.start, belief.start + belief.size):
                total += own.chances[np.uint64(entry)]
            for entry in range(belief.start, belief.start + belief.size):
                own.chances[np.uint64(entry)] /= total
            own.observations[count], own.odds[count], sizes[observation] = observation, total, 0
            count += 1
    return count


@subkernel
def informed_bound(informed: Doubles, belief: Record, own: Scratch) -> float:
    """The fast informed bound of a belief in `own`. Each action's is left in `own.hopes`."""
    hopes, best = own.hopes, -np.inf
    for action in range(len(hopes)):
        hopes[action] = 0.0
    for entry in range(belief.start, belief.start + belief.size):
        chance, row = own.chances[np.uint64(entry)], informed[np.uint32(own.states[entry])]
        for action in range(len(hopes)):
            hopes[action] += chance * row[action]
    for action in range(len(hopes)):
        best = max(best, hopes[action])
    return best


@subkernel
def _place(graph: Graph, key: np.uint64) -> int:
    mask = len(graph.slots) - 1
    place = int(np.int64(key >> np.uint64(24))) & mask
    while graph.slots[place] >= 0 and graph.nodes[graph.slots[place]].key != key:
        place = (place + 1) & mask
    return place


@subkernel
def find(graph: Graph, informed: Doubles, belief: Record, own: Scratch) -> int:
    """The node of a belief in `own`, added with that belief's bounds if it is new.

    A near match only steers the search: no bound passes between nodes as if they were equal.
    """
    key = _ODD
    for entry in range(belief.start, belief.start + belief.size):
        bits = np.float64(own.chances[entry]).view(np.uint64) >> (_IGNORED_BITS - np.uint64(1))
        key = (key ^ ((bits + np.uint64(1)) >> np.uint64(1))) * _ODD
        key = (key ^ (key >> np.uint64(29)) ^ np.uint64(own.states[entry])) * _ODD
    lock(graph.locks, ADDING)
    place = _place(graph, key)
    if graph.slots[place] < 0:
        number = graph.used[NODES]
        node, choices = graph.nodes[number], graph.choices[number]
        node.start, node.size, node.key, node.point = graph.used[ENTRIES], belief.size, key, -1
        node.lower, node.vector, node.stamp = belief.lower, belief.vector, belief.stamp
        for offset in range(belief.size):
            state, chance = own.states[belief.start + offset], own.chances[belief.start + offset]
            graph.states[node.start + offset], graph.chances[node.start + offset] = state, chance
        node.upper = min(belief.upper, informed_bound(informed, belief, own))
        for action in range(len(choices)):
            choices[action].upper = own.hopes[action]
        graph.slots[place] = number
        graph.used[NODES] += 1
        graph.used[ENTRIES] += belief.size
    found = int(graph.slots[place])
    unlock(graph.locks, ADDING)
    return found


@kernel
def fill_slots(graph: Graph) -> None:
    for number in range(graph.used[NODES]):
        graph.slots[_place(graph, graph.nodes[number].key)] = number
