import io
import json

import numpy as np
import onnxruntime
import pytest

from askback.acts import Hypothesis, Reading, parse_acts
from askback.domain.dialogues import Dialogue, Exchange
from askback.errors import InputError
from askback.learn.compare import audio
from askback.learn.compare.ear import TelephoneEar
from askback.learn.compare.scores import table_of
from askback.learn.evaluation import Comparison, Plan
from askback.simulate.conditions import Reference
from askback.simulate.worded import misheard, run_in_words
from askback.speech.interface import RATE, Clip
from askback.speech.opening import open_recogniser
from askback.speech.voices import open_voice


class Humming:
    """A voice that notes its sentences."""

    def __init__(self, said):
        self.said = said

    def speak(self, text):
        self.said.append((self, text))
        yield Clip(np.sin(np.arange(RATE, dtype=np.float32) * 0.2) / 2, RATE)


class Cribbing:
    """A recogniser that reads those notes, unless the pause before the speech is noisy."""

    def __init__(self, said):
        self.said, self.heard = said, []

    def recognise(self, samples, expected):
        self.heard.append((samples, expected))
        return [] if samples[:2000].std() > 0.01 else [Hypothesis(self.said[-1][1], 0.99)]


def test_a_caller_keeps_one_voice_and_the_recogniser_knows_the_question(pizza):
    said = []
    recogniser = Cribbing(said)
    ear = TelephoneEar(pizza.domain, recogniser, {name: Humming(said) for name in "ab"}, None)
    calls = run_in_words(pizza, "en", Reference(0.0), 8, 0, ear=ear)
    speakers = iter(voice for voice, _ in said)
    used = [{next(speakers) for _ in call.turns[:-1]} for call in calls]
    assert {len(voices) for voices in used} == {1} and len(set.union(*used)) == 2
    questions = [turn.agent_text for call in calls for turn in call.turns[:-1]]
    assert [expected.question for _, expected in recogniser.heard] == questions


def test_kept_clips_are_made_once_and_get_the_noise_asked_for(pizza, tmp_path):
    said, state = [], pizza.start()[0]
    recogniser = Cribbing(said)
    for _ in range(2):
        ear = TelephoneEar(pizza.domain, recogniser, {"a": Humming(said)}, 10, tmp_path / "clips")
        ear("hello", state, np.random.default_rng(0))
    (first, _), (second, _) = recogniser.heard
    assert len(said) == 1 and np.array_equal(first, second)
    noise, both = first[:4000].var(), first[6000:18000].var()
    assert 10 * np.log10(both / noise - 1) == pytest.approx(10, abs=1)


def test_the_level_reports_its_line(pizza, monkeypatch):
    said, export = [], io.BytesIO()
    monkeypatch.setattr(audio, "_opened", lambda *_: (Cribbing(said), {"a": Humming(said)}))
    plan = Plan(["rules"], [0, 0.1], 4, level="audio")
    scores = Comparison(pizza.domain, plan).run(pizza.trained, export=export, cores=1)
    clean, noisy = (score.to_dict() for score in scores)
    assert clean["snr_db"] is None and clean["misheard"] < 0.3 and clean["success"] > 0.5
    assert (noisy["snr_db"], noisy["misheard"], noisy["success"]) == (20, 1, 0)
    assert [row["SNR"] for row in table_of(scores)] == ["clean", "20.0 dB"]
    assert [json.loads(line)["level"] for line in export.getvalue().splitlines()] == ["audio"] * 8


def test_a_real_voice_reaches_a_real_recogniser(pizza):
    onnxruntime.set_seed(0)  # Piper draws noise.
    recogniser = open_recogniser(pizza, "whisper", "tiny", threads=1)
    ear = TelephoneEar(pizza.domain, recogniser, {"a": open_voice("en", threads=1)}, 30)
    heard = ear("I would like a large pizza.", pizza.start()[0], np.random.default_rng(0))
    assert "large" in heard[0].text.lower()


def test_a_simulated_recogniser_is_refused(pizza):
    with pytest.raises(InputError, match="uses the real one"):
        Comparison(pizza.domain, Plan(["rules"], [0], callers=["unscored"], level="audio"))


@pytest.mark.parametrize(
    ("heard", "count"), [("bye()", 0), ("bye()&thank()", 0), ("affirm()", 1), (None, 1)]
)
def test_what_counts_as_misheard(heard, count):
    readings = (Reading(parse_acts(heard), 0.9),) if heard else ()
    assert misheard(Dialogue((Exchange((), parse_acts("bye()"), readings),))) == count
