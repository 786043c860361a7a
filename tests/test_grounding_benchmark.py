import numpy as np
import pytest

from askback.learn.control import Schedule
from askback.track.records import MOVES, Move
from benchmarks.grounding.experiment import KINDS, WHOLE, Experiment, grounding_gap
from benchmarks.grounding.task import FROZEN, Setting, completion, ticket_simulator, turns


@pytest.fixture(scope="module")
def simulator():
    return ticket_simulator()


def test_goals_span_his_five_slots(simulator):
    wishes = Experiment(simulator, FROZEN, False, 0).open(2000, 0).wishes["value"]
    assert [len(set(values)) for values in wishes.T[1:]] == [50, 50, 48, 48, 2]


def test_greeting_and_closing_are_two_turns(simulator):
    batch = Experiment(simulator, Setting(0.0, 1.0), False, 0).open(50, 0)
    for _ in batch.turns(Experiment.tracker):
        batch.move(np.full(50, WHOLE * MOVES + Move.CLOSE, np.int32))
    assert (turns(batch) == 2).all()
    assert completion(batch) == pytest.approx(batch.wishes["told"][:, 1:].mean(axis=1))


def test_grounding_closes_the_gap_and_draws_no_new_value(simulator):
    batch = Experiment(simulator, FROZEN, True, 0).open(500, 0)
    steps = batch.turns(Experiment.tracker)
    next(steps)
    before, told = grounding_gap(batch).mean(), batch.wishes["told"] > 0
    invented = (batch.slots["held"] > 0) & ~told
    batch.lines["noise"], batch.callers["traits"]["correct_rate"] = 0, 1
    batch.move(np.full(500, WHOLE * MOVES + Move.RECAP, np.int32))
    next(steps)
    assert before > 0.1 and not grounding_gap(batch).any()
    assert ((batch.wishes["told"] > 0) == told | invented)[:, 1:].all()


@pytest.mark.parametrize("grounds", [False, True])
def test_the_actions_add_up_to_the_turns(simulator, grounds):
    found = Experiment(simulator, FROZEN, grounds, 0).run(1000, Schedule(rounds=24))
    assert found["turns"] == pytest.approx(2 + sum(found[kind] for kind in KINDS))
    assert (found["ground"] > 0) == grounds and found["completion"] > 0.6
