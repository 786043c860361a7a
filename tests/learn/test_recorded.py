import json
import random

import pytest

from askback import Agent, Network
from askback.acts import Reading, parse_acts
from askback.agent.switchboard import Switchboard
from askback.learn.tracking import HeardTurn, Recording, fit_error_model
from askback.track.error_model import default_model

DOMAIN = """\
tasks:
  find: {table: places.csv, key: name, search: [food, area]}
understanding:
  data: [calls.jsonl]
"""
FOODS = ("greek", "thai", "french", "indian", "korean")
HEARD_AS = {"greek": "brick", "thai": "thai", "french": "french", "indian": "indian"}


def turns(call, choose):
    goal = {}
    for slot, values in (("food", HEARD_AS), ("area", {"north": "north", "south": "south"})):
        value = choose(list(values))
        goal[slot] = value
        yield {
            "call": str(call),
            "after": f"request({slot})",
            "text": f"{value} please",
            "acts": f"inform({slot}={value})",
            "goal": dict(goal),
            "hypotheses": scored(values[value]),
        }


def scored(word):
    return [{"text": f"{word} please", "confidence": 0.6}, {"text": word, "confidence": 0.2}]


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    folder, choose = tmp_path_factory.mktemp("calls"), random.Random(0).choice
    rows = [f"Casa {food} {area},{food},{area}" for food in FOODS for area in ("north", "south")]
    (folder / "places.csv").write_text("\n".join(["name,food,area", *rows]))
    lines = [json.dumps(turn) for call in range(100) for turn in turns(call, choose)]
    (folder / "calls.jsonl").write_text("\n".join(lines))
    (folder / "agent.yaml").write_text(DOMAIN)
    Agent.train(folder)
    return Agent.load(folder)


def food(agent, heard):
    _, reply = agent.respond(agent.start()[0], heard, after="request(food)")
    return reply.slots["food"].value if "food" in reply.slots else None


def test_a_mishearing_is_learned(agent):
    assert food(agent, scored("brick")) == "greek"


def test_a_value_that_no_call_had_is_understood(agent):
    assert food(agent, scored("korean")) == "korean"


def test_an_act_that_no_call_had_is_understood(agent):
    _, reply = agent.respond(agent.start()[0], [("let me speak to a human", 0.9)])
    assert reply.acts == parse_acts("handover()")


def test_a_network_is_a_turn(agent):
    assert food(agent, Network([[("thai", 0.7), ("", 0.3)], [("please", 1.0)]])) == "thai"
    line = {"network": [[{"word": "french", "confidence": 0.9}]], "after": "request(food)"}
    assert Switchboard(agent).answer(line)["slots"]["food"]["value"] == "french"


def test_an_uncaught_value_is_neither_held_nor_called_unknown(agent):
    state, reply = agent.respond(agent.start()[0], [{"acts": "inform(food=?)", "confidence": 1}])
    slot = state.belief.slots["food"]
    assert (slot.held, slot.values) == (None, ())
    assert slot.other > 0.9
    assert not any(one.kind == "nomatch" for one in reply.acts)


def test_the_tracker_learns_that_a_line_is_better_than_it_says(agent):
    heard = [Reading(parse_acts("inform(food=thai)"), 0.3)]
    calls = [[HeardTurn(parse_acts("ask()"), heard, {"food": "thai"})]] * 120
    recording, model = Recording(agent.domain, calls), fit_error_model(agent.domain, calls)
    assert recording.score(model) > recording.score(default_model()) + 20
    assert (fit_error_model(agent.domain, calls[:5]) == default_model()).all()
