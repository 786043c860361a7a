import shutil
from pathlib import Path

import numpy as np
import pytest

from askback import Agent
from askback.errors import TrainingError
from askback.learn import pomdp
from askback.learn.training import add_policy
from askback.simulate.conditions import Reference
from askback.simulate.episodes import Batch, Simulator
from askback.simulate.snapshot import Snapshot
from askback.track.records import MOVES

LINE = Reference(0.3)


@pytest.fixture(scope="module")
def agent(pizza):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pomdp, "PRECISION", 0.15)
        return Agent(pizza.domain, add_policy(pizza.domain, pizza.trained, "pomdp"), "pomdp")


def test_it_makes_only_allowed_moves_and_nears_the_learned_policy(agent):
    simulator = Simulator(Snapshot.of(agent.domain, 0), agent.domain.reward)
    policy, batch = agent.trained.policy("pomdp"), Batch(simulator, LINE, 2000, 2**32)
    for view in batch.turns(policy.tracker):
        choices, live = policy.choose(view), np.flatnonzero(view.allowed.any(axis=1))
        assert (view.allowed[live, choices[live] // MOVES] >> choices[live] % MOVES & 1).all()
        batch.move(choices)
    learned, form = (
        simulator.run(agent.trained.policy(name), LINE, 2000, 2**32).reward.mean()
        for name in ("learned", "form")
    )
    assert batch.results().reward.mean() > max(learned - 0.5, form + 1)


def test_it_takes_an_order_with_a_correction(agent, call):
    order = call(agent).say("two large pizzas", "ham", "no, make it tuna")
    assert not order.state.receipt
    assert order.slots == {"size": "large", "topping": "tuna", "quantity": "2"}
    assert order.say("yes").state.receipt.task == "order"


def test_an_agent_that_searches_is_refused_before_any_training(tmp_path):
    source = Path(__file__).parents[2] / "examples" / "restaurant"
    shutil.copytree(source, tmp_path / "agent", ignore=shutil.ignore_patterns(".askback"))
    with (tmp_path / "agent" / "agent.yaml").open("a") as file:
        file.write("\npolicy: pomdp\n")
    with pytest.raises(TrainingError, match=r"serves only forms.*is a search"):
        Agent.train(tmp_path / "agent")
