import math

import pytest

from askback.generate.lattice.meaning import concepts_of
from benchmarks.generation.rnnlg import example_of
from benchmarks.generation.rnnlg_corpus import Item, delexicalise, parse_act
from benchmarks.generation.rnnlg_scoring import References, slot_error


def item(act, sentence):
    return Item(parse_act(act), delexicalise(sentence, parse_act(act)), "")


def test_sentences_of_one_shape_are_each_others_references():
    items = [
        item("inform(name=ada;area='old town')", "ada is in the old town area"),
        item("inform(area=docks;name=bo)", "you will find bo in docks"),
        item("inform(name=cy)", "you will find cy here"),
    ]
    references, act = References(items, "hotel"), items[0].act
    assert references.bleu([(act, "you will find ada in old town")]) == pytest.approx(1)
    by_hand = (4 / 5 * 3 / 4 * 2 / 3 * 1 / 2) ** 0.25 * math.exp(1 - 7 / 5)
    assert references.bleu([(act, "you will find ada here")]) == pytest.approx(by_hand)


def test_slot_errors_are_counted_as_published():
    act = parse_act("inform(name=ada;type=hotel;area=dont_care;dogs_allowed=no)")
    assert slot_error([(act, "ada takes dogs")]) == 0
    assert slot_error([(act, "ada is nice")]) == 1 / 2
    assert slot_error([(act, "it has wifi and no dogs")]) == 2 / 2
    assert slot_error([(parse_act("?select(area=docks)"), "where")]) == 0


def test_an_example_that_names_a_slot_not_in_its_act_is_unfaithful():
    for sentence, is_faithful in (("ada takes no dogs", True), ("ada has wifi , no dogs", False)):
        meaning, wording = example_of(item("inform(name=ada;dogsallowed=no)", sentence))
        assert (concepts_of(wording) == meaning.concepts) is is_faithful
