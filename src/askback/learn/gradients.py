"""The kernels that train the policy network and its critic."""

import math

import numpy as np

from askback.decide.network import (
    FROM_CALL,
    FROM_SLOT,
    HIDDEN,
    MOVE_BIAS,
    SLOT_BIAS,
    TO_MOVE,
    WHOLE_BIAS,
    list_options,
    score_options,
)
from askback.numerics.kernel import Floats, Ints, kernel
from askback.numerics.lanes import (
    accumulate,
    accumulate_outer,
    add,
    add_product,
    load,
    multiply,
    spread,
    store,
    total,
    where_positive,
)
from askback.numerics.linear import softmax
from askback.track.records import MOVES


@kernel
def sample_moves(
    weights: Floats,
    calls: Floats,
    slots: Floats,
    allowed: Ints,
    hidden: Floats,
    options: Ints,
    scores: Floats,
    draws: Floats,
    choices: Ints,
    odds: Floats,
) -> None:
    """Draw each choice from the softmax of the scores, and note its probability."""
    for b in range(len(calls)):
        count = list_options(allowed[b], options)
        drawn, odds[b] = 0, 1.0
        if count > 1:
            score_options(weights, calls[b], slots[b], allowed[b], hidden, options[:count], scores)
            softmax(scores[:count])
            left = draws[b] - scores[0]
            while left > 0 and drawn < count - 1:
                drawn += 1
                left -= scores[drawn]
            odds[b] = scores[drawn]
        choices[b] = options[drawn]


@kernel
def policy_gradient(
    weights: Floats,
    calls: Floats,
    slots: Floats,
    allowed: Ints,
    hidden: Floats,
    options: Ints,
    scores: Floats,
    chosen: Ints,
    odds: Floats,
    advantages: Floats,
    turns: Ints,
    clip: float,
    entropy_weight: float,
    gradient: Floats,
) -> None:
    """Add the gradient of the clipped surrogate (PPO) plus entropy, over the given turns.

    With a clip of zero it is the gradient of the advantage times the log-probability instead,
    which imitates the choices when every advantage is 1.
    """
    whole = slots.shape[1]
    delta = np.zeros((whole + 1, HIDDEN), np.float32)
    for b in turns:
        count = list_options(allowed[b], options)
        score_options(weights, calls[b], slots[b], allowed[b], hidden, options[:count], scores)
        softmax(scores[:count])
        push, entropy = advantages[b], 0.0
        for option in range(count):
            entropy -= scores[option] * math.log(scores[option] + 1e-9)
            if options[option] == chosen[b] and clip > 0:
                ratio = scores[option] / odds[b]
                push *= 0.0 if (ratio - 1) * math.copysign(1.0, push) > clip else min(ratio, 3.0)
        for option in range(count):
            place, move, p = options[option] // MOVES, options[option] % MOVES, scores[option]
            spreading = -entropy_weight * p * (math.log(p + 1e-9) + entropy)
            slope = push * ((options[option] == chosen[b]) - p) + spreading
            gradient[MOVE_BIAS, move] += slope
            accumulate(gradient[TO_MOVE + move], slope, load(hidden[place]))
            accumulate(delta[place], slope, load(weights[TO_MOVE + move]))
        shared = spread(0.0)
        for place in range(whole + 1):
            if allowed[b, place]:
                back = where_positive(load(hidden[place]), load(delta[place]))
                store(delta[place], spread(0.0))
                if place < whole:
                    accumulate_outer(gradient, FROM_SLOT, slots[b, place], back)
                accumulate(gradient[SLOT_BIAS if place < whole else WHOLE_BIAS], 1.0, back)
                shared = add(shared, back)
        accumulate_outer(gradient, FROM_CALL, calls[b], shared)


@kernel
def critic_pass(
    weights: Floats, inputs: Floats, turns: Ints, values: Floats, gradient: Floats, learn: bool
) -> None:
    """Write the critic's values or, to `learn`, add the gradient that moves it towards them.

    The weights' rows are one for each input, the last of which is constant, then the output's.
    """
    output = load(weights[-1])
    for b in turns:
        hidden = add_product(spread(0.0), weights, 0, inputs[b])
        hidden = where_positive(hidden, hidden)
        value = total(multiply(hidden, output))
        if learn:
            accumulate(gradient[-1], values[b] - value, hidden)
            back = where_positive(hidden, multiply(spread(values[b] - value), output))
            accumulate_outer(gradient, 0, inputs[b], back)
        else:
            values[b] = value
