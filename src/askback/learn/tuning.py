"""Tune the thresholds of the rules in the simulator, one at a time, on the same callers."""

import numpy as np

from askback.decide.rules import THRESHOLDS, RulePolicy, untuned_limits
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
) -> RulePolicy:
    best = RulePolicy(untuned_limits(), tracker)
    best_reward = simulator.run(best, conditions, calls, seed).reward
    for name, tries in [*THRESHOLDS.items()] * sweeps:
        for threshold in tries:
            if np.float32(threshold) == best.limits[name][0]:
                continue
            rival = RulePolicy(best.limits.copy(), tracker)
            rival.limits[name] = threshold
            reward = simulator.run(rival, conditions, calls, seed).reward
            gains = reward - best_reward
            # A gain within the noise of these callers would not carry over to others.
            if gains.mean() > gains.std() / np.sqrt(calls):
                best, best_reward = rival, reward
    return best
