"""`talk` from files, the `speech` settings, and SpokenAgent."""

import io
import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import onnxruntime
import pytest
import soundfile
import soxr

from askback import AskbackError, Hypothesis, SpokenAgent
from askback.cli.main import run
from askback.domain.load import load_domain
from askback.speech.audio import as_samples, joined, resample, wav_bytes
from askback.speech.interface import RATE, Clip
from askback.speech.voices import open_voice

NOW = "2027-03-10T09:00"
OWN = """
class Ears:
    def __init__(self, model="from Leeds to York"):
        self.words = model

    def recognise(self, samples, expected):
        print("listening")
        return [(self.words, 0.9)]
"""
TONE = np.sin(np.arange(RATE) * 0.1).astype(np.float32) / 2


@pytest.fixture
def talk(monkeypatch, capsys):
    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["askback", "talk", "--now", NOW, *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            run()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code, lines=out.splitlines(), errors=err)

    return command


@pytest.fixture
def folder(rail, tmp_path, monkeypatch):
    """A copy of a trained agent, with a recogniser beside it."""
    folder = shutil.copytree(rail["en"].domain.folder, tmp_path / "en")
    (folder / "own_ears.py").write_text(OWN)
    (tmp_path / "a.wav").write_bytes(wav_bytes(Clip(TONE, RATE)))
    monkeypatch.chdir(tmp_path)
    return folder


def configure(folder, speech):
    with (folder / "agent.yaml").open("a") as file:
        file.write(f"\nspeech: {speech}\n")
    return folder


def slots_of(line):
    return {name: slot["value"] for name, slot in json.loads(line)["slots"].items()}


def hearing(answer):
    return SimpleNamespace(recognise=lambda samples, expected: answer)


def test_every_format_gives_the_same_slots(rail, tmp_path):
    onnxruntime.set_seed(0)  # Piper draws noise.
    voice = open_voice("en", "en_US-ljspeech-medium", threads=1)
    speech = resample(joined(voice.speak("I want to go from Leeds to York tomorrow."))) * 0.8
    spoken = SpokenAgent(rail["en"], model="tiny", threads=1)
    state, _ = spoken.agent.start(now=NOW)
    for name, rate, channels, subtype in [
        ("plain.wav", 16_000, 1, "PCM_16"),
        ("phone.wav", 8_000, 1, "ULAW"),
        ("stereo.wav", 44_100, 2, "PCM_16"),
        ("float.wav", 16_000, 1, "FLOAT"),
        ("packed.flac", 16_000, 1, "PCM_16"),
    ]:
        frames = np.tile(soxr.resample(speech, RATE, rate)[:, None], channels)
        soundfile.write(tmp_path / name, frames, rate, subtype)
        if rate == RATE and name != "plain.wav":  # The same samples need no second recognition.
            assert np.allclose(as_samples(tmp_path / name), speech, atol=1e-4), name
            continue
        _, reply, _ = spoken.respond(state, tmp_path / name, now=NOW)
        slots = {slot: held.value for slot, held in reply.slots.items()}
        assert slots == {"origin": "Leeds", "destination": "York", "date": "2027-03-11"}, name


def test_silence_hum_and_music_give_no_value(talk, folder):
    t = np.arange(4 * RATE) / RATE
    hum = sum(np.sin(2 * np.pi * 50 * k * t) / k for k in range(1, 8))
    tune = 220 * 2 ** (np.array([0, 4, 7, 12, 9, 5, 7, 2])[(2 * t).astype(int)] / 12)
    chords = (np.sin(2 * np.pi * tune * n * k * t) / k for n in (1, 1.5) for k in range(1, 6))
    sounds = {"silence": 0 * t, "hum": hum, "music": sum(chords) * np.exp(-3 * (2 * t % 1))}
    for name, sound in sounds.items():
        soundfile.write(f"{name}.wav", sound / 5, RATE)
    done = talk(folder, "--model", "tiny", "--json", "--audio", *(f"{name}.wav" for name in sounds))
    assert [slots_of(line) for line in done.lines] == [{}] * 3
    assert [json.loads(line)["heard"] for line in done.lines] == [[]] * 3
    assert done.status == 0


def test_a_bad_file_is_named_and_changes_nothing(talk, folder, tmp_path):
    configure(folder, "{recogniser: 'own_ears:Ears', model: from Leeds}")
    (tmp_path / "empty.wav").touch()
    (tmp_path / "text.wav").write_text("not audio")
    bad = ["empty.wav", "text.wav", "absent.wav"]
    done = talk(folder, "--json", "--audio", "a.wav", *bad, "a.wav")
    first, *errors, last = done.lines
    assert [first, last] == talk(folder, "--json", "--audio", "a.wav", "a.wav").lines
    for name, line in zip(bad, errors, strict=True):
        assert json.loads(line).keys() == {"error"}
        assert name in line
    assert done.status == 2
    plain = talk(folder, "--audio", "empty.wav")
    assert plain.errors == "askback: empty.wav is empty or not audio; use WAV, FLAC, Ogg or MP3\n"


