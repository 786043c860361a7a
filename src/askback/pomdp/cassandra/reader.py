"""Read a `.pomdp` file. Every error in it names a line."""

import io
from collections.abc import Iterable
from difflib import get_close_matches
from os import PathLike
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from askback.errors import ModelError
from askback.numerics.kernel import Doubles
from askback.pomdp import checks
from askback.pomdp.cassandra.entries import ANY, Entries
from askback.pomdp.cassandra.rewards import SEEN, mean_rewards
from askback.pomdp.cassandra.words import END, Words, is_count, is_number, number, shown
from askback.pomdp.model import Pomdp

MOST_BYTES = 200 * 2**20
_SETS = ("states", "actions", "observations")
_AXES = {
    "T": ("actions", "states", "states"),
    "O": ("actions", "states", "observations"),
    "R": ("actions", "states", "states", "observations"),
}
_CHANCES = (0, 1 + checks.ROUNDING)
_REWARDS = (-checks.MOST_REWARD, checks.MOST_REWARD)
_MOST_COMPARED = 5_000  # Names, in looking for the one that was meant.


def read_pomdp(path: str | PathLike[str]) -> Pomdp:
    try:
        size = Path(path).stat().st_size  # A pipe's is 0.
        with Path(path).open("rb") as file:
            data = b"" if size > MOST_BYTES else file.read(size or MOST_BYTES + 1)
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror}") from None
    if max(size, len(data)) > MOST_BYTES:
        raise ModelError(f"{path} is larger than the limit of {MOST_BYTES // 2**20} MB")
    if b"\0" in data:
        raise ModelError(f"{path} is not UTF-8 text; save it again with the encoding UTF-8")
    # Old files have comments in other encodings.
    return _Reader(io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "replace")).read(str(path))


def parse_pomdp(text: str) -> Pomdp:
    return _Reader(io.StringIO(text, newline=None)).read("<text>")


