import shutil
from concurrent.futures import ThreadPoolExecutor

import huggingface_hub
import numpy as np
import pytest

from askback.errors import SpeechError
from askback.language.language import load_language
from askback.speech import voices
from askback.speech.interface import Clip
from askback.speech.voices import open_voice
from askback.speech.voices.piper import model_file
from askback.speech.voices.reading import Reader, pieces

PIPER = "en_US-ljspeech-medium"


class Noting:
    def __init__(self):
        self.said = []

    def __call__(self, text):
        self.said.append(text)
        return Clip(np.full(100, len(text), np.float32), 8000)


def sound(voice, text):
    return np.concatenate([clip.samples for clip in voice.speak(text)])


@pytest.fixture
def no_hub(monkeypatch):
    def refuse(*arguments, **options):
        raise OSError("no connection\nat all")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", refuse)


def test_the_first_clause_comes_before_the_rest_is_made():
    clips = Reader(noted := Noting(), load_language("en")).speak("Yes, at 5 pm, Main St. Shall I?")
    next(clips)
    assert noted.said == ["Yes,"]
    list(clips)
    assert noted.said == ["Yes,", "at five PM, Main Street.", "Shall I?"]


def test_a_long_first_clause_is_cut_before_a_name_but_not_inside_one():
    text = "Hay diez trenes de Sant Vicenç de Calders a Passeig de Gràcia."
    assert pieces(text, ["de"]) == ["Hay diez trenes,", text.removeprefix("Hay diez trenes ")]
    assert pieces(text[16:] * 2, ["de"]) == [text[16:] * 2]
    assert max(map(len, pieces("word " * 1000 + "x" * 1000))) <= 300
    assert pieces(" ... ") == pieces("") == []


def test_only_recent_clips_are_kept():
    reader = Reader(noted := Noting(), load_language("en"), kept=800)
    for word in ["one", "two", "one", "three", "one", "two"]:
        list(reader.speak(word))
    assert noted.said == ["one", "two", "three", "two"]


def test_threads_each_get_their_own_words():
    reader = Reader(Noting(), load_language("en"), kept=1200)
    lengths = [1 + n % 7 for n in range(500)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda n: sound(reader, "a" * n)[0], lengths)) == lengths


def test_espeak_takes_text_as_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    voice = open_voice("en", "espeak")
    assert len(sound(voice, "-w out.wav")) > 10_000 and not list(tmp_path.iterdir())
    plain = sound(open_voice("en", "espeak"), "hello there")
    assert np.array_equal(sound(voice, "[[hello]]\x01 <there>"), plain)
    assert 0.1 < np.abs(plain).max() <= 1 and plain.dtype == np.float32


def test_a_variant_sounds_different():
    one, other = (sound(open_voice("es", f"espeak:es+{v}"), "año") for v in ("f4", "m2"))
    assert not np.array_equal(one, other)


def test_piper_speaks_from_a_file_beside_the_agent(tmp_path):
    for ending in ("", ".json"):
        shutil.copy(f"{model_file(PIPER)}{ending}", tmp_path / f"mine.onnx{ending}")
    (clip,) = open_voice("en", "mine.onnx", tmp_path, threads=1).speak("At 5 pm.")
    assert 0.6 < len(clip.samples) / clip.rate < 3 and np.abs(clip.samples).max() > 0.1
    (tmp_path / "mine.onnx").write_text("not a model")
    with pytest.raises(SpeechError, match="damaged or not a Piper voice"):
        open_voice("en", "mine.onnx", tmp_path)


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("john", "choose a Piper voice such as"),
        ("gone.onnx", "there is no gone.onnx"),
        ("espeak:xx", "has no voice 'xx'"),
        ("espeak:--help", "has no voice '--help'"),
        ("espeak:en+zz", "has no variant 'zz'"),
        (PIPER, "cannot fetch the voice"),
    ],
)
def test_a_named_voice_is_never_replaced(no_hub, name, fault):
    with pytest.raises(SpeechError, match=fault):
        open_voice("en", name)


def test_the_default_falls_back_with_one_line(no_hub, capsys):
    assert np.array_equal(sound(open_voice("es"), "sí"), sound(open_voice("es", "espeak"), "sí"))
    (line,) = capsys.readouterr().err.splitlines()
    assert "espeak-ng" in line and "no connection" in line


def test_with_neither_it_says_what_to_install(monkeypatch):
    monkeypatch.setattr(voices, "find_spec", lambda name: None)
    monkeypatch.setattr(voices, "espeak_program", lambda: None)
    with pytest.raises(SpeechError, match=r"askback\[piper\].*espeak-ng"):
        open_voice("en")
