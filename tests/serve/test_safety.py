"""The guard around the real routes, and what a real server logs."""

import io
import os
import re
import subprocess
import sys
import uuid
import wave

import httpx
import pytest

from askback.agent.inputs import MAX_CHARACTERS, MAX_HYPOTHESES, MAX_TURN_CHARACTERS
from askback.errors import AskbackError
from askback.serve.store import open_database

TOKEN = "f00d-the-servers-token"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
WEBHOOK = "/webhooks/rest/webhook"


def test_strangers_cannot_reach_a_gateways_conversation(embedded, client_for):
    client = client_for(embedded, public=True, token=TOKEN)
    client.post(WEBHOOK, json={"sender": "user", "message": "from Madrid"}, headers=BEARER)
    for refused in (
        client.post(WEBHOOK, json={"sender": "user", "message": "repeat"}),
        client.post("/v1/turns", json={"conversation": "user", "sender": uuid.uuid4().hex}),
        client.get("/v1/audio/reply?conversation=user"),
        client.post("/v1/audio/turns?conversation=user"),
    ):
        assert refused.status_code == 400 and "random UUID" in refused.text
    assert client.get("/v1/conversations/user").status_code == 401
    assert len(client.get("/v1/conversations/user", headers=BEARER).json()["turns"]) == 1


def test_a_stranger_talks_with_a_random_id_and_only_the_operator_reads_it(embedded, client_for):
    client, name = client_for(embedded, public=True, token=TOKEN), str(uuid.uuid4())
    client.post(WEBHOOK, json={"sender": name, "message": "from Madrid"})
    answer = client.post("/v1/turns", json={"conversation": name, "text": "to Sevilla"}).json()
    assert answer["slots"]["origin"]["value"] == "Madrid"
    assert client.delete(f"/v1/conversations/{name}").status_code == 401
    assert len(client.get(f"/v1/conversations/{name}", headers=BEARER).json()["turns"]) == 2


def test_strangers_who_give_no_id_share_nothing(embedded, client_for):
    client = client_for(embedded, public=True)
    client.post(WEBHOOK, json={"message": "from Madrid"})
    client.post("/v1/turns", json={"text": "from Madrid"})
    first = client.post("/v1/turns", json={"text": "to Sevilla"}).json()
    assert "origin" not in first["slots"]
    again = {"conversation": first["conversation"], "text": "from Madrid"}
    assert client.post("/v1/turns", json=again).json()["slots"].keys() == {"origin", "destination"}


def test_the_agents_limits_are_client_errors(embedded, client_for):
    client, long = client_for(embedded), "a" * (MAX_CHARACTERS + 1)
    audio = io.BytesIO()
    with wave.open(audio, "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(2 * 8000 * 61))
    many = [{"text": "yes"}] * (MAX_HYPOTHESES + 1)
    wordy = [{"text": "to Madrid " * 150}] * MAX_HYPOTHESES
    for refused, limit in (
        (client.post("/v1/turns", json={"text": long}), MAX_CHARACTERS),
        (client.post(WEBHOOK, json={"sender": "a", "message": long}), MAX_CHARACTERS),
        (client.post("/v1/turns", json={"hypotheses": many}), MAX_HYPOTHESES),
        (client.post("/v1/turns", json={"hypotheses": wordy}), MAX_TURN_CHARACTERS),
        (client.post("/v1/audio/turns", content=audio.getvalue()), 60),
    ):
        assert refused.is_client_error and str(limit) in refused.json()["error"].replace(",", "")


def test_a_full_list_of_long_sentences_is_within_the_limits(embedded, client_for):
    said = "hello there I was wondering if you could find me a train from Madrid to Sevilla " * 2
    hypotheses = [{"text": said + "um " * (rank % 9)} for rank in range(MAX_HYPOTHESES)]
    answer = client_for(embedded).post("/v1/turns", json={"hypotheses": hypotheses}).json()
    assert answer["slots"]["destination"]["value"] == "Sevilla"


def test_a_public_server_takes_back_the_sender_that_it_drew(embedded, client_for):
    client = client_for(embedded, public=True)
    sender = client.post(WEBHOOK, json={"message": "from Madrid"}).json()[0]["recipient_id"]
    assert client.post(WEBHOOK, json={"sender": sender, "message": "to Sevilla"}).is_success
    answer = client.post("/v1/turns", json={"conversation": sender, "text": "tomorrow"}).json()
    assert answer["slots"].keys() >= {"origin", "destination"}


def serve(agent, store):
    line = [sys.executable, "-m", "askback", "serve", agent.domain.folder, "--port", "0"]
    return subprocess.Popen(
        [*line, "--store", store, "--public-url", "https://agent.example"],
        env=os.environ | {"ASKBACK_TOKEN": TOKEN, "TWILIO_AUTH_TOKEN": "f00d-twilio"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def test_no_secret_and_no_callers_word_is_logged(pizza, tmp_path):
    log = ""
    with serve(pizza, f"sqlite:///{tmp_path}/store.sqlite") as server:
        try:
            while not (address := re.search(r"http://127\.0\.0\.1:\d+", log)):
                line = server.stdout.readline()
                assert line, log
                log += line
            with httpx.Client(base_url=address[0], trust_env=False, timeout=60) as client:
                said = {"sender": "f00d-id", "message": "f00d"}
                assert client.post(f"{WEBHOOK}?token={TOKEN}", json=said).status_code == 200
                for refused in (
                    client.post(f"{WEBHOOK}?token=f00d-wrong", json=said),
                    client.post("/v1/turns?f00d", content="{f00d", headers=BEARER),
                    client.post("/v1/turns", json={"acts": "f00d("}, headers=BEARER),
                    client.post("/v1/audio/turns", content="f00d", headers=BEARER),
                    client.post("/v1/chat/completions", json={"messages": "f00d"}, headers=BEARER),
                    client.post("/twilio/voice?f00d", data={"SpeechResult": "f00d"}),
                    client.get("/f00d", headers={"Connection": "Upgrade", "Upgrade": "websocket"}),
                ):
                    assert refused.is_client_error
        finally:
            server.terminate()
        assert "f00d" not in log + server.stdout.read()


@pytest.mark.parametrize("place", [":f00d@/x?host={}", "@/x?host={}&password=f00d"])
def test_a_stores_password_is_not_shown_when_it_cannot_be_opened(place, tmp_path):
    with pytest.raises(AskbackError) as caught:
        open_database(f"postgresql://owner{place.format(tmp_path)}", tmp_path)
    assert "f00d" not in str(caught.value)
