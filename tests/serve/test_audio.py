import io
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from copy import copy

import numpy as np
import pytest
import soundfile

from askback.acts import Hypothesis
from askback.errors import SpeechError
from askback.serve.lane import MAX_WAITING
from askback.speech import extra, opening
from askback.speech.interface import Clip

TONE = 0.3 * np.sin(np.arange(8000) * 0.2)
HEARD = [{"text": "Thai food", "confidence": 0.6}, {"text": "Greek food", "confidence": 0.3}]


def file_of(samples=TONE, format="WAV", rate=16_000):
    file = io.BytesIO()
    soundfile.write(file, samples, rate, format=format)
    return file.getvalue()


def speak(client, body=None, **query):
    return client.post("/v1/audio/turns", params=query, content=file_of() if body is None else body)


class Ear:
    def __init__(self):
        self.loads, self.clips, self.expected = 0, [], []
        self.free = threading.Event()
        self.free.set()

    def load(self, model):
        self.loads += 1
        return self

    def recognise(self, samples, expected):
        self.clips.append(samples)
        self.expected.append(expected)
        assert self.free.wait(20)
        return [Hypothesis(**entry) for entry in HEARD]


@pytest.fixture
def ear(monkeypatch):
    ear = Ear()
    monkeypatch.setattr(opening, "_opener", lambda *chosen: ear.load)
    yield ear
    ear.free.set()


@pytest.fixture
def client(client_for, restaurant, ear):
    return client_for(restaurant)


@pytest.mark.parametrize("format", ["WAV", "FLAC", "OGG", "MP3"])
def test_an_audio_turn_is_the_turn_of_what_was_heard(client, format):
    spoken = speak(client, file_of(format=format), conversation="a", explain=True).json()
    typed = {"conversation": "b", "hypotheses": HEARD, "explain": True}
    expected = client.post("/v1/turns", json=typed).json()
    assert spoken == expected | {"conversation": "a", "heard": HEARD}
    assert spoken["slots"]["food"]["value"] == "Thai"


def test_the_recogniser_is_told_the_language_of_the_conversation(client, ear):
    client.post("/v1/turns", json={"conversation": "a", "language": "es"})
    speak(client, conversation="a")
    speak(client, conversation="a", language="en")
    assert [expected.language for expected in ear.expected] == ["es", "en"]


@pytest.mark.parametrize(
    ("body", "query", "told"),
    [
        (b"", {}, "empty or not audio"),
        (b"RIFF and no more", {}, "empty or not audio"),
        (file_of(np.zeros(61 * 4000), "FLAC", 4000), {}, "longer than 60 s"),
        (None, {"language": "fr"}, "speaks en, es"),
        (None, {"now": "soon"}, "write a time"),
    ],
    ids=["empty", "not audio", "long", "language", "now"],
)
def test_bad_input_is_refused_before_a_model_loads(client, ear, body, query, told):
    response = speak(client, body, conversation="a", **query)
    assert response.status_code == 400 and told in response.json()["error"]
    assert ear.loads == 0
    assert client.get("/v1/audio/reply?conversation=a").status_code == 404


def test_a_retry_is_recognised_once_on_any_server(client, client_for, restaurant, ear):
    ids = {"conversation": "a", "request_id": "1"}
    with ThreadPoolExecutor(3) as pool:
        answers = list(pool.map(lambda _: speak(client, **ids).json(), range(3)))
    answers.append(speak(client_for(restaurant), **ids).json())
    assert answers == [answers[0]] * 4 and answers[0]["heard"] == HEARD
    assert len(ear.clips) == 1
    client.delete("/v1/conversations/a")
    speak(client, **ids)
    assert len(ear.clips) == 2


def test_a_full_queue_refuses_and_holds_up_no_text_turn(client, ear):
    ear.free.clear()
    with ThreadPoolExecutor(MAX_WAITING + 2) as pool:
        names = [str(n) for n in range(MAX_WAITING + 2)]
        sent = {pool.submit(speak, client, conversation=n, request_id="1"): n for n in names}
        first = next(as_completed(sent, 20))
        assert first.result().status_code == 429 and first.result().headers["Retry-After"]
        assert client.post("/v1/turns", json={"text": "Thai food"}).status_code == 200
        ear.free.set()
    assert sum(each.result().status_code == 200 for each in sent) == MAX_WAITING + 1
    assert speak(client, conversation=sent[first], request_id="1").status_code == 200


def test_a_reload_brings_the_new_data_and_keeps_the_model(client, ear, embedded):
    speak(client)
    client.app.state.desk.agent = copy(embedded)
    assert speak(client).json()["task"] == "enquire"
    assert ear.loads == 1
    assert set(ear.expected[0].catalogs) != set(ear.expected[1].catalogs)


def test_noise_is_as_loud_as_asked(client, ear):
    speak(client, snr=10)
    hiss, both = ear.clips[0][:4000], ear.clips[0][5000:12000]
    assert 10 * np.log10(both.var() / hiss.var() - 1) == pytest.approx(10, abs=1)


@pytest.mark.parametrize("samples", [1, 2, 3, 60 * 16_000])
def test_noise_takes_any_length(client, samples):
    assert speak(client, file_of(np.zeros(samples)), snr=10).status_code == 200


def test_the_last_reply_is_spoken_without_a_recogniser(client, ear, monkeypatch):
    said = []

    class Voice:
        def speak(self, text):
            said.append(text)
            yield Clip(TONE.astype(np.float32), 22_050)

    monkeypatch.setattr("askback.speech.voices.open_voice", lambda *chosen: Voice())
    answer = client.post("/v1/turns", json={"conversation": "a", "text": "Thai food"}).json()
    response = client.get("/v1/audio/reply?conversation=a")
    samples, rate = soundfile.read(io.BytesIO(response.content))
    assert response.headers["content-type"] == "audio/wav" and rate == 22_050
    assert np.allclose(samples, TONE, atol=1e-3)
    assert said == [answer["text"]] and ear.loads == 0


def test_without_the_extra_both_routes_say_what_to_install(client, monkeypatch):
    monkeypatch.setattr(extra, "find_spec", lambda name: None)
    client.post("/v1/turns", json={"conversation": "a"})
    for response in speak(client), client.get("/v1/audio/reply?conversation=a"):
        assert response.status_code == 501 and "askback[speech]" in response.json()["error"]


def test_a_recognisers_fault_is_the_servers(client, client_for, restaurant, ear, monkeypatch):
    def fail(samples, expected):
        raise SpeechError("out of order")

    monkeypatch.setattr(ear, "recognise", fail)
    response = speak(client)
    assert (response.status_code, response.json()) == (500, {"error": "out of order"})
    public = speak(client_for(restaurant, public=True), conversation="0123456789abcdef" * 2)
    assert public.status_code == 500 and "out of order" not in public.text


def test_the_routes_are_in_the_openapi(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert "audio/flac" in paths["/v1/audio/turns"]["post"]["requestBody"]["content"]
    assert "audio/wav" in paths["/v1/audio/reply"]["get"]["responses"]["200"]["content"]
