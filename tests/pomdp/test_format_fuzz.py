"""Random `.pomdp` files, against dense arrays that are filled as each is written."""

import random
import re

import numpy as np

from askback.errors import ModelError
from askback.pomdp import parse_pomdp, read_pomdp, write_pomdp
from askback.pomdp.cassandra import entries, rewards

ODD = [*"*:#\n\0é٣²TOR", "", "-1", "1e999", "nan", "9" * 30, "0", "7", ".", "1_0"]
ODD += ["reset", "uniform", "identity", "start", "include", "exclude", "states", "cost"]


def random_file(seed):
    """Its words, and the transitions, emissions and rewards that they mean."""
    rng = random.Random(seed)
    sizes = {what: rng.randint(1, 4) for what in ("actions", "states", "observations")}
    names = {
        w: [f"{w[0]}-{n}" for n in range(size)] * rng.randint(0, 1) for w, size in sizes.items()
    }
    sign = rng.choice([1, -1])
    lines = [[what, ":", *(names[what] or [size])] for what, size in sizes.items()]
    lines += [["discount", ":", 0.9], ["values", ":", "reward" if sign > 0 else "cost"]]
    rng.shuffle(lines)

    def chances(*shape):
        weights = np.reshape(rng.choices([0, 0, 1, 3], k=np.prod(shape)), shape)
        weights[..., rng.randrange(shape[-1])] += 1
        return weights / weights.sum(axis=-1, keepdims=True)

    start = chances(sizes["states"])
    lines.append(["start", ":", *start])
    axes = {
        "T": ["actions", "states", "states"],
        "O": ["actions", "states", "observations"],
        "R": ["actions", "states", "states", "observations"],
    }
    tables = {head: np.zeros([sizes[what] for what in axes[head]]) for head in axes}

    def enter(head, place, values, word=None):
        tables[head][tuple(slice(None) if at == "*" else at for at in place)] = values
        line = [head]
        for what, at in zip(axes[head], place, strict=False):
            line += [
                ":",
                names[what][at] if at != "*" and names[what] and rng.random() < 0.7 else at,
            ]
        lines.append([*line, *([word] if word else np.ravel(values))])

    for head in rng.choices("TOR", k=rng.randint(0, 14)):
        shape = tables[head].shape
        depth = rng.randint(1 + (head == "R"), len(shape))
        place, free = [rng.choice(["*", rng.randrange(n)]) for n in shape[:depth]], shape[depth:]
        if head == "R":
            enter(head, place, np.reshape(rng.choices([0, -2, 5], k=int(np.prod(free))), free))
        elif not free:
            enter(head, place, rng.choice([0, 0.25]))
        else:
            forms = [(chances(*free), None), (1 / free[-1], "uniform")]
            if head == "T":
                forms.append((start, "reset") if depth == 2 else (np.eye(free[0]), "identity"))
            enter(head, place, *rng.choice(forms))
    for head in "TO":  # Mend the rows that do not sum to 1, by one entry where that can be done.
        for row in np.argwhere(abs(tables[head].sum(axis=2) - 1) > 1e-13).tolist():
            cells = tables[head][tuple(row)]
            if cells[1:].sum() <= 1:
                enter(head, [*row, 0], 1 - cells[1:].sum())
            else:
                enter(head, row, chances(len(cells)))
    means = sign * np.einsum("asn,ano,asno->as", *tables.values())
    return [str(word) for line in lines for word in line], tables["T"], tables["O"], means


def check_reading(seed, path):
    words, moves, sights, means = random_file(seed)
    rng = random.Random(seed)
    gaps = [" ", "\t", "\n", "\r\n", " # T: ñ\n"]
    model = parse_pomdp("".join(w + rng.choice(gaps + [""] * (w == ":")) for w in words))
    assert np.allclose(model.transitions.toarray().ravel(), moves.ravel())
    assert np.allclose(model.emissions.toarray().ravel(), sights.ravel())
    assert np.allclose(model.rewards, means)
    write_pomdp(model, path)
    again = read_pomdp(path)
    assert all(map(np.array_equal, model.dynamics, again.dynamics))
    for field in ("start", "states", "actions", "observations"):
        assert np.array_equal(getattr(model, field), getattr(again, field))


def check_damage(seed):
    """Whether the damaged file was still a model."""
    words, rng = random_file(seed)[0], random.Random(seed)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(words))
        words[at : at + rng.choice([0, 1, 1, 3, 999])] = [rng.choice(rng.choice([ODD, words]))]
    try:
        model = parse_pomdp(text := "\n".join(words))
    except ModelError as error:
        assert 1 <= int(re.match(r"<text>:(\d+): ", str(error))[1]) <= text.count("\n") + 1
        return False
    assert np.allclose(model.transitions.sum(axis=1), 1)
    assert np.allclose(model.emissions.sum(axis=1), 1)
    assert np.isclose(model.start.sum(), 1) and np.isfinite(model.rewards).all()
    return True


def test_random_files_read_as_meant_and_round_trip(tmp_path, monkeypatch):
    for module in (entries, rewards):
        monkeypatch.setattr(module, "CHUNK", 16)
    for seed in range(80):
        check_reading(seed, tmp_path / "model.pomdp")


def test_damaged_files_give_a_valid_model_or_a_line():
    assert {check_damage(seed) for seed in range(400)} == {True, False}
