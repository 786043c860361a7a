import pytest

from askback.acts import Reading, parse_acts
from askback.domain.dialogues import Dialogue, Exchange
from askback.errors import DataError, InputError
from askback.simulate.conditions import CALLERS, Reference, conditions_for
from askback.simulate.episodes import Simulator
from askback.simulate.fitting import Mimic
from askback.simulate.habits import measure_habits
from askback.simulate.snapshot import Snapshot
from askback.simulate.transcripts import Transcriber, simulate_dialogues


def turn(agent, caller, *heard):
    readings = tuple(Reading(parse_acts(acts), p) for acts, p in heard)
    return Exchange(parse_acts(agent), parse_acts(caller), readings)


def simulated(agent, conditions, count):
    world = Snapshot.of(agent.domain, 0)
    simulator, policy = Simulator(world, agent.domain.reward), agent.trained.policy("rules")
    transcriber = Transcriber(agent.domain, world)
    return list(simulate_dialogues(transcriber, simulator, policy, conditions, count, 3))


def test_statistics_of_a_hand_worked_call():
    call = Dialogue(
        (
            turn(
                "ask()", "inform(food=thai)", ("inform(food=tea)", 0.6), ("inform(food=thai)", 0.2)
            ),
            turn("confirm(food=tea)", "negate()&inform(food=thai)", ("affirm()", 0.8)),
            turn("request(area)", "inform(area=north)", ("inform(area=north)", 0.9)),
            turn("offer(food=tea,area=north)", "bye()", ("null()", 1.0)),
        )
    )
    means = {name: s.mean for name, s in measure_habits([call], ["food", "area"]).items()}
    assert means == pytest.approx(
        {
            "opening": 0.5,
            "ignored": 0,
            "corrected": 1,
            "noticed": 0,
            "changed": 0,
            "wrong": 0.75,
            "rescued": 1 / 3,
            "flipped": 1,
            "swapped": 1,
            "lost": 1,
            "doubt_if_wrong": 0.2,
            "doubt_if_right": 0.1,
            "unlisted": 2.5 / 3,
        }
    )


def test_fitting_recovers_the_habits_that_made_the_dialogues(pizza):
    habits = {"open_rate": 0.3, "rescued": 0.25, "lost": 0.85, "mishear_rate": 0.2, "inflated": 0.7}
    fitted = Mimic(pizza.domain).fit(simulated(pizza, Reference(0.4, habits=habits), 1200))
    assert fitted.noise == pytest.approx(0.4, abs=0.03)
    assert {name: fitted.habits[name] for name in habits} == pytest.approx(habits, abs=0.09)


def test_callers_can_be_fitted_to_the_calls_of_another_agent(pizza, restaurant, monkeypatch):
    monkeypatch.setattr("askback.simulate.fitting._CALLS", 150)
    calls = simulated(pizza, Reference(0.2, habits={"change_rate": 0.5, "mishear_rate": 0.3}), 200)
    habits = Mimic(restaurant.domain).fit(calls).habits
    assert min(habits["change_rate"], habits["mishear_rate"]) > 0.15


def test_callers_are_named_or_come_from_a_file(pizza, tmp_path):
    assert conditions_for("reference", 0.2, pizza.domain) == Reference(0.2)
    with pytest.raises(InputError, match=", ".join(CALLERS)):
        conditions_for("rude", 0.2, pizza.domain)
    few = tmp_path / "few.jsonl"
    few.write_text(simulated(pizza, Reference(0), 1)[0].to_json())
    with pytest.raises(DataError, match="too little"):
        conditions_for(str(few), 0.2, pizza.domain)


def test_a_caller_who_mishears_rejects_right_values_on_a_clean_line(pizza):
    def noes(rate):
        calls = simulated(pizza, Reference(0, habits={"mishear_rate": rate, "change_rate": 0}), 300)
        return sum(parse_acts("negate()")[0] in turn.caller for c in calls for turn in c.turns)

    assert noes(0) == 0
    assert 40 < noes(0.2) < 140


@pytest.mark.parametrize("callers", CALLERS)
def test_the_learned_policy_beats_the_form_with_other_callers(embedded, callers):
    world = Simulator(Snapshot.of(embedded.domain, 0), embedded.domain.reward)
    conditions = conditions_for(callers, 0.3, embedded.domain)
    learned, form = (
        world.run(embedded.trained.policy(name), conditions, 4000, seed=9).reward.mean()
        for name in ("learned", "form")
    )
    assert learned > form + 0.3
