"""Pietquin's two experiments, and the product's own policies on the same task and line."""

from pathlib import Path
from typing import Any

import numpy as np

from askback.decide.policy import Policy
from askback.learn.reinforce import learn_policy
from askback.learn.tuning import tune_rules
from askback.simulate.conditions import Conditions, Varied
from askback.simulate.episodes import BATCH, Batch, Simulator
from askback.track.bayes import BayesTracker
from askback.track.one_best import track_one_best
from askback.track.records import MOVES, Move
from benchmarks.common import markdown, mean_and_interval, note
from benchmarks.grounding.experiment import KINDS, Experiment
from benchmarks.grounding.task import FROZEN, UNSEEN, completion, ticket_simulator, turns

SEEDS = range(5)
DIALOGUES = 100_000
TURNS = 7.6  # Of his second experiment.

# His figure 3: turns, completion, and then KINDS.
PAPER = {
    "Experiment 1": (9.39, 0.81, 1.85, 1.23, 4.31, 0.0),
    "Experiment 2": (7.60, 0.82, 1.25, 1.85, 1.20, 1.30),
}


def measure(data: Path) -> dict[str, Any]:
    simulator, by_seed = ticket_simulator(), []
    for seed in SEEDS:
        note(f"seed {seed}")
        by_seed.append(_one_seed(simulator, seed))
    return {
        "setting": FROZEN._asdict(),
        "rows": {
            row: {name: mean_and_interval([each[row][name] for each in by_seed]) for name in found}
            for row, found in by_seed[0].items()
        },
    }


def table(figures: dict[str, Any]) -> str:
    rows: list[list[str]] = []
    for name, found in figures["rows"].items():
        if name in PAPER:
            rows.append([f"{name}, the paper", *(f"{x:.2f}" for x in PAPER[name])])
        counts = (f"{found[kind][0]:.2f}" if kind in found else "" for kind in KINDS)
        length, share = found["turns"], found["completion"]
        rows.append(
            [name, "{:.2f} ± {:.2f}".format(*length), "{:.3f} ± {:.3f}".format(*share), *counts]
        )
    return markdown(("Policy", "Turns", "Completion", *KINDS), rows)


def run_policy(
    simulator: Simulator, policy: Policy, line: Conditions, count: int, seed: int, sure: float = 2
) -> dict[str, float]:
    """Measured as the experiments are. A call closes once its values' mean belief is `sure`."""
    length = share = 0.0
    for first in range(0, count, BATCH):
        batch = Batch(simulator, line, min(BATCH, count - first), seed, first)
        close = batch.slots.shape[1] * MOVES + Move.CLOSE
        for view in batch.turns(policy.tracker):
            closing = batch.slots["prob"][:, 1:, 0].mean(axis=1) >= sure
            batch.move(np.where(closing, close, policy.choose(view)).astype(np.int32))
        length += turns(batch).sum()
        share += completion(batch).sum()
    return {"turns": float(length / count), "completion": float(share / count)}


def _sureness(simulator: Simulator, policy: Policy, seed: int) -> float:
    """The highest that keeps training calls within TURNS, with a margin for their luck."""
    low, high = 0.0, 1.0
    for _ in range(9):
        middle = (low + high) / 2
        length = run_policy(simulator, policy, FROZEN.channel, 10_000, seed, middle)["turns"]
        low, high = (middle, high) if length <= TURNS - 0.1 else (low, middle)
    return low


def _one_seed(simulator: Simulator, seed: int) -> dict[str, dict[str, float]]:
    rules = tune_rules(simulator, BayesTracker(), Varied(), seed)
    learned = learn_policy(simulator, rules, seed)[0]
    # The baseline has the advantage of being tuned on this very line.
    form = tune_rules(simulator, track_one_best, FROZEN.channel, seed)
    callers = (FROZEN.channel, DIALOGUES, seed + UNSEEN)
    return {
        "Experiment 1": Experiment(simulator, FROZEN, False, seed).run(DIALOGUES),
        "Experiment 2": Experiment(simulator, FROZEN, True, seed).run(DIALOGUES),
        "`learned`": run_policy(simulator, learned, *callers),
        "`form`": run_policy(simulator, form, *callers),
        **{
            f"`{name}`, free to close": run_policy(
                simulator, policy, *callers, _sureness(simulator, policy, seed)
            )
            for name, policy in (("learned", learned), ("form", form))
        },
    }
