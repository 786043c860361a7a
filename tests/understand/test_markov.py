import io
import itertools
import math
from collections import Counter
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askback.errors import InputError
from askback.numerics.ngram import histories
from askback.understand.methods.adaptation import ADAPTABLE, adapt, markov_transform
from askback.understand.methods.flat import BottomUp, TopDown
from askback.understand.methods.hidden import HiddenVectorState, Training
from askback.understand.methods.interface import Filled, Utterance
from askback.understand.methods.labelling import EDGE, Labelling, Reach
from askback.understand.methods.lexicon import Smoothing
from askback.understand.methods.padded_members import without_padded
from askback.understand.methods.vector_state import Stacks, Steps, VectorState

CONCEPTS = {
    "o": ("inform", "origin"),
    "d": ("inform", "destination"),
    "x": ("deny", "destination"),
    "t": ("inform", "topping"),
}
MODELS = [TopDown, BottomUp, VectorState, HiddenVectorState]
UNSMOOTHED = Smoothing(0, 0)


def said(text, state=""):
    """In "from new_york/o", the last two words are an origin."""
    words, values = [], []
    for part in text.split():
        phrase, _, code = part.partition("/")
        start = len(words)
        words += phrase.split("_")
        if code:
            values.append(Filled(start, len(words), CONCEPTS[code]))
    return Utterance(tuple(words), state, tuple(values), tuple(sorted(v.concept for v in values)))


AGENT = 20 * [
    said("from <place>/o"),
    said("to <place>/d"),
    said("go from <place>/o to <place>/d please"),
    said("go to <place>/d from <place>/o"),
    said("not to <place>/x"),
    said("to <place>/d not to <place>/x"),
    said("<place>/o", "ask origin"),
    said("<place>/d", "ask destination"),
    said("with <topping>/t <topping>/t"),
    said("yes please"),
]
PLAIN = [
    said("from new_york/o to leeds/d"),
    said("to new_york/d now"),
    said("from leeds/o", "ask"),
    said("not to york/x leeds/x")._replace(weight=2.0),
    said("yes"),
]


@cache
def trained(kind):
    hidden = [one._replace(values=None) for one in AGENT]
    return kind.train(hidden if kind is HiddenVectorState else AGENT, 0)


def all_parses(concepts, n_words, start=0):
    yield ()
    for first, end in itertools.combinations(range(start, n_words + 1), 2):
        for concept, rest in itertools.product(concepts, all_parses(concepts, n_words, end)):
            yield (Filled(first, end, concept), *rest)


@pytest.mark.parametrize("kind", MODELS)
@pytest.mark.parametrize(
    "wanted",
    [
        said("go from <place>/o"),
        said("from <place>/o to <place>/d"),
        said("erm to <place>/d please"),
        said("<place>/o", "ask origin"),
        said("<place>/d", "ask destination"),
        said("with <topping>/t <topping>/t <topping>/t"),
        said("to <place>/d not to <place>/x"),
        said("from <place>/o", "a new state"),
        said("from nowhere"),
        said(""),
    ],
)
def test_it_reads_an_agents_sentences(kind, wanted):
    assert trained(kind).parse(wanted.words, wanted.state, 1)[0].values == wanted.values


@pytest.mark.parametrize("kind", MODELS)
@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.sampled_from(["to", "not", "<place>", "<new>", "7", "é\0", ""]), max_size=3))
def test_parses_are_distinct_ranked_and_sum_to_one(kind, words):
    parses = trained(kind).parse(words, "", 200)
    shares = [parse.probability for parse in parses]
    assert len({parse.values for parse in parses}) == len(parses)
    assert shares == sorted(shares, reverse=True)
    assert sum(shares) == pytest.approx(1)


@pytest.mark.parametrize("kind", MODELS)
def test_a_long_text_does_not_underflow(kind):
    wanted = said("to <place>/d from <place>/o " * 150)
    assert trained(kind).parse(wanted.words, "", 2)[0].values == wanted.values


@pytest.mark.parametrize("kind", MODELS)
def test_it_survives_saving(kind):
    models = [trained(kind), kind.train([said("yes"), said("")], 0)]
    if issubclass(kind, ADAPTABLE):
        models.append(adapt(kind.train(PLAIN, 0, classes={"origin": [["leeds"]]}), AGENT))
    for model in models:
        file = io.BytesIO()
        np.savez(file, **model.arrays())
        file.seek(0)
        words = ["to", "<place>", "leeds"]
        assert kind.load(np.load(file)).parse(words, "", 4) == model.parse(words, "", 4)


@pytest.mark.parametrize("kind", MODELS)
def test_no_examples_is_an_error(kind):
    with pytest.raises(InputError, match="example"):
        kind.train([], 0)


