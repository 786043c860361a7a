"""Wrong bookings in simulated calls to the clinic."""

import os
import runpy
import shutil
import tempfile
from datetime import date
from pathlib import Path

from askback import Agent
from askback.learn.compare.levels import unseen
from askback.learn.reinforce import Schedule
from askback.learn.tuning import tune_rules
from askback.simulate.conditions import Reference
from askback.simulate.episodes import STOCK, Simulator
from askback.simulate.snapshot import Snapshot
from askback.simulate.taking_down import Exchanges
from askback.track.one_best import track_one_best
from benchmarks.common import markdown

CLINIC = Path(__file__).parents[2] / "examples" / "clinic"
CALLS, LINE = 100_000, Reference(0.3)
ROWS = {
    "learned": "`learned`",
    "form": "`form`",
    "wary_form": "`form`, tuned for this line and against wrong bookings",
}


def measure(data: Path) -> dict:
    with tempfile.TemporaryDirectory() as scratch:
        url = os.environ["CLINIC_DATABASE"] = f"sqlite:///{scratch}/clinic.db"
        runpy.run_path(str(CLINIC / "diary.py"))["seed"](url, date.today(), 14)
        unbuilt = shutil.ignore_patterns(".askback")
        agent = Agent.train(shutil.copytree(CLINIC, Path(scratch, "clinic"), ignore=unbuilt))
        snapshot, trained, reward = Snapshot.of(agent.domain, 0), agent.trained, agent.domain.reward
    plan, quick = Schedule(), Simulator(snapshot, reward, Exchanges(trained.scribe("form"), STOCK))
    harm = plan.harm * plan.caution * reward.success
    policies = {
        "learned": trained.policy("learned"),
        "form": trained.policy("form"),
        "wary_form": tune_rules(quick, track_one_best, LINE, 0, calls=8192, sweeps=2, harm=harm),
    }
    figures = {}
    for name, policy in policies.items():
        exchanges = Exchanges(trained.scribe(name.removeprefix("wary_")))
        results = Simulator(snapshot, reward, exchanges).run(policy, LINE, CALLS, unseen(0))
        figures[name] = {
            "wrong": float(results.wronged.mean()),
            "success": float(results.success.mean()),
            "turns": float(results.turns.mean()),
        }
    return figures


def table(figures: dict) -> str:
    rows = (
        (ROWS[name], f"{row['wrong']:.2%}", f"{row['success']:.1%}", f"{row['turns']:.1f}")
        for name, row in figures.items()
    )
    return markdown(("Policy", "Wrong bookings", "Success", "Turns"), rows)
