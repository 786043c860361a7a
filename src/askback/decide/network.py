"""The learned policy: a small network that scores each allowed move.

One hidden layer sees the call's features plus one slot's. Its weights are shared by all slots,
so its size and cost do not depend on the domain.
"""

from dataclasses import dataclass

import numpy as np

from askback.decide.view import CALL_FEATURES, SLOT_FEATURES, View
from askback.numerics.kernel import Floats, Ints, kernel, subkernel
from askback.numerics.lanes import (
    LANES,
    add,
    add_product,
    load,
    multiply,
    spread,
    store,
    total,
    where_positive,
)
from askback.track.records import MOVES
from askback.track.tracker import Tracker

HIDDEN = LANES
CALL_INPUTS = CALL_FEATURES.itemsize // 4
SLOT_INPUTS = SLOT_FEATURES.itemsize // 4

# The weights are the rows of one (ROWS, HIDDEN) matrix, which start here:
FROM_CALL = 0
FROM_SLOT = FROM_CALL + CALL_INPUTS
SLOT_BIAS = FROM_SLOT + SLOT_INPUTS
WHOLE_BIAS = SLOT_BIAS + 1
TO_MOVE = WHOLE_BIAS + 1
MOVE_BIAS = TO_MOVE + MOVES
ROWS = MOVE_BIAS + 1


def network_inputs(view: View) -> tuple[Floats, Floats, Ints, Floats, Ints, Floats]:
    """The features and allowed moves, then room for a call's hidden layers, options and scores."""
    places = view.allowed.shape[1]
    return (
        *view.matrices(),
        view.allowed,
        np.zeros((places, HIDDEN), np.float32),
        np.zeros(places * MOVES, np.int32),
        np.zeros(places * MOVES, np.float32),
    )


@dataclass(frozen=True)
class NetworkPolicy:
    weights: Floats
    tracker: Tracker

    def choose(self, view: View) -> Ints:
        choices = np.zeros(len(view.calls), np.int32)
        _choose_best(self.weights, *network_inputs(view), choices)
        return choices


@kernel
def _choose_best(
    weights: Floats,
    calls: Floats,
    slots: Floats,
    allowed: Ints,
    hidden: Floats,
    options: Ints,
    scores: Floats,
    choices: Ints,
) -> None:
    for b in range(len(calls)):
        count = list_options(allowed[b], options)
        best = 0
        if count > 1:
            score_options(weights, calls[b], slots[b], allowed[b], hidden, options[:count], scores)
            for option in range(1, count):
                if scores[option] > scores[best]:
                    best = option
        choices[b] = options[best]


@subkernel
def list_options(allowed: Ints, options: Ints) -> int:
    count = 0
    for place in range(len(allowed)):
        moves, move = allowed[place], 0
        while moves:
            options[count] = place * MOVES + move
            count += moves & 1
            moves, move = moves >> 1, move + 1
    return count


@subkernel
def score_options(
    weights: Floats,
    call: Floats,
    slots: Floats,
    allowed: Ints,
    hidden: Floats,
    options: Ints,
    scores: Floats,
) -> None:
    whole = len(slots)
    shared = add_product(spread(0.0), weights, FROM_CALL, call)
    for place in range(whole + 1):
        if allowed[place]:
            layer = add(shared, load(weights[WHOLE_BIAS if place == whole else SLOT_BIAS]))
            if place != whole:
                layer = add_product(layer, weights, FROM_SLOT, slots[place])
            store(hidden[place], where_positive(layer, layer))
    for option in range(len(options)):
        place, move = options[option] // MOVES, options[option] % MOVES
        score = total(multiply(load(hidden[place]), load(weights[TO_MOVE + move])))
        scores[option] = score + weights[MOVE_BIAS, move]
