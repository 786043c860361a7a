import io
import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askback.errors import InputError
from askback.understand.methods.intents import WordLogistic
from askback.understand.methods.interface import Filled, Utterance
from askback.understand.methods.word_company import Company, score_company
from askback.understand.methods.word_crf import WordCrf
from askback.understand.methods.word_memory import WordMemory

CITIES = ["york", "new york", "bath", "san luis obispo", "leeds", "los gatos"]
SONGS = ["blue moon", "help", "let it be", "yellow", "so what", "river deep"]


def said(*pieces, acts=(), state="", weight=1.0):
    """A piece is plain text, or text followed by its concept."""
    words, values = [], []
    for piece in pieces:
        text, *concept = (piece,) if isinstance(piece, str) else piece
        if concept:
            values.append(Filled(len(words), len(words) + len(text.split()), tuple(concept)))
        words += text.split()
    concepts = tuple(value.concept for value in values)
    return Utterance(tuple(words), state, tuple(values), concepts, acts, weight)


def trip(origin, goal):
    pieces = "go from", (origin, "travel", "origin"), "to", (goal, "travel", "goal")
    return said(*pieces, acts=("travel",))


def song(title):
    return said("play", (title, "music", "song"), "please", acts=("music",))


INTENTS = [*itertools.starmap(trip, itertools.permutations(CITIES, 2)), *map(song, SONGS * 3)]
TURNS = [
    said("to", ("<stop>", "inform", "goal")),
    said("from", ("<stop>", "inform", "origin")),
    said("no not to", ("<stop>", "deny", "goal"), acts=("negate",)),
    said(("<stop>", "inform", "goal"), state="ask goal"),
    said(("<stop>", "inform", "origin"), state="ask origin"),
    said("yes", acts=("affirm",)),
    said("thanks", acts=("thank",)),
    said("yes thanks", acts=("affirm", "thank")),
] * 10


@pytest.fixture(scope="module")
def crf():
    return WordCrf.train(INTENTS, 0)


def stored(model):
    file = io.BytesIO()
    np.savez(file, **model.arrays())
    file.seek(0)
    return type(model).load(dict(np.load(file, allow_pickle=False)))


@pytest.mark.parametrize(
    "wanted", [trip("bath", "new york"), trip("oslo", "el paso"), song("purple rain")]
)
def test_reads_the_intent_and_values_even_if_they_are_new(crf, wanted):
    (best,) = crf.read(wanted.words)
    assert ((best.intent,), best.values) == (wanted.acts, wanted.values)


def test_the_readings_are_those_of_brute_force(crf, monkeypatch):
    """With one slot and two words there are five taggings, and with two slots eleven."""
    monkeypatch.setattr("askback.understand.methods.word_crf._BEAM", 1000.0)
    readings = crf.read(["zzz", "qqq"], "", 100)
    wanted = set()
    for intent, slots in {"music": ["song"], "travel": ["origin", "goal"]}.items():
        first, second = ([()] + [(Filled(k, k + 1, (intent, s)),) for s in slots] for k in (0, 1))
        wanted |= {(intent, a + b) for a in first for b in second}
        wanted |= {(intent, (Filled(0, 2, (intent, slot)),)) for slot in slots}
    assert sorted(reading[:2] for reading in readings) == sorted(wanted)
    for (intent,), share in crf.intents.detect(Utterance(("zzz", "qqq")), 2):
        own = [reading.probability for reading in readings if reading.intent == intent]
        assert sum(own) == pytest.approx(share, rel=1e-4)
    assert crf.read(["zzz", "qqq"], "", 3) == readings[:3]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(["to", "new", "york", "play"]) | st.text(), max_size=12))
def test_any_words_give_distinct_ordered_parses(crf, words):
    parses = crf.parse(words, "", 4)
    shares = [parse.probability for parse in parses]
    assert 1 <= len({parse.values for parse in parses}) == len(parses) <= 4
    assert shares == sorted(shares, reverse=True) and 0 < sum(shares) < 1.0001
    for parse in parses:
        edges = [0, *(edge for value in parse.values for edge in value[:2]), len(words)]
        assert edges == sorted(edges)


