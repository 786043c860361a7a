import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from askback import Agent
from askback.acts import Kind
from askback.agent.state import State
from askback.decide.summary import THREE_LEVELS, summarise
from askback.decide.table import load_table
from askback.domain.dialogues import Dialogue, Exchange
from askback.domain.load import load_domain
from askback.errors import DataError
from askback.learn import tabular
from askback.learn.control import Schedule
from askback.learn.replay import replay_logs
from askback.learn.training import add_policy
from askback.simulate.conditions import Reference
from askback.simulate.episodes import Batch, Simulator
from askback.simulate.snapshot import Snapshot
from askback.simulate.transcripts import Transcriber, simulate_dialogues
from askback.track.bayes import BayesTracker
from askback.track.records import MOVES

UNSEEN = 2**32
LINE = Reference(0.3)


@pytest.fixture(scope="module", autouse=True)
def short_training():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tabular, "SCHEDULE", Schedule(rounds=16))
        patch.setattr(tabular, "BATCHES", 3)
        yield


def simulator_of(domain):
    return Simulator(Snapshot.of(domain, 0), domain.reward)


@cache  # Several tests want the same table.
def with_policy(agent, name, domain=None):
    return Agent(agent.domain, add_policy(domain or agent.domain, agent.trained, name), name)


def logged(domain, folder, dialogues):
    path = folder / "log.jsonl"
    path.write_text(
        "".join(f"{d.to_json() if isinstance(d, Dialogue) else d}\n" for d in dialogues)
    )
    return replace(domain, dialogues=(path,))


def explored(agent, count, policy=None):
    simulator = simulator_of(agent.domain)
    policy = policy or with_policy(agent, "explore").trained.policy("explore")
    words = Transcriber(agent.domain, simulator.snapshot)
    return list(simulate_dialogues(words, simulator, policy, LINE, count, 7))


