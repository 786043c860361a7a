from itertools import combinations, product

import numpy as np
import pytest

from askback.understand.methods.bayes_net import BayesNet, ranked_sets
from askback.understand.methods.interface import Utterance
from askback.understand.methods.lsa import LatentSemantic
from askback.understand.methods.networks import Networks
from askback.understand.methods.tree import DecisionTree

CITY, DAY, SIZE = ("to.city",), ("day",), ("size",)
KINDS = [DecisionTree, LatentSemantic, BayesNet]


def said(text, acts="", concepts=(), state=""):
    return Utterance(tuple(text.split()), state, None, concepts, tuple(acts.split()))


EXAMPLES = [
    said("book a ticket", "book", (CITY,)),
    said("book a ticket", "book", (CITY, DAY)),
    said("a pizza", "order", (SIZE,)),
    said("thanks", "thank"),
    said("thanks bye", "bye thank"),
    said("okay", "affirm", state="confirm"),
    said("okay", state="offer"),
]


@pytest.mark.parametrize("kind", KINDS)
def test_acts_come_from_words_and_state(kind):
    model = kind.load(kind.train(EXAMPLES * 30, 0).arrays())
    for example in EXAMPLES:
        found = model.detect(example._replace(acts=()), 3)
        assert found[0][0] == example.acts
        assert found[0][1] > 0.5
    assert 0 < sum(p for _, p in model.detect(said("zebra"), 50)) < 1 + 1e-6


@pytest.mark.parametrize("kind", KINDS)
def test_a_prefix_is_a_concept_and_one_example_is_enough(kind):
    named = [(act, (f"{act}.{part}",)) for act in ("to", "from") for part in "abc"]
    model = kind.train([said("", act, (concept,)) for act, concept in named] * 20, 0)
    for act in ("to", "from"):
        assert model.detect(said("", "", ((f"{act}.new",),)), 1)[0][0] == (act,)
    assert kind.train([said("hi")], 0).detect(said("hi"), 1)[0][0] == ()


def test_missing_and_spurious_concepts():
    model = BayesNet.train(EXAMPLES * 60, 0)
    assert all(model.infer(example) == ({}, {}) for example in EXAMPLES)
    assert [*map(list, model.infer(said("book a ticket", "", (DAY,))))] == [[CITY], []]
    assert [*map(list, model.infer(said("book a ticket", "", (CITY, SIZE))))] == [[], [SIZE]]


def test_inference_matches_enumeration():
    tables = np.random.default_rng(0).dirichlet([1, 1], (4, 2, 2))
    parents = np.array([-1, 0, 0, 2])
    networks = Networks(np.zeros(4, int), np.arange(4), parents, np.log(tables))

    def joint(act, x):
        return np.prod([tables[node, act, x[parents[node]], x[node]] for node in range(4)])

    for x in product(*[(0, 1)] * 4, (0,)):
        assert networks.odds(np.array(x)).sum() == pytest.approx(np.log(joint(1, x) / joint(0, x)))
        for cue in range(4):
            no, yes = (joint(1, (*x[:cue], value, *x[cue + 1 :])) for value in (0, 1))
            assert networks.expected(0, cue, np.array(x)) == pytest.approx(yes / (no + yes))


def test_sets_of_acts_match_enumeration():
    odds, sizes = np.split(np.random.default_rng(0).normal(size=9), [5])
    sets = [list(acts) for size in range(4) for acts in combinations(range(5), size)]
    weights = np.exp([odds[acts].sum() + sizes[len(acts)] for acts in sets])
    wanted = [(sets[at], pytest.approx(weights[at] / weights.sum())) for at in (-weights).argsort()]
    assert list(ranked_sets(odds, sizes)) == wanted
