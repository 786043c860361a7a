"""The agent as programs use it: from a folder, trained when it needs to be."""

import sys
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Self

from askback.agent.choosing import PolicyLike, find_policy
from askback.agent.core import TrainedAgent
from askback.agent.trained import Trained
from askback.domain.domain import Domain
from askback.domain.load import load_domain

Folder = str | PathLike[str] | None
Trainer = Callable[[Domain, int], Trained]


class Agent(TrainedAgent):
    """`folder` holds `agent.yaml`; without one, the agent is the embedded timetable."""

    @classmethod
    def load(cls, folder: Folder = None, *, policy: PolicyLike | None = None) -> Self:
        """Open an agent. If its training is missing or out of date, train it first.

        `policy` is a name, `module:Class`, or an object with a method `choose(turn)`.
        """
        domain = _open(folder)
        return cls(domain, current_training(domain, _train, policy), policy)

    @classmethod
    def train(cls, folder: Folder = None, *, seed: int = 0) -> Self:
        """Train an agent afresh, save it, and open it."""
        domain = _open(folder)
        trained = _train(domain, seed)
        trained.save(domain)
        return cls(domain, trained)


def current_training(domain: Domain, train: Trainer, *policies: PolicyLike | None) -> Trained:
    """Up to date, and holding these policies; None is the one that the domain file chooses."""
    chosen = [find_policy(policy or domain.policy) for policy in policies]
    trained = Trained.load(domain)
    if trained is None or not trained.fits(domain):
        state = (
            "is not trained yet"
            if trained is None
            else "has changed since it was trained, or askback has"
        )
        print(f"{domain.name} {state}; training it now.", file=sys.stderr)
        trained = train(domain, trained.seed if trained else 0)
        trained.save(domain)
    for name in chosen:
        if isinstance(name, str) and not trained.parts(name):
            from askback.learn.training import add_policy

            print(f"The policy {name} is not trained yet; training it now.", file=sys.stderr)
            trained = add_policy(domain, trained, name)
            trained.save(domain)
    return trained


def _open(folder: Folder) -> Domain:
    return load_domain(None if folder is None else Path(folder))


def _train(domain: Domain, seed: int) -> Trained:
    from askback.learn.training import train  # A trained agent never needs the simulator.

    return train(domain, seed)
