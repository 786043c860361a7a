"""Young's comparison: every kind of policy on one dialogue POMDP, beside its upper bound."""

import json
import tempfile
from pathlib import Path

import numpy as np

from askback.agent.trained import Trained
from askback.decide.allowed import MAX_IDENTICAL, MAX_QUESTIONS, MAX_STALLED
from askback.domain.domain import Domain
from askback.domain.load import load_domain
from askback.learn.training import train
from askback.pomdp import simulate, solve
from askback.pomdp.simulation import estimate
from askback.simulate.episodes import Simulator
from askback.simulate.flat import FlatDialogue, Form, flatten
from askback.simulate.flat.checking import frequency_gaps, tracker_gaps
from askback.simulate.flat.driving import MAX_TURNS, FlatCalls
from askback.simulate.snapshot import Snapshot
from benchmarks.common import markdown, note

FORMS = {
    "5 values": {"topping": ["margherita", "pepperoni", "mushroom", "ham", "tuna"]},
    "3 by 3 values": {"size": ["small", "medium", "large"], "topping": ["mushroom", "ham", "tuna"]},
}
NOISES = (0.0, 0.15, 0.3, 0.45)
SECONDS = {"qmdp": 1.0, "entropy": 3.0, "grid": 2.0, "points": 5.0}
ROWS = ("mdp", *SECONDS, "learned")
CALLS = 10_000
CHECKED_NOISE = 0.3
LEAST_TURNS = 500  # With fewer, a distance is mostly chance.


def measure(data: Path) -> dict:
    figures: dict = {"rewards": [], "tracker": [], "frequencies": []}
    for name, slots in FORMS.items():
        with tempfile.TemporaryDirectory() as folder:
            domain = _write_form(Path(folder), slots)
            trained, form = train(domain), Form.of(domain)
            simulator = Simulator(Snapshot.of(domain, 0), domain.reward)
        learned, rules = trained.policy("learned"), simulator.snapshot.layout.rules
        for noise in NOISES:
            note(f"{name} at noise {noise}")
            flat, case = flatten(form, noise), {"form": name, "noise": noise}
            figures["rewards"].append(case | _compare(flat, trained, rules))
            figures["tracker"].append(case | tracker_gaps(flat, rules, learned, 2000))
            if noise == CHECKED_NOISE:
                gaps = frequency_gaps(flat, simulator, learned, noise, 2 * CALLS)
                figures["frequencies"].append(case | {"moves": gaps})
    return figures


def _write_form(folder: Path, values: dict[str, list[str]]) -> Domain:
    tasks = {"order": {"function": "order.py:order", "ask": list(values)}}
    slots = {name: {"values": each} for name, each in values.items()}
    (folder / "agent.yaml").write_text(json.dumps({"tasks": tasks, "slots": slots}))
    (folder / "order.py").write_text("def order(effect): ...")
    return load_domain(folder)


def _compare(flat: FlatDialogue, trained: Trained, rules: np.ndarray) -> dict:
    model = flat.model
    solved = {m: solve(model, m, seconds=s, precision=0.05, threads=1) for m, s in SECONDS.items()}
    policies = {method: solution.policy for method, solution in solved.items()}
    policies["mdp"] = solve(model, "qmdp", likeliest=True).policy
    rewards = {m: simulate(model, each, CALLS, steps=MAX_TURNS) for m, each in policies.items()}
    for name in ("learned", "tireless"):
        played = FlatCalls(flat, rules, 2 * CALLS, seed=0)
        for _ in played.turns(trained.policy("learned")):
            if name == "tireless":
                _hold_counters(played)
        rewards[name] = estimate(played.rewards)
    upper = min(each.upper for each in solved.values() if each.upper is not None)
    sizes = [len(each) for each in (model.states, model.actions, model.observations)]
    return {**rewards, "upper": upper, "sizes": sizes}


def _hold_counters(played: FlatCalls) -> None:
    """Keep calls short of the limits on repeating a question and of those that hand over."""
    for records, counter, most in (
        (played.calls, "repeats", MAX_IDENTICAL - 2),
        (played.calls, "stalled", MAX_STALLED - 2),
        (played.slots, "requests", MAX_QUESTIONS // 2 - 1),
        (played.slots, "checks", MAX_QUESTIONS // 2 - 1),
    ):
        records[counter] = records[counter].clip(max=most)


def table(figures: dict) -> str:
    rewards = [
        (
            *(row["form"], row["noise"]),
            *("{:.2f} ± {:.2f}".format(*row[name]) for name in ROWS),
            f"{row['upper']:.2f}",
            *(f"{1 - row[name][0] / row['points'][0]:.1%}" for name in ("learned", "tireless")),
        )
        for row in figures["rewards"]
    ]
    tracker = [
        (
            *(row["form"], row["noise"]),
            *(f"{row[name]:.3f}" for name in ("distance", "distance_95")),
            f"{row['same_best']:.1%}",
            *(f"{row[name]:.3f}" for name in ("brier", "exact_brier")),
        )
        for row in figures["tracker"]
    ]
    frequencies = [
        (row["form"], move, f"{turns:,}", f"{gap:.3f}")
        for row in figures["frequencies"]
        for move, (turns, gap) in row["moves"].items()
        if turns >= LEAST_TURNS
    ]
    policies = ("MDP", "QMDP", "Entropy", "Grid", "Point-based", "`learned`")
    shortfalls = ("`learned` falls short by", "if it never tires")
    gaps = ("Mean distance", "95th percentile", "Same best value", "Brier", "Brier, exact")
    return "\n\n".join(
        (
            markdown(("Form", "Noise", *policies, "Upper bound", *shortfalls), rewards),
            markdown(("Form", "Noise", *gaps), tracker),
            markdown(("Form", "Move", "Turns", "Distance from the simulator"), frequencies),
        )
    )
