import numpy as np
import pytest

from askback.understand.methods import chart

# Symbols 0 and 1 are preterminals, and 0 may be empty. The grammar is recursive and ambiguous.
RULES = np.array([[3, 1, 0], [3, 1, 2], [3, 2, 2], [2, 0, 3], [2, 3, 3]], np.int32)
SIZE = 4


def trees(cells, chances, symbol, start, end):
    """Every derivation: its probability, its rules and its nodes."""
    node = (symbol, start, end)
    if symbol < 2:
        yield cells[node], [], [node]
        return
    for rule, (parent, left, right) in enumerate(RULES):
        for cut in range(start + (left > 0), end + 1 - (right > 0)) if parent == symbol else ():
            for p, rules, nodes in trees(cells, chances, left, start, cut):
                for q, more, others in trees(cells, chances, right, cut, end):
                    yield chances[rule] * p * q, [rule, *rules, *more], [node, *nodes, *others]


@pytest.mark.parametrize("seed", range(3))
def test_the_chart_matches_enumeration(seed):
    rng = np.random.default_rng(seed)
    cells, chances = np.zeros((4, SIZE, SIZE)), rng.random(len(RULES))
    cells[0], cells[1] = np.triu(rng.random((SIZE, SIZE))), np.triu(rng.random((SIZE, SIZE)), 1)
    every = sorted(trees(cells, chances, 2, 0, SIZE - 1), reverse=True)
    masses, uses, best = np.zeros_like(cells), np.zeros(len(RULES)), cells.copy()
    for p, rules, nodes in every:
        np.add.at(uses, rules, p)
        np.add.at(masses, tuple(np.array(nodes).T), p)
    chart.inside(cells, RULES, chances, False)
    around, used = chart.outside(cells, RULES, chances, 2)
    assert cells[2, 0, -1] == pytest.approx(sum(p for p, _, _ in every))
    assert around * cells == pytest.approx(masses)
    assert used == pytest.approx(uses)
    chart.inside(best, RULES, chances, True)
    found = chart.derivations(best, RULES, chances, 2, 10)
    assert [p for p, _ in found] == pytest.approx([p for p, _, _ in every[:10]])
    assert found[0][1] == [node for node in every[0][2] if node[0] < 2]
