"""Compare policies on the same simulated callers, under the reference conditions."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from askback.agent.trained import Trained
from askback.domain.domain import Domain
from askback.errors import InputError
from askback.learn.training import MAX_SEED, check_seed
from askback.simulate.conditions import Reference
from askback.simulate.episodes import Simulator
from askback.simulate.snapshot import Snapshot
from askback.simulate.transcripts import Transcriber, simulate_dialogues

MAX_DIALOGUES = 10_000_000


@dataclass(frozen=True)
class Score:
    policy: str
    noise: float
    dialogues: int
    success: float
    turns: float
    reward: float
    reward_ci95: float  # Half the width of the interval.
    turns_per_second: float


def evaluate(
    domain: Domain,
    trained: Trained,
    policies: Sequence[str],
    noises: Sequence[float],
    dialogues: int,
    seed: int,
) -> Iterator[Score]:
    check_seed(seed)
    if not 1 <= dialogues <= MAX_DIALOGUES:
        raise InputError(f"dialogues must be from 1 to {MAX_DIALOGUES:,}, not {dialogues}")
    chosen = {name: trained.policy(name) for name in policies}
    lines = [Reference(noise) for noise in noises]
    simulator = Simulator(Snapshot.of(domain, seed), domain.reward)
    unseen = seed + MAX_SEED + 1  # No training seed brings these callers.
    for name, policy in chosen.items():
        simulator.run(policy, Reference(0.0), 1, unseen)  # Loads the kernels before the clock runs.
        for conditions in lines:
            started = time.perf_counter()
            results = simulator.run(policy, conditions, dialogues, unseen)
            seconds = time.perf_counter() - started
            yield Score(
                name,
                conditions.noise,
                dialogues,
                float(results.success.mean()),
                float(results.turns.mean()),
                float(results.reward.mean()),
                float(1.96 * results.reward.std() / np.sqrt(dialogues)),
                float(results.turns.sum() / seconds),
            )


def export_dialogues(
    domain: Domain,
    trained: Trained,
    policies: Sequence[str],
    noises: Sequence[float],
    dialogues: int,
    seed: int,
    path: Path,
) -> None:
    simulator = Simulator(Snapshot.of(domain, seed), domain.reward)
    transcriber, unseen = Transcriber(domain, simulator.snapshot), seed + MAX_SEED + 1
    with path.open("w", encoding="utf-8") as file:
        for name in policies:
            for noise in noises:
                played = (trained.policy(name), Reference(noise), dialogues, unseen)
                for call, dialogue in enumerate(
                    simulate_dialogues(transcriber, simulator, *played)
                ):
                    print(
                        dialogue.to_json(policy=name, noise=noise, seed=seed, call=call), file=file
                    )