class Watched:
    """Checks that each move is allowed, and keeps the states."""

    def __init__(self, policy):
        self.policy, self.tracker, self.keys = policy, policy.tracker, []

    def choose(self, view):
        choices, live = self.policy.choose(view), np.flatnonzero(view.allowed.any(axis=1))
        assert (view.allowed[live, choices[live] // MOVES] >> choices[live] % MOVES & 1).all()
        self.keys.append(summarise(view, THREE_LEVELS).keys)
        return choices


@pytest.mark.parametrize("name", ["sarsa", "q-lambda", "dp"])
def test_a_table_beats_the_form_filler_and_takes_an_order(pizza, call, name):
    agent, simulator = with_policy(pizza, name), simulator_of(pizza.domain)
    policies = Watched(agent.trained.policy(name)), pizza.trained.policy("form")
    table, form = (simulator.run(each, LINE, 4000, UNSEEN).reward.mean() for each in policies)
    assert table > form + 0.7
    curve = agent.trained.parts(name)["curve"]
    assert curve.dtype == np.float32 and curve[-1, 1] > curve[0, 1]
    order = call(agent).say("two large ham pizzas")
    for _ in range(4):
        if order.say("yes").state.receipt:
            break
    assert order.state.receipt.task == "order"


def test_forty_slots_need_no_larger_table(tmp_path, monkeypatch):
    monkeypatch.setattr(tabular, "SCHEDULE", Schedule(rounds=8, calls=1024))
    slots = {f"part{n}": {"values": ["red", "green", "blue"]} for n in range(40)}
    spec = {"tasks": {"make": {"function": "f.py:make", "ask": list(slots)}}, "slots": slots}
    (tmp_path / "agent.yaml").write_text(json.dumps(spec))
    (tmp_path / "f.py").write_text("def make(effect): ...")
    domain = load_domain(tmp_path)
    simulator = simulator_of(domain)
    parts = tabular.learn_table("sarsa", domain, simulator, BayesTracker(), 0)
    assert len(parts["keys"]) < 3000
    policy = Watched(load_table("sarsa", parts, BayesTracker()))
    assert simulator.run(policy, Reference(0.0), 200, UNSEEN).success.mean() > 0.9


def test_explore_strays_as_equation_55_says_and_a_turn_can_be_replayed(restaurant):
    agent = with_policy(restaurant, "explore")
    soft = agent.trained.policy("explore")
    view = next(Batch(simulator_of(agent.domain), LINE, 4000, 3).turns(soft.tracker))
    actions = np.bitwise_count(summarise(view, THREE_LEVELS).keys & 0xFFFFFF)
    strayed = Watched(soft).choose(view) != replace(soft, epsilon=0.0).choose(view)
    assert strayed.mean() == pytest.approx((0.3 * (1 - 1 / actions)).mean(), abs=0.03)

    def answer(state, confidence):
        heard = [{"acts": "inform(food=Thai)", "confidence": confidence}]
        return agent.respond(state, heard)[1].acts

    state, confidences = agent.start()[0], np.linspace(0.8, 0.801, 40).tolist()
    answers = [answer(state, confidence) for confidence in confidences]
    assert len(set(answers)) > 1
    assert answers == [answer(State.from_json(state.to_json()), p) for p in confidences]
    assert len({answer(agent.start()[0], 0.8) for _ in range(80)}) > 1  # Calls differ too.


@pytest.mark.parametrize("name", ["pizza", "restaurant", "embedded"])
def test_a_replay_finds_the_states_and_rewards_of_the_calls(request, tmp_path, name):
    agent = request.getfixturevalue(name)
    policy = Watched(with_policy(agent, "explore").trained.policy("explore"))
    dialogues = explored(agent, 150, policy)
    played = replay_logs(logged(agent.domain, tmp_path, dialogues), policy.tracker, THREE_LEVELS)
    replayed = np.split(played.keys, np.flatnonzero(played.last)[:-1] + 1)
    calls = zip(np.transpose(policy.keys), replayed, strict=True)
    # A log does not say that a timetable had no match until the agent does.
    assert np.mean([np.array_equal(keys[keys > 0], again) for keys, again in calls]) > 0.88
    results = simulator_of(agent.domain).run(policy, LINE, 150, 7)
    # The answer to the greeting comes before any choice.
    assert played.rewards.sum() == pytest.approx(results.reward.sum() + 150, abs=3)


def test_dp_learns_from_logs_what_the_simulator_does_not_know(pizza, tmp_path):
    def echoes(dialogue):
        return "implicit(" in dialogue.to_json()

    def hung_up_on_echo(dialogue):
        for at, turn in enumerate(dialogue.turns):
            if turn.agent[0].kind is Kind.IMPLICIT:
                return Dialogue((*dialogue.turns[:at], Exchange(turn.agent)), success=False)
        return dialogue

    logs = map(hung_up_on_echo, explored(pizza, 1200))
    taught = with_policy(pizza, "dp", logged(pizza.domain, tmp_path, logs))
    policies = (agent.trained.policy("dp") for agent in (with_policy(pizza, "dp"), taught))
    before, after = (np.mean([echoes(d) for d in explored(pizza, 300, p)]) for p in policies)
    assert after < before / 2


@pytest.mark.parametrize(
    "turns",
    [
        [{"agent": "ask()", "caller": "inform(crust=thin)"}, {"agent": "bye()"}],
        [{"agent": "ask()", "caller": "inform(size=large)"}, {"agent": "request(crust)"}],
    ],
)
def test_an_unknown_slot_in_a_log_names_its_line(pizza, tmp_path, turns):
    lines = [json.dumps({"turns": turns}), json.dumps({"success": True, "turns": turns})]
    with pytest.raises(DataError, match=r"log\.jsonl:2: no slot is called 'crust'"):
        replay_logs(logged(pizza.domain, tmp_path, lines), BayesTracker(), THREE_LEVELS)


def test_logs_with_no_choice_in_them_teach_nothing(pizza, tmp_path):
    line = json.dumps({"success": False, "turns": [{"agent": "greet()&ask()"}]})
    assert replay_logs(logged(pizza.domain, tmp_path, [line]), BayesTracker(), THREE_LEVELS) is None
