from dataclasses import replace
from datetime import date, datetime

import numpy as np
import pytest

from askback.acts import Hypothesis, Kind, Reading, Window, parse_acts
from askback.agent.core import TrainedAgent
from askback.domain.dialogues import Dialogue, Exchange, read_dialogues
from askback.domain.model import SlotType
from askback.errors import DataError, InputError, LanguageError
from askback.language.language import load_language
from askback.language.quantities import QuantityReader
from askback.language.tokens import tokenize
from askback.simulate.conditions import Reference
from askback.simulate.episodes import Batch, Simulator
from askback.simulate.records import Confidences
from askback.simulate.snapshot import Snapshot
from askback.simulate.worded import Scene, caller_turns, confirmations, corrections, run_in_words
from askback.simulate.worded.clock import clock_for
from askback.simulate.worded.confusions import Confusions
from askback.simulate.worded.mishearing import WordErrors
from askback.simulate.worded.naming import Namer
from askback.simulate.worded.speaking import Speaker
from askback.simulate.worded.values import draw_value

CLEAN, NOISY = Reference(0.0), Reference(0.3)
ROUND_TRIP = Scene(("price",), round_trip=True)
NOW = datetime(2027, 3, 10, 7)
SENTENCE = "I need to end up in Madrid-Atocha on Friday at five in the afternoon"


def acts_of(turn, kind):
    return [act for act in turn if act.kind is kind]


@pytest.fixture
def meaning_ear(monkeypatch):
    """Makes an ear that passes on what the caller meant, as `change` leaves it."""
    meant, say = [], Speaker.say
    monkeypatch.setattr(
        Speaker, "say", lambda self, acts, *rest: meant.append(acts) or say(self, acts, *rest)
    )
    return lambda change=lambda acts: acts: lambda *_: [Reading(change(meant[-1]), 1.0)]


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.parametrize("name", ["embedded", "restaurant", "pizza"])
def test_most_calls_succeed_in_words(request, name, language):
    calls = run_in_words(request.getfixturevalue(name), language, CLEAN, 40, 1)
    assert np.mean([call.success for call in calls]) >= 0.7
    for call in calls:
        assert call.goal["task"]
        assert all(t.caller and t.heard and t.agent_text for t in call.turns[:-1])
        assert all(turn.caller_text == turn.heard_text for turn in call.turns)
        assert not call.turns[-1].caller


@pytest.mark.parametrize("name", ["embedded", "restaurant", "pizza", "bus"])
def test_every_goal_can_be_met_by_an_agent_that_understands(request, name, meaning_ear):
    calls = run_in_words(request.getfixturevalue(name), "en", CLEAN, 80, 2, ear=meaning_ear())
    assert [call for call in calls if not call.success] == []


def test_a_call_is_the_same_however_the_calls_are_split(embedded):
    whole = run_in_words(embedded, "es", NOISY, 12, 3)
    parts = run_in_words(embedded, "es", NOISY, 5, 3) + run_in_words(embedded, "es", NOISY, 7, 3, 5)
    assert whole == parts
    assert whole != run_in_words(embedded, "es", NOISY, 12, 4)


def test_policies_and_lines_get_the_same_callers(embedded):
    form = TrainedAgent(embedded.domain, embedded.trained, "form")
    runs = run_in_words(embedded, "en", CLEAN, 10, 5), run_in_words(form, "en", NOISY, 10, 5)
    openings = [[call.turns[0].caller_text for call in calls] for calls in runs]
    assert openings[0] == openings[1]


def test_calls_can_be_written_and_read_back(pizza, tmp_path):
    calls = run_in_words(pizza, "es", NOISY, 5, 0)
    (tmp_path / "calls.jsonl").write_text("\n".join(call.to_json() for call in calls), "utf-8")
    read = read_dialogues(tmp_path / "calls.jsonl")
    assert [call.to_dict() for call in read] == [call.to_dict() for call in calls]


def test_no_function_is_run(pizza):
    ran = []
    tasks = {name: replace(task, run=ran.append) for name, task in pizza.domain.tasks.items()}
    agent = TrainedAgent(replace(pizza.domain, tasks=tasks), pizza.trained)
    done = [call for call in run_in_words(agent, "en", CLEAN, 5, 0) if call.success]
    assert done
    assert all(parse_acts("inform(outcome=done)")[0] in call.turns[-1].agent for call in done)
    assert not ran


@pytest.mark.parametrize(
    "lost", [lambda act: act.kind is Kind.REQUEST, lambda act: "origin" in dict(act.items)]
)
def test_a_lost_question_or_value_is_a_failure(embedded, meaning_ear, lost):
    ear = meaning_ear(lambda acts: tuple(act for act in acts if not lost(act)))
    calls = run_in_words(embedded, "es", CLEAN, 8, 0, scene=Scene(("price",)), ear=ear)
    assert not any(call.success for call in calls)


def test_a_round_trip_is_told_both_prices(embedded, meaning_ear):
    for call in run_in_words(embedded, "es", CLEAN, 30, 0, scene=ROUND_TRIP, ear=meaning_ear()):
        assert call.success
        at = next(n for n, turn in enumerate(call.turns) if acts_of(turn.caller, Kind.RETURN))
        ends = []
        for half in call.turns[: at + 1], call.turns[at + 1 :]:
            said = [act for turn in half for act in turn.agent]
            assert "price" in dict(acts_of(said, Kind.INFORM)[-1].items)
            offer = dict(acts_of(said, Kind.OFFER)[-1].items)
            ends.append((offer["origin"], offer["destination"]))
        assert ends[0][::-1] == ends[1] == (call.goal["origin"], call.goal["destination"])