@pytest.mark.parametrize("reach", Reach)
def test_legal_label_sequences_and_parses_are_one_to_one(reach):
    labelling = Labelling([("a",), ("b",)], reach)
    legal = labelling.legal()
    paths = {
        (*path, EDGE)
        for path in itertools.product(range(1, labelling.size), repeat=3)
        if legal[(EDGE, *path), (*path, EDGE)].all()
    }
    parses = list(all_parses(labelling.concepts, 3))
    assert paths == {tuple(labelling.encode(values, 3)) for values in parses}
    assert [labelling.decode(np.array(labelling.encode(one, 3))) for one in parses] == parses


@pytest.mark.parametrize("kind", [TopDown, BottomUp])
@pytest.mark.parametrize("order", [1, 2, 3, 4])
def test_flat_models_give_their_equations_at_any_order(kind, order):
    options = {"word_order": order} if kind is TopDown else {}
    model, words = kind.train(PLAIN, 0, concept_order=order, **options), ("to", "new", "york", "x")
    tokens, joint = model.vocabulary.tokens([words]), {}
    for values in all_parses(model.labelling.concepts, 4):
        labels = np.array(model.labelling.encode(values, 4))
        before = histories(labels, order - 1, EDGE)
        context = [*before[:1], model.vocabulary.state(""), *before[1:]]
        if kind is TopDown:
            terms = model.concepts.probability(context, labels)
            joint[values] = terms.prod() * model.lexicon.probability(tokens, labels).prod()
        else:
            joint[values] = model.concepts.probability([tokens.words, *context], labels).prod()
    total = sum(joint.values())
    wanted = {values: worth / total for values, worth in joint.items()}
    assert dict(model.parse(words, "", len(joint))) == pytest.approx(wanted)


def test_a_step_pops_to_what_the_stacks_share_and_pushes_the_rest():
    data = [said("a/o b/d"), said("a/o b/x"), said("a/o"), said("a/o")]
    model = VectorState.train(data, 0, smoothing=UNSMOOTHED)
    first, second, _ = model.labelling.encode(data[0].values, 2)
    # One in four pops two names; it then pushes "destination" and a first word for certain.
    assert model.next_labels(0)[first, second] == pytest.approx(1 / 4)
    assert model.next_labels(0)[first, EDGE] == pytest.approx(3 / 4 * 3 / 4)


def test_em_counts_and_reestimates_match_enumeration():
    training = Training([one._replace(values=None) for one in PLAIN], {}, 1, is_strict=True)
    model = training.maximise(VectorState, training.expect(None, 0), Smoothing(0.5, 1))
    emitted, stepped, likelihood = Counter(), Counter(), 0
    for one in PLAIN:
        tokens, state = model.vocabulary.tokens([one.words]), model.vocabulary.state(one.state)
        moves, paths = model.next_labels(state), []
        for values in all_parses(set(one.concepts), len(one.words)):
            if tuple(sorted(value.concept for value in values)) == one.concepts:
                labels = np.array(model.labelling.encode(values, len(one.words)))
                worth = moves[np.roll(labels, 1), labels] * model.lexicon.probability(
                    tokens, labels
                )
                paths.append((labels, worth.prod()))
        total = sum(worth for _, worth in paths)
        likelihood += one.weight * math.log(total)
        for labels, worth in paths:
            for word, last, label in zip(tokens.words, np.roll(labels, 1), labels, strict=True):
                emitted[word, label] += one.weight * worth / total
                stepped[state, last, label] += one.weight * worth / total
    counts = training.expect(model, 1)
    assert counts.log_likelihood == pytest.approx(likelihood)
    assert counts.steps == pytest.approx(
        [stepped[key] for key in zip(*training.steps, strict=True)]
    )
    events = list(zip(training.tokens.words, training.labels, strict=True))
    assert counts.emissions == pytest.approx([emitted[key] for key in events])

    after = training.maximise(VectorState, counts, UNSMOOTHED)
    found = after.lexicon.probability(training.tokens, training.labels)
    for (word, label), probability in zip(events, found, strict=True):
        if emitted[word, label]:
            total = sum(count for key, count in emitted.items() if key[1] == label)
            assert probability == pytest.approx(emitted[word, label] / total)
    steps = Steps(*np.array(list(stepped)).T)
    pops, pushes = Stacks(model.labelling).fit(steps, np.array([*stepped.values()]), UNSMOOTHED)
    wanted = Stacks(model.labelling).probability(pops, pushes, steps)
    assert [after.next_labels(state)[a, b] for state, a, b in stepped] == pytest.approx(wanted)


