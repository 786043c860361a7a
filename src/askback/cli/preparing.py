"""`init` and `train`, and opening an agent for the other commands."""

import shlex
import time
from pathlib import Path
from typing import TYPE_CHECKING

from askback.cli.progress import note, progress_bar
from askback.domain.domain import Domain

if TYPE_CHECKING:
    from askback.agent.trained import Trained
    from askback.api import Agent


def initialise(folder: Path, source: str, language: str | None, table: str | None) -> None:
    from askback.domain.scaffold import create_agent

    for line in create_agent(folder, source, language, table, note):
        print(line)
    print(f"Next: askback chat {shlex.quote(str(folder))}")


def open_domain(folder: Path | None, warn: bool = True) -> Domain:
    from askback.domain.load import load_domain

    domain = load_domain(folder, note)
    for warning in domain.warnings if warn else ():
        note(warning)
    return domain


def train_and_save(folder: Path | None, seed: int) -> None:
    started = time.perf_counter()
    domain = open_domain(folder)
    _train(domain, seed).save(domain)
    print(f"Trained {domain.name} in {time.perf_counter() - started:.1f} s.")


def open_agent(folder: Path | None, policy: str | None = None, now: str | None = None) -> "Agent":
    from askback.agent.inputs import local_time
    from askback.api import Agent, current_training

    local_time(now, None)  # A mistyped clock should not wait for training.
    domain = open_domain(folder, warn=now is None)  # Warnings go by the real clock.
    return Agent(domain, current_training(domain, _train), policy)


def _train(domain: Domain, seed: int) -> "Trained":
    from askback.learn.training import train
    from askback.numerics.kernel import is_compiled

    if not is_compiled():
        note("Compiling for this machine. That happens once, and takes under a minute.")
    with progress_bar() as report:
        return train(domain, seed, report)
