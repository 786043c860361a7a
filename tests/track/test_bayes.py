"""The tracker against Bayes' rule worked out over every joint state."""

import itertools

import numpy as np
import pytest

from askback.numerics.kernel import copies
from askback.track import error_model as model
from askback.track.bayes import BayesTracker
from askback.track.records import BLANK_CALL, BLANK_SLOT, CANDIDATES, READING, Move, Said, Voiced

OTHER, UNSAID = "other", "unsaid"
SCORED = {name: parameter.scored for name, parameter in model.PARAMETERS.items()}


def track(priors, readings, move=Move.ASK, subject=-1, stated=(), voiced=Voiced.CHECKED):
    calls, slots = copies(BLANK_CALL, 1), copies(BLANK_SLOT, 1, len(priors))
    calls["move"], calls["subject"] = move, subject
    for s, prior in enumerate(priors):
        slot, values = slots[0, s], [v for v in prior if isinstance(v, int)]
        slot["value"][: len(values)] = values
        slot["prob"][: len(values)] = [prior[v] for v in values]
        slot["other"], slot["unsaid"] = prior.get(OTHER, 0), prior.get(UNSAID, 0)
        if s in stated:
            slot["voiced"], slot["stated"] = voiced, values[0]
    heard = np.zeros((1, len(readings)), READING)
    for reading, (confidence, items) in zip(heard[0], readings, strict=True):
        reading["confidence"], reading["count"] = confidence, len(items)
        for i, item in enumerate(items):
            reading["kind"][i], reading["slot"][i], reading["value"][i] = item
    BayesTracker()(calls, slots, heard)
    return [
        {int(v): float(p) for v, p in zip(slot["value"], slot["prob"], strict=True) if v >= 0}
        | {OTHER: float(slot["other"]), UNSAID: float(slot["unsaid"])}
        for slot in slots[0]
    ]


def random_priors(seed, count):
    shares = np.random.default_rng(seed).dirichlet([3, 1, 1], count)
    return [dict(zip((1, 2, OTHER), row, strict=True)) for row in shares]


def marginals(joint, count):
    total = sum(joint.values())
    return [
        {v: sum(p for state, p in joint.items() if state[s] == v) / total for v in (1, 2, OTHER)}
        for s in range(count)
    ]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("count", [1, 2, 4])
def test_a_doubtful_answer_to_a_recap_matches_enumeration(seed, count):
    priors, yes, no = random_priors(seed, count), 0.3, 0.7
    flip, change = model.LEAST_ERROR / 4, SCORED["change_on_no"] * (count == 1)
    no_though_right = flip + SCORED["change_on_no"] - change
    joint = {}
    for state in itertools.product((1, 2, OTHER), repeat=count):
        wrong = sum(value != 1 for value in state)
        steady = np.prod([prior[v] for prior, v in zip(priors, state, strict=True)])
        moved = [{1: p[1] * (1 - change), 2: p[2], OTHER: p[OTHER] + p[1] * change} for p in priors]
        changed = np.prod([prior[v] for prior, v in zip(moved, state, strict=True)])
        joint[state] = yes * steady * flip**wrong + no * changed * (
            1.0 if wrong else no_though_right
        )
    readings = [(no, [(Said.NEGATE, 0, 0)]), (yes, [(Said.AFFIRM, 0, 0)])]
    tracked = track(priors, readings, Move.RECAP, stated=range(count))
    for got, expected in zip(tracked, marginals(joint, count), strict=True):
        assert got == pytest.approx(expected | {UNSAID: 0}, abs=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_values_in_answer_to_a_request_match_enumeration(seed):
    """Sum over the old goal, whether it changed, and whether the item was garbled."""
    (prior,) = random_priors(seed, 1)
    heard = {2: 0.5, 1: 0.3}
    error, change = 1 - sum(heard.values()), SCORED["change_if_asked"]
    joint = dict.fromkeys([(1,), (2,), (OTHER,)], 0.0)
    for (value, confidence), (old, p) in itertools.product(heard.items(), prior.items()):
        restated = (1 - change) * SCORED["rivals"] * (old == value)
        joint[value,] += confidence * p * SCORED["asked"] * (1 - error) * (restated + change)
        garbled = SCORED["asked"] * error * SCORED["slot_survives"]
        invented = error * (1 - SCORED["slot_survives"])
        joint[OTHER,] += confidence * p * garbled * change
        joint[old,] += confidence * p * (garbled * (1 - change) + invented)
    readings = [(confidence, [(Said.INFORM, 0, value)]) for value, confidence in heard.items()]
    (got,) = track([prior], readings, Move.REQUEST, 0)
    assert got == pytest.approx(marginals(joint, 1)[0] | {UNSAID: 0}, abs=1e-5)


def test_a_first_list_is_weighed_by_its_scores_and_by_what_callers_tend_to_say():
    readings = [(0.6, [(Said.INFORM, 0, 7)]), (0.3, [(Said.INFORM, 0, 8)]), (0.1, [])]
    (got,) = track([{UNSAID: 1}], readings)
    odds = {7: 0.6 * SCORED["invited"], 8: 0.3 * SCORED["invited"], UNSAID: 0.1 * SCORED["chatter"]}
    expected = {value: p / sum(odds.values()) for value, p in odds.items()}
    assert got == pytest.approx(expected | {OTHER: 0}, abs=0.005)


def test_letting_an_echo_pass_counts_less_than_a_yes():
    priors = [{1: 0.7, OTHER: 0.3}, {UNSAID: 1}]
    goes_on, agrees = [(1.0, [(Said.INFORM, 1, 5)])], [(1.0, [(Said.AFFIRM, 0, 0)])]
    echoed = track(priors, goes_on, Move.IMPLICIT, 1, [0], Voiced.ECHOED)[0][1]
    assert echoed == pytest.approx(0.7 / (0.7 + 0.3 * (1 - SCORED["notice"])), abs=0.002)
    assert track(priors, agrees, Move.CONFIRM, 0, [0])[0][1] > 0.99


def test_a_correction_explains_the_no_and_spares_the_other_values():
    priors = [{1: 0.9, OTHER: 0.1}, {1: 0.8, OTHER: 0.2}]
    correction = [(1.0, [(Said.NEGATE, 0, 0), (Said.INFORM, 0, 2)])]
    corrected, spared = track(priors, correction, Move.RECAP, stated=[0, 1])
    assert corrected[2] > 0.99
    assert spared[1] == pytest.approx(0.8, abs=0.005)


def test_a_long_list_keeps_the_likeliest_values_and_all_the_mass():
    weights = 0.5 ** np.arange(1, 13)
    (got,) = track([{UNSAID: 1}], [(w, [(Said.INFORM, 0, v)]) for v, w in enumerate(weights, 1)])
    assert list(got)[:CANDIDATES] == list(range(1, CANDIDATES + 1))
    assert sum(got.values()) == pytest.approx(1)
