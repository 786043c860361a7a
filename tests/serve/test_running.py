"""The command, and reloading."""

import os
import shutil
import signal
import socket
import subprocess
import sys

import httpx
import pytest

from askback import Agent
from askback.cli import serving
from askback.errors import AskbackError
from askback.serve import reloading
from askback.serve.settings import Settings


@pytest.fixture
def folder(pizza, tmp_path):
    return shutil.copytree(pizza.domain.folder, tmp_path / "pizza")


@pytest.fixture
def in_process(monkeypatch):
    monkeypatch.setattr(reloading, "prepare", lambda *_: None)


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new, 1))


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_the_command_reloads_on_a_signal_and_outlives_a_kill(folder, client_for):
    command = [sys.executable, "-m", "askback", "serve", folder, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(line for line in server.stderr if line.startswith("Serving")).split()[-1]
            turn = {"conversation": "a", "text": "two large pizzas", "typed": True}
            with httpx.Client(base_url=url, trust_env=False) as client:
                client.post("/v1/turns", json=turn).raise_for_status()
                edit(folder / "agent.yaml", "tuna, four cheese", "tuna, anchovy, four cheese")
                server.send_signal(signal.SIGHUP)
                assert "Reloaded" in next(line for line in server.stderr if "eloaded" in line)
                answer = client.post("/v1/turns", json=turn | {"text": "anchovy"}).json()
        finally:
            server.kill()
    assert answer["acts"] == "recap(size=large,topping=anchovy,quantity=2)"
    store = f"sqlite:///{folder}/.askback/conversations.sqlite"
    again = client_for(Agent.load(folder), store=store)
    assert "outcome=done" in again.post("/v1/turns", json=turn | {"text": "yes"}).json()["acts"]


def test_a_reload_keeps_the_old_agent_unless_all_is_well(folder, client_for, in_process):
    script = folder / "checks.yaml"
    script.write_text("cases: [{name: ham, turns: [{say: two ham pizzas, slots: {topping: ham}}]}]")
    client = client_for(old := Agent.load(folder), scripts=(script,))
    for file, before, after, cause in [
        (script, "topping: ham", "topping: tuna", "the case 'ham' fails"),
        (folder / "agent.yaml", "kitchen.py", "nowhere.py", "no file 'nowhere.py'"),
    ]:
        edit(file, before, after)
        refusal = client.post("/v1/reload")
        assert refusal.status_code == 409 and cause in refusal.json()["error"]
        assert client.app.state.desk.agent is old
        edit(file, after, before)
    assert client.post("/v1/reload").status_code == 204
    assert client.app.state.desk.agent is not old


def test_a_reload_refuses_a_feed_that_does_not_cover_today(bus, client_for, in_process):
    refusal = client_for(bus, now="2100-01-01T09:00").post("/v1/reload")
    assert refusal.status_code == 409 and "not today" in refusal.json()["error"]


def test_a_conversation_that_the_new_agent_cannot_hold_begins_again(pizza, embedded, client_for):
    turn = {"conversation": "a", "text": "two large ham pizzas", "typed": True}
    client_for(pizza).post("/v1/turns", json=turn)
    answer = client_for(embedded).post("/v1/turns", json=turn | {"text": "to Sevilla"}).json()
    assert answer["slots"].keys() == {"destination"}


def test_what_is_wrong_is_said_before_any_training(folder, monkeypatch, tmp_path):
    monkeypatch.setattr(serving, "trained_agent", None)
    (tmp_path / "notes").write_text("not a database" * 20)
    with socket.create_server(("127.0.0.1", 0)) as busy:
        for options, cause in [
            ({"port": busy.getsockname()[1]}, "is in use; choose another with --port"),
            ({"store": f"postgresql://me:hunter2@/calls?host={tmp_path}"}, "cannot use the store"),
            ({"store": f"postgresql://me:hun@ter2@/calls?host={tmp_path}&x=1"}, "cannot use"),
            ({"store": "password=hunter2"}, "--store takes"),
            ({"store": f"sqlite:///{tmp_path}/notes"}, "not a database"),
            ({"scripts": (tmp_path / "none.yaml",)}, "none.yaml"),
            ({"idle_seconds": float("nan")}, "--idle"),
            ({"twilio_token": "hunter2"}, "--public-url"),
            ({"keep_days": -1}, "--keep-days"),
            ({"language": "fr"}, "speaks en, es"),
        ]:
            with pytest.raises(AskbackError, match=cause) as refusal:
                serving.serve_agent(Settings(folder, **{"port": 0} | options))
            assert "ter2" not in str(refusal.value)
    monkeypatch.setattr(serving, "find_spec", lambda name: None)
    with pytest.raises(AskbackError, match=r"pip install 'askback\[serve\]'"):
        serving.serve_agent(Settings(folder))
