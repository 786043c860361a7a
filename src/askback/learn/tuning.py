"""Tune the thresholds of the rules in the simulator, one at a time, on the same callers."""

import numpy as np

from askback.decide.rules import THRESHOLDS, RulePolicy, untuned_limits
from askback.numerics.kernel import Doubles
from askback.simulate.conditions import Conditions
from askback.simulate.episodes import Simulator
from askback.track.tracker import Tracker


def tune_rules(
    simulator: Simulator,
    tracker: Tracker,
    conditions: Conditions,
    seed: int,
    calls: int = 2048,
    sweeps: int = 1,
    harm: float = 0.0,
) -> RulePolicy:
    """`harm` is the reward that a wrong booking loses, besides that of its success."""

    def rewards(policy: RulePolicy) -> Doubles:
        results = simulator.run(policy, conditions, calls, seed)
        return results.reward - harm * results.wronged

    best = RulePolicy(untuned_limits(), tracker)
    best_reward = rewards(best)
    for name, tries in [*THRESHOLDS.items()] * sweeps:
        for threshold in tries:
            if np.float32(threshold) == best.limits[name][0]:
                continue
            rival = RulePolicy(best.limits.copy(), tracker)
            rival.limits[name] = threshold
            reward = rewards(rival)
            gains = reward - best_reward
            # A gain within the noise of these callers would not carry over to others.
            if gains.mean() > gains.std() / np.sqrt(calls):
                best, best_reward = rival, reward
    return best
