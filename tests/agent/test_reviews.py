"""Recaps of just the values in doubt."""

from dataclasses import dataclass, replace

import numpy as np

from askback.agent.core import TrainedAgent
from askback.agent.turn import Manager
from askback.track.records import MOVES, Move


@dataclass
class Prefers:
    """Makes one move whenever it may, and keeps what it saw."""

    move: Move
    usual: object

    @property
    def tracker(self):
        return self.usual.tracker

    def choose(self, view):
        self.seen = view.calls[0].copy()
        whole = view.allowed.shape[1] - 1
        if view.allowed[0, whole] >> self.move & 1:
            return np.array([whole * MOVES + self.move], np.int32)
        return self.usual.choose(view)


def preferring(agent, move):
    policy = Prefers(move, agent.trained.policy("learned"))
    changed = TrainedAgent(agent.domain, replace(agent.trained))
    changed._manager = Manager(agent.domain, policy)
    return changed, policy


DOUBTFUL_PIZZA = {
    "inform(topping=ham,quantity=2)": 0.4,
    "inform(topping=tuna,quantity=3)": 0.3,
}


def test_a_yes_to_a_review_in_a_form_commits_nothing(call, pizza):
    talk = call(preferring(pizza, Move.REVIEW)[0]).say("inform(size=large)", DOUBTFUL_PIZZA)
    assert talk.acts == "recap(topping=ham,quantity=2)"
    assert talk.reply.text.endswith("Is that right?")
    for after in (None, talk.acts):
        _, reply = talk.agent.respond(
            talk.state, [{"acts": "affirm()", "confidence": 1}], after=after
        )
        assert reply.effect is None
        assert reply.to_dict()["acts"] == "recap(size=large,topping=ham,quantity=2)"


def test_a_search_does_not_recap_a_value_that_is_sure(call, embedded):
    talk = call(preferring(embedded, Move.RECAP)[0]).say(
        "inform(origin=Madrid)",
        {
            "inform(destination=Sevilla,date=2027-03-12)": 0.4,
            "inform(destination=Valencia,date=2027-03-13)": 0.3,
        },
    )
    assert talk.acts == "recap(destination=Sevilla,date=2027-03-12)"


def test_trouble_is_inferred_from_ignored_questions_and_fades(call, pizza):
    agent, policy = preferring(pizza, Move.REVIEW)
    talk = call(agent).say("inform(size=large,quantity=2)")
    assert policy.seen["trouble"] == 0
    talk.say("inform(size=large)", "null()")
    troubled = policy.seen["trouble"]
    assert troubled > 0.5
    talk.say("inform(topping=ham)")
    assert policy.seen["trouble"] < 0.7 * troubled
