"""Torres's scenes (§8): whole conversations in Spanish with the embedded timetable."""

import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from askback import Agent
from askback.acts import Kind
from askback.agent.choosing import Paired
from askback.agent.core import TrainedAgent
from askback.decide.corpus import CorpusPolicy
from askback.decide.policy import Policy
from askback.domain.dialogues import Dialogue
from askback.domain.load import EMBEDDED
from askback.learn.compare.levels import unseen
from askback.learn.training import add_policy
from askback.simulate.conditions import Reference
from askback.simulate.worded import Scene, caller_turns, confirmations, corrections, run_in_words
from benchmarks import corpus_manager
from benchmarks.common import markdown, mean_and_interval, note
from benchmarks.corpora.sgd_dialogues import write_dialogues

SEEDS, CALLS = 5, 100  # Each seed trains an agent, which takes this many calls of each scene.
SCENES = {"A": Scene(), "B": Scene(("price",)), "C": Scene(("price",), round_trip=True)}
POLICIES = ("corpus", "learned")
# Callers who say everything at once, like that of the paper's Figure 1, and never think again.
_FORTHCOMING = {"open_rate": 1.0, "change_rate": 0.0}
CONDITIONS = {  # And whether the price is asked for along with the journey.
    "Clean text": (Reference(0.0), False),
    "Noise 0.3": (Reference(0.3), False),
    "Clean text, the whole request in one turn": (Reference(0.0, habits=_FORTHCOMING), True),
}
_MEASURES = ("success", "turns", "confirmations", "corrections", "handovers", "lockouts")
_PAPER = {
    "A": (0.9, 5.0, 1.1, 0.4),
    "B": (0.8, 6.6, 1.1, 0.7),
    "C": (0.7, 8.8, 1.2, 1.3),
    "All": (0.8, 6.8, 1.1, 0.8),
}


def measure(data: Path) -> dict[str, Any]:
    runs = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        folder = _agent_folder(data, Path(scratch))
        for seed in range(SEEDS):
            note(f"scenes: seed {seed}")
            for key, means in _run(Agent.train(folder, seed=seed), seed):
                runs[key].append(means)
    rows = [
        {"conditions": conditions, "policy": policy, "scene": scene} | _summary(by_seed)
        for (conditions, policy, scene), by_seed in runs.items()
    ]
    return {"calls": CALLS, "seeds": SEEDS, "rows": rows, "manager": corpus_manager.measure(data)}


def table(figures: dict[str, Any]) -> str:
    header = ["Policy", "Scene", "Success", "Turns", "Confirmations", "Corrections"]
    parts = []
    for conditions in dict.fromkeys(row["conditions"] for row in figures["rows"]):
        rows = [_cells(row) for row in figures["rows"] if row["conditions"] == conditions]
        parts += [f"{conditions}:", markdown([*header, "Hand-overs", "Lock-outs a call"], rows)]
    paper = (["Torres", name, f"{won:.0%}", *rest] for name, (won, *rest) in _PAPER.items())
    parts += ["The paper:", markdown(header, paper)]
    return "\n\n".join([*parts, corpus_manager.table(figures["manager"])])


def _agent_folder(data: Path, scratch: Path) -> Path:
    folder = scratch / "agent"
    shutil.copytree(EMBEDDED, folder, ignore=shutil.ignore_patterns(".askback"))
    write_dialogues(data, folder / "buses.jsonl")
    with (folder / "agent.yaml").open("a", encoding="utf-8") as file:
        file.write("\ndialogues: buses.jsonl\n")
    return folder


def _run(base: TrainedAgent, seed: int) -> Iterator[tuple[tuple[str, str, str], Sequence[float]]]:
    trained = add_policy(base.domain, base.trained, "corpus")
    for label, (conditions, asks_first) in CONDITIONS.items():
        for name in POLICIES:
            policy = trained.policy(name)
            agent = TrainedAgent(base.domain, trained, Paired(policy, policy.tracker))
            means = {}
            for first, (letter, scene) in enumerate(SCENES.items()):
                errand = replace(scene, asks_first=asks_first)
                before, callers = _lockouts(policy), unseen(seed)
                calls = run_in_words(
                    agent, "es", conditions, CALLS, callers, first * CALLS, scene=errand
                )
                counts = np.mean([_counts(call) for call in calls], axis=0)
                means[letter] = [*counts, (_lockouts(policy) - before) / CALLS]
            means["All"] = np.mean(list(means.values()), axis=0).tolist()
            yield from (((label, name, letter), row) for letter, row in means.items())


def _counts(call: Dialogue) -> tuple[int, ...]:
    handed_over = any(act.kind is Kind.HANDOVER for act in call.turns[-1].agent)
    return (
        bool(call.success),
        caller_turns(call),
        confirmations(call),
        corrections(call),
        handed_over,
    )


def _lockouts(policy: Policy) -> int:
    """The turns so far for which the dialogue model had no transition."""
    return policy.lockouts if isinstance(policy, CorpusPolicy) else 0


def _summary(by_seed: Sequence[Sequence[float]]) -> dict[str, float]:
    figures = {}
    for name, values in zip(_MEASURES, zip(*by_seed, strict=True), strict=True):
        figures[name], figures[f"{name}_ci95"] = mean_and_interval(values)
    return figures


def _cells(row: dict[str, Any]) -> list[str]:
    success = f"{row['success']:.1%} ± {100 * row['success_ci95']:.1f}"
    counts = (f"{row[name]:.2f} ± {row[f'{name}_ci95']:.2f}" for name in _MEASURES[1:4])
    lockouts = f"{row['lockouts']:.3f}" if row["policy"] == "corpus" else "n/a"
    return [
        f"`{row['policy']}`",
        row["scene"],
        success,
        *counts,
        f"{row['handovers']:.1%}",
        lockouts,
    ]
