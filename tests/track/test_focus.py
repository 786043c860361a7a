import random
from collections import Counter

import numpy as np
import pytest

from askback.numerics.kernel import copies
from askback.track.focus import track_focus
from askback.track.records import BLANK_CALL, BLANK_SLOT, NONE, READING, Said, Voiced


def hear(calls, slots, hypotheses):
    heard = np.zeros((1, 3), READING)
    for reading, (items, confidence) in zip(heard[0], hypotheses, strict=False):
        reading["confidence"], reading["count"] = confidence, len(items)
        for i, item in enumerate(items):
            reading["kind"][i], reading["slot"][i], reading["value"][i] = item
    track_focus(calls, slots, heard)


def belief(slot):
    return {v: p for v, p in zip(slot["value"], slot["prob"], strict=True) if v != NONE}


@pytest.mark.parametrize("seed", range(10))
def test_focus_follows_the_challenges_formula(seed):
    draw, expected = random.Random(seed), [Counter() for _ in range(3)]
    calls, slots = copies(BLANK_CALL, 1), copies(BLANK_SLOT, 1, 3)
    for _ in range(8):
        weights = sorted((draw.random() for _ in range(4)), reverse=True)
        said = [{s: draw.randint(1, 5) for s in draw.sample(range(3), 2)} for _ in range(3)]
        scored = [(values, w / sum(weights)) for values, w in zip(said, weights, strict=False)]
        hear(calls, slots, [([(Said.INFORM, *i) for i in v.items()], p) for v, p in scored])
        for s, old in enumerate(expected):
            new = Counter()
            for values, p in scored:
                new.update({values[s]: p} if s in values else {})
            new.update({value: (1 - new.total()) * p for value, p in old.items()})
            expected[s] = new
            assert belief(slots[0, s]) == pytest.approx(dict(new), abs=1e-5)
            assert slots["unsaid"][0, s] == pytest.approx(1 - new.total(), abs=1e-5)


def test_a_yes_counts_as_the_checked_value_and_a_no_as_nothing():
    calls, slots = copies(BLANK_CALL, 1), copies(BLANK_SLOT, 1, 2)
    hear(calls, slots, [([(Said.INFORM, 1, 4)], 0.6)])
    slots["voiced"][0, 1], slots["stated"][0, 1] = Voiced.CHECKED, 4
    hear(calls, slots, [([(Said.AFFIRM, 0, 0)], 0.5), ([(Said.NEGATE, 0, 0)], 0.4)])
    assert belief(slots[0, 1]) == pytest.approx({4: 0.8})


def test_more_values_than_places_lose_no_mass():
    calls, slots = copies(BLANK_CALL, 1), copies(BLANK_SLOT, 1, 1)
    for value in range(1, 30, 2):
        hear(
            calls, slots, [([(Said.INFORM, 0, value)], 0.2), ([(Said.INFORM, 0, value + 1)], 0.02)]
        )
        slot = slots[0, 0]
        assert slot["prob"].sum() + slot["other"] + slot["unsaid"] == pytest.approx(1, abs=1e-5)
    assert slot["value"][0] == 29