def test_a_price_asked_for_first_comes_with_the_offer(embedded, meaning_ear):
    forthcoming = Reference(0.0, habits={"open_rate": 1.0, "change_rate": 0.0})
    scene = replace(ROUND_TRIP, asks_first=True)
    calls = run_in_words(embedded, "es", forthcoming, 20, 0, scene=scene, ear=meaning_ear())
    assert all(call.success for call in calls)
    assert np.median([caller_turns(call) for call in calls]) == 3  # There, back, goodbye.


def test_a_round_trip_fails_if_the_way_back_is_never_found(embedded, meaning_ear):
    ear = meaning_ear(lambda acts: parse_acts("bye()") if acts_of(acts, Kind.RETURN) else acts)
    calls = run_in_words(embedded, "es", CLEAN, 8, 0, scene=ROUND_TRIP, ear=ear)
    assert not any(call.success for call in calls)


def test_what_cannot_be_run_is_refused(embedded, pizza):
    with pytest.raises(LanguageError, match="speaks en, es"):
        run_in_words(pizza, "fr", CLEAN, 1, 0)
    with pytest.raises(DataError, match="journey for this scene"):
        run_in_words(pizza, "en", CLEAN, 1, 0, scene=Scene())
    with pytest.raises(InputError, match="colour"):
        run_in_words(embedded, "en", CLEAN, 1, 0, scene=Scene(("colour",)))


def test_the_clock_is_a_day_with_service(bus):
    source = next(iter(bus.domain.tasks.values())).source
    now = clock_for(bus.domain)
    assert any(source.search(journey, now).matching for journey in source.sample(5, 1))


@pytest.mark.parametrize("code", ["en", "es"])
def test_dates_and_times_are_said_so_that_they_read_back(embedded, code):
    language, random = load_language(code), np.random.default_rng(0)
    namer, reader = Namer(embedded.domain, language, date(2027, 3, 10)), QuantityReader(language)
    for slot in [embedded.domain.slots[name] for name in ("date", "depart", "arrive")] * 100:
        value = draw_value(slot, language, NOW, random)
        said = namer.say(slot, value, random)
        found = [
            m.candidates[0][0] for m in reader.find(tokenize(said), NOW) if m.kind == slot.type
        ]
        if slot.type is SlotType.TIME:
            found = [str(Window.parse(window).in_role(slot.role)) for window in found]
        assert value in found, said


def heard_lists(agent, conditions, count):
    simulator = Simulator(Snapshot.of(agent.domain, 0), agent.domain.reward)
    ear = WordErrors(
        Confusions(agent.domain, load_language("en")), Batch(simulator, conditions, 1, 0)
    )
    random = np.random.default_rng(0)
    return [ear(SENTENCE, None, random) for _ in range(count)]


def test_noise_is_the_share_of_wrong_tops_and_good_confidences_are_calibrated(embedded):
    lists = heard_lists(embedded, NOISY, 1500)
    right = np.array([heard[0].text == SENTENCE for heard in lists])
    confidences = np.array([heard[0].confidence for heard in lists])
    assert 1 - right.mean() == pytest.approx(0.3, abs=0.04)
    for part in confidences < 0.6, confidences >= 0.6:
        assert right[part].mean() == pytest.approx(confidences[part].mean(), abs=0.06)
    rescued = [SENTENCE in dict(heard) for heard in lists if heard[0].text != SENTENCE]
    assert np.mean(rescued) == pytest.approx(0.6, abs=0.07)
    texts = {heard[0].text for heard in lists}
    assert SENTENCE.replace("Friday", "Monday") in texts
    assert SENTENCE.replace("Friday ", "") in texts
    assert any(len(text.split()) > len(SENTENCE.split()) for text in texts)


def test_other_lines_give_poor_confidences_or_none(embedded):
    poor = heard_lists(embedded, Reference(0.3, Confidences.POOR), 300)
    assert np.mean([heard[0].confidence for heard in poor]) > 0.8
    bare = heard_lists(embedded, Reference(0.3, Confidences.NONE), 50)
    assert all(heard == [Hypothesis(heard[0].text)] for heard in bare)
    assert heard_lists(embedded, CLEAN, 5) == [[Hypothesis(SENTENCE, 1.0)]] * 5


@pytest.mark.parametrize(
    "sentence", ["", "?", "sí", "a", "León", "¿17:30, Madrid-Atocha?", "東京 x"]
)
def test_a_garbled_sentence_is_never_the_same(embedded, sentence):
    confusions, random = Confusions(embedded.domain, load_language("es")), np.random.default_rng(0)
    assert all(confusions.garble(sentence, random.random(), random) != sentence for _ in range(50))


def test_confirmations_and_corrections_are_counted():
    turns = [
        ("greet()&ask()", "inform(origin=León)"),
        ("confirm(origin=Lugo)", "negate()"),  # One of each.
        ("ask()", "inform(destination=Vigo)"),
        ("implicit(destination=Vic)&request(origin)", "deny(destination=Vic)"),  # A correction,
        ("request(destination)", "inform(destination=Vigo)"),  # and another.
        ("recap(origin=León,destination=Vigo)", "affirm()"),  # A confirmation.
        ("offer(origin=León)&confirm(task=book)", "negate()"),
        ("more()", "bye()"),
        ("bye()", ""),
    ]
    call = Dialogue(tuple(Exchange(*map(parse_acts, turn)) for turn in turns))
    assert (caller_turns(call), confirmations(call), corrections(call)) == (8, 2, 3)
