"""The backup of both bounds at one node, which the caller has locked."""

import numpy as np

from askback.numerics.kernel import subkernel
from askback.pomdp.backup import compose
from askback.pomdp.model import Dynamics
from askback.pomdp.points.graph import expand, informed_bound, mean
from askback.pomdp.points.lower import enlist, raise_beliefs
from askback.pomdp.points.machine import fence, lock, unlock
from askback.pomdp.points.store import (
    ADDING,
    BIRTHS,
    CHANGES,
    EDGES,
    VECTORS,
    Graph,
    Lower,
    Scratch,
    Upper,
)
from askback.pomdp.points.upper import lower_edge, publish, tighten_choice


@subkernel
def _look_ahead(
    dynamics: Dynamics,
    graph: Graph,
    lower: Lower,
    upper: Upper,
    own: Scratch,
    number: int,
    action: int,
    both: bool,
) -> float:
    """An action's lower bound. With `both`, its upper bound is tightened too."""
    node, choice = graph.nodes[number], graph.choices[number, action]
    count = expand(dynamics, graph, node, action, own)
    if not choice.size:
        lock(graph.locks, ADDING)
        choice.first, choice.size = graph.used[EDGES], count
        graph.used[EDGES] += count
        unlock(graph.locks, ADDING)
        for branch in range(count):
            edge = graph.edges[choice.first + branch]
            edge.chance, edge.observation = own.odds[branch], own.observations[branch]
            edge.rest = informed_bound(upper.informed, own.beliefs[branch], own)
            edge.child, edge.vector = -1, node.vector
    for branch in range(count):
        edge, belief = graph.edges[choice.first + branch], own.beliefs[branch]
        belief.vector, belief.stamp = edge.vector, choice.births
        if lower.plans[edge.vector].born > choice.births:  # It was pruned, or is only a guess.
            belief.vector, belief.stamp = node.vector, 0
        if edge.child >= 0:  # Its vector may be better by less than single precision shows.
            rival = graph.nodes[edge.child].vector
            fence()
            value = mean(belief, own.states, own.chances, lower.vectors[rival])
            if value > mean(belief, own.states, own.chances, lower.vectors[belief.vector]):
                belief.vector = rival
    raise_beliefs(graph, lower, own.beliefs[:count], own.states, own.chances, own)
    choice.births, changes, future = own.beliefs[0].stamp, graph.used[CHANGES], 0.0
    for branch in range(count):
        edge, belief = graph.edges[choice.first + branch], own.beliefs[branch]
        edge.vector = belief.vector
        future += edge.chance * belief.lower
        if both:
            lower_edge(graph, upper, edge, belief, choice.changes, own)
    if both:
        choice.changes = changes
    reward = mean(node, graph.states, graph.chances, dynamics.rewards[action])
    tighten_choice(dynamics, graph, choice, reward)
    return reward + dynamics.discount * future


@subkernel
def _add_vector(
    dynamics: Dynamics, graph: Graph, lower: Lower, own: Scratch, number: int, action: int
) -> None:
    node, choice = graph.nodes[number], graph.choices[number, action]
    lock(graph.locks, ADDING)
    vector = lower.free[graph.used[VECTORS]]
    graph.used[VECTORS] += 1
    unlock(graph.locks, ADDING)
    followers = lower.followers[vector]
    for observation in range(len(followers)):  # Any will do for those that cannot happen here.
        followers[observation] = graph.edges[choice.first].vector
    for branch in range(choice.first, choice.first + choice.size):
        followers[graph.edges[branch].observation] = graph.edges[branch].vector
    compose(dynamics, action, lower.vectors, followers, own.reached, lower.vectors[vector])
    plan = lower.plans[vector]
    lock(graph.locks, ADDING)
    plan.action, plan.witness, plan.born = action, number, graph.used[BIRTHS] + 1
    enlist(graph, lower, vector)
    fence()
    graph.used[BIRTHS] += 1
    unlock(graph.locks, ADDING)
    node.lower, node.vector = mean(node, graph.states, graph.chances, lower.vectors[vector]), vector


@subkernel
def visit(
    dynamics: Dynamics,
    graph: Graph,
    lower: Lower,
    upper: Upper,
    own: Scratch,
    number: int,
    only: int,
    thorough: bool,
    capping: bool,
    tolerance: float,
) -> int:
    """Looks at actions, the most hopeful first, and returns the one with the best upper bound.

    It stops once that one is known; if `thorough`, once no other can raise the lower bound by
    `tolerance`, and then adds a vector. If `only` is an action, it looks at no other.
    Unless `capping`, it spends no time on the upper bound.
    """
    node, choices = graph.nodes[number], graph.choices[number]
    for action in range(len(choices)):
        own.pending[action] = choices[action].upper if only < 0 or action == only else -np.inf
    if thorough:
        raise_beliefs(
            graph, lower, graph.nodes[number : number + 1], graph.states, graph.chances, own
        )
    hope, hopeful, floor, surest = -np.inf, 0, node.lower + tolerance, -1
    while True:
        action = 0
        for other in range(len(choices)):
            if own.pending[other] > own.pending[action]:
                action = other
        both = capping and own.pending[action] > hope
        if not both and not (thorough and own.pending[action] > floor):
            break
        own.pending[action] = -np.inf
        value = _look_ahead(dynamics, graph, lower, upper, own, number, action, both)
        if value > floor:
            floor, surest = value, action
        if choices[action].upper > hope:
            hope, hopeful = choices[action].upper, action
    if thorough and surest >= 0:
        _add_vector(dynamics, graph, lower, own, number, surest)
    if capping and only < 0 and hope < node.upper:
        worthwhile = node.point >= 0 or hope < node.upper - tolerance
        node.upper = hope
        if worthwhile:
            publish(graph, upper, number)
    return hopeful
