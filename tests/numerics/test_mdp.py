from itertools import product

import numpy as np
import pytest

from askback.numerics.mdp import Learning, Model, Steps, choose_softly, iterate_values, learn_from


def episode(*steps):
    states, actions, rewards = zip(*steps, strict=True)
    last = np.arange(len(steps)) == len(steps) - 1
    return Steps(np.int32(states), np.int32(actions), np.float64(rewards), last)


def learned(steps, start, watkins, trace=0.5, discount=1.0):
    """Every value has been updated once, so the next step size is a half."""
    values = np.array(start, float)
    masks = np.full(len(values), 0b11, np.int32)
    learn_from(steps, values, np.ones_like(values), masks, Learning(watkins, trace, discount, 1.0))
    return values


@pytest.mark.parametrize("seed", range(4))
def test_value_iteration_matches_the_best_of_all_policies(seed):
    random = np.random.default_rng(seed)
    counts = random.integers(1, 9, (4, 3, 5)).astype(float)  # The last outcome is the end.
    rewards = random.normal(size=counts.shape)
    states, actions, outcomes = np.indices(counts.shape).reshape(3, -1).astype(np.int32)
    outcomes[outcomes == 4] = -1
    model = Model(states, actions, rewards.ravel(), outcomes, counts.ravel())
    chances = counts / counts.sum(axis=2, keepdims=True)
    expected, onward = (chances * rewards).sum(axis=2), 0.9 * chances[..., :4]
    policies = [(range(4), policy) for policy in product(range(3), repeat=4)]
    best = np.max([np.linalg.solve(np.eye(4) - onward[at], expected[at]) for at in policies], 0)
    assert iterate_values(model, (4, 3), 0.9) == pytest.approx(expected + onward @ best, abs=1e-5)


def test_an_action_that_was_never_seen_does_not_look_better_than_a_costly_one():
    model = Model.counted(episode((0, 0, -1), (1, 1, -5)))
    assert iterate_values(model, (2, 2), 1.0).tolist() == [[-6, -np.inf], [-np.inf, -5]]


def test_sarsa_passes_an_error_back_along_the_trace():
    # The errors are -1 + 2 - 0 = 1 and 10 - 2 = 8, of which half reaches the first step.
    values = learned(episode((0, 0, -1), (1, 0, 10)), [[0, 0], [2, 4]], watkins=False)
    assert values.tolist() == [[0.5 + 2, 0], [6, 4]]


def test_watkins_looks_to_the_best_action_and_cuts_the_trace_on_exploring():
    explored = learned(episode((0, 0, -1), (1, 0, 10)), [[0, 0], [2, 4]], watkins=True)
    assert explored.tolist() == [[1.5, 0], [6, 4]]
    greedy = learned(episode((0, 0, -1), (1, 1, 10)), [[0, 0], [2, 4]], watkins=True)
    assert greedy.tolist() == [[1.5 + 1.5, 0], [2, 7]]


def test_a_trace_is_replaced_not_added_to():
    values = learned(episode((0, 0, 0), (0, 0, 9)), [[0, 0]], watkins=False, trace=1.0)
    assert values[0, 0] == pytest.approx(9 / 3)


@pytest.mark.parametrize(("watkins", "expected"), [(True, 0.9 * 10), (False, 0.9 * 4)])
def test_under_random_play_only_q_learning_finds_the_best_policys_value(watkins, expected):
    second = np.random.default_rng(0).integers(2, size=20_000)
    episodes = [episode((0, 0, 0), (1, action, 10 if action else -2)) for action in (0, 1)]
    steps = Steps(*(np.array(column)[second].ravel() for column in zip(*episodes, strict=True)))
    values, how = np.zeros((2, 2)), Learning(watkins, 0.7, 0.9, 2.0)
    learn_from(steps, values, np.zeros((2, 2)), np.int32([1, 3]), how)
    assert values[0, 0] == pytest.approx(expected, abs=0.15)


def test_soft_choices_follow_equation_55():
    values, masks = np.tile([9.0, 1, 3, 2], (600, 1)), np.full(600, 0b1110, np.int32)
    chosen = choose_softly(values, masks, 0.3, (np.arange(600) + 0.5) / 600)
    assert np.bincount(chosen) / 600 == pytest.approx([0, 0.1, 0.8, 0.1])
