import math
import re
import shutil
from dataclasses import replace

import numpy as np
import pytest

from askback.acts import parse_acts
from askback.acts.dictation import Ask, Exchange, Piece, Question
from askback.agent.expecting import expect
from askback.speech.audio import joined, resample
from askback.speech.interface import RATE
from askback.speech.sphinx import SphinxRecogniser
from askback.speech.stretches import stretches_in
from askback.speech.voices import open_voice
from askback.speech.whisper.dictation import N_BEST, _wordings
from askback.speech.whisper.recogniser import WhisperRecogniser

needs_espeak = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
NUMBER = "4155550123"


def dictating(agent, slot, question):
    drafts = {slot: (Exchange(None, (Piece(1.0, question.symbols),)),)}
    text = f"Is it {question.symbols}?"
    return replace(agent.start()[0], dictating=(slot, question), drafts=drafts, text=text)


def spoken(*parts):
    voice, pause = open_voice("en", "espeak"), np.zeros(RATE // 5, np.float32)
    return np.concatenate(
        [x for part in parts for x in (resample(joined(voice.speak(part))), pause)]
    )


def test_a_recogniser_is_told_no_private_value_and_no_name(orders):
    state = dictating(orders, "phone", Question(Ask.READ_BACK, NUMBER, 0, 10))
    expected = expect(orders.domain, state)
    assert NUMBER not in repr(expected)
    assert (expected.names, expected.catalogs, expected.phrases) == ((), (), ("yes", "no"))
    recap = replace(state, dictating=None, acts=parse_acts(f"recap(phone={NUMBER},size=large)"))
    expected = expect(orders.domain, recap)
    assert NUMBER not in repr(expected) and expected.names[0] == "large"


@pytest.mark.parametrize("noise", [0.0, 0.01])
def test_stretches_are_the_sounds_between_pauses(noise):
    tone = np.sin(2 * np.pi * 400 * np.arange(RATE // 4) / RATE)
    pause, click = np.zeros(RATE // 8), tone[:160]
    audio = np.concatenate([pause, tone, pause, click, pause, 0.1 * tone, pause])
    audio += noise * np.random.default_rng(0).standard_normal(len(audio))
    assert np.allclose(stretches_in(audio), [(2000, 6000), (10160, 14160)], atol=500)


def test_the_list_is_the_best_of_every_way_through_the_positions():
    random = np.random.default_rng(1)
    lattice = [dict(zip("0123", random.dirichlet(np.ones(4)), strict=True)) for _ in range(4)]
    texts = ("".join(map(str, way)) for way in np.ndindex(4, 4, 4, 4))
    ranked = sorted(texts, key=lambda text: -math.prod(map(dict.get, lattice, text)))
    assert [text for text, _ in _wordings(lattice, 1.0)] == ranked[:N_BEST]


@needs_espeak
def test_whisper_hears_digits_and_leaves_other_words_alone(orders):
    whisper = WhisperRecogniser("tiny", threads=1)
    whole = expect(orders.domain, dictating(orders, "phone", Question(Ask.WHOLE)))
    heard = whisper.recognise(spoken("seven", "seven", "one", "five", "nine"), whole)
    best = [re.sub(r"\W", "", text) for text, _ in heard[:3]]
    # The smallest model may hear this voice's nine as a five, but then it has its doubts.
    assert "77159" in best and re.fullmatch(r"7715\d", best[0])
    assert len(heard) > 1 and 0.5 < sum(p for _, p in heard) <= 1
    assert "person" in whisper.recognise(spoken("I want to speak to a person"), whole)[0].text
    read_back = replace(whole, dictation=Question(Ask.READ_BACK, "", 0, 10))
    assert whisper.recognise(spoken("yes"), read_back)[0].text.lower().strip(".") == "yes"


@needs_espeak
def test_sphinx_hears_digits_and_letters(orders):
    expected = expect(orders.domain, dictating(orders, "voucher", Question(Ask.WHOLE)))
    heard = SphinxRecogniser(orders.domain).recognise(spoken("W, X, four one five nine"), expected)
    assert heard[0].text == "w x four one five nine"
