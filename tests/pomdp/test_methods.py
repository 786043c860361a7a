"""The exact, grid, entropy and QMDP solvers."""

import itertools

import numpy as np
import pytest

from askback.errors import ModelError
from askback.pomdp import Pomdp, simulate, solve
from askback.pomdp.exact import pruning
from askback.pomdp.grid.twins import Twins
from askback.pomdp.progress import Progress

TIGER_VALUE = 19.37137
OTHERS = ("exact", "grid", "entropy", "qmdp")


def tiger(discount=0.95):
    even = np.full((2, 2), 0.5)
    heard = [[0.85, 0.15], [0.15, 0.85]]
    rewards = [[-1, -1], [-100, 10], [10, -100]]
    return Pomdp.of([np.eye(2), even, even], [heard, even, even], rewards, discount)


def random_tables(seed, states=3, actions=2, observations=2):
    rng = np.random.default_rng(seed)
    moves = rng.dirichlet(np.full(states, 0.3), (actions, states))
    sights = rng.dirichlet(np.full(observations, 0.5), (actions, states))
    rewards = rng.normal(size=(actions, states))
    return moves, sights, rewards - rewards.mean(axis=1, keepdims=True)


def beliefs_of(states):
    return np.vstack([np.eye(states), np.random.default_rng(0).dirichlet(np.ones(states), 100)])


def every_tree(moves, sights, rewards, discount, horizon):
    trees = [np.zeros(rewards.shape[1])]
    for _ in range(horizon):
        trees = [
            reward + discount * move @ (sight * np.array(below).T).sum(axis=1)
            for move, sight, reward in zip(moves, sights, rewards, strict=True)
            for below in itertools.product(trees, repeat=sights.shape[2])
        ]
    return np.array(trees)


@pytest.mark.parametrize("seed", range(6))
def test_exact_matches_every_policy_tree(seed):
    tables = random_tables(seed, states=2 + seed % 3, actions=3)
    model, trees = Pomdp.of(*tables, 0.9), every_tree(*tables, 0.9, 3)
    solution, beliefs = solve(model, "exact", horizon=3), beliefs_of(len(model.states))
    assert solution.policy.values(beliefs) == pytest.approx((beliefs @ trees.T).max(axis=1))
    assert (solution.lower, solution.upper) == pytest.approx([(trees @ model.start).max()] * 2)


@pytest.mark.parametrize("seed", range(4))
def test_bounds_are_on_the_right_side_of_the_exact_value(seed):
    model, beliefs = Pomdp.of(*random_tables(seed), 0.6), beliefs_of(3)
    exact = solve(model, "exact", horizon=25)  # The rest is worth under 1e-4.
    values = exact.policy.values(beliefs)
    endless, grid, qmdp = (solve(model, method) for method in ("exact", "grid", "qmdp"))
    cramped = solve(model, "exact", max_vectors=1)
    for bounds in (*endless.history, *grid.history, *qmdp.history, *cramped.history):
        assert bounds.upper >= exact.lower - 1e-4
        assert bounds.lower is None or bounds.lower <= exact.upper + 1e-4
    assert endless.policy.values(beliefs) == pytest.approx(values, abs=1.1e-3)
    assert (grid.policy.values(beliefs) >= values - 1e-4).all()
    assert (qmdp.policy.values(beliefs) >= values - 1e-4).all()
    assert grid.upper <= exact.upper + 0.01


def test_tiger_has_its_known_value():
    exact, grid = solve(tiger(), "exact"), solve(tiger(), "grid")
    assert exact.stopped == grid.stopped == "converged"
    assert exact.lower <= TIGER_VALUE <= exact.upper <= exact.lower + 1e-3
    assert TIGER_VALUE - 1e-5 <= grid.upper <= TIGER_VALUE + 1e-3
    assert solve(tiger(), "qmdp").upper == pytest.approx(189, abs=1e-3)


@pytest.mark.parametrize("method", OTHERS)
def test_policies_listen_until_sure_and_repeat_and_reload(method):
    model, beliefs = tiger(0.75), np.array([[0.5, 0.5], [0.85, 0.15], [0.97, 0.03], [0.03, 0.97]])
    policy, again = (solve(model, method).policy for _ in range(2))
    loaded = type(policy).load(model, again.arrays())
    assert policy.choose(beliefs).tolist() == loaded.choose(beliefs).tolist() == [0, 0, 2, 1]
    assert (policy.values(beliefs) == loaded.values(beliefs)).all()


