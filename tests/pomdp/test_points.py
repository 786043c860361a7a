import itertools

import numpy as np
import pytest

from askback.errors import AskbackError
from askback.pomdp import Pomdp, simulate, vectors
from askback.pomdp.backup import successors
from askback.pomdp.exact import solve_exact
from askback.pomdp.points import solve_points
from askback.pomdp.vectors import VectorPolicy


def random_model(seed, n_states, n_actions, n_seen, discount):
    rng = np.random.default_rng(seed)

    def table(width):
        chances = rng.dirichlet(np.full(width, 0.4), (n_actions, n_states))
        chances[chances < 0.5 / width] = 0
        return chances / chances.sum(axis=2, keepdims=True)

    rewards = rng.normal(size=(n_actions, n_states))
    return Pomdp.of(table(n_states), table(n_seen), rewards, discount)


def tiger(discount=0.95, shift=0.0):
    halves = np.full((2, 2), 0.5)
    hearing = np.array([[0.85, 0.15], [0.15, 0.85]])
    rewards = np.array([[-1, -1], [-100, 10], [10, -100]]) + shift
    return Pomdp.of([np.eye(2), halves, halves], [hearing, halves, halves], rewards, discount)


HARD = random_model(0, 20, 4, 4, 0.9)


@pytest.mark.parametrize("seed", range(8))
def test_bounds_enclose_the_exact_value_at_every_moment(seed):
    model = random_model(seed, 3, 2 + seed % 2, 2, 0.6)
    exact = solve_exact(model, seconds=60, precision=1e-6)
    solution = solve_points(model, seconds=60, precision=1e-5, threads=1 + seed % 2)
    assert exact.stopped == solution.stopped == "converged"
    assert solution.upper - solution.lower <= 1e-5
    _, lowers, uppers = np.array(solution.history).T
    assert lowers.max() <= exact.upper and exact.lower <= uppers.min()


@pytest.mark.parametrize(
    ("discount", "shift", "value"),
    [(0.95, 0, 19.371368), (0.75, 0, 1.933439), (0.0, 0, -1), (0.75, 1e6, 4e6 + 1.933439)],
)
def test_tiger_has_its_known_value(discount, shift, value):
    solution = solve_points(tiger(discount, shift), seconds=60, precision=1e-4, threads=1)
    assert solution.stopped == "converged"
    assert solution.lower - 1e-6 <= value <= solution.upper + 1e-6


@pytest.mark.parametrize("threads", [1, 3])
def test_the_policy_keeps_its_promise_at_any_belief(threads):
    """If one step never loses value, then acting on the vectors earns their value."""
    solution = solve_points(HARD, seconds=60, trials=40, threads=threads)
    policy = solution.policy
    beliefs = np.random.default_rng(1).dirichlet(np.full(20, 0.2), 100)
    steps = zip(beliefs, policy.choose(beliefs), policy.values(beliefs), strict=True)
    for belief, action, value in steps:
        chances, following = successors(HARD, belief)
        future = chances[action] @ policy.values(following[action])
        assert value <= HARD.rewards[action] @ belief + HARD.discount * future + 1e-9
    assert policy.values(HARD.start[None])[0] >= solution.lower
    mean, ci95 = simulate(HARD, policy, 200, steps=80)
    assert solution.lower - 2 * ci95 <= mean <= solution.upper + 2 * ci95


def test_a_count_of_trials_gives_the_same_result_each_time():
    first, again = (solve_points(HARD, seconds=60, trials=25, threads=1) for _ in range(2))
    assert first.stopped == "trials"
    assert (first.lower, first.upper) == (again.lower, again.upper)
    assert np.array_equal(first.policy.vectors, again.policy.vectors)


def test_ctrl_c_keeps_the_best_policy_so_far(monkeypatch):
    from askback.pomdp.points import search, solver

    rounds, run_round, wait = [], search.Search.run_round, solver.wait

    def counted(*arguments):
        rounds.append(run_round(*arguments))
        return rounds[-1]

    def interrupted(*arguments):
        wait(*arguments)
        if len(rounds) > 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(search.Search, "run_round", counted)
    monkeypatch.setattr(solver, "wait", interrupted)
    solution = solve_points(HARD, seconds=60, precision=0)
    assert solution.stopped == "interrupted"
    assert solution.history[0].lower < solution.lower < solution.upper
    assert solution.policy.values(HARD.start[None])[0] >= solution.lower


def test_it_stops_at_its_limits_with_true_bounds():
    ticks = itertools.count()
    timed = solve_points(tiger(), seconds=2, clock=lambda: next(ticks))
    assert timed.stopped == "time" and timed.lower < 19.3713 < timed.upper
    cramped = solve_points(HARD, seconds=60, precision=0, megabytes=0.5, threads=1)
    assert cramped.stopped == "memory" and cramped.history[0].lower < cramped.lower


@pytest.mark.parametrize("option", [{"threads": 0}, {"precision": -1}, {"seconds": np.nan}])
def test_bad_options_are_named(option):
    with pytest.raises(AskbackError, match=next(iter(option))):
        solve_points(tiger(), **option)


@pytest.mark.parametrize("possible", [2, 40])
def test_a_vector_policy_finds_the_best_vector_piece_by_piece(monkeypatch, possible):
    monkeypatch.setattr(vectors, "_MOST_CELLS", 700)
    rng = np.random.default_rng(2)
    policy = VectorPolicy(rng.normal(size=(30, 40)), np.arange(30, dtype=np.int32))
    beliefs = rng.permuted(rng.random((100, 40)) * (np.arange(40) < possible), axis=1)
    worth = beliefs @ policy.vectors.T
    assert policy.values(beliefs) == pytest.approx(worth.max(axis=1))
    assert np.array_equal(policy.choose(beliefs), worth.argmax(axis=1))
