import json
from dataclasses import replace

import numpy as np
import pytest

from askback.agent.core import TrainedAgent
from askback.decide.corpus import Devices, Route, load_corpus
from askback.errors import DataError
from askback.learn.corpus import learn_corpus
from askback.learn.training import add_policy
from askback.simulate.conditions import Reference
from askback.simulate.episodes import Batch, Simulator
from askback.simulate.snapshot import Snapshot
from askback.track.records import MOVES


def dialogue(text, **about):
    turns = ["greet()&ask()", *text.split()]
    pairs = zip(turns[::2], [*turns[1::2], ""], strict=True)
    return json.dumps(about | {"turns": [{"agent": a, "caller": c} for a, c in pairs]})


@pytest.fixture
def teach(tmp_path):
    def teach(agent, *dialogues):
        (file := tmp_path / "calls.jsonl").write_text("\n".join(dialogues))
        return replace(agent.domain, dialogues=(file,))

    return teach


def managed(agent, domain=None):
    domain = replace(domain or agent.domain, policy="corpus")
    return TrainedAgent(domain, add_policy(domain, agent.trained, "corpus"))


@pytest.mark.parametrize("reply", ["request(area)", "request(pricerange)", "offer(name=x)"])
def test_the_agent_does_as_its_dialogues_do(restaurant, teach, call, reply):
    failures = [dialogue("inform(food=Thai) request(area)", success=False)] * 3
    domain = teach(restaurant, dialogue(f"inform(food=Thai) {reply}"), *failures)
    acts = call(managed(restaurant, domain)).say("inform(food=Italian)").acts
    assert acts.startswith(reply.removesuffix("x)"))


def test_failures_alone_teach_nothing(restaurant, teach):
    with pytest.raises(DataError, match="nothing to learn"):
        learn_corpus(teach(restaurant, dialogue("bye() bye()", success=False)))


def test_the_example_holds_a_conversation_in_words(restaurant, call):
    talk = call(managed(restaurant))
    assert talk.say("I'd like Italian food").kinds[-1] == "request"
    assert talk.say("in the south").row["name"] == "Nonna Pia"
    assert talk.say("what's the phone number").acts == "inform(phone=01632 960582)"
    assert talk.say("thanks, goodbye").reply.ended


def test_a_doubtful_value_is_checked_though_no_dialogue_does_so(restaurant, teach, call):
    agent = managed(restaurant, teach(restaurant, dialogue("inform(food=Thai) offer(name=x)")))
    assert call(agent).say({"inform(food=Thai)": 0.9}).kinds == ["offer"]
    talk = call(agent).say({"inform(food=Thai)": 0.5, "inform(food=Greek)": 0.4})
    assert talk.acts == "select(food=Thai,food=Greek)"
    talk = call(agent).say({"inform(food=Thai)": 0.45, "null()": 0.55})
    assert talk.acts == "confirm(food=Thai)"
    assert talk.say("affirm()").row["food"] == "Thai"


def test_a_return_trip_and_a_booking_work_from_a_one_way_enquiry(embedded, teach, call):
    one_way = dialogue("inform(origin=a,destination=b) offer() request(price) inform(price=1)")
    talk = call(managed(embedded, teach(embedded, one_way)))
    talk.say("inform(origin=Madrid,destination=Sevilla)", "return()")
    assert talk.row["origin"].startswith("Sevilla")
    assert talk.say("inform(task=book,passengers=2)").acts == "request(class)"
    assert talk.say("inform(class=first)").kinds == ["recap"]


def test_a_question_during_a_recap_and_a_yes_to_more_are_no_lockouts(
    embedded, teach, call, monkeypatch
):
    enquiry = "inform(origin=a) offer() request(price) inform(price=1) thank() more()"
    booking = "inform(task=book) request(class) inform(class=a) recap() affirm() request(class)"
    domain = teach(embedded, dialogue(enquiry), dialogue(booking))
    policy = load_corpus(learn_corpus(domain), embedded.trained.tracker)
    monkeypatch.setattr("askback.decide.corpus.load_corpus", lambda *_: policy)
    talk = call(managed(embedded, domain))
    talk.say("inform(origin=Madrid,destination=Sevilla)", "thank()", "affirm()")
    assert talk.kinds == ["ask"]
    talk.say("inform(task=book,passengers=2,class=first)", "request(price)")
    assert talk.kinds == ["inform", "recap"]
    assert (policy.routes.total(), policy.lockouts) == (5, 0)


def test_a_turn_that_is_not_understood_is_asked_again(embedded, teach, call, monkeypatch):
    enquiry = "inform(origin=a) request(destination) inform(destination=b) offer()"
    domain = teach(embedded, dialogue(f"{enquiry} request(price) inform(price=1)"))
    policy = load_corpus(learn_corpus(domain), embedded.trained.tracker)
    monkeypatch.setattr("askback.decide.corpus.load_corpus", lambda *_: policy)
    talk = call(managed(embedded, domain))
    assert talk.say("inform(origin=Madrid)", "null()").acts == "repeat()&request(destination)"
    assert talk.say("inform(destination=Sevilla)", "null()").acts == "repeat()&more()"
    assert talk.say("request(price)").kinds == ["inform"]
    assert (policy.routes[Route.RULED], policy.lockouts) == (2, 0)


@pytest.mark.parametrize("name", ["embedded", "restaurant", "pizza"])
@pytest.mark.parametrize("devices", [Devices(), Devices(*[False] * 6)])
def test_a_useless_corpus_locks_out_but_makes_only_allowed_moves(request, teach, name, devices):
    agent = request.getfixturevalue(name)
    domain = teach(agent, dialogue("bye() bye()"))
    policy = load_corpus(learn_corpus(domain), agent.trained.tracker, devices)
    batch, moves = Batch(Simulator(Snapshot.of(domain, 0), domain.reward), Reference(0.3), 60, 1), 0
    for view in batch.turns(policy.tracker):
        choices, live = policy.choose(view), np.flatnonzero(~batch.calls["ended"])
        assert (view.allowed[live, choices[live] // MOVES] >> choices[live] % MOVES & 1).all()
        moves += len(live)
        batch.move(choices)
    assert 0 < policy.lockouts < policy.routes.total() == moves


def test_confidences_pay_on_a_bad_line_and_cost_nothing_on_a_clean_one(restaurant):
    domain, parts = restaurant.domain, learn_corpus(restaurant.domain)
    simulator = Simulator(Snapshot.of(domain, 0), domain.reward)
    wary, trusting = (
        load_corpus(parts, restaurant.trained.tracker, Devices(confidences=on))
        for on in (True, False)
    )
    assert simulator.run(wary, Reference(0.0), 200, 1).success.all()
    assert wary.lockouts == wary.routes[Route.DOUBT] == 0
    rewards = [simulator.run(p, Reference(0.45), 600, 1).reward.mean() for p in (wary, trusting)]
    assert rewards[0] > rewards[1] + 0.5