def test_a_batch_and_a_stored_model_give_the_same(crf):
    sentences = [trip("york", "rome").words, (), song("help").words]
    singly = [crf.parse(words, "", 3) for words in sentences]
    assert stored(crf).parse_many(sentences, [""] * 3, 3) == singly
    assert crf.parse_many([], [], 3) == []


def test_the_same_seed_gives_the_same_model(crf):
    again = WordCrf.train(INTENTS, 0).arrays()
    assert all(np.array_equal(again[name], array) for name, array in crf.arrays().items())


def test_without_intents_concepts_mix_and_the_state_counts():
    crf = WordCrf.train([*TURNS, Utterance(("not", "aligned"))], 0)
    mixed = said("from", ("<stop>", "inform", "origin"), "no not to", ("<stop>", "deny", "goal"))
    for wanted in (*TURNS[:8], mixed):
        assert crf.parse(wanted.words, wanted.state, 1)[0].values == wanted.values


def test_sentences_with_no_values_or_no_words_can_be_learned():
    crf = WordCrf.train([said("hello"), said("")], 0)
    assert crf.parse(["hello"], "", 2) == [((), 1.0)]
    assert WordLogistic.train([said("")], 0).detect(said("hello"), 2) == [((), 1.0)]


def test_nothing_to_learn_from_is_an_error():
    with pytest.raises(InputError, match="no sentences with marked values"):
        WordCrf.train([Utterance(("hello",))], 0)
    with pytest.raises(InputError, match="no sentences"):
        WordLogistic.train([], 0)


def test_a_sentence_is_left_out_of_the_memory_that_describes_it():
    corpus = [song("blue moon"), song("blue moon"), song("help"), trip("york", "new york")]
    memory = WordMemory.train(corpus)
    for at in (0, 2):
        others = WordMemory.train(corpus[:at] + corpus[at + 1 :])
        traits, starts, _ = memory.encode([corpus[at].words], [""])
        own = memory.notes(traits, starts, [corpus[at]])
        assert np.array_equal(own, others.notes(traits, starts))
        assert not np.array_equal(own, memory.notes(traits, starts))


def test_several_acts_or_none():
    model = stored(WordLogistic.train(TURNS, 0))
    assert [best[0] for (best,) in model.detect_many(TURNS[:8], 1)] == [t.acts for t in TURNS[:8]]
    every = model.detect(said("yes"), 100)
    assert len(every) == 8 and math.fsum(share for _, share in every) == pytest.approx(1)


def test_one_act_where_the_data_always_has_one():
    model = WordLogistic.train(INTENTS, 0)
    assert [acts for acts, _ in model.detect(said("play it"), 5)] == [("music",), ("travel",)]
    misparsed = song("help")._replace(concepts=(("travel", "goal"),))
    assert model.detect(misparsed, 2) == model.detect(song("help"), 2)


def test_concepts_and_weights_decide_acts():
    denied, given = said(("<stop>", "deny", "goal"), acts=("negate",)), said(("<stop>", "goal"))
    light, heavy = said("fine", acts=("thank",)), said("fine", acts=("affirm",), weight=5)
    model = WordLogistic.train([denied, given, light, light, heavy] * 10, 0)
    found = [best[0] for (best,) in model.detect_many([denied, given, light], 1)]
    assert found == [("negate",), (), ("affirm",)]


def test_concepts_score_by_the_company_they_kept():
    company = Company.train([trip("york", "bath")] * 3, [("travel", "goal"), ("travel", "origin")])
    scores = [score_company(*company, np.array(c, np.int32)) for c in ([0, 1], [1, 0], [0], [0, 0])]
    seen = 0.4 * math.log(3.3 / 0.3)
    assert scores == pytest.approx([seen, seen, 0, -seen])


def test_act_weights_are_stored_at_a_byte_each(crf):
    assert crf.intents.arrays()["act_weights"].dtype == np.int8
