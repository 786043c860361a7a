import io
import itertools
import math
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime
from random import Random

import numpy as np
import pocketsphinx
import pytest
import soundfile

from askback.agent.expecting import expect
from askback.domain.catalog import Catalog, Entry
from askback.errors import SpeechError
from askback.language.language import load_language
from askback.language.quantities import QuantityReader
from askback.language.tokens import tokenize
from askback.numerics.ngram import NGram, histories
from askback.speech.audio import resample
from askback.speech.interface import RATE, Clip
from askback.speech.sphinx import SphinxRecogniser, names
from askback.speech.sphinx.arpa import arpa_lines
from askback.speech.sphinx.lattice import Lattice, sentences_in
from askback.speech.sphinx.model import Model, find_model
from askback.speech.sphinx.pronouncing import Pronouncer
from askback.speech.sphinx.quantities import Quantities

ENGLISH = load_language("en")
needs_espeak = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")


def spoken(text):
    command = ["espeak-ng", "-v", "en-us", "-s", "150", "--stdout", text]
    wave = subprocess.run(command, capture_output=True, check=True).stdout
    return resample(Clip(*soundfile.read(io.BytesIO(wave), dtype="float32")))


@pytest.fixture(scope="module")
def recogniser(rail):
    return SphinxRecogniser(rail["en"].domain)


@pytest.fixture
def asked_where(rail, call):
    return call(rail["en"]).say("inform(origin=Hull)")


@pytest.fixture
def expected(asked_where):
    return expect(asked_where.agent.domain, asked_where.state)


def test_arpa_gives_the_probabilities_of_the_ngram(tmp_path):
    rng = np.random.default_rng(3)
    symbols = np.append(rng.integers(0, 5, 40), 0)
    model = NGram.fit(histories(symbols, 2, 0), symbols, rng.random(41) * 2, 6)
    words = ["</s>", *"abcde"]
    (path := tmp_path / "lm").write_text("\n".join(arpa_lines(model, words, {})))
    logs = pocketsphinx.LogMath()
    read = pocketsphinx.NGramModel(pocketsphinx.Config(), logs, str(path))
    for word, last, before in itertools.product(range(6), repeat=3):
        if last or not before:
            history = [words[n] if n else "<s>" for n in (last, before)][: 2 if last else 1]
            chance = logs.exp(read.prob([words[word], *history]))
            assert chance == pytest.approx(model.probability([last, before], word), rel=0.01)


def test_a_sentence_gets_the_sum_of_its_paths():
    words = {0: "", 1: "york", 2: "cork", 3: "", 4: "york", 5: ""}
    links = {0: [(1, -1), (2, -1), (3, -2)], 1: [(5, -3)], 2: [(5, -2)], 3: [(4, 0)], 4: [(5, -1)]}
    found = sentences_in(Lattice(words, links, 0, 5), lambda gram: -(gram[-1] == "cork"), 0.5)
    york, cork = math.exp(-2) + math.exp(-1.5), math.exp(-2.5)
    assert found == pytest.approx(
        {("york",): york / (york + cork), ("cork",): cork / (york + cork)}
    )


@pytest.mark.parametrize("code", ["en", "es"])
@pytest.mark.parametrize(
    ("drawn", "kind"),
    [("date", "date"), ("time", "time"), ("by", "time"), ("window", "time"), ("count", "number")],
)
def test_drawn_quantities_can_be_read(code, drawn, kind):
    language = load_language(code)
    quantities, reader = Quantities(language, Random(1)), QuantityReader(language)
    texts = [" ".join(quantities.draw(drawn)) for _ in range(100)]
    found = [reader.find(tokenize(text), datetime(2027, 3, 10, 9)) for text in texts]
    unread = [t for t, ms in zip(texts, found, strict=True) if kind not in {m.kind for m in ms}]
    assert len(unread) <= 5, unread


@pytest.mark.parametrize("espeak", [pytest.param(True, marks=needs_espeak), False])
def test_every_name_gets_phones_of_the_model(espeak, monkeypatch, tmp_path):
    if not espeak:
        monkeypatch.setenv("PATH", str(tmp_path))
    model = find_model(None, "en", tmp_path)
    odd = ["Zorbleth", "Ñuñoa-Xàtiva", "Pier 4711", "Q&A (1st)", "--help"]
    ways = Pronouncer(model, ENGLISH).of_each([*odd, "22nd St", "SFO"])
    assert all(ways[name] and set(" ".join(ways[name]).split()) <= model.phones for name in odd)
    assert ways["Zorbleth"][0].endswith(" TH")
    assert "T W EH N T IY S EH K AH N D S T R IY T" in ways["22nd St"]
    assert "EH S EH F OW" in ways["SFO"]