class _Reader:
    def __init__(self, lines: Iterable[str]) -> None:
        self.words = Words(lines)
        self.declared: dict[str, int] = {}  # The line of each statement that may come only once.
        self.numbers: dict[str, dict[str, int]] = {}  # Of each set's names.
        self.tables: dict[str, Entries] = {}
        self.discount, self.sign = 0.0, 1.0
        self.start: Doubles | None = None
        self.has_reset = False

    def read(self, source: str) -> Pomdp:
        try:
            while self.words.next != END:
                self._statement(self.words.head())
            return self._model()
        except ModelError as error:
            raise ModelError(f"{source}:{self.words.line}: {error}") from None

    def _statement(self, head: str) -> None:
        if head in _AXES:
            self._entry(head)
            return
        if (key := head.split()[0]) in self.declared:
            raise ModelError(f"{key} was already given on line {self.declared[key]}")
        self.declared[key] = self.words.line
        if head == "discount":
            self.discount = checks.discount(number(self.words.take()))
        elif head == "values":
            if (word := self.words.take()) not in ("reward", "cost"):
                raise ModelError(f"values must be reward or cost, not {shown(word)}")
            self.sign = -1.0 if word == "cost" else 1.0
        elif head in _SETS:
            self._declare(head)
        else:
            self.start = self._start(head)

    def _declare(self, what: str) -> None:
        listed = self.words.listed(checks.MOST_NAMES)
        counted = len(listed) == 1 and is_count(listed[0])
        size = int(listed[0]) if counted else len(listed)
        checks.count(what, size)
        if other := self.numbers.get({"states": "actions", "actions": "states"}.get(what, "")):
            checks.count("pairs of an action and a state", size * len(other), checks.MOST_ROWS)
        for place, name in enumerate(() if counted else listed):
            if "\ufffd" in name:
                raise ModelError(f"{shown(name)} is not UTF-8; save the file with that encoding")
            if name in ("*", ":") or (is_number(name) and name != str(place)):
                raise ModelError(f"{what} takes one count, or names; {shown(name)} is no name")
        names = checks.names(what, None if counted else listed, size)
        self.numbers[what] = {name: place for place, name in enumerate(names)}

    def _need(self, *keys: str, before: str) -> None:
        for key in keys:
            if key not in self.declared:
                raise ModelError(f"'{key}:' must come before {before}")

    def _index(self, what: str, word: str) -> int:
        known = self.numbers[what]
        if (place := known.get(word)) is not None:
            return place
        if word == "*":
            return ANY
        if is_count(word) and int(word) < len(known):
            return int(word)
        hint = f"they are numbered 0 to {len(known) - 1}"
        if not is_number(word) and len(known) <= _MOST_COMPARED:
            for close in get_close_matches(word, known, n=1):
                hint = f"did you mean {shown(close)}?"
        raise ModelError(f"{shown(word)} is not one of the {what}; {hint}")

    def _start(self, head: str) -> Doubles | None:
        self._need("states", before="'start:'")
        if self.has_reset:
            raise ModelError("'start:' must come before 'reset'")
        n_states = len(self.numbers["states"])
        if not (listed := self.words.listed(checks.MOST_NAMES)):
            raise ModelError(f"{head} is empty")
        if head == "start":
            if listed == ["uniform"]:
                return None
            one_state = len(listed) == 1 and is_count(listed[0]) and (n_states, *listed) != (1, "1")
            if is_number(listed[0]) and not one_state:
                if len(listed) != n_states:
                    raise ModelError(f"start needs {n_states:,} numbers, but has {len(listed):,}")
                return checks.belief("start", [number(w, *_CHANCES) for w in listed], n_states)
        places = [self._index("states", word) for word in listed]
        chosen = np.isin(np.arange(n_states), places) | (ANY in places)
        if head == "start exclude":
            chosen = ~chosen
        if not chosen.any():
            raise ModelError("start excludes every state")
        return np.asarray(chosen / chosen.sum())

    def _table(self, head: str) -> Entries:
        if head not in self.tables:
            self._need(*_SETS, before=f"'{head}:'")
            shape = (len(self.numbers[what]) for what in _AXES[head])
            self.tables[head] = Entries(*shape, expands=head != "R")
        return self.tables[head]

    def _entry(self, head: str) -> None:
        words, table, axes = self.words, self._table(head), _AXES[head]
        place = [self._index(axes[0], words.take())]
        while len(place) < len(axes) and words.skip(":"):
            place.append(self._index(axes[len(place)], words.take()))
        limits = _REWARDS if head == "R" else _CHANCES
        free = table.shape[len(place) :]
        if not free:
            table.add(place, next(words.numbers(1, *limits)), words.line)
            return
        if len(free) > 2:
            raise ModelError("'R:' needs an action and a state, then a matrix, a row or a number")
        whole = place + [ANY] * len(free)
        if head != "R" and words.skip("uniform"):
            table.add(whole, 1 / free[-1], words.line)
            return
        table.add(whole, 0, words.line)  # A row or a matrix replaces all that was there.
        if head != "R" and words.skip("identity"):
            if len(free) != 2 or free[0] != free[1]:
                raise ModelError("identity stands only for a whole, square matrix")
            for state in range(free[0]):
                table.add([*place, state, state], 1, words.line)
        elif words.skip("reset"):
            if head != "T" or len(free) != 1:
                raise ModelError("reset stands only for a row, as in 'T: action : state reset'")
            self.has_reset = True
            start = checks.belief("start", None, free[0]) if self.start is None else self.start
            for state in np.flatnonzero(start).tolist():
                table.add([*place, state], start[state], words.line)
        else:
            size = free[0] * free[1] if len(free) == 2 else free[0]
            for n, value in enumerate(words.numbers(size, *limits)):
                if value:
                    cell = divmod(n, free[1]) if len(free) == 2 else (n,)
                    table.add([*place, *cell], value, words.line)

    def _model(self) -> Pomdp:
        self._need("discount", *_SETS, before="the end of the file")
        states, actions, observations = (tuple(self.numbers[what]) for what in _SETS)
        transitions, emissions = self._chances("T"), self._chances("O")
        given = self._table("R")
        self.words.line = given.first_line_using(SEEN) or self.words.line
        rewards = self.sign * mean_rewards(given, transitions, emissions) + 0.0  # No -0.0.
        start = checks.belief("start", self.start, len(states))
        return Pomdp(
            transitions, emissions, rewards, self.discount, start, states, actions, observations
        )

    def _chances(self, head: str) -> csr_array:
        table = self._table(head)

        def blame(row: int) -> str:
            action, state = divmod(row, table.shape[1])
            self.words.line = table.last_line_of(action, state) or self.words.line
            names = list(self.numbers["actions"])[action], list(self.numbers["states"])[state]
            return f"the probabilities of {' : '.join([head, *names])!r}"

        return checks.stochastic(table.matrix(), blame)
