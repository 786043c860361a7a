import numpy as np

from askback.understand.weights import PackedWeights


def test_packed_sums_are_within_rounding_of_the_plain_ones():
    rng = np.random.default_rng(3)
    weights = (rng.normal(size=(50, 7)) * rng.random((50, 1)) ** 4).astype(np.float32)
    weights[0] = 0
    features = rng.integers(50, size=(40, 5), dtype=np.int32)
    sums, rows = PackedWeights.pack(weights).by_step(features)
    rounding = np.abs(weights).max(axis=1)[features].sum(axis=1, keepdims=True) / 254
    assert (np.abs(sums[rows].sum(axis=1) - weights[features].sum(axis=1)) <= rounding + 1e-6).all()
