"""Write a model as a `.pomdp` file that other solvers read too."""

import re
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

import numpy as np

from askback.drafting import drafted
from askback.pomdp.cassandra.words import HEADS
from askback.pomdp.model import Pomdp

_RESERVED = {*HEADS, "uniform", "identity", "reset", "include", "exclude", "reward", "cost"}


def write_pomdp(model: Pomdp, path: str | PathLike[str]) -> None:
    """Numbers keep every digit. A name that the format forbids is respelt with underscores."""
    with drafted(Path(path)) as file:
        file.writelines(f"{line}\n".encode() for line in _lines(model))


def _lines(model: Pomdp) -> Iterator[str]:
    states, actions, observations = map(_legal, (model.states, model.actions, model.observations))
    yield f"discount: {_decimal(model.discount)}"
    yield "values: reward"
    for what, names in (("states", states), ("actions", actions), ("observations", observations)):
        yield f"{what}: {len(names) if names[0] == '0' else ' '.join(names)}"
    yield f"start: {' '.join(map(_decimal, model.start))}"
    for head, table, ends in (
        ("T", model.transitions.tocoo(), states),
        ("O", model.emissions.tocoo(), observations),
    ):
        yield ""
        for row, end, chance in zip(table.row, table.col, table.data, strict=True):
            action, state = divmod(int(row), len(states))
            yield f"{head}: {actions[action]} : {states[state]} : {ends[end]} {_decimal(chance)}"
    yield ""
    for action, state in np.argwhere(model.rewards).tolist():
        reward = _decimal(model.rewards[action, state])
        yield f"R: {actions[action]} : {states[state]} : * : * {reward}"


def _decimal(value: float) -> str:
    """Without an exponent, which older readers lack."""
    return np.format_float_positional(value, trim="0")


def _legal(names: tuple[str, ...]) -> list[str]:
    if all(name == str(place) for place, name in enumerate(names)):
        return list(names)
    taken, legal = set(names), []
    for place, name in enumerate(names):
        word = re.sub(r"[^A-Za-z0-9_-]", "_", name)
        if not word[:1].isalpha() or word in _RESERVED:
            word = f"x_{word}"
        while word != name and word in taken:
            word += f"_{place}"
        taken.add(word)
        legal.append(word)
    return legal