def test_the_mdp_policy_never_listens():
    policy = solve(tiger(), "qmdp", likeliest=True).policy
    assert policy.choose(np.array([[0.51, 0.49], [0.2, 0.8]])).tolist() == [2, 1]


def test_entropy_learns_to_ask_where_qmdp_waits_for_ever():
    stay, end = np.eye(3), np.tile([0, 0, 1.0], (3, 1))
    silent, told = np.tile([1.0, 0], (3, 1)), [[0.95, 0.05], [0.05, 0.95], [1, 0]]
    rewards = [[0, 0, 0], [-1, -1, 0], [10, -10, 0], [-10, 10, 0]]  # Wait, ask, and two answers.
    model = Pomdp.of(
        [stay, stay, end, end], [silent, told, silent, silent], rewards, 0.9, [0.5, 0.5, 0]
    )
    qmdp, entropy = (simulate(model, solve(model, m).policy, 200) for m in ("qmdp", "entropy"))
    assert qmdp.mean == 0
    assert entropy.mean == pytest.approx(-1 + 0.9 * 9)


def test_the_grid_counts_twin_states_as_one():
    moves, sights, rewards = random_tables(1, states=4)
    moves[:, 3], rewards[:, 3] = moves[:, 1], rewards[:, 1]
    model, beliefs = Pomdp.of(moves, sights, rewards, 0.6), beliefs_of(4)
    exact, grid = solve(model, "exact"), solve(model, "grid")
    assert Twins.of(model).kinds.tolist() == [0, 1, 2, 1]
    assert (grid.policy.values(beliefs) >= exact.policy.values(beliefs) - 1e-9).all()
    assert grid.upper <= exact.upper + 0.01


@pytest.mark.parametrize(
    ("method", "options", "reason"),
    [
        *((method, {"seconds": 1e-9}, "time") for method in OTHERS[:3]),
        ("exact", {"max_vectors": 4}, "memory"),
        ("grid", {"max_points": 2}, "memory"),
    ],
)
def test_limits_stop_a_solver_with_true_bounds(method, options, reason):
    solution = solve(tiger(), method, **options)
    assert solution.stopped == reason
    assert solution.lower is None or solution.lower <= TIGER_VALUE
    assert solution.upper is None or solution.upper >= TIGER_VALUE
    assert solution.policy.choose(np.array([[0.5, 0.5]])).tolist() == [0]


def test_an_unfinished_horizon_is_still_enclosed():
    whole, cut = (solve(tiger(), "exact", horizon=6, max_vectors=most) for most in (100, 5))
    assert cut.stopped == "memory"
    assert cut.lower <= whole.lower <= cut.upper


@pytest.mark.parametrize("method", OTHERS[:3])
def test_ctrl_c_keeps_the_policy_so_far(method, monkeypatch):
    checks = itertools.count()

    def check(self):
        if next(checks) == 200:
            raise KeyboardInterrupt

    monkeypatch.setattr(Progress, "check", check)
    solution = solve(tiger(), method)
    assert solution.stopped == "interrupted"
    assert solution.policy.choose(np.array([[0.5, 0.5]])).tolist() == [0]


def test_highs_prunes_as_the_compiled_simplex_does(monkeypatch):
    vectors = np.random.default_rng(3).normal(size=(30, 4))
    quick = pruning.prune(vectors, 1e-7, 100, Progress(60))
    monkeypatch.setattr(pruning, "_screen", lambda vectors, rivals, limit, most, belief: (0, most))
    slow = pruning.prune(vectors, 1e-7, 100, Progress(60))
    assert sorted(quick.kept) == sorted(slow.kept)
    assert ((quick.witnesses @ vectors.T).argmax(axis=1) == quick.kept).all()


@pytest.mark.parametrize("method", OTHERS)
def test_one_state_and_no_future(method):
    model = Pomdp.of([[[1.0]]] * 2, [[[1.0]]] * 2, [[0.0], [2.0]], 0.0)
    solution = solve(model, method)
    assert solution.stopped == "converged"
    assert solution.policy.choose(np.ones((1, 1))).tolist() == [1]
    assert solution.policy.values(np.ones((1, 1))) == pytest.approx([2])


def test_a_horizon_of_no_steps_is_refused():
    with pytest.raises(ModelError, match="at least 1"):
        solve(tiger(), "exact", horizon=0)
