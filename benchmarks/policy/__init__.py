"""The default policy against tuned baselines, on callers like and unlike those it trained on."""

import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from askback import Agent
from askback.domain.load import load_domain
from askback.domain.scaffold import create_agent
from askback.simulate.conditions import CALLERS, Reference, conditions_for
from askback.simulate.fitting import Mimic
from askback.simulate.habits import STATISTICS, measure_habits
from benchmarks.common import markdown, note
from benchmarks.corpora import dstc2
from benchmarks.policy import outside
from benchmarks.policy.contest import BASELINES, contest, training_seconds

NOISES = (0.0, 0.15, 0.3, 0.45)
UNLIKE_NOISE = 0.3
OUTSIDE_CALLS = 2000
POLICIES = ("learned", *BASELINES)


def measure(data: Path) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        create_agent(root / "rail", str(data / "gtfs" / "caltrain-2017-07-24.zip"), "en")
        restaurant = dstc2.agent(data, "", root / "food")
        domains = {
            "timetable": load_domain(root / "rail"),
            "restaurant": restaurant.domain,
            "booking": load_domain(None),
        }
        note("Fitting callers to DSTC2")
        fitted, fit = _fit(restaurant, data)
        figures: dict[str, Any] = {"fit": fit, "reference": {}, "unlike": {}, "train_s": {}}
        for name, domain in domains.items():
            note(f"Policies on the {name} domain")
            figures["train_s"][name] = training_seconds(domain)
            levels = {str(noise): Reference(noise) for noise in NOISES}
            unlike = {"dstc2": fitted} | {
                callers: conditions_for(callers, UNLIKE_NOISE, domain)
                for callers in CALLERS.keys() - {"reference"}
            }
            scores = contest(domain, levels | unlike)
            figures["reference"][name] = {key: scores[key] for key in levels}
            figures["unlike"][name] = {key: scores[key] for key in sorted(unlike)}
        note("Another simulator")
        figures["outside"] = _outside(restaurant)
    return figures


def _fit(agent: Agent, data: Path) -> tuple[Reference, dict[str, dict[str, float]]]:
    train, dev = (
        [dstc2.dialogue(call) for call in dstc2.read(data / "dstc2" / f"{split}.jsonl.gz")]
        for split in ("train", "dev")
    )
    mimic = Mimic(agent.domain)
    fitted = mimic.fit(train)
    columns = {
        "real": measure_habits(dev, agent.domain.slots),
        "fitted": mimic.statistics(fitted, 5000, 99),
        "reference": mimic.statistics(Reference(fitted.noise), 5000, 99),
    }
    return fitted, {key: {k: c[key].mean for k, c in columns.items()} for key in STATISTICS}


def _outside(trained: Agent) -> dict[str, dict[str, dict[str, float]]]:
    table = json.loads((trained.domain.folder / "restaurants.json").read_text())
    rows = [row for row in table if all(row[slot] != "not available" for slot in outside.SLOTS)]
    figures: dict[str, dict[str, dict[str, float]]] = {str(noise): {} for noise in NOISES}
    for name in POLICIES:
        agent = Agent(trained.domain, trained.trained, name)
        for noise in NOISES:
            calls = [outside.call(agent, rows, noise, str(n)) for n in range(OUTSIDE_CALLS)]
            success, turns = np.mean(calls, axis=0).tolist()
            figures[str(noise)][name] = {"success": success, "reward": 20 * success - turns}
    return figures


def table(figures: dict[str, Any]) -> str:
    def rows(part: str) -> list[tuple[str, ...]]:
        return [
            (
                domain,
                key,
                f"{s['success']:.1%}",
                f"{s['turns']:.2f}",
                f"{s['reward']:.2f} ± {s['reward_ci95']:.2f}",
                *(f"{s[f'over_{b}']:+.2f} ± {s[f'over_{b}_ci95']:.2f}" for b in BASELINES),
                f"{s['form_success']:.1%}",
            )
            for domain, scores in figures[part].items()
            for key, s in scores.items()
        ]

    scores = ("Success", "Turns", "Reward", "Over `rules`", "Over `form`", "Success of `form`")
    fit = [
        (STATISTICS[key], *(f"{share:.2f}" for share in shares.values()))
        for key, shares in figures["fit"].items()
    ]
    gaps = (
        np.mean([abs(shares[column] - shares["real"]) for shares in figures["fit"].values()])
        for column in ("fitted", "reference")
    )
    elsewhere = [
        (noise, *(f"{s['success']:.1%}, {s['reward']:.2f}" for s in by_policy.values()))
        for noise, by_policy in figures["outside"].items()
    ]
    times = ", ".join(f"{seconds:.1f} s ({name})" for name, seconds in figures["train_s"].items())
    return "\n\n".join(
        (
            markdown(("Domain", "Noise", *scores), rows("reference")),
            f"Training `learned` takes {times}.",
            markdown(("Domain", "Callers", *scores), rows("unlike")),
            markdown(
                ("Statistic", "DSTC2 dev", "Fitted to train", "Reference conditions"),
                [*fit, ("Mean gap", "", *(f"{gap:.2f}" for gap in gaps))],
            ),
            markdown(("Noise", *(f"`{name}`" for name in POLICIES)), elsewhere),
        )
    )
