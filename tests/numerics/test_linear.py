import numpy as np
import pytest

from askback.numerics.linear import Crf, fit_logistic, log_odds
from askback.numerics.trellis import forward_backward


def test_crf_learns_a_tag_that_only_its_neighbour_tells():
    first = np.random.default_rng(0).integers(0, 2, 4000)
    features = np.column_stack((first, np.full(4000, 2))).reshape(-1, 1).astype(np.int32)
    tags = np.column_stack((first, 1 - first)).ravel().astype(np.int32)
    allowed = np.ones((8000, 2), np.bool_)
    crf = Crf.untrained(3, np.array([[0], [1]], np.int32))
    crf.fit(features, allowed, tags, np.arange(0, 8001, 2, dtype=np.int32), 0.5)
    scores = crf.scores(np.array([[1], [2]], np.int32), allowed[:2])
    assert forward_backward(scores, crf.moves).states.ravel() == pytest.approx(
        [0, 1, 1, 0], abs=0.02
    )


def test_logistic_labels_learn_their_frequencies():
    rng = np.random.default_rng(0)
    rates = np.array([[0.1, 0.9], [0.7, 0.3]])
    features = rng.integers(0, 2, (20000, 1), np.int32)
    truth = rng.random((20000, 2)) < rates[features[:, 0]]
    weights = np.zeros((2, 2), np.float32)
    fit_logistic(weights, features, np.arange(20001, dtype=np.int32), truth, 2.0)
    for feature in range(2):
        odds = log_odds(weights, np.array([[feature]], np.int32))
        assert 1 / (1 + np.exp(-odds)) == pytest.approx(rates[feature], abs=0.04)
