"""The same sweep on one core, on two, and on a real Dask cluster that loses a worker."""

import json
import os
import shutil
import socket
import subprocess
import sys

import pytest
from distributed import LocalCluster

from askback import AskbackError
from askback.cli.evaluating import Outputs, compare_policies
from askback.learn.evaluation import Plan

# A worker that finds the file `doomed` takes it and dies, part of the way through its calls.
THEIRS = """
import os

class Random:
    turns = 0

    def choose(self, turn):
        self.turns += 1
        if self.turns == 100 and "DOOMED" in os.environ:
            try:
                os.remove(os.environ["DOOMED"])
            except FileNotFoundError:
                pass
            else:
                os.kill(os.getpid(), 9)
        return turn.moves[turn.random.integers(len(turn.moves))]
"""
PLAIN = ("--policy", "learned,theirs:Random", "--noise", "0,0.3", "--seeds", 3, "--dialogues", 60)


def evaluate(folder, *arguments):
    command = [sys.executable, "-P", "-m", "askback", "evaluate", "agent", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)


def swept(folder, *arguments):
    run = evaluate(folder, "--json", *arguments)
    assert run.returncode == 0, run.stderr
    scores = json.loads(run.stdout)
    assert all(score.pop("turns_per_second") > 0 for score in scores)
    return scores, (folder / "calls.jsonl").read_bytes()


@pytest.fixture(scope="module")
def folder(pizza, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweep")
    shutil.copytree(pizza.domain.folder, folder / "agent")
    (folder / "theirs.py").write_text(THEIRS)
    return folder


@pytest.fixture(scope="module")
def alone(folder):
    return swept(folder, *PLAIN, "--export", "calls.jsonl", "--cores", 1)


def test_two_cores_give_the_same_results(folder, alone):
    assert swept(folder, *PLAIN, "--export", "calls.jsonl", "--cores", 2) == alone


def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(folder, alone, tmp_path):
    doomed = tmp_path / "doomed"
    doomed.touch()
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        env={"DOOMED": os.fspath(doomed)},
        local_directory=tmp_path,
    ) as cluster:
        there = ("--cluster", cluster.scheduler_address)
        assert swept(folder, *PLAIN, "--export", "calls.jsonl", *there) == alone
        assert not doomed.exists()


def test_an_unreachable_cluster_is_an_error_and_spares_the_last_export(folder, alone, monkeypatch):
    monkeypatch.setattr("askback.learn.compare.cluster.CONNECT_SECONDS", 0.2)
    outputs = Outputs(False, folder / "calls.jsonl", None, None)
    with socket.socket() as mute:
        mute.bind(("127.0.0.1", 0))
        mute.listen()  # It never answers, which is worse than refusing.
        address = f"127.0.0.1:{mute.getsockname()[1]}"
        with pytest.raises(AskbackError, match=f"cannot reach a Dask scheduler at '{address}'"):
            compare_policies(folder / "agent", Plan(["rules"], [0]), outputs, None, address)
    assert [path.read_bytes() for path in folder.glob("calls.*")] == [alone[1]]
