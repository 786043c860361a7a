"""`pomdp-toolkit`'s forward search (FSVI), run until its time is up."""

import time

import numpy as np

from askback.pomdp import Pomdp
from askback.pomdp.vectors import VectorPolicy

_BELIEFS_A_TRIAL = 30


class _TimeUp(MemoryError):
    """The toolkit has no time limit, but on this error it returns what it has."""


def solve_toolkit(model: Pomdp, seconds: float) -> tuple[VectorPolicy, float]:
    """FSVI's policy and the CPU seconds that it took, from a true lower bound."""
    from pomdp_toolkit import POMDP, ValueFunction
    from pomdp_toolkit.solvers import FSVI

    n_actions, n_states = model.rewards.shape

    def by_state(table):
        return table.toarray().reshape(n_actions, n_states, -1).transpose(1, 0, 2)

    theirs = POMDP(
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
    floor = np.full((1, n_states), model.rewards.min(axis=1).max() / (1 - model.discount))
    safest = model.rewards.min(axis=1).argmax(keepdims=True)
    began = time.process_time()

    class Timed(FSVI):
        @staticmethod
        def expand(*arguments, **options):
            if time.process_time() - began >= seconds:
                raise _TimeUp
            return FSVI.expand(*arguments, **options)

    values = model.rewards
    for _ in range(300):
        ahead = model.transitions @ values.max(axis=0)
        values = model.rewards + model.discount * ahead.reshape(values.shape)
    found, _ = Timed.solve(
        theirs,
        expansions=10**9,
        max_belief_growth=_BELIEFS_A_TRIAL,
        initial_value_function=ValueFunction(theirs, floor, safest),
        mdp_policy=ValueFunction(theirs, values, np.arange(n_actions)),
        gamma=model.discount,
        use_reachability=model.transitions.nnz < 0.1 * n_actions * n_states**2,
        rng=0,
        print_progress=False,
        print_stats=False,
    )
    policy = VectorPolicy(found.alpha_vector_array, found.actions.astype(np.int32))
    return policy, time.process_time() - began
