import itertools
import math

import numpy as np
import pytest

from askback.numerics.sparse_trellis import Graph, Trellis, expected, likeliest


@pytest.mark.parametrize("seed", range(12))
def test_it_matches_enumeration(seed):
    rng = np.random.default_rng(seed)
    sources, targets = np.nonzero(rng.random((4, 4)) < 0.6)
    ties, labels = rng.integers(5, size=len(sources)), rng.integers(3, size=4)
    moves, rows = rng.random((2, 5)), rng.integers(2, size=4, dtype=np.int32)
    emissions = rng.random((4, 3)) * (rng.random((4, 3)) < 0.8)
    tie_of = dict(zip(zip(sources, targets, strict=True), ties, strict=True))
    paths = []
    for path in itertools.product(range(4), repeat=4):
        used = [tie_of.get(pair) for pair in itertools.pairwise((0, *path))]
        if None not in used:
            seen = labels[list(path)]
            if worth := math.prod(moves[rows, used] * emissions[range(4), seen]):
                paths.append((worth, seen.tolist(), used))
    paths.sort(reverse=True)
    total = sum(worth for worth, _, _ in paths)
    graph = Graph.of(sources, targets, ties, labels)

    found, shares = likeliest(Trellis(graph, moves, rows, emissions), 5)
    assert shares == pytest.approx([worth / total for worth, _, _ in paths[:5]])
    for path, share in zip(found.tolist(), shares, strict=True):
        assert any(seen == path and math.isclose(worth / total, share) for worth, seen, _ in paths)

    states, uses = np.zeros((4, 3)), np.zeros((2, 5))
    for worth, seen, used in paths:
        states[range(4), seen] += worth / total
        np.add.at(uses, (rows, used), worth / total)
    twice = Trellis(graph, moves, np.tile(rows, 2), np.tile(emissions, (2, 1)))
    result = expected(twice, np.array([4, 4], np.int32), np.array([1, 0.5]))
    assert np.exp(result.log_totals) == pytest.approx([total, total])
    assert result.labels == pytest.approx(np.vstack([states, states / 2]))
    assert result.moves == pytest.approx(1.5 * uses)
