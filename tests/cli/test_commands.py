"""The command line, run as a user runs it."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from askback import Agent
from askback.domain.dialogues import read_dialogues
from askback.errors import TrainingError

BOOKS = "title,genre,shelf\nMoor Light,poetry,A1\nCold Harbour,crime,B2\nThe Long Tide,crime,B3\n"


def askback(*arguments, stdin="", env=None, **options):
    command = [sys.executable, "-m", "askback", *map(str, arguments)]
    return subprocess.run(
        command,
        input=stdin,
        capture_output=True,
        text=True,
        env=os.environ | (env or {}),
        **options,
    )


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    root = tmp_path_factory.mktemp("cli")
    (root / "books.csv").write_text(BOOKS)
    assert askback("init", root / "books", "--from", root / "books.csv").returncode == 0
    first = askback("chat", root / "books", stdin="some poetry please\n")
    assert "training it now" in first.stderr
    assert "Moor Light" in first.stdout
    return root / "books"


@pytest.fixture
def copy(books, tmp_path):
    return shutil.copytree(books, tmp_path / "books")


def test_json_chat_answers_every_line(rail):
    lines = ["{}", "nonsense", '{"text": "from Leeds to York", "typed": true}', "[" * 100_000]
    folder = rail["en"].domain.folder
    run = askback("chat", folder, "--json", "--now", "2027-03-10T09:00", stdin="\n".join(lines))
    greeting, error, answer, deep = map(json.loads, run.stdout.splitlines())
    assert greeting["acts"] == "greet()&ask()"
    assert error.keys() == deep.keys() == {"error"}
    assert " ".join(answer) == "conversation text acts task ended slots results handover language"
    assert answer["slots"]["origin"].keys() == {"value", "probability", "alternatives"}
    assert answer["results"][0]["departs"] == "10:20"


def test_explain_shows_the_belief_and_the_reason_in_any_locale(rail):
    run = askback(
        "chat",
        rail["es"].domain.folder,
        "--explain",
        stdin="desde Burgos\n",
        env={"PYTHONIOENCODING": "ascii"},
    )
    assert "Burgos  heard" in run.stdout
    assert "destination is not known" in run.stdout


def test_evaluate_prints_each_policy_at_each_level(books):
    scores = json.loads(
        askback("evaluate", books, "--json", "--noise", "0,0.3", "--dialogues", 200).stdout
    )
    assert [(s["policy"], s["noise"]) for s in scores] == [
        (policy, noise) for policy in ("learned", "rules", "form") for noise in (0, 0.3)
    ]
    for score in scores:
        assert score["reward"] == pytest.approx(20 * score["success"] - score["turns"])


def test_evaluate_writes_a_table_and_the_files_asked_for(books, tmp_path):
    files = ("--export", "calls.jsonl", "--report", "report.html", "--plots", "plots")
    sweep = ("--callers", "reference,impatient", "--seeds", "4,9", "--dialogues", 5, "--noise", 0.2)
    run = askback("evaluate", books, *files, *sweep, cwd=tmp_path)
    heading, *rows = (line.split() for line in run.stdout.splitlines())
    assert heading[:3] == ["callers", "noise", "policy"]
    assert [row[0] for row in rows] == ["reference"] * 3 + ["impatient"] * 3
    assert len(read_dialogues(tmp_path / "calls.jsonl")) == 2 * 2 * 5 * 3
    assert (tmp_path / "report.html").read_text("utf-8").count("<img") == 4
    plots = {path.stem for path in tmp_path.glob("plots/*.svg")}
    assert plots == {"noise", "noise-2", "asking-back", "learning"}


def test_a_failing_script_shows_its_line_and_the_difference(books, tmp_path):
    script = tmp_path / "script.yaml"
    script.write_text(
        "cases:\n- name: good\n  turns: [{say: poetry, answer: {shelf: A1}}]\n"
        "- name: bad\n  turns:\n  - {say: crime, slots: {genre: poetry}}\n"
    )
    run = askback("test", books, script)
    assert run.returncode == 1
    assert f"FAIL {script}:6: bad" in run.stdout
    assert "- slot genre: poetry\n  + slot genre: crime" in run.stdout
    assert run.stdout.endswith("1 passed, 1 failed\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["chat", "missing"], "missing"),
        (["chat", "books", "--now", "soon"], "2027-03-10T09:00"),
        (["chat", "books", "--language", "fr"], "speaks en"),
        (["evaluate", "books", "--noise", "2"], "from 0 to 0.7"),
        (["evaluate", "books", "--policy", "best"], "learned, rules, form"),
        (["evaluate", "books", "--seeds", "some"], "a count such as 5"),
        (["evaluate", "books", "--export", "missing/calls.jsonl"], "cannot write"),
        (["train", "books", "--seed", "-1"], "a seed is"),
        (["init", "new", "--from", "missing.csv"], "missing.csv"),
        (["test", "books"], "name a script"),
    ],
)
def test_bad_input_exits_2_with_its_cause(books, arguments, cause):
    run = askback(*arguments, cwd=books.parent)
    assert run.returncode == 2
    assert cause in run.stderr
    assert "Traceback" not in run.stderr


def test_a_new_row_needs_no_training(copy):
    with (copy / "books.csv").open("a") as table:
        table.write("Salt Roads,travel,C4\n")
    run = askback("chat", copy, stdin="anything on travel\n")
    assert "Salt Roads" in run.stdout
    assert "training" not in run.stderr


def test_a_bad_domain_file_leaves_the_training_whole(copy):
    trained = (copy / ".askback" / "trained.npz").read_bytes()
    with (copy / "agent.yaml").open("a") as domain:
        domain.write("polcy: rules\n")
    run = askback("train", copy)
    assert (run.returncode, "policy" in run.stderr) == (2, True)
    assert (copy / ".askback" / "trained.npz").read_bytes() == trained


@pytest.mark.parametrize("kept", [0, 0.5, 0.99])
def test_a_cut_training_says_to_train_again(copy, kept):
    path = copy / ".askback" / "trained.npz"
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(TrainingError, match="train again"):
        Agent.load(copy)


def test_a_training_from_a_newer_release_is_not_overwritten(copy):
    np.savez(copy / ".askback" / "trained.npz", about=np.array('{"format": 99}'))
    with pytest.raises(TrainingError, match="newer askback"):
        Agent.load(copy)


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="cannot limit the cores")
def test_one_core_trains_the_same_agent(books, copy):
    one_core = {min(os.sched_getaffinity(0))}
    run = askback(
        "train",
        copy,
        env={"PYTHONHASHSEED": "7"},
        preexec_fn=lambda: os.sched_setaffinity(0, one_core),
    )
    assert run.returncode == 0
    with (
        np.load(books / ".askback/trained.npz") as one,
        np.load(copy / ".askback/trained.npz") as other,
    ):
        assert one.files == other.files
        assert all(np.array_equal(one[name], other[name]) for name in one.files)


def test_training_from_sql_and_scoring_the_decoder(copy):
    (copy / "taught.txt").write_text(
        "some [poetry](genre)\n"
        "a crime book | sql: SELECT * FROM books WHERE genre = 'crime'\n"
        "how many are there | sql: SELECT count(*) FROM books\n"
    )
    with (copy / "agent.yaml").open("a") as file:
        file.write("\nunderstanding: {data: taught.txt}\n")
    run = askback("evaluate", copy, "--understanding", copy / "taught.txt", "--json")
    assert json.loads(run.stdout)["overall"]["f1"] == 1
    assert f"(1): they are listed in {copy / '.askback' / 'unannotated.txt'}" in run.stderr
    assert "was trained on" in run.stderr
    (copy / "other.txt").write_text("some [poetry](genre)\ngoodbye | affirm()\n")
    report = askback("evaluate", copy, "--understanding", copy / "other.txt").stdout
    assert "50.0% of 2 sentences" in report
    assert "other.txt:2: goodbye\n  expected affirm()\n  found    bye()" in report
    missing = askback("evaluate", copy, "--understanding", copy / "absent.txt")
    assert (missing.returncode, "cannot read" in missing.stderr) == (2, True)
