"""Each method in a timetable agent with no labelled data, on the project's English scripts."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from askback import Agent
from askback.domain.labelled import Understanding
from askback.domain.scaffold import create_agent
from askback.script.running import run_script
from askback.understand.choices import ACT_MODELS, CONCEPT_MODELS
from askback.understand.training import train_decoder
from benchmarks.common import markdown

CASES = Path(__file__).parents[2] / "tests" / "cases"


def measure(data: Path) -> dict[str, Any]:
    choices = {"the defaults": Understanding()}
    choices |= {f"`concepts: {name}`": Understanding(concepts=name) for name in CONCEPT_MODELS}
    choices |= {f"`acts: {name}`": Understanding(acts=name) for name in ACT_MODELS}
    figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        create_agent(Path(scratch, "rail"), str(CASES / "feeds" / "en"), "en")
        plain = Agent.train(Path(scratch, "rail"))
        for name, choice in choices.items():
            domain, started = replace(plain.domain, understanding=choice), time.process_time()
            trained = replace(plain.trained, decoders={"en": train_decoder(domain, "en", 0)})
            seconds, agent = time.process_time() - started, Agent(domain, trained)
            scripts = (run_script(agent, path) for path in sorted(CASES.glob("en*.yaml")))
            passed = [not verdict.differences for script in scripts for verdict in script]
            figures[name] = {"passed": sum(passed) / len(passed), "train_s": seconds}
    return figures


def table(figures: dict[str, Any]) -> str:
    rows = [(name, f"{f['passed']:.1%}", f"{f['train_s']:.1f}") for name, f in figures.items()]
    return markdown(("In an agent", "Scripts passed", "Training, s"), rows)
