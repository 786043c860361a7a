"""`evaluate`: policies against simulated callers, as a table or as JSON."""

import json
from dataclasses import asdict
from pathlib import Path

from askback.cli.preparing import open_agent
from askback.cli.progress import progress_bar
from askback.errors import InputError
from askback.learn.evaluation import Score, evaluate, export_dialogues


def compare_policies(
    folder: Path | None,
    policy: str,
    noise: str,
    dialogues: int,
    seed: int,
    as_json: bool,
    export: Path | None,
) -> None:
    try:
        noises = [float(level) for level in noise.split(",")]
    except ValueError:
        raise InputError(f"--noise is {noise!r}; write shares such as 0,0.15,0.3") from None
    policies = [name.strip() for name in policy.split(",")]
    agent = open_agent(folder)
    if export:
        export_dialogues(agent.domain, agent.trained, policies, noises, dialogues, seed, export)
    scores: list[Score] = []
    with progress_bar() as report:
        report("Simulating calls", 0.0)
        for score in evaluate(agent.domain, agent.trained, policies, noises, dialogues, seed):
            scores.append(score)
            report("Simulating calls", len(scores) / (len(policies) * len(noises)))
    if as_json:
        print(json.dumps([asdict(score) for score in scores], indent=1))
        return
    print(f"{'noise':>5}  {'policy':8}{'success':>8}{'turns':>7}{'reward':>15}{'turns/s':>12}")
    for s in sorted(scores, key=lambda score: score.noise):
        reward = f"{s.reward:.2f} ± {s.reward_ci95:.2f}"
        print(
            f"{s.noise:5.2f}  {s.policy:8}{s.success:8.1%}{s.turns:7.2f}{reward:>15}"
            f"{s.turns_per_second:12,.0f}"
        )
