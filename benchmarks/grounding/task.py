"""Pietquin's train ticket (§4), and the line that was fitted to his first experiment."""

import json
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from askback.domain.load import load_domain
from askback.learn.training import MAX_SEED
from askback.numerics.kernel import Doubles
from askback.simulate.conditions import Reference
from askback.simulate.episodes import Batch, Simulator
from askback.simulate.records import ALIKES
from askback.simulate.snapshot import Snapshot

SIZES = {"origin": 50, "destination": 50, "leaves": 48, "arrives": 48, "fare": 2}
UNSEEN = MAX_SEED + 1  # Added to a seed, it brings callers that no training has met.


class Setting(NamedTuple):
    """What the paper leaves open. The weights are those of eq. 8, with 1 for a turn."""

    noise: float
    completion: float
    recognition: float = 0.5
    grounding: float = 1.0
    high: float = 0.65  # The confidence from which a value's bit is set.

    @property
    def channel(self) -> Reference:
        """His callers keep their goal; in all else they are the reference ones."""
        return Reference(self.noise, habits={"change_rate": 0.0})


FROZEN = Setting(noise=0.62, completion=90.0)  # See fitting.py.


def ticket_simulator() -> Simulator:
    """A form. A snapshot samples a slot's values, so it is then given his exact numbers of them."""
    kinds = {"origin": "date", "destination": "date", "leaves": "time", "arrives": "time"}
    slots = {name: {"type": kind} for name, kind in kinds.items()} | {"fare": {"type": "number"}}
    spec = {"tasks": {"book": {"function": "book.py:book", "ask": list(SIZES)}}, "slots": slots}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "agent.yaml").write_text(json.dumps(spec))
        Path(folder, "book.py").write_text("def book(effect): ...\n")
        domain = load_domain(Path(folder))
        snapshot = Snapshot.of(domain, 0)
    data = snapshot.slots.copy()
    data["size"][1:] = [SIZES[name] for name in snapshot.layout.slots[1:]]
    data["offset"] = np.cumsum(data["size"] + 1) - data["size"] - 1
    following = [(np.arange(n + 1)[:, None] + np.arange(ALIKES)) % n + 1 for n in data["size"]]
    alikes = np.concatenate(following).astype(np.int32)
    return Simulator(replace(snapshot, slots=data, alikes=alikes), domain.reward)


def completion(batch: Batch) -> Doubles:
    """The share of each caller's values that the agent holds, however the call ended."""
    return np.asarray((batch.slots["held"] == batch.wishes["value"])[:, 1:].mean(axis=1))


def turns(batch: Batch) -> Doubles:
    """The agent's: each one that was answered, from the greeting on, and the last."""
    return np.asarray(batch.calls["turn"] + 1.0)
