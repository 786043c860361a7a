"""The recognition model, counted from the simulator's own line."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from askback.decide.allowed import CLEAR_YES
from askback.numerics.kernel import Records, copies
from askback.simulate.channel import MAX_NOISE, open_lines, transmit
from askback.simulate.conditions import Reference
from askback.simulate.flat.form import Form, Item, Utterance
from askback.simulate.records import HYPOTHESES, LINE, TRAITS
from askback.track.records import BLANK_CALL, READING, Said

BIN_EDGES = (CLEAR_YES, 0.9)  # The first is where the consent rule changes.
_SAMPLES = 16_384


class Heard(NamedTuple):
    """The top hypothesis, and the mean confidence of its bin."""

    items: Utterance
    confidence: float


def recognition_model(
    form: Form, noise: float, meant: Sequence[Utterance]
) -> dict[Utterance, dict[Heard, float]]:
    """P(A'u | X') of eq. 64. A confidence is the chance that the line made no error."""
    confidences = _send(form, _lines(noise), meant[0])["confidence"].astype(float)
    bins = np.digitize(confidences, BIN_EDGES)
    levels = [(confidences[bins == b].mean(), (bins == b).mean()) for b in np.unique(bins)]
    worst_lines, model = _lines(MAX_NOISE), {}
    for said in meant:
        errors = _errors(form, worst_lines, said) if noise else {}
        heard = model[said] = dict[Heard, float]()
        for confidence, share in levels:
            for items, chance in errors.items():
                heard[Heard(items, confidence)] = share * (1.0 - confidence) * chance
            right = Heard(said, confidence)
            heard[right] = heard.get(right, 0.0) + share * confidence
    return model


def as_readings(utterances: Sequence[Utterance]) -> Records:
    readings = np.zeros(len(utterances), READING)
    for reading, items in zip(readings, utterances, strict=True):
        reading["count"] = len(items)
        for i, item in enumerate(items):
            reading["kind"][i], reading["slot"][i], reading["value"][i] = item
    return readings


def count_utterances(readings: Records) -> Counter[Utterance]:
    """By their yes or no and first item about each slot. A form has no use for the rest."""
    _, firsts, counts = np.unique(_keys(readings), return_index=True, return_counts=True)
    counted = Counter[Utterance]()
    for reading, count in zip(readings[firsts], counts.tolist(), strict=True):
        by_slot: dict[int, Item] = {}
        columns = (reading[name][: reading["count"]].tolist() for name in ("kind", "slot", "value"))
        for kind, slot, value in zip(*columns, strict=True):
            if kind <= Said.NEGATE:
                by_slot.setdefault(slot, Item(Said(kind), slot, value))
        counted[tuple(by_slot[slot] for slot in sorted(by_slot))] += count
    return counted


def _keys(readings: Records) -> NDArray[np.int64]:
    """A number for each distinct reading: an item is a digit of 12 bits."""
    keys = np.zeros(len(readings), np.int64)
    for i in range(readings["count"].max()):
        kind, slot, value = (readings[name][:, i].astype(int) for name in ("kind", "slot", "value"))
        keys |= (
            np.where(i < readings["count"], (kind + 1) << 8 | slot << 6 | value & 63, 0) << 12 * i
        )
    return keys


def _errors(form: Form, lines: Records, said: Utterance) -> dict[Utterance, float]:
    heard = _send(form, lines, said)
    wrong = heard[_keys(heard) != _keys(as_readings([said]))]
    return {items: count / len(wrong) for items, count in count_utterances(wrong).items()}


def _lines(noise: float) -> Records:
    lines = np.zeros(_SAMPLES, LINE)
    Reference(noise).fill(np.zeros(_SAMPLES, TRAITS), lines, np.random.default_rng(0))
    return lines


def _send(form: Form, lines: Records, said: Utterance) -> Records:
    calls, heard = copies(BLANK_CALL, _SAMPLES), np.zeros((_SAMPLES, HYPOTHESES), READING)
    open_lines(0, 0, lines, calls)
    transmit(calls, lines, copies(as_readings([said]), _SAMPLES), heard, form.slots, form.alikes)
    return heard[:, 0]
