from collections import Counter

import pytest

from askback.acts import Kind, parse_acts
from askback.decide.corpus import Devices, Route
from askback.decide.corpus.generalising import MAX_FRAGMENTS, generalise
from askback.decide.corpus.labels import Step, caller_label, frame, from_acts
from askback.decide.corpus.model import DialogueModel


def label(text):
    return from_acts(parse_acts(text))


def follow(steps, before, caller, fit=lambda state: state, **devices):
    counts = Counter(Step(*map(label, step.split())) for step in steps)
    return DialogueModel(counts, Devices(**devices)).follow(label(before), label(caller), fit)


def test_a_label_keeps_the_task_and_drops_other_values():
    acts = parse_acts("inform(to=York,task=find)&inform(task=book)&pick(2)&help()")
    assert caller_label(acts, "find") == label("inform(to)&inform(task:book)&next()")


def test_a_known_turn_gets_the_relative_frequencies_of_its_replies():
    steps = ["ask() inform(a) request(b)"] * 3 + ["ask() inform(a) offer()"]
    replies, route = follow(steps, "ask()", "inform(a)")
    assert replies == pytest.approx({label("request(b)"): 0.75, label("offer()"): 0.25})
    assert route is Route.SPECIFIC


@pytest.mark.parametrize(
    ("device", "known", "said", "route"),
    [
        ("concatenation", "request(b)", "thank()&request(b)", Route.GENERALISED),
        ("integration", "request(a,b)", "request(b)&request(a)", Route.SPECIFIC),
        ("fragmentation", "request(a)", "request(a,b)", Route.GENERALISED),
        ("back_off", "request(a)", "request(b)", Route.GENERAL),
        ("back_off", "thank()&bye()", "bye()", Route.GENERAL),
    ],
)
def test_each_device_alone_prevents_a_lockout(device, known, said, route):
    off = dict.fromkeys(("concatenation", "integration", "fragmentation", "back_off"), False)
    steps = [f"offer() {known} more()"]
    assert follow(steps, "offer()", said, **off) == ({}, Route.LOCKOUT)
    assert follow(steps, "offer()", said, **off | {device: True}) == ({label("more()"): 1}, route)


def test_a_bare_no_is_about_the_agents_question():
    steps = ["more() negate() bye()"] * 2 + ["confirm(a) negate() request(a)"]
    assert follow(steps, "confirm(a)", "negate()")[0] == {label("request(a)"): 1}
    replies, _ = follow(steps, "confirm(a)", "negate()", ellipsis=False)
    assert replies[label("bye()")] == pytest.approx(2 / 3)


def test_back_off_takes_the_likeliest_specific_state_that_the_register_allows():
    steps = ["ask() inform(a) request(b)", "ask() null() request(d)"]
    steps += ["ask() null() request(c)"] * 2
    found = follow(steps, "ask()", "inform(b)", lambda s: None if s == label("request(b)") else s)
    assert found == ({label("request(c)"): 1}, Route.GENERAL)


def test_a_long_turn_has_a_bounded_number_of_fragments():
    forms = generalise((frame(Kind.INFORM, map(str, range(24))),), Devices())
    assert len(forms) == 1 + MAX_FRAGMENTS + 24
    assert forms[label("inform(7)")] == 23
