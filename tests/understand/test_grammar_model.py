import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askback.errors import TrainingError
from askback.understand.methods.grammar import Grammar
from askback.understand.methods.interface import Filled, Utterance

TO, FROM, DATE = (("inform", slot) for slot in ("destination", "origin", "date"))
NOT_TO = ("deny", "destination")
MARKS = {"T": TO, "F": FROM, "D": DATE, "N": NOT_TO}
TEXTS = ["i want to go to T", "from F to T D", "to T not to N", "not to N D", "D from F", "hello"]


def said(text, state=""):
    tokens = text.split()
    values = tuple(Filled(at, at + 1, MARKS[t]) for at, t in enumerate(tokens) if t in MARKS)
    words = tuple("<date>" if t == "D" else "<stop>" if t in MARKS else t for t in tokens)
    return Utterance(words, state, values, tuple(value.concept for value in values))


@pytest.fixture(scope="module")
def grammar():
    examples = [*map(said, TEXTS), said("T", "where to"), said("F", "where from")]
    return Grammar.load(Grammar.train(examples * 10, 0).arrays())


@pytest.mark.parametrize(
    "wanted",
    [said("i want to go to T not to N D from F"), said("T", "where to"), said("F", "where from")],
)
def test_values_are_bound_by_their_words_and_the_state(grammar, wanted):
    assert grammar.parse(wanted.words, wanted.state, 1)[0].values == wanted.values


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.lists(st.sampled_from(["to", "not", "<stop>", "zebra", "7"]), max_size=3))
def test_all_parses_are_distinct_and_sum_to_one(grammar, words):
    parses = grammar.parse(words, "unknown", 1000)
    assert len({parse.values for parse in parses}) == len(parses)
    assert sum(parse.probability for parse in parses) == pytest.approx(1)


def test_long_input_keeps_its_places(grammar):
    wanted = said("from F to T D " * 26)
    assert grammar.parse(wanted.words, "", 2)[0].values == wanted.values


def test_inside_outside_learns_concepts_that_were_never_aligned():
    texts = ["from F", "from F to T", "to T from F", "D from F", "to T D", "D", "to T"]
    unaligned = [said(text)._replace(values=None) for text in texts]
    grammar = Grammar.train([said("to T"), *unaligned * 10], 0)
    wanted = said("from F to T D")
    assert grammar.parse(wanted.words, "", 1)[0].values == wanted.values


def test_deep_concepts_and_none_at_all():
    values = (Filled(1, 2, ("a", "b", "c")), Filled(2, 3, ("a",)), Filled(3, 4, ("a", "d")))
    grammar = Grammar.train([Utterance(tuple("wxyz"), "", values)] * 10, 0)
    assert grammar.parse("wxyz", "", 1)[0].values == values
    assert Grammar.train([said("hello")], 0).parse(["hi"], "", 3) == [((), pytest.approx(1))]
    with pytest.raises(TrainingError, match="no examples"):
        Grammar.train([], 0)
