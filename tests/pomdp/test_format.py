"""The `.pomdp` reader and writer, and models made from arrays."""

import re
import tracemalloc

import numpy as np
import pytest
from scipy.sparse import csr_array

from askback.errors import ModelError
from askback.pomdp import Pomdp, parse_pomdp, read_pomdp, write_pomdp

HEAD = "discount: 0.9\nstates: a b c\nactions: go R\nobservations: 2\n"
BODY = "T: * identity\nO: * uniform\n"


def dense(model):
    shape = (len(model.actions), len(model.states), -1)
    return model.transitions.toarray().reshape(shape), model.emissions.toarray().reshape(shape)


@pytest.mark.parametrize(
    ("line", "start"),
    [
        ("", [1 / 3] * 3),
        ("start: uniform", [1 / 3] * 3),
        ("start:\n.5 0\n5e-1", [0.5, 0, 0.5]),
        ("start: 0.333 0.333 0.333", [1 / 3] * 3),
        ("start: 1 0 0", [1, 0, 0]),
        ("start: b", [0, 1, 0]),
        ("start: 2", [0, 0, 1]),
        ("start: a b", [0.5, 0.5, 0]),
        ("start include: a 2 a", [0.5, 0, 0.5]),
        ("start exclude : a", [0, 0.5, 0.5]),
    ],
)
def test_start_and_reset(line, start):
    model = parse_pomdp(f"{HEAD}{line}\n{BODY}T: R : c reset")
    assert model.start == pytest.approx(start)
    assert dense(model)[0][1, 2] == pytest.approx(start)


def test_costs_are_averaged_over_what_follows_and_negated():
    rows = "T: go : a 0 .25 .75\nR: go : a\n9 9\n4 8\n0 0\nR: go : * : c : 1 16"
    model = parse_pomdp(f"values: cost\n{HEAD}{BODY}{rows}")
    assert model.rewards.tolist() == [[-(0.25 * 6 + 0.75 * 8), 0, -8], [0, 0, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "1: 'discount:' must come before"),
        ("discount: 1.0", "1: the discount must be at least 0 and less than 1"),
        ("discount: 0,9", "1: expected a number, not '0,9'"),
        ("\nstates: a b a", "2: two states are named 'a'"),
        ("states: 3 a", "1: states takes one count, or names"),
        ("states: 2\nactons: 3", "2: 'actons' starts no statement"),
        ("states: 2\nT: * identity", "2: 'actions:' must come before 'T:'"),
        (HEAD + "states: 4", "5: states was already given on line 2"),
        (HEAD + "start: .5 .5", "5: start needs 3 numbers, but has 2"),
        (HEAD + "start: .5 .5 .5", "5: the start probabilities sum to 1.5"),
        (HEAD + "start exclude: *", "5: start excludes every state"),
        (HEAD + "T: goo identity", "5: 'goo' is not one of the actions; did you mean 'go'?"),
        (HEAD + "T: go : 3 uniform", "5: '3' is not one of the states; they are numbered 0 to 2"),
        (HEAD + "T: go : a\n1 0\nO: * uniform", "6: expected 3 numbers, but found 2"),
        (HEAD + "T: go : a\n1 0 0 0", "6: '0' is one number too many"),
        (HEAD + "T: go : a : a -1", "5: '-1' is not between 0 and 1"),
        (HEAD + "R: go : a : * : * nan", "5: expected a number, not 'nan'"),
        (HEAD + "O: go identity", "5: identity stands only for a whole, square matrix"),
        (HEAD + "O: go : a reset", "5: reset stands only for a row"),
        (HEAD + "T: go : a reset\nstart: a", "6: 'start:' must come before 'reset'"),
        (HEAD + "T: *\n1 0 0\n.9 0 0\n0 0 1", "7: the probabilities of 'T : go : b' sum to 0.9"),
        (HEAD + "T: * identity\nO: go uniform", "6: the probabilities of 'O : R : a' sum to 0,"),
    ],
)
def test_errors_name_the_line(text, message):
    with pytest.raises(ModelError, match=re.escape(f"<text>:{message}")):
        parse_pomdp(text)


@pytest.mark.parametrize(
    "text",
    [
        "states: 99999999999",
        "observations: 500001",
        "actions: 5000 states: 400000",
        "states: 4000 actions: 2 observations: 2 T: * uniform",
        "states: 4000 actions: 2 observations: 2 T: * : * : * 0.1",
        "states: 4000 actions: 2 observations: 2 T: * : * reset",
    ],
)
def test_sizes_are_refused_before_memory_is_taken(text):
    tracemalloc.start()
    try:
        with pytest.raises(ModelError, match=r":1: .*limit"):
            parse_pomdp(text)
        assert tracemalloc.get_traced_memory()[1] < 2**22
    finally:
        tracemalloc.stop()


def test_wildcards_stay_sparse():
    model = parse_pomdp(
        "discount: .9 states: 50000 actions: 2 observations: 50000 T: * : * : * 0 T: * : * : 7 1 "
        "O: * : * : * 0 O: * : * : 3 1 R: * : * : * : * -1 R: 1 : * : 7 : 3 5"
    )
    assert model.transitions.nnz == model.emissions.nnz == 100_000
    assert model.rewards.mean(axis=1).tolist() == [-1, 5]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_files_from_other_systems(tmp_path, encoding, newline):
    (path := tmp_path / "m.pomdp").write_text(f"# año\n{HEAD}{BODY}", encoding, newline=newline)
    assert read_pomdp(path).states == ("a", "b", "c")


def test_names_that_the_format_forbids_are_respelt(tmp_path):
    names = ["a b", "a_b", "7", "reset", "x:#\nT"]
    write_pomdp(Pomdp.of([np.eye(5)], [np.eye(5)], [range(5)], 0.5, states=names), tmp_path / "m")
    model = read_pomdp(tmp_path / "m")
    assert model.states == ("a_b_0", "a_b", "x_7", "x_reset", "x___T")
    assert model.rewards.tolist() == [[0, 1, 2, 3, 4]]


def test_arrays_are_copied_and_rounded_rows_scaled():
    given = csr_array([[0.4999, 0.4999], [0, 1]])
    model = Pomdp.of([given], np.ones((1, 2, 1)), [[1, 2]], 0.9)
    assert dense(model)[0].tolist() == [[[0.5, 0.5], [0, 1]]]
    assert given[0, 0] == 0.4999


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"transitions": np.eye(2)}, "one matrix of numbers for each action"),
        ({"transitions": [[[1, 0], [2, -1]]]}, "action 0 and state 1 hold -1"),
        ({"transitions": [[[1, 0], [np.nan, 1]]]}, "hold nan"),
        ({"emissions": [np.eye(3)]}, r"emissions is \(1, 3, 3\)"),
        ({"emissions": [np.eye(2) / 2]}, "sum to 0.5"),
        ({"rewards": [[1], [2]]}, r"expected \(1, 2\)"),
        ({"rewards": [[1, np.inf]]}, "rewards must be numbers"),
        ({"discount": 1}, "less than 1"),
        ({"start": [1, 1]}, "sum to 2"),
        ({"states": ["one"]}, "1 states are named"),
    ],
)
def test_bad_arrays(change, message):
    good = {"transitions": [np.eye(2)], "emissions": [np.eye(2)], "rewards": [[1, 2]]}
    with pytest.raises(ModelError, match=message):
        Pomdp.of(**good | {"discount": 0.9} | change)
