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
    add_rows,
    list_options,
    score_options,
)
from askback.numerics.kernel import Floats, Ints, kernel, subkernel
from askback.track.records import MOVES


@subkernel
def _softmax(scores: Floats) -> None:
    top = total = np.float32(0)
    for i in range(len(scores)):
        top = scores[i] if i == 0 else max(top, scores[i])
    for i in range(len(scores)):
        scores[i] = math.exp(scores[i] - top)
        total += scores[i]
    for i in range(len(scores)):
        scores[i] /= total


@subkernel
def _add_outer(gradient: Floats, first: int, inputs: Floats, delta: Floats) -> None:
    for i in range(len(inputs)):
        x = inputs[i]
        if x != 0:
            row = gradient[first + i]
            for h in range(len(delta)):
                row[h] += x * delta[h]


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
            _softmax(scores[:count])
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
    delta = np.zeros((whole + 2, HIDDEN), np.float32)  # The last row sums the others.
    for b in turns:
        count = list_options(allowed[b], options)
        score_options(weights, calls[b], slots[b], allowed[b], hidden, options[:count], scores)
        _softmax(scores[:count])
        push, entropy = advantages[b], 0.0
        for option in range(count):
            entropy -= scores[option] * math.log(scores[option] + 1e-9)
            if options[option] == chosen[b] and clip > 0:
                ratio = scores[option] / odds[b]
                push *= 0.0 if (ratio - 1) * math.copysign(1.0, push) > clip else min(ratio, 3.0)
        for option in range(count):
            place, move, p = options[option] // MOVES, options[option] % MOVES, scores[option]
            spread = -entropy_weight * p * (math.log(p + 1e-9) + entropy)
            slope = np.float32(push * ((options[option] == chosen[b]) - p) + spread)
            gradient[MOVE_BIAS, move] += slope
            for h in range(HIDDEN):
                gradient[TO_MOVE + move, h] += slope * hidden[place, h]
                delta[place, h] += slope * weights[TO_MOVE + move, h] * (hidden[place, h] > 0)
        for place in range(whole + 1):
            if allowed[b, place]:
                if place < whole:
                    _add_outer(gradient, FROM_SLOT, slots[b, place], delta[place])
                bias = gradient[SLOT_BIAS if place < whole else WHOLE_BIAS]
                for h in range(HIDDEN):
                    bias[h] += delta[place, h]
                    delta[whole + 1, h] += delta[place, h]
                    delta[place, h] = 0.0
        _add_outer(gradient, FROM_CALL, calls[b], delta[whole + 1])
        for h in range(HIDDEN):
            delta[whole + 1, h] = 0.0


@kernel
def critic_pass(
    weights: Floats, inputs: Floats, turns: Ints, values: Floats, gradient: Floats, learn: bool
) -> None:
    """Write the critic's values or, to `learn`, add the gradient that moves it towards them.

    The weights' rows are one for each input, the last of which is constant, then the output's.
    """
    hidden = np.empty(weights.shape[1], np.float32)
    output = weights[-1]
    for b in turns:
        hidden[:] = 0.0
        add_rows(hidden, weights, 0, inputs[b])
        value = np.float32(0)
        for h in range(len(hidden)):
            hidden[h] = max(hidden[h], np.float32(0))
            value += hidden[h] * output[h]
        if not learn:
            values[b] = value
            continue
        error = values[b] - value
        for h in range(len(hidden)):
            gradient[-1, h] += error * hidden[h]
            hidden[h] = error * output[h] * (hidden[h] > 0)
        _add_outer(gradient, 0, inputs[b], hidden)
