import itertools

import numpy as np
import pytest
from scipy.sparse import csr_array

from askback.errors import ModelError
from askback.pomdp.backup import backup, project, successors, update
from askback.pomdp.model import Pomdp

rng = np.random.default_rng(3)
MOVES, SIGHTS = rng.dirichlet(np.ones(4), (2, 4)), rng.dirichlet(np.ones(3), (2, 4))
SIGHTS[0] = [0.3, 0.7, 0.0]
REWARDS, BELIEFS = rng.normal(size=(2, 4)), rng.dirichlet(np.ones(4), 6)
VECTORS = rng.normal(size=(3, 4))
TABLES = csr_array(MOVES.reshape(8, 4)), csr_array(SIGHTS.reshape(8, 3))
MODEL = Pomdp(*TABLES, REWARDS, 0.9, BELIEFS[0], tuple("abcd"), tuple("xy"), tuple("pqr"))


def test_update_and_successors_follow_bayes_rule():
    joint = np.einsum("s,ast,ato->aot", BELIEFS[0], MOVES, SIGHTS)
    chances, beliefs = successors(MODEL, BELIEFS[0])
    assert chances == pytest.approx(joint.sum(axis=2))
    assert beliefs * chances[:, :, None] == pytest.approx(joint)
    assert update(MODEL, BELIEFS[[0, 0]], [0, 1], [1, 2]) == pytest.approx(beliefs[[0, 1], [1, 2]])


def test_an_impossible_observation_is_ignored():
    assert update(MODEL, BELIEFS[:1], [0], [2]) == pytest.approx(BELIEFS[:1] @ MOVES[0])


def test_backup_picks_the_best_of_all_plans():
    projected = 0.9 * np.einsum("ast,ato,vt->aovs", MOVES, SIGHTS, VECTORS)
    assert project(MODEL, VECTORS, 1, 2) == pytest.approx(projected[1, 2])
    plans = list(itertools.product(range(2), *[range(3)] * 3))
    every = np.array([REWARDS[a] + projected[a, range(3), rest].sum(axis=0) for a, *rest in plans])
    best = (BELIEFS @ every.T).argmax(axis=1)
    vectors, actions = backup(MODEL, BELIEFS, VECTORS)
    assert vectors == pytest.approx(every[best])
    assert list(actions) == [plans[plan][0] for plan in best]


@pytest.mark.parametrize("arguments", [([[1.0]], [0], [0]), (BELIEFS[:1], [2], [0])])
def test_update_refuses_what_does_not_fit(arguments):
    with pytest.raises(ModelError):
        update(MODEL, *arguments)