@pytest.mark.parametrize("is_strict", [True, False])
@pytest.mark.parametrize("classes", [{}, {"origin": [["leeds"], ["new", "york"]]}])
def test_likelihood_never_falls(is_strict, classes):
    training = Training(PLAIN + AGENT[:10], classes, 2, is_strict)
    counts, seen = training.expect(None, 0), []
    for _ in range(8):
        counts = training.expect(training.maximise(VectorState, counts, UNSMOOTHED), 1)
        seen.append(counts.log_likelihood)
    assert np.diff(seen).min() > -1e-9
    assert seen[-1] > seen[0]


def test_the_hidden_model_ignores_alignments_and_the_order_of_concepts():
    turned = [one._replace(concepts=one.concepts[::-1]) for one in AGENT]
    wanted = trained(HiddenVectorState).parse(["to", "<place>"], "", 3)
    assert HiddenVectorState.train(turned, 0).parse(["to", "<place>"], "", 3) == wanted


def test_the_prior_alone_teaches_the_hidden_model():
    model = HiddenVectorState.train(AGENT, 0, is_strict=False)
    for one in [*AGENT[:2], *AGENT[6:10]]:
        assert model.parse(one.words, one.state, 1)[0].values == one.values


def test_more_concepts_than_can_be_tallied_still_train():
    names = [f"slot{number}" for number in range(12)]
    alone = [Utterance((f"<{name}>",), concepts=((name,),)) for name in names]
    whole = Utterance(tuple(f"<{name}>" for name in names), concepts=tuple(zip(names)))
    values = HiddenVectorState.train([*alone * 200, whole], 0).parse(whole.words, "", 1)[0].values
    assert tuple(value.concept for value in values) == whole.concepts


def test_a_slip_in_a_list_does_not_move_the_edges_of_values():
    texts = ["to leeds/d please", "to bath/d please", "to york/d please", "to leeds/d", "bath/d"]
    data = [said(text)._replace(values=None) for text in texts * 9]
    classes = {"destination": [["leeds"], ["bath"], ["york"], ["leeds", "please"]]}
    wanted = said(texts[0])
    model = HiddenVectorState.train(data, 0, classes=classes)
    assert model.parse(wanted.words, "", 1)[0].values == wanted.values


def test_only_members_padded_with_words_seen_outside_values_are_dropped():
    kept = ["ham", "ham_,_smoked", "olives", "red_olives", "tuna"]
    padded = ["all_the_olives", "the_olives"]
    texts = [f"{one}/t" for one in kept + padded] + ["the ham/t", "the tuna/t , thanks"]
    members = {"topping": [one.split("_") for one in kept + padded]}
    found = without_padded(members, [said(text)._replace(values=None) for text in texts * 3])
    assert ["_".join(member) for member in found["topping"]] == kept


def test_lists_of_members_align_values_and_find_ones_never_said():
    towns = ["new_york", "leeds", "st_ives", "bath"]
    data = [said(f"from {one}/o now") for one in towns] + [said(f"to {one}/d") for one in towns]
    members = [town.split("_") for town in [*towns, "long_beach"]]
    classes = {"origin": members, "destination": members}
    model = HiddenVectorState.train(
        [one._replace(values=None) for one in data * 9], 0, classes=classes
    )
    wanted = said("from long_beach/o to bath/d")
    assert model.parse(wanted.words, "", 1)[0].values == wanted.values


def test_a_markov_transform_climbs_to_the_one_that_made_the_counts():
    rng = np.random.default_rng(0)
    distributions, truth = rng.dirichlet([0.5] * 3, 9), rng.dirichlet([1] * 4, 3)
    counts = 100 * distributions @ truth
    found = [markov_transform(distributions, counts, n) for n in (0, 1, 2, 5, 2000)]
    assert np.diff([(counts * np.log(distributions @ one)).sum() for one in found]).min() > 0
    assert found[-1] == pytest.approx(truth, abs=1e-3)


@pytest.mark.parametrize("kind", ADAPTABLE)
def test_adaptation_learns_a_new_value_from_words_alone(kind):
    texts = ["to leeds/d", "to bath/d", "leeds/d", "yes", "yes thanks"]
    rare = [said(f"to town{letter}/d") for letter in "abcdefgh"] + [said(word) for word in "ijklmn"]
    model = kind.train([*map(said, texts * 9), *rare], 0)
    heard = [Utterance(words) for words in [("to", "vigo"), ("yes",), ("yes", "ta")] * 20]
    assert model.parse(["vigo"], "", 1)[0].values == ()
    before, after = (dict(one.parse(["vigo"], "", 2)) for one in (model, adapt(model, heard)))
    assert after[said("vigo/d").values] > before[said("vigo/d").values]
    assert adapt(model, heard, 0.9).parse(["vigo"], "", 1)[0].values == said("vigo/d").values
    assert adapt(model, []).parse(["vigo"], "", 2) == model.parse(["vigo"], "", 2)