@pytest.mark.parametrize(
    "arguments",
    [
        "en --audio a.wav a.wav --json",
        "--audio a.wav --json --audio a.wav en",
        "--json --audio=a.wav a.wav en",
    ],
)
def test_json_has_one_object_of_chat_for_each_file(talk, folder, arguments):
    done = talk("--recogniser", "en/own_ears.py:Ears", *arguments.split())
    first, _ = map(json.loads, done.lines)
    assert (
        " ".join(first) == "conversation text acts task ended slots results handover language heard"
    )
    assert first["heard"] == [{"text": "from Leeds to York", "confidence": 0.9}]
    assert first["results"][0]["departs"] == "10:20"


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
def test_replies_are_saved_and_only_then_is_a_voice_needed(talk, folder, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", None)
    configure(folder, "{recogniser: 'own_ears:Ears', voice: nobody}")
    done = talk(folder, "--audio", "a.wav", "--explain")
    assert (done.status, done.lines[1]) == (0, "> from Leeds to York")
    assert "training" not in done.errors
    assert "no voice 'nobody'" in talk(folder, "--audio", "a.wav", "--save", "out").errors
    talk(folder, "--audio", "a.wav", "a.wav", "--save", "out", "--voice", "espeak")
    saved = sorted((tmp_path / "out").iterdir())
    assert [path.name for path in saved] == ["reply-001.wav", "reply-002.wav"]
    assert soundfile.info(saved[0]).duration > 2


def test_without_the_extra_it_says_what_to_install_before_training(folder):
    shutil.rmtree(folder / ".askback")
    absent = "soundfile", "soxr", "sounddevice", "faster_whisper", "ctranslate2", "pocketsphinx"
    program = f"import sys; sys.modules.update(dict.fromkeys({absent})); import askback.__main__"
    for options in [], ["--audio", "a.wav"]:
        command = [sys.executable, "-c", program, "talk", folder, *options]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.stderr == "askback: speech needs soundfile: pip install 'askback[speech]'\n"
        assert done.returncode == 2


@pytest.mark.parametrize(
    ("library", "remedy"),
    [
        ("raise OSError('PortAudio library not found')", "libportaudio2"),
        (
            "class PortAudioError(Exception): ...\n"
            "def query_devices(*which):\n"
            "    if which: raise PortAudioError\n"
            "    return []",
            "no sound device",
        ),
    ],
)
def test_without_a_device_it_points_to_files(talk, tmp_path, monkeypatch, library, remedy):
    (tmp_path / "sounddevice.py").write_text(library)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(sys.modules, "sounddevice", None)  # So that it is put back.
    del sys.modules["sounddevice"]
    done = talk()
    assert done.status == 2
    assert remedy in done.errors
    assert "--audio" in done.errors


@pytest.mark.parametrize(
    ("speech", "problem"),
    [
        ("{recogniser: wisper}", r"agent.yaml:\d+: no recogniser is called 'wisper'.*whisper"),
        ("{voice: {fr: espeak}}", "no language 'fr'"),
        ("{recognizer: sphinx}", "recogniser"),
    ],
)
def test_wrong_settings_are_named(folder, speech, problem):
    with pytest.raises(AskbackError, match=problem):
        load_domain(configure(folder, speech))


def test_each_language_opens_its_own_model_once(embedded, tmp_path):
    opened = []

    class Ears:
        def __init__(self, model):
            self.model = model
            opened.append(model)

        def recognise(self, samples, expected):
            return self.model

    folder = shutil.copytree(embedded.domain.folder, tmp_path / "agent")
    settings = f"{{recogniser: '{tmp_path.name}:Ears', model: {{en: hello, es: hola}}}}"
    domain = load_domain(configure(folder, settings))
    assert domain.fingerprint == embedded.domain.fingerprint
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, tmp_path.name, SimpleNamespace(Ears=Ears))
        spoken = SpokenAgent(type(embedded)(domain, embedded.trained))
    state, _ = embedded.start("es")
    with ThreadPoolExecutor(4) as pool:
        heard = list(pool.map(lambda _: spoken.hear(state, TONE), range(8)))
    assert (heard, opened) == ([[Hypothesis("hola")]] * 8, ["hola"])
    assert spoken.hear(state, TONE, language="en") == [Hypothesis("hello")]


@pytest.mark.parametrize("answer", [None, 3, [3], [("yes", 7)], [{"acts": "affirm()"}]])
def test_a_recogniser_that_breaks_its_contract_is_named(embedded, answer):
    with pytest.raises(AskbackError, match="recognise must return a list of hypotheses"):
        SpokenAgent(embedded, recogniser=hearing(answer)).respond(embedded.start()[0], TONE)


def test_audio_may_be_samples_or_bytes():
    whole = (TONE * 32768).astype(np.int16)
    for audio in whole, np.c_[TONE, TONE], wav_bytes(Clip(TONE, RATE)), Clip(TONE, RATE):
        assert np.allclose(as_samples(audio), TONE, atol=1e-4)
    assert len(as_samples(TONE, rate=8000)) == 2 * RATE
    for wrong in [0.1], np.zeros(9, np.uint8), np.zeros((2, 99)), np.zeros(61 * RATE), b"":
        with pytest.raises(AskbackError):
            as_samples(wrong)


def test_a_reply_becomes_one_wav(embedded):
    voice = SimpleNamespace(speak=lambda text: iter([Clip(TONE, RATE), Clip(TONE, RATE // 2)]))
    spoken = SpokenAgent(embedded, recogniser=hearing([]), voice=voice)
    assert soundfile.info(io.BytesIO(spoken.wav("Hello."))).duration == 3
