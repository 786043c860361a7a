import tomllib
from datetime import datetime
from pathlib import Path

import pytest

from askback import Agent
from askback.acts import Hypothesis, parse_acts
from askback.acts.dictation import Ask, Question
from askback.agent.asides import Asides
from askback.agent.state import State
from askback.domain.load import load_domain
from askback.errors import DomainError

NOW = datetime(2027, 3, 10, 9)
SAID = tomllib.loads(Path(__file__).with_name("asides.toml").read_text(encoding="utf-8"))
DICTATING = {"dictating": ("name", Question(Ask.WHOLE))}
RECAP = {"acts": parse_acts("recap(service=nurse)")}
CAFE = """
language: [en, es]
tasks:
  order: {function: "cafe.py:order", ask: [food]}
slots:
  food: {values: [Spanish, Thai]}
"""
HOURS = "answers:\n  hours: {when: when do you open, say: At nine.}\n"
FIRE = "urgent:\n  fire: {when: on fire, say: Get out.}\nhandover: cafe.py:note\n"
FUNCTIONS = """
seen = []
def order(effect): seen.append(effect)
def note(effect):
    seen.append(effect)
    raise OSError("the desk is away")
"""


@pytest.fixture(scope="module")
def asides(clinic_database):
    return Asides(load_domain(Path(__file__).parents[2] / "examples" / "clinic"))


def hear(asides, *heard, language="en", **state):
    hypotheses = [
        Hypothesis(one, 1.0) if isinstance(one, str) else Hypothesis(*one) for one in heard
    ]
    return asides.hear(hypotheses, State("call", language, **state), NOW)


def cafe(folder, more=""):
    (folder / "agent.yaml").write_text(CAFE + more, encoding="utf-8")
    (folder / "cafe.py").write_text(FUNCTIONS)
    return load_domain(folder)


@pytest.mark.parametrize(
    ("language", "name"), [(code, name) for code in SAID for name in SAID[code]]
)
def test_sentences(asides, language, name):
    for line in SAID[language][name]:
        text, _, rest = line.partition(" > ")
        aside = hear(asides, text, language=language)
        found = (aside.name, "".join(one.text for one in aside.rest)) if aside else ("none", "")
        assert found == (name, rest), text


def test_any_plausible_hypothesis_is_urgent_but_an_answer_needs_most(asides):
    assert hear(asides, ("I have just paid", 0.8), ("I have chest pain", 0.1)).kind == "urgent"
    assert hear(asides, ("I have just paid", 0.9), ("I have chest pain", 0.001)) is None
    assert hear(asides, ("Wednesday at noon", 0.8), ("when do you open", 0.1)) is None


def test_a_no_that_may_be_an_answer_denies_nothing(asides):
    assert hear(asides, "no chest pain", **RECAP).kind == "urgent"
    assert hear(asides, "no tengo dolor de pecho", language="es", **RECAP).kind == "urgent"
    assert hear(asides, "No chest pain.", **RECAP) is None
    assert hear(asides, "yes and no chest pain", **RECAP) is None


def test_an_urgent_phrase_is_answered_in_its_own_language(asides):
    assert hear(asides, "no puedo respirar").language == "es"


def test_a_dictated_value_is_no_aside(asides):
    for name in ("English", "Spanish", "Price", "Parking Lot", "Bill Close"):
        assert hear(asides, name, **DICTATING) is None, name
    assert hear(asides, "when do you open", **DICTATING).name == "hours"
    assert hear(asides, "Spanish please", **DICTATING).language == "es"


def test_a_language_that_is_a_value_needs_a_clear_request(tmp_path):
    asides = Asides(cafe(tmp_path))
    for text in ("Spanish", "Spanish please", "I would like Spanish", "no, Spanish", "in French"):
        assert hear(asides, text) is None, text
    for text in ("can we speak Spanish", "en español", "in Spanish please"):
        assert hear(asides, text).language == "es", text


def test_editing_them_needs_no_training(tmp_path):
    assert cafe(tmp_path).fingerprint == cafe(tmp_path, HOURS + FIRE).fingerprint


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("answers:\n  a: {when: hello, say: {en: Hi.}}", "add the text to say in 'es'"),
        ("urgent:\n  a: {when: {en: fire}, say: Go.}", "might say in 'es'"),
        ("urgent:\n  a: {when: '?', say: Go.}", "from 1 to 30 words"),
        ("urgent:\n  a: {when: {xx: fire}, say: Go.}", "no language 'xx'"),
        ("handover: cafe.py:notes", "did you mean 'note'"),
    ],
)
def test_mistakes_are_named(tmp_path, more, message):
    with pytest.raises(DomainError, match=f"agent.yaml:.*{message}"):
        cafe(tmp_path, more)


def test_a_call_keeps_its_place_and_an_urgent_yes_commits_nothing(tmp_path, call):
    cafe(tmp_path, HOURS + FIRE)
    (tmp_path / "agent.yaml").write_text(CAFE.replace("[en, es]", "en") + HOURS + FIRE)
    agent = Agent.train(tmp_path)
    talk = call(agent).say("inform(food=Thai)")
    assert talk.kinds == ["recap"]
    belief = talk.state.belief
    assert talk.say("okay, what time do you close?").reply.text.startswith("At nine. ")
    assert (talk.kinds, talk.state.belief) == (["recap"], belief)
    assert talk.say("yes, and the kitchen is on fire").reply.text == "Get out."
    assert talk.reply.handover[:2] == ("fire", {"food": "Thai"})
    [effect] = agent.domain.hand_over.function.__globals__["seen"]
    assert (effect.task, effect.values) == ("handover", {"food": "Thai"})


def test_a_change_of_language_keeps_the_slots(embedded, call):
    talk = call(embedded).say("inform(origin=Madrid)", "en español por favor")
    assert (talk.reply.language, talk.slots) == ("es", {"origin": "Madrid"})
    assert "¿" in talk.reply.text
