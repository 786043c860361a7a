"""The network's kernels against NumPy and finite differences."""

import numpy as np
import pytest

from askback.decide import network as net
from askback.decide.view import View
from askback.learn.gradients import critic_pass, policy_gradient, sample_moves
from askback.track.bayes import BayesTracker
from askback.track.records import MOVES

BATCH, SLOTS = 20, 3
EVERY = np.arange(BATCH, dtype=np.int32)


@pytest.fixture
def random():
    return np.random.default_rng(3)


@pytest.fixture
def view(random):
    view = View.empty(BATCH, SLOTS)
    for features in view.matrices():
        features[:] = random.random(features.shape)
    view.allowed[:] = random.integers(0, 1 << MOVES, view.allowed.shape)
    view.allowed[::2, 0] = 0
    return view


def probabilities(weights, view):
    calls, slots = view.matrices()
    own = slots @ weights[net.FROM_SLOT : net.SLOT_BIAS] + weights[net.SLOT_BIAS]
    whole = np.broadcast_to(weights[net.WHOLE_BIAS], (BATCH, 1, net.HIDDEN))
    hidden = np.maximum((calls @ weights[: net.FROM_SLOT])[:, None] + np.hstack((own, whole)), 0)
    scores = hidden @ weights[net.TO_MOVE : net.MOVE_BIAS].T + weights[net.MOVE_BIAS, :MOVES]
    odds = (np.exp(scores) * (view.allowed[..., None] >> np.arange(MOVES) & 1)).reshape(BATCH, -1)
    return odds / odds.sum(axis=1, keepdims=True)


def slope(objective, weights, direction):
    step = 1e-6 * direction
    return (objective(weights + step) - objective(weights - step)) / 2e-6


def test_the_policy_takes_the_best_allowed_move(random, view):
    weights = random.normal(0, 0.3, (net.ROWS, net.HIDDEN)).astype(np.float32)
    expected = probabilities(weights, view).argmax(axis=1)
    assert net.NetworkPolicy(weights, BayesTracker()).choose(view).tolist() == expected.tolist()


def test_the_policy_gradient_matches_finite_differences(random, view):
    weights = random.normal(0, 0.2, (net.ROWS, net.HIDDEN)).astype(np.float32)
    chosen, odds = np.zeros(BATCH, np.int32), np.zeros(BATCH, np.float32)
    sample_moves(weights, *net.network_inputs(view), random.random(BATCH, np.float32), chosen, odds)
    assert odds == pytest.approx(probabilities(weights, view)[EVERY, chosen], rel=1e-3)
    advantages, gradient = random.normal(size=BATCH).astype(np.float32), np.zeros_like(weights)
    policy_gradient(
        weights, *net.network_inputs(view), chosen, odds, advantages, EVERY, 0.2, 0.1, gradient
    )

    def objective(weights):
        p = probabilities(weights, view)
        return (advantages * p[EVERY, chosen] / odds).sum() - 0.1 * (p * np.log(p + 1e-30)).sum()

    for direction in random.normal(size=(4, *weights.shape)):
        expected = slope(objective, weights, direction)
        assert (gradient * direction).sum() == pytest.approx(expected, rel=1e-2)


def test_the_critics_gradient_matches_finite_differences(random):
    weights = random.normal(0, 0.3, (6, net.HIDDEN)).astype(np.float32)
    inputs, targets = random.random((BATCH, 5), np.float32), random.random(BATCH, np.float32)
    gradient, values = np.zeros_like(weights), np.zeros(BATCH, np.float32)

    def predict(weights):
        return np.maximum(inputs @ weights[:-1], 0) @ weights[-1]

    critic_pass(weights, inputs, EVERY, values, gradient, False)
    assert values == pytest.approx(predict(weights), abs=1e-5)
    critic_pass(weights, inputs, EVERY, targets, gradient, True)
    direction = random.normal(size=weights.shape)
    expected = slope(lambda w: -0.5 * ((predict(w) - targets) ** 2).sum(), weights, direction)
    assert (gradient * direction).sum() == pytest.approx(expected, rel=1e-2)
