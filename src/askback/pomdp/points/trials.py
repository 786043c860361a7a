"""A trial walks down to where the bounds are close enough, then backs them up on the way home."""

from typing import NamedTuple

from askback.numerics.kernel import Record, kernel, subkernel
from askback.numerics.random import uniform
from askback.pomdp.model import Dynamics
from askback.pomdp.points.graph import expand, find, mean
from askback.pomdp.points.machine import lock, unlock
from askback.pomdp.points.store import HALT, N_POOLS, NODE_LOCKS, Graph, Lower, Scratch, Upper
from askback.pomdp.points.upper import ceiling
from askback.pomdp.points.visit import visit


class Mix(NamedTuple):
    """Most trials take the action with the best upper bound, from the start belief."""

    following: float = 0.4  # The share that take the policy's action instead,
    straying: float = 0.1  # except at this share of steps.
    cornered: float = 0.15  # The share that start from a known state.
    # A trial turns back where the discounted gap is a share of the start's, drawn from a range.
    stops: tuple[float, float] = (0.95, 0.5)
    following_stops: tuple[float, float] = (0.2, 0.01)
    neglected: float = 0.003  # Gains that sum to less than this share of the gap are not kept.


@subkernel
def _may_go_on(graph: Graph) -> bool:
    fine = graph.used[HALT] == 0
    for pool in range(N_POOLS):
        fine &= graph.used[pool] <= graph.room[pool]
    return bool(fine)


@subkernel
def _draw_state(graph: Graph, node: Record, walker: Record) -> int:
    left, entry = uniform(walker), node.start
    while entry < node.start + node.size - 1 and left > graph.chances[entry]:
        left -= graph.chances[entry]
        entry += 1
    return int(graph.states[entry])


@subkernel
def _draw_branch(graph: Graph, lower: Lower, own: Scratch, choice: Record, enough: float) -> int:
    """An observation, by its chance times its gap beyond `enough`; -1 if none has such a gap."""
    drawn, total = -1, 0.0
    for branch in range(choice.size):
        edge, belief = graph.edges[choice.first + branch], own.beliefs[branch]
        belief.vector, belief.stamp, belief.upper = edge.vector, choice.births, ceiling(graph, edge)
        belief.lower = mean(belief, own.states, own.chances, lower.vectors[edge.vector])
        weight = edge.chance * (belief.upper - belief.lower - enough)
        if weight > 0:
            total += weight
            if uniform(own.walker[0]) * total <= weight:
                drawn = branch
    return drawn


@kernel
def plant(graph: Graph, lower: Lower, upper: Upper, own: Scratch) -> int:
    """The node of the first belief in `own`, for which only its states and chances are set."""
    belief = own.beliefs[0]
    belief.vector, belief.stamp = lower.listed[0], 0
    belief.lower = mean(belief, own.states, own.chances, lower.vectors[belief.vector])
    belief.upper = mean(belief, own.states, own.chances, upper.corners)
    return find(graph, upper.informed, belief, own)


@kernel
def run_trials(
    dynamics: Dynamics,
    graph: Graph,
    lower: Lower,
    upper: Upper,
    own: Scratch,
    count: int,
    precision: float,
    mix: Mix,
) -> int:
    """Returns how many it began: fewer than `count` if done, halted or out of room."""
    walker, root = own.walker[0], graph.nodes[0]
    for trial in range(count):
        gap = root.upper - root.lower
        if gap <= precision or not _may_go_on(graph):
            return trial
        number, kind = 0, uniform(walker)
        following = kind < mix.following
        widest, narrowest = mix.following_stops if following else mix.stops
        stop = widest * (narrowest / widest) ** uniform(walker)
        enough = stop * gap
        tolerance = gap * (1 - dynamics.discount) * mix.neglected
        if kind > 1 - mix.cornered:
            own.beliefs[0].start, own.beliefs[0].size = 0, 1
            own.states[0], own.chances[0] = walker.corner, 1.0
            number = plant(graph, lower, upper, own)
            enough = stop * max(gap, graph.nodes[number].upper - graph.nodes[number].lower)
        depth, descending, weight, weights = 0, True, 1.0, 0.0
        while depth >= 0 and _may_go_on(graph):
            if descending:
                own.path[depth] = number
            number = own.path[depth]
            node, held, only = graph.nodes[number], number % NODE_LOCKS, -1
            lock(graph.locks, held)
            if descending and following and uniform(walker) > mix.straying:
                only = lower.plans[node.vector].action
            capping = descending or not following
            action = visit(
                dynamics, graph, lower, upper, own, number, only, not descending, capping, tolerance
            )
            if descending:
                # The next trial from a corner takes a state that this one is likely to meet.
                weights += weight
                if uniform(walker) * weights <= weight:
                    walker.corner = _draw_state(graph, node, walker)
                weight *= dynamics.discount
                choice = graph.choices[number, action]
                expand(dynamics, graph, node, action, own)
                branch = _draw_branch(graph, lower, own, choice, enough / weight)
                descending = branch >= 0 and depth + 1 < len(own.path)
                if descending:
                    number = find(graph, upper.informed, own.beliefs[branch], own)
                    graph.edges[choice.first + branch].child = number
                    depth += 1
            else:
                depth -= 1
            unlock(graph.locks, held)
    return count
