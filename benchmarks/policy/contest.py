"""One learned policy for all conditions, against baselines that are tuned for each."""

import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from os import cpu_count

import numpy as np

from askback.decide.policy import Policy
from askback.domain.domain import Domain
from askback.learn.reinforce import learn_policy
from askback.learn.training import MAX_SEED
from askback.learn.tuning import tune_rules
from askback.simulate.conditions import Conditions, Varied
from askback.simulate.episodes import Simulator
from askback.simulate.snapshot import Snapshot
from askback.track.bayes import BayesTracker
from askback.track.one_best import track_one_best
from benchmarks.common import mean_and_interval

SEEDS, CALLS = 5, 10_000
BASELINES = {"rules": BayesTracker(), "form": track_one_best}


def _learned(domain: Domain, seed: int) -> tuple[Simulator, Policy]:
    """As `askback train` makes it."""
    simulator = Simulator(Snapshot.of(domain, seed), domain.reward)
    teacher = tune_rules(simulator, BayesTracker(), Varied(), seed)
    return simulator, learn_policy(simulator, teacher, seed)[0]


def training_seconds(domain: Domain) -> float:
    _learned(domain, 0)  # Loads the kernels.
    started = time.perf_counter()
    _learned(domain, 1)
    return time.perf_counter() - started


def contest(domain: Domain, settings: Mapping[str, Conditions]) -> dict[str, dict[str, float]]:
    with ThreadPoolExecutor(cpu_count()) as cores:
        by_seed = list(cores.map(partial(_one_seed, domain, settings), range(SEEDS)))
    figures: dict[str, dict[str, float]] = {key: {} for key in settings}
    for key, scores in figures.items():
        for name in by_seed[0][key]:
            means = [seed[key][name] for seed in by_seed]
            scores[name], scores[f"{name}_ci95"] = mean_and_interval(means)
    return figures


def _one_seed(
    domain: Domain, settings: Mapping[str, Conditions], seed: int
) -> dict[str, dict[str, float]]:
    (simulator, learned), unseen = _learned(domain, seed), seed + MAX_SEED + 1
    figures = {}
    for key, conditions in settings.items():
        ours = simulator.run(learned, conditions, CALLS, unseen)
        scores = {"success": ours.success, "turns": ours.turns, "reward": ours.reward}
        for name, tracker in BASELINES.items():
            tuned = tune_rules(simulator, tracker, conditions, seed, calls=4096, sweeps=2)
            theirs = simulator.run(tuned, conditions, CALLS, unseen)
            scores[f"over_{name}"] = ours.reward - theirs.reward
            scores[f"{name}_success"] = theirs.success
        figures[key] = {name: float(np.mean(values)) for name, values in scores.items()}
    return figures
