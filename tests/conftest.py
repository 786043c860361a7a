import fcntl
import gc
import os
import runpy
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from datetime import date
from functools import partial
from pathlib import Path

import pytest

import askback
from askback import Agent
from askback.agent.switchboard import take_turn
from askback.domain.scaffold import create_agent

# The workers' heaps are large, and the collector would walk them far more often than is useful.
gc.set_threshold(50_000, 20, 100)

ROOT = Path(__file__).parents[1]
NOW = "2027-03-10T09:00"  # A Wednesday.


class Call:
    """A conversation. A turn that holds brackets is acts; any other is words."""

    def __init__(self, agent, language=None, now=NOW):
        self.agent, self.now = agent, now
        self.state, self.reply = agent.start(language, now=now)

    def say(self, *turns, **options):
        for turn in turns:
            heard = turn
            if isinstance(turn, dict):
                heard = [{"acts": acts, "confidence": p} for acts, p in turn.items()]
            elif "(" in turn:
                heard = [{"acts": turn, "confidence": 1.0}]
            self.state, self.reply = take_turn(self.agent, self.state, heard, self.now, **options)
        return self

    @property
    def acts(self):
        return self.reply.to_dict()["acts"]

    @property
    def kinds(self):
        return [str(act.kind) for act in self.reply.acts]

    @property
    def slots(self):
        return {name: slot.value for name, slot in self.reply.slots.items()}

    @property
    def row(self):
        return self.reply.results[0]


@pytest.fixture(scope="session")
def call():
    return Call


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """The first worker to need an agent makes and trains it. Each gets a copy of its own."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared

    def obtain(name, make):
        with (shared / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (folder := shared / "agents" / name).exists():
                make(folder)
                Agent.train(folder)
        return Agent.load(shutil.copytree(folder, tmp_path_factory.mktemp("agent") / name))

    return obtain


@pytest.fixture(scope="session")
def trained_copy(trained):
    unbuilt = shutil.ignore_patterns(".askback")
    return lambda source: trained(source.name, partial(shutil.copytree, source, ignore=unbuilt))


def from_feed(name, language):
    feed = str(ROOT / "tests" / "cases" / "feeds" / name)
    return lambda folder: create_agent(folder, feed, language)


@pytest.fixture(scope="session")
def embedded(trained_copy):
    return trained_copy(Path(askback.__file__).parent / "embedded")


@pytest.fixture(scope="session")
def restaurant(trained_copy):
    return trained_copy(ROOT / "examples" / "restaurant")


@pytest.fixture(scope="session")
def pizza(trained_copy):
    return trained_copy(ROOT / "examples" / "pizza")


@pytest.fixture(scope="session")
def orders(trained_copy):
    return trained_copy(ROOT / "tests" / "agents" / "orders")


@pytest.fixture(scope="session")
def open_diary():
    """Makes the clinic's tables at a URL, with two weeks of appointments from the day of NOW."""
    seed = runpy.run_path(str(ROOT / "examples" / "clinic" / "diary.py"))["seed"]
    return lambda url: seed(url, date.fromisoformat(NOW[:10]), 14)


@pytest.fixture(scope="session")
def clinic_database(tmp_path_factory, open_diary):
    """The clinic's SQLite file. CLINIC_DATABASE names it for the rest of the session."""
    path = tmp_path_factory.mktemp("diary") / "clinic.db"
    open_diary(f"sqlite:///{path}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLINIC_DATABASE", f"sqlite:///{path}")
        yield path


@pytest.fixture(scope="session")
def clinic(trained_copy, clinic_database):
    """Tests share its diary: one that books should use a phone number of its own."""
    return trained_copy(ROOT / "examples" / "clinic")


@pytest.fixture(scope="session")
def bus(trained):
    return trained("bus", from_feed("bus", "en"))


@pytest.fixture(scope="session")
def rail(trained):
    """By language, the agent that `init` makes of the test feed, unedited."""
    return {code: trained(code, from_feed(code, code)) for code in ("en", "es")}


class Postgres:
    def __init__(self, url, control=None):
        self.url, self._control = url, control

    @contextmanager
    def crashed(self):
        if self._control is None:
            pytest.skip("ASKBACK_TEST_POSTGRES is not the tests' to stop")
        self._control("stop")
        try:
            yield
        finally:
            self._control("start")


@pytest.fixture(scope="session")
def postgres():
    """A real PostgreSQL: ASKBACK_TEST_POSTGRES, or a temporary cluster on a unix socket."""
    if given := os.environ.get("ASKBACK_TEST_POSTGRES"):
        yield Postgres(given)
        return
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = installed[-1] if installed else shutil.which("initdb")
    if initdb is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    user = "postgres" if os.geteuid() == 0 else None  # The server refuses to run as root.
    password = "s3cr3t-word"
    with tempfile.TemporaryDirectory() as home:

        def run(program, *arguments):
            command = [Path(initdb).with_name(program), "-D", f"{home}/data", *arguments]
            subprocess.run(command, user=user, cwd=home, check=True, capture_output=True)

        def control(action):
            options = f"-F -c listen_addresses= -k {home}"
            run("pg_ctl", action, "-w", "-m", "immediate", "-l", "log", "-o", options)

        Path(home, "password").write_text(password)
        if user:
            shutil.chown(home, user)
            shutil.chown(f"{home}/password", user)
        run("initdb", "-N", "-U", "owner", "-A", "scram-sha-256", "--pwfile=password", "-E", "UTF8")
        control("start")
        try:
            yield Postgres(f"postgresql://owner:{password}@/postgres?host={home}", control)
        finally:
            control("stop")
