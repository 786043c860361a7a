"""`pomdp-toolkit`'s point-based solvers, each run until its time is up."""

import signal
import time

import numpy as np

from askback.pomdp import Pomdp
from askback.pomdp.points.first_bounds import blind_vectors
from askback.pomdp.vectors import VectorPolicy

METHODS = ("FSVI", "Perseus")  # Its HSVI and SSEA fail on some of the problems.
_BELIEFS_A_TRIAL = 30
_PASSES = {"FSVI": 3, "Perseus": 30}  # Backups between expansions.


class _TimeUp(MemoryError):
    """The toolkit has no time limit, but on this error it returns what it has."""


def solve_toolkit(model: Pomdp, method: str, seconds: float) -> tuple[VectorPolicy, float]:
    """Its policy and the CPU seconds that it took, from the lower bound that ours starts at."""
    from pomdp_toolkit import POMDP, Belief, BeliefSet, ValueFunction, solvers

    solver = getattr(solvers, method)
    n_actions, n_states = model.rewards.shape

    def by_state(table):
        return table.toarray().reshape(n_actions, n_states, -1).transpose(1, 0, 2)

    class Mended(POMDP):
        """Its draws for a single state call int() on an array, which NumPy now refuses."""

        def transition(self, state, action, **options):
            return int(super().transition(np.array([state]), np.array([action]), **options)[0])

        def observe(self, state, action, **options):
            return int(super().observe(np.array([state]), np.array([action]), **options)[0])

    theirs = Mended(
        n_states,
        n_actions,
        len(model.observations),
        observation_table=by_state(model.emissions),
        transition_table=by_state(model.transitions),
        start_probabilities=model.start,
        end_states=[],
    )
    # Its own reward table has a cell for every next state and observation: 900 MB on TagAvoid.
    theirs._expected_reward_table = model.rewards.T.copy()
    blind = blind_vectors(model, 1e-5, lambda: False)
    began = time.process_time()

    class Rooted(solver):
        """Its trials begin at the set's first belief, which sorting would soon change."""

        @staticmethod
        def expand(belief_set, **options):
            start = BeliefSet(theirs, [Belief(theirs)])
            return solver.expand(belief_set=start if method == "FSVI" else belief_set, **options)

    def time_up(*_):
        raise _TimeUp

    values = model.rewards
    for _ in range(300):
        ahead = model.transitions @ values.max(axis=0)
        values = model.rewards + model.discount * ahead.reshape(values.shape)
    guide = {"mdp_policy": ValueFunction(theirs, values, np.arange(n_actions))}
    signal.signal(signal.SIGPROF, time_up)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    found, _ = Rooted.solve(
        theirs,
        expansions=10**9,
        update_passes=_PASSES[method],
        max_belief_growth=_BELIEFS_A_TRIAL,
        initial_value_function=ValueFunction(theirs, blind, np.arange(n_actions)),
        gamma=model.discount,
        use_reachability=model.transitions.nnz < 0.1 * n_actions * n_states**2,
        rng=0,
        print_progress=False,
        print_stats=False,
        **(guide if method == "FSVI" else {}),
    )
    policy = VectorPolicy(found.alpha_vector_array, found.actions.astype(np.int32))
    return policy, time.process_time() - began
