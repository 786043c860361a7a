"""Fit the tracker's error model to labelled calls, through the kernel that serves live turns."""

from collections.abc import Mapping, Sequence
from datetime import date
from itertools import product
from typing import NamedTuple

import numpy as np

from askback.acts import Acts, Reading
from askback.domain.domain import Domain
from askback.numerics.kernel import Records, copies
from askback.track.bayes import BayesTracker
from askback.track.belief import Belief
from askback.track.error_model import PARAMETERS, Parameter, default_model
from askback.track.hearing import Hearing, recall
from askback.track.layout import Layout
from askback.track.records import BLANK_SLOT, NONE, TASK_SLOT, Line
from askback.track.sheet import Sheet

_VOICING = ("voiced", "stated", "rival")
_READINGS = 12
_LEAST_TURNS, _MOST_TURNS = 100, 6000  # A few parameters gain nothing from more.
_FLOOR = 0.005  # Added to the truth's probability, so that a wrong label cannot steer the fit.
_STEPS = (1.2, 0.5)  # In log odds between a parameter's bounds.
_LEAST_GAIN = 2.0  # In log likelihood over all turns; less is chance.


class HeardTurn(NamedTuple):
    after: Acts
    readings: Sequence[Reading]
    goal: Mapping[str, str]  # Canonical values.
    line: Line = Line.SCORED


class _Round(NamedTuple):
    """The nth turn of every call that has one."""

    calls: Records
    voicing: Records
    heard: Records
    goal: Records


class Recording:
    """Labelled calls as the kernels' records, longest first."""

    def __init__(self, domain: Domain, calls: Sequence[Sequence[HeardTurn]]) -> None:
        layout = Layout.of(domain)
        self.lines = sorted({turn.line for call in calls for turn in call})
        rounds: list[list[_Round]] = [[] for _ in max(calls, key=len)]
        for call in sorted(calls, key=len, reverse=True):
            sheet = Sheet(layout, Belief())
            hearing = Hearing(sheet, domain, date.min)
            for turns, (after, readings, goal, line) in zip(rounds, call, strict=False):
                recall(sheet, domain, after)
                sheet.call["line"] = line
                unused = [Reading((), 0.0)] * _READINGS
                heard = hearing.records([*readings, *unused][:_READINGS])
                truth = np.array([[sheet.number(goal.get(name)) for name in layout.slots]])
                turns.append(_Round(sheet.calls.copy(), sheet.slots.copy(), heard, truth))
        self._rounds = [_Round(*map(_stack, zip(*turns, strict=True))) for turns in rounds]

    def score(self, model: Records) -> float:
        """The log likelihood of the goals."""
        tracker, slots = BayesTracker(model), copies(BLANK_SLOT, *self._rounds[0].goal.shape)
        likelihood = 0.0
        for calls, voicing, heard, goal in self._rounds:
            live = slots[: len(calls)]
            for name in _VOICING:
                live[name] = voicing[name]
            tracker(calls, live, heard)
            listed = (live["prob"] * (live["value"] == goal[..., None])).sum(axis=-1)
            is_listed = (live["value"] == goal[..., None]).any(axis=-1)
            given = np.where(is_listed, listed, live["other"])
            chances = np.where(goal == NONE, live["unsaid"], given)
            # Goals need not name the task.
            chances[goal[:, TASK_SLOT] == NONE, TASK_SLOT] = 1
            likelihood += float(np.log(chances + _FLOOR).sum())
        return likelihood


def _stack(parts: Sequence[Records]) -> Records:
    joined = np.frombuffer(bytearray().join(part.tobytes() for part in parts), parts[0].dtype)
    return joined.reshape(len(parts), *parts[0].shape[1:])


def fit_error_model(domain: Domain, calls: Sequence[Sequence[HeardTurn]]) -> Records:
    """Move one parameter at a time from its default, for as long as that clearly helps."""
    model, turns = default_model(), sum(map(len, calls))
    if turns < _LEAST_TURNS:
        return model
    recording = Recording(domain, calls[:: 1 + turns // _MOST_TURNS])
    best = recording.score(model)
    for step, line, name, sign in product(_STEPS, recording.lines, PARAMETERS, (1, -1)):
        while True:
            rival = model.copy()
            rival[name][line] = _nudge(model[name][line], sign * step, PARAMETERS[name])
            likelihood = recording.score(rival)
            if likelihood < best + _LEAST_GAIN:
                break
            model, best = rival, likelihood
    return model


def _nudge(value: float, step: float, parameter: Parameter) -> float:
    low, high = parameter.low, parameter.high
    edge = (high - low) / 500
    odds = (value - low + edge) / (high - value + edge) * np.exp(step)
    return float(low + (high - low) * odds / (1 + odds))
