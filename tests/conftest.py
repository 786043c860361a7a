import shutil
from pathlib import Path

import pytest

import askback
from askback import Agent
from askback.agent.switchboard import take_turn
from askback.domain.scaffold import create_agent

ROOT = Path(__file__).parents[1]
NOW = "2027-03-10T09:00"  # A Wednesday.


class Call:
    """A conversation. A turn that holds brackets is acts; any other is words."""

    def __init__(self, agent, language=None, now=NOW):
        self.agent, self.now = agent, now
        self.state, self.reply = agent.start(language, now=now)

    def say(self, *turns, **options):
        for turn in turns:
            heard = turn
            if isinstance(turn, dict):
                heard = [{"acts": acts, "confidence": p} for acts, p in turn.items()]
            elif "(" in turn:
                heard = [{"acts": turn, "confidence": 1.0}]
            self.state, self.reply = take_turn(self.agent, self.state, heard, self.now, **options)
        return self

    @property
    def acts(self):
        return self.reply.to_dict()["acts"]

    @property
    def kinds(self):
        return [str(act.kind) for act in self.reply.acts]

    @property
    def slots(self):
        return {name: slot.value for name, slot in self.reply.slots.items()}

    @property
    def row(self):
        return self.reply.results[0]


@pytest.fixture(scope="session")
def call():
    return Call


@pytest.fixture(scope="session")
def trained_copy(tmp_path_factory):
    def train(source):
        folder = tmp_path_factory.mktemp("agent") / source.name
        shutil.copytree(source, folder, ignore=shutil.ignore_patterns(".askback"))
        return Agent.train(folder)

    return train


@pytest.fixture(scope="session")
def embedded(trained_copy):
    return trained_copy(Path(askback.__file__).parent / "embedded")


@pytest.fixture(scope="session")
def restaurant(trained_copy):
    return trained_copy(ROOT / "examples" / "restaurant")


@pytest.fixture(scope="session")
def pizza(trained_copy):
    return trained_copy(ROOT / "examples" / "pizza")


@pytest.fixture(scope="session")
def bus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bus") / "bus"
    create_agent(folder, str(ROOT / "tests" / "cases" / "feeds" / "bus"), "en")
    return Agent.train(folder)


@pytest.fixture(scope="session")
def rail(tmp_path_factory):
    """By language, the agent that `init` makes of the test feed, unedited."""
    agents = {}
    for language in ("en", "es"):
        folder = tmp_path_factory.mktemp("rail") / language
        create_agent(folder, str(ROOT / "tests" / "cases" / "feeds" / language), language)
        agents[language] = Agent.train(folder)
    return agents
