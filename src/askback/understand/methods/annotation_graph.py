"""The trellis that an abstract annotation allows (Young eq. 38)."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from askback.numerics.ngram import Longs
from askback.numerics.sparse_trellis import Graph
from askback.understand.methods.labelling import CUE, DUMMY, EDGE, FIRST, LEAD, TAIL, Labelling

MAX_TALLIES = 1024  # Ten different concepts. Past this, values are not counted.


class Allowed(NamedTuple):
    """Labels are those of a labelling of the annotation's concepts alone."""

    graph: Graph
    sources: Longs  # The labels that each tie joins.
    targets: Longs


@lru_cache(64)
def allowed(repeats: tuple[int, ...], is_counted: bool) -> Allowed:
    """For concepts that have these numbers of values, in any order.

    If they are counted, a state is a label and a tally of the values still to come.
    """
    labelling = Labelling((f"{place:09}",) for place in range(len(repeats)))
    sources, targets = np.nonzero(labelling.legal())
    if not is_counted or math.prod(count + 1 for count in repeats) > MAX_TALLIES:
        graph = Graph.of(sources, targets, np.arange(len(sources)), np.arange(labelling.size))
        return Allowed(graph, sources, targets)
    roles, owners = labelling.roles.tolist(), labelling.owners.tolist()
    ties = [np.flatnonzero(sources == label).tolist() for label in range(labelling.size)]
    states = [(EDGE, repeats)]
    numbers = {states[0]: 0}
    arcs = []
    for source, (label, left) in enumerate(states):  # It grows as states are reached.
        for tie in ties[label]:
            target = int(targets[tie])
            role, owner, after = roles[target], owners[target], left
            if role in (LEAD, CUE, FIRST) and not left[owner]:
                continue
            if role in (EDGE, DUMMY, TAIL) and any(left):
                continue
            if role == FIRST:
                after = (*left[:owner], left[owner] - 1, *left[owner + 1 :])
            if (target, after) not in numbers:
                numbers[target, after] = len(states)
                states.append((target, after))
            arcs.append((source, numbers[target, after], tie))
    tails, heads, tied = np.array(arcs).T
    return Allowed(Graph.of(tails, heads, tied, [label for label, _ in states]), sources, targets)
