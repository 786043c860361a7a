"""Torres's manager on SGD's bus dialogues: how often it predicts the agent's next turn."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from askback.acts import DONTCARE, TASK, Kind
from askback.decide.corpus import Devices
from askback.decide.corpus.generalising import integrate
from askback.decide.corpus.labels import Frame, Label, Step, attributes_of, frame, general, steps_of
from askback.decide.corpus.model import DialogueModel, fitting
from askback.domain.dialogues import Dialogue
from benchmarks.common import markdown
from benchmarks.corpora.sgd_dialogues import split

FEW = 20  # Dialogues in each of the small training sets, where sparseness shows.
# What the corpus's own agent requires, by its schema.
_SEARCH = {"origin", "destination", "date"}
_REQUIRED = {"enquire": _SEARCH, "book": _SEARCH | {"depart", "passengers"}}
_SWITCHES = ("concatenation", "integration", "fragmentation", "back_off", "ellipsis")
_NONE = Devices(**dict.fromkeys(_SWITCHES, False))


class Register(NamedTuple):
    """The history of a recorded dialogue, as far as the caller's latest turn."""

    task: str
    known: frozenset[str]
    asked: frozenset[str]  # Fields, in that turn.

    def fit(self, state: Label) -> Label | None:
        """The same constraints as a live call's: ask for what is missing, tell what was asked."""
        state, missing = integrate(state), _REQUIRED[self.task] - self.known
        acts, booking = {part.act for part in state}, self.task == "book"
        if Kind.REQUEST in acts:
            names = (attributes_of(state, Kind.REQUEST) or missing) & missing
            return (frame(Kind.REQUEST, names),) if names else None
        if acts == {Kind.INFORM}:
            return (frame(Kind.INFORM, self.asked),) if self.asked else None
        wrong_task = (Kind.OFFER in acts and booking) or (
            acts & {Kind.RECAP, Kind.COMMIT} and not booking
        )
        too_soon = missing and acts & {Kind.OFFER, Kind.RECAP, Kind.COMMIT}
        return None if wrong_task or too_soon else state


Case = tuple[Step, Register]
Predict = Callable[[Step, Register], tuple[Label | None, bool]]  # And whether it was locked out.


def measure(data: Path) -> dict[str, Any]:
    return compare(*split(data))


def compare(training: Sequence[Dialogue], held_out: Sequence[Dialogue]) -> dict[str, Any]:
    cases = [case for dialogue in held_out for case in _cases(dialogue)]
    small = [training[at : at + FEW] for at in range(0, len(training) - FEW + 1, FEW)]
    few = [_scores(part, cases) for part in small]
    rows = {
        name: figures
        | {f"few_{key}": float(np.mean([f[name][key] for f in few])) for key in figures}
        for name, figures in _scores(training, cases).items()
    }
    sizes = {"training": len(training), "held_out": len(held_out), "turns": len(cases)}
    return sizes | {"managers": rows}


def table(figures: dict[str, Any]) -> str:
    header = ["Manager", "Next acts", "With attributes", "Lock-outs"]
    header += [f"Next acts, from {FEW} dialogues", f"Lock-outs, from {FEW}"]
    keys = ("acts", "attributes", "lockouts", "few_acts", "few_lockouts")
    rows = ([name, *(f"{row[k]:.1%}" for k in keys)] for name, row in figures["managers"].items())
    sizes = (
        f"Trained on {figures['training']} dialogues; {figures['turns']:,} turns of "
        f"{figures['held_out']} others."
    )
    return f"{sizes}\n\n{markdown(header, rows)}"


def _cases(dialogue: Dialogue) -> Iterator[Case]:
    task, known = "enquire", set[str]()
    for turn, step in zip(dialogue.turns, steps_of(dialogue, task), strict=False):
        given = [item for act in turn.caller if act.kind is Kind.INFORM for item in act.items]
        known |= {name for name, value in given if value != DONTCARE}
        if Frame(Kind.AFFIRM) in step.caller:
            if attributes_of(step.before, Kind.OFFER, Kind.INFORM):
                known.add("depart")  # The row's.
            given += [item for act in turn.agent if act.kind is Kind.CONFIRM for item in act.items]
        task = dict(given).get(TASK) or task
        asked = attributes_of(step.caller, Kind.REQUEST)
        yield step, Register(task, frozenset(known), frozenset(asked))


def _scores(training: Sequence[Dialogue], cases: Sequence[Case]) -> dict[str, dict[str, float]]:
    steps = Counter(step for dialogue in training for step in steps_of(dialogue, "enquire"))
    managers = {"All devices": _manager(steps, Devices())}
    for name in _SWITCHES:
        devices = replace(Devices(), **{name: False})
        managers[f"Without {name.replace('_', '-')}"] = _manager(steps, devices)
    managers |= {
        "Without the register": _manager(steps, Devices(), False),
        "Bigram and register": _manager(steps, _NONE),
        **{
            f"Bigram, register and {name.replace('_', '-')}": _manager(
                steps, replace(_NONE, **{name: True})
            )
            for name in _SWITCHES
        },
        "Bare bigram": _manager(steps, _NONE, False),
        "Most frequent act that the register allows": _most_frequent(steps, True),
        "Most frequent act": _most_frequent(steps, False),
    }
    return {name: _score(predict, cases) for name, predict in managers.items()}


def _manager(steps: Counter[Step], devices: Devices, with_register: bool = True) -> Predict:
    model = DialogueModel(steps, devices)

    def predict(step: Step, register: Register) -> tuple[Label | None, bool]:
        fit = register.fit if with_register else integrate
        replies, _ = model.follow(step.before, step.caller, fit)
        if not replies:  # As the policy does.
            return next(fitting(model.states, fit), None), True
        return _likeliest(replies), False

    return predict


def _most_frequent(steps: Counter[Step], with_register: bool) -> Predict:
    counts = Counter(step.after for step in steps.elements())

    def predict(step: Step, register: Register) -> tuple[Label | None, bool]:
        replies: dict[Label, float] = {}
        for state, count in counts.items():
            if reply := register.fit(state) if with_register else integrate(state):
                replies[reply] = replies.get(reply, 0) + count
        return _likeliest(replies), False

    return predict


def _likeliest(replies: dict[Label, float]) -> Label:
    """The likeliest acts, as a live call's moves pool their states, then their attributes."""
    pooled: dict[Label, float] = {}
    for reply, weight in replies.items():
        pooled[general(reply)] = pooled.get(general(reply), 0) + weight
    return max(replies, key=lambda reply: (pooled[general(reply)], replies[reply]))


def _score(predict: Predict, cases: Sequence[Case]) -> dict[str, float]:
    outcomes = []
    for step, register in cases:
        (reply, locked), truth = predict(step, register), integrate(step.after)
        outcomes.append((general(reply or ()) == general(truth), reply == truth, locked))
    means = np.mean(outcomes, axis=0).tolist()
    return dict(zip(("acts", "attributes", "lockouts"), means, strict=True))
