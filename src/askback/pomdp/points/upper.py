"""The upper bound: the best value is convex, so it lies below any mix of points that lie above it.

A belief is split into as much as fits of one point, and a rest that is valued by the corners or
the fast informed bound (the sawtooth). Single precision only picks the point.
"""

import numpy as np

from askback.numerics.kernel import Record, kernel, subkernel
from askback.numerics.lanes import LANES, any_above, larger, load, multiply, spread, store
from askback.pomdp.model import Dynamics
from askback.pomdp.points import store as pools
from askback.pomdp.points.graph import mean
from askback.pomdp.points.machine import fence, lock, unlock
from askback.pomdp.points.store import ABSENT, ADDING, CHANGES, Graph, Scratch, Upper

_FAINT = 1e-18  # Chances are raised to this in single precision, so that products stay in range.
_STRIDE = 8  # States between looks at whether any of a block's points can still win.
_OPEN_BLOCKS = 64  # How far back a new point looks for a block with room.


@subkernel
def ceiling(graph: Graph, edge: Record) -> float:
    return float(edge.rest + edge.share * graph.nodes[edge.point].upper)


@subkernel
def _best_point(
    graph: Graph, upper: Upper, belief: Record, gain: float, since: int, own: Scratch
) -> int:
    """The point that takes the belief furthest below the corners, if by more than `gain`."""
    found = -1
    for entry in range(belief.start, belief.start + belief.size):
        number = upper.newest[own.states[entry]]
        while number >= 0:
            block, here = upper.blocks[np.uint32(number)], np.uint32(number)
            number = block.older
            if block.changed <= since:
                continue
            shape, drops = graph.nodes[np.uint32(block.shape)], load(upper.drops[here])
            excess, hopeful = spread(_FAINT), True  # The inverse of the share that fits.
            for first in range(0, shape.size, _STRIDE):
                for offset in range(first, min(first + _STRIDE, shape.size)):
                    inverse = own.inverses[np.uint32(graph.states[np.uint64(shape.start + offset)])]
                    row = load(upper.rows[np.uint64(block.row + offset)])
                    excess = larger(excess, multiply(spread(inverse), row))
                hopeful = any_above(drops, multiply(spread(gain), excess))
                if not hopeful:
                    break
            if hopeful:
                store(own.lanes, excess)
                size = block.size
                fence()
                for lane in range(size):
                    if upper.drops[here, lane] > gain * own.lanes[lane]:
                        gain = upper.drops[here, lane] / own.lanes[lane]
                        found = upper.members[here, lane]
    return found


@subkernel
def lower_edge(
    graph: Graph, upper: Upper, edge: Record, belief: Record, since: int, own: Scratch
) -> None:
    """Tightens the edge by its child, and by the points that have changed since the stamp."""
    entries = range(belief.start, belief.start + belief.size)
    plane = mean(belief, own.states, own.chances, upper.corners)
    for entry in entries:
        state, chance = np.uint32(own.states[np.uint64(entry)]), own.chances[np.uint64(entry)]
        own.dense[state], own.inverses[state] = chance, 1 / max(chance, _FAINT)
    if plane < ceiling(graph, edge):
        edge.rest, edge.share = plane, 0.0
    for attempt in range(3):
        if attempt < 2:
            number = edge.child if attempt else edge.point
        else:
            gain = max(plane - ceiling(graph, edge), _FAINT)
            number = _best_point(graph, upper, belief, gain, since, own)
        if number < 0:
            continue
        point, share = graph.nodes[number], 1.0
        for entry in range(point.start, point.start + point.size):
            at = np.uint64(entry)
            share = min(share, own.dense[np.uint32(graph.states[at])] / graph.chances[at])
        rest = plane - share * mean(point, graph.states, graph.chances, upper.corners)
        if rest + share * point.upper < ceiling(graph, edge):
            edge.rest, edge.share, edge.point = rest, share, number
    for entry in entries:
        state = np.uint32(own.states[np.uint64(entry)])
        own.dense[state], own.inverses[state] = 0.0, ABSENT


@subkernel
def _fits(graph: Graph, node: Record, shape: Record) -> bool:
    matched = 0
    if node.size <= shape.size <= 2 * node.size:
        for entry in range(shape.start, shape.start + shape.size):
            if matched < node.size and graph.states[entry] == graph.states[node.start + matched]:
                matched += 1
    return bool(matched == node.size)


@subkernel
def _add_point(graph: Graph, upper: Upper, number: int) -> None:
    node = graph.nodes[number]
    first = graph.states[node.start]
    home, tried = upper.newest[first], 0
    while home >= 0:
        block = upper.blocks[home]
        if block.size < LANES and _fits(graph, node, graph.nodes[block.shape]):
            break
        tried += 1
        home = block.older if tried < _OPEN_BLOCKS else -1
    if home < 0:
        home = graph.used[pools.BLOCKS]
        block = upper.blocks[home]
        block.row, block.shape, block.older = graph.used[pools.ROWS], number, upper.newest[first]
        graph.used[pools.BLOCKS] += 1
        graph.used[pools.ROWS] += node.size
        fence()
        upper.newest[first] = home
    block = upper.blocks[home]
    shape, offset = graph.nodes[block.shape], 0
    for entry in range(node.start, node.start + node.size):
        while graph.states[shape.start + offset] != graph.states[entry]:
            offset += 1
        upper.rows[block.row + offset, block.size] = max(graph.chances[entry], _FAINT)
    upper.members[home, block.size], node.point = number, home * LANES + block.size
    fence()
    block.size += 1


@subkernel
def _note_drop(graph: Graph, upper: Upper, node: Record) -> None:
    drop = np.float32(mean(node, graph.states, graph.chances, upper.corners) - node.upper)
    home, lane = node.point // LANES, node.point % LANES
    if drop != upper.drops[home, lane]:
        upper.drops[home, lane] = drop
        graph.used[CHANGES] += 1
        upper.blocks[home].changed = graph.used[CHANGES]


@subkernel
def publish(graph: Graph, upper: Upper, number: int) -> None:
    """Lets other beliefs use a node's tighter bound."""
    lock(graph.locks, ADDING)
    if graph.nodes[number].point < 0:
        _add_point(graph, upper, number)
    _note_drop(graph, upper, graph.nodes[number])
    unlock(graph.locks, ADDING)


@subkernel
def tighten_choice(dynamics: Dynamics, graph: Graph, choice: Record, reward: float) -> None:
    future = 0.0
    for number in range(choice.first, choice.first + choice.size):
        edge = graph.edges[np.uint32(number)]
        future += edge.chance * ceiling(graph, edge)
    choice.upper = min(choice.upper, reward + dynamics.discount * future)


@kernel
def sweep(dynamics: Dynamics, graph: Graph, upper: Upper, times: int) -> None:
    """Passes bounds back along the edges as they are, which needs no search for points."""
    for _ in range(times):
        for number in range(graph.used[pools.NODES] - 1, -1, -1):
            node, best = graph.nodes[number], -np.inf
            for action in range(graph.choices.shape[1]):
                choice = graph.choices[number, action]
                if choice.size and choice.upper > best:
                    reward = mean(node, graph.states, graph.chances, dynamics.rewards[action])
                    tighten_choice(dynamics, graph, choice, reward)
                best = max(best, choice.upper)
            node.upper = min(node.upper, best)
            if node.size == 1:
                state = graph.states[node.start]
                upper.corners[state] = min(upper.corners[state], node.upper)
    for number in range(graph.used[pools.NODES]):
        if graph.nodes[number].point >= 0:
            _note_drop(graph, upper, graph.nodes[number])