def test_a_long_list_keeps_the_commonest_and_the_believed(monkeypatch):
    monkeypatch.setattr(names, "MAX_VALUES", 2)
    catalog = Catalog(
        "stops", [Entry(name, n) for n, name in enumerate(["Ayr", "Ely", "Rye", "Wem"])]
    )
    believed = names.left_out(catalog, ["Ayr", "Wem", "elsewhere"])
    assert set(names.spoken_names(catalog, believed, ENGLISH)) == {"Ayr", "Rye", "Wem"}


def test_models_that_cannot_be_used_are_named(rail, tmp_path):
    with pytest.raises(SpeechError, match=r"English only.*Whisper"):
        SphinxRecogniser(rail["es"].domain)
    with pytest.raises(SpeechError, match="no folder"):
        SphinxRecogniser(rail["es"].domain, str(tmp_path / "absent"))
    with pytest.raises(SpeechError, match="no acoustic model"):
        SphinxRecogniser(rail["es"].domain, str(tmp_path))


@needs_espeak
def test_a_folder_with_a_small_dictionary_serves(rail, expected, tmp_path):
    shutil.copytree(find_model(None, "en", tmp_path).acoustic, tmp_path / "acoustic")
    entries = find_model(None, "en", tmp_path).pronunciations
    few = itertools.islice(entries.items(), 0, None, 50)
    (tmp_path / "few.dic").write_text("".join(f"{word} {ways[0]}\n" for word, ways in few))
    assert not Model(tmp_path).common
    own = SphinxRecogniser(rail["en"].domain, str(tmp_path))
    assert own.recognise(spoken("Manchester Victoria"), expected)[0].text == "Manchester Victoria"


def test_silence_and_noise_are_nothing(recogniser, expected):
    noise = np.random.default_rng(0).normal(0, 0.1, RATE).astype(np.float32)
    for samples in (np.zeros(0, np.float32), np.zeros(RATE, np.float32), noise):
        assert recogniser.recognise(samples, expected) == []


@needs_espeak
def test_a_spoken_station_reaches_the_belief(recogniser, asked_where, expected):
    heard = recogniser.recognise(spoken("I want to go to Manchester Piccadilly"), expected)
    confidences = [one.confidence for one in heard]
    assert confidences == sorted(confidences, reverse=True)
    assert 0.5 < sum(confidences) <= 1
    _, reply = asked_where.agent.respond(asked_where.state, heard, now=asked_where.now)
    assert reply.slots["destination"].value == "Manchester Piccadilly"


@needs_espeak
def test_other_words_are_seldom_made_into_a_station(recogniser, asked_where, expected):
    texts = ["my sister is in the kitchen", "to California", "the government", "one moment", "no"]
    invented = []
    for text in texts:
        heard = recogniser.recognise(spoken(text), expected)
        _, reply = asked_where.agent.respond(asked_where.state, heard, now=asked_where.now)
        invented += [heard[0].text] * ("destination" in reply.slots)
    assert len(invented) <= 1, invented


@needs_espeak
def test_threads_hear_what_one_caller_would(recogniser, expected):
    clips = [spoken(text) for text in ("to Selby", "tomorrow morning")]
    alone = [recogniser.recognise(clip, expected) for clip in clips]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(recogniser.recognise, clips * 2, [expected] * 4)) == alone * 2


@needs_espeak
def test_new_rows_are_heard(rail, expected, monkeypatch):
    domain = replace(rail["en"].domain)
    recogniser, clip = SphinxRecogniser(domain), spoken("to Zorbleth Magna")
    assert "Zorbleth" not in recogniser.recognise(clip, expected)[0].text
    entries = [*domain.catalog("origin").entries, Entry("Zorbleth Magna"), Entry("…")]
    grown = Catalog("stops", entries)
    monkeypatch.setattr(type(domain), "catalog", lambda self, slot: grown)
    with pytest.warns(UserWarning, match="no pronunciation for 1 of the names"):
        assert "Zorbleth Magna" in recogniser.recognise(clip, expected)[0].text
