import json
from collections import defaultdict

import numpy as np
import pytest

from askback.domain.load import load_domain
from askback.domain.model import Reward
from askback.errors import ModelError
from askback.pomdp import read_pomdp, solve, write_pomdp
from askback.pomdp.backup import successors
from askback.simulate.conditions import HABITS, Habit
from askback.simulate.episodes import Simulator
from askback.simulate.flat import Form, flatten
from askback.simulate.flat.building import State
from askback.simulate.flat.checking import frequency_gaps, tracker_gaps
from askback.simulate.flat.consent import Stage, domain_model, ends_call
from askback.simulate.flat.driving import FlatCalls
from askback.simulate.flat.recognition import recognition_model
from askback.simulate.flat.user import User, user_output_model, user_transition_model
from askback.simulate.snapshot import Snapshot
from askback.track.layout import Layout

NOISE = 0.3
USUAL = {name: habit.usual for name, habit in HABITS.items()}


@pytest.fixture(scope="module")
def domain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("form")
    slots = {"size": {"values": ["small", "large"]}, "topping": {"values": ["ham", "egg", "tuna"]}}
    spec = {"tasks": {"order": {"function": "f.py:order", "ask": list(slots)}}, "slots": slots}
    (folder / "agent.yaml").write_text(json.dumps(spec))
    (folder / "f.py").write_text("def order(effect): ...")
    return load_domain(folder)


@pytest.fixture(scope="module")
def flat(domain):
    return flatten(Form.of(domain), NOISE)


def test_the_flat_tables_are_the_product_of_the_four_models(flat):
    recap = flat.model.actions.index("recap-a1-b2")
    action = flat.actions[recap]
    for stage in (Stage.TALKING, Stage.DOUBTFUL):
        expected = defaultdict(float)
        for user, moved in user_transition_model(flat.form, USUAL, (1, 2), action):
            for said, spoken in user_output_model(USUAL, user, action):
                for heard, chance in recognition_model(flat.form, NOISE, [said])[said].items():
                    after = domain_model(stage, action, heard)
                    state = State(user, after, after.consents and not user.changed)
                    place = flat.observations.index(heard), flat.states.index(state)
                    expected[place] += moved * spoken * chance
        belief = np.array([state == State(User((1, 2)), stage) for state in flat.states], float)
        chances, beliefs = successors(flat.model, belief)
        found = [chances[recap, seen] * beliefs[recap, seen, state] for seen, state in expected]
        assert found == pytest.approx(list(expected.values()))
        assert sum(found) == pytest.approx(1)


def test_the_simulator_answers_as_often_as_the_model_says(flat, domain, pizza):
    simulator = Simulator(Snapshot.of(domain, 0), domain.reward)
    gaps = frequency_gaps(flat, simulator, pizza.trained.policy("learned"), NOISE, 8000)
    assert gaps["greeting"][1] < 0.03
    assert gaps["recap"][1] < 0.06
    assert gaps["request"][1] < 0.1


def test_the_tracker_stays_near_the_exact_update(flat, domain, pizza):
    gaps = tracker_gaps(flat, Layout.of(domain).rules, pizza.trained.policy("learned"), 1000)
    assert gaps["distance"] < 0.1 and gaps["same_best"] > 0.94
    assert gaps["exact_brier"] < gaps["brier"] < gaps["exact_brier"] + 0.05


def test_the_learned_policy_earns_less_than_the_upper_bound(flat, domain, pizza):
    calls = FlatCalls(flat, Layout.of(domain).rules, 2000, seed=0)
    for _ in calls.turns(pizza.trained.policy("learned")):
        pass
    upper = solve(flat.model, "qmdp").upper
    assert 0.8 * upper < calls.rewards.mean() < upper


def test_only_a_commit_with_consent_to_the_right_values_is_rewarded(flat):
    for action, state in np.argwhere(flat.model.rewards > 0):
        assert flat.model.actions[action] == "commit"
        assert flat.states[state].stage.consents and flat.states[state].right
    opening = [action for action in flat.actions if not ends_call(Stage.OPENING, action)]
    assert opening == [flat.actions[flat.model.actions.index("ask")]]


def test_a_clean_line_is_worth_what_the_habits_and_reward_say(monkeypatch):
    monkeypatch.setitem(HABITS, "change_rate", Habit(0.0, 0.0, 0.0))
    model = flatten(Form.plain([3], Reward(success=50, turn=-2)), 0.0, discount=0.9).model
    # The greeting, a recap, and the commit.
    assert solve(model, "qmdp").upper == pytest.approx(-2 - 0.9 * 2 + 0.81 * 50, abs=0.01)


def test_it_is_written_as_a_file(tmp_path):
    model = flatten(Form.plain([2], Reward()), NOISE).model
    write_pomdp(model, tmp_path / "form.pomdp")
    again = read_pomdp(tmp_path / "form.pomdp")
    assert (again.states, again.observations) == (model.states, model.observations)
    assert abs(again.transitions - model.transitions).max() < 1e-9
    assert abs(again.emissions - model.emissions).max() < 1e-9


def test_a_large_form_is_refused(pizza):
    with pytest.raises(ModelError, match="3, 7, 20 values make 420 goals"):
        Form.of(pizza.domain)
