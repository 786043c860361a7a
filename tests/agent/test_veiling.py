"""Which of a caller's words outlast the call."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from askback.acts import parse_acts
from askback.agent.privacy import Privacy
from askback.agent.state import State
from askback.agent.veiling import Veil
from askback.domain.load import load_domain
from askback.track.belief import Belief, SlotBelief


@pytest.fixture(scope="module")
def domain():
    return load_domain(Path(__file__).parents[1] / "agents" / "orders")


@pytest.mark.parametrize(
    ("said", "quantity", "kept"),
    [
        ("I'd like to place an order, please.", False, None),
        ("No, the first one", False, None),
        ("quiero hacer un pedido grande", False, None),
        ("on Friday the 12th at 10:30 p.m.", True, None),
        ("half past three tomorrow", True, None),
        ("a large one for will zabriskie please", False, "a large <private> for <private>"),
        ("hello my name is will price", False, "hello my name <private>"),
        ("hello this is Will Price", False, "hello this <private>"),
        ("hola me llamo sol", False, "hola me <private>"),
        ("hello it is i d a", False, "hello it is <private>"),
        ("it is 202-555-0173", True, "it is <private>"),
        ("two oh two five five five", True, "<private> oh <private>"),
        ("five five five", False, "<private>"),
        ("9 August 1961", True, "<private>"),
        ("王小明", False, "<private>"),
    ],
)
def test_only_words_that_the_agent_knows_are_kept(domain, said, quantity, kept):
    assert Veil(domain).over(said, (), quantity) == (kept or said)


@pytest.mark.parametrize(
    "turn",
    [
        {"text": "a large order for will price"},
        {"hypotheses": ["a large order for will price", {"text": "large order for wilprise"}]},
        {"network": [[{"word": w, "confidence": 0.6}, {"word": "wilprise", "confidence": 0.1}]
                     for w in ("large", "order", "for", "will", "price")]},
        {"acts": [{"acts": 'inform(size=large,name="Will Price")', "confidence": 1}]},
        {"acts": "inform(size=large)", "after": "recap(name=Price)"},
    ],
)  # fmt: skip
def test_a_name_that_was_given_is_hidden_though_its_words_are_common(domain, turn):
    state = State("c", "en", Belief({"name": SlotBelief((("Will Price", 1.0),))}))
    kept = json.dumps(Privacy(domain).request(turn, state, replace(state, text="next"))).lower()
    assert "large" in kept and "wil" not in kept and "price" not in kept


def test_a_name_that_was_taken_for_another_slots_value_is_not_kept(domain):
    size = SlotBelief((("zabriskie", 0.6), ("large", 0.3)), stated="zabriskie")
    acts = parse_acts("nomatch(size=zabriskie)")
    state = State("c", "en", Belief({"size": size}), acts, "I have no zabriskie.")
    kept = Privacy(domain).state(state).to_json()
    assert "large" in kept and "zabriskie" not in kept


def test_a_prompt_that_names_the_caller_is_not_kept(domain):
    state = State("c", "en", acts=parse_acts("inform(outcome=done)"), text="Thank you, Will.")
    naming = replace(domain, prompts={"en": {"done": "Thank you, {name}."}})
    assert Privacy(naming).state(state).text == "<private>"
    assert Privacy(domain).state(state).text == state.text
