import itertools

import numpy as np
import pytest

from askback.numerics.trellis import best_paths, forward_backward


def random_trellis(seed):
    rng = np.random.default_rng(seed)
    n_steps, n_states = rng.integers(1, 5, 2)
    scores, moves = rng.normal(0, 3, (n_steps, n_states)), rng.normal(0, 3, (n_states, n_states))
    for array in (scores, moves):
        array[rng.random(array.shape) < 0.2] = -np.inf
    return scores, moves


def enumerate_paths(scores, moves):
    for path in itertools.product(range(len(moves)), repeat=len(scores)):
        total = scores[range(len(path)), path].sum()
        total += sum(moves[pair] for pair in itertools.pairwise(path))
        if total > -np.inf:
            yield path, total


@pytest.mark.parametrize("count", [1, 6])
def test_best_paths_match_enumeration(count):
    for scores, moves in map(random_trellis, range(80)):
        expected = dict(enumerate_paths(scores, moves))
        paths, totals = best_paths(scores, moves, count)
        assert totals == pytest.approx(sorted(expected.values(), reverse=True)[:count])
        assert totals == pytest.approx([expected[tuple(path)] for path in paths])
        assert len({tuple(path) for path in paths}) == len(paths)


def test_forward_backward_matches_enumeration():
    for scores, moves in map(random_trellis, range(80)):
        paths = dict(enumerate_paths(scores, moves))
        log_total = np.logaddexp.reduce([-np.inf, *paths.values()])
        states, counts = np.zeros(scores.shape), np.zeros(moves.shape)
        for path, total in paths.items():
            states[range(len(path)), path] += np.exp(total - log_total)
            for pair in itertools.pairwise(path):
                counts[pair] += np.exp(total - log_total)
        found = forward_backward(scores, moves)
        assert found.log_total == pytest.approx(log_total)
        assert found.states == pytest.approx(states)
        assert found.moves == pytest.approx(counts)


def test_a_long_chain_does_not_underflow():
    found = forward_backward(np.full((5000, 2), -900.0), np.zeros((2, 2)))
    assert found.log_total == pytest.approx(5000 * (np.log(2) - 900))
    assert found.states == pytest.approx(0.5)


def test_no_steps_is_one_empty_path():
    paths, totals = best_paths(np.zeros((0, 2)), np.zeros((2, 2)), 3)
    assert (paths.tolist(), totals.tolist()) == ([[]], [0.0])
    assert forward_backward(np.zeros((0, 2)), np.zeros((2, 2))).log_total == 0


def test_shapes_must_fit():
    with pytest.raises(ValueError, match="do not fit"):
        best_paths(np.zeros((2, 3)), np.zeros((2, 2)), 1)
