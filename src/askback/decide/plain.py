"""A policy in plain Python, which sees one turn of one call at a time, by name."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from askback.decide.view import Register, View
from askback.domain.plugins import require_method, run_theirs
from askback.errors import InputError
from askback.numerics.kernel import Ints
from askback.track.layout import REQUIRED, UNUSED, Layout
from askback.track.records import MOVES, NONE, Grounding, Move
from askback.track.tracker import Tracker


class Choice(NamedTuple):
    """A move, such as `("confirm", "origin")`. One about the whole call has no slot."""

    name: str
    slot: str | None = None

    def __str__(self) -> str:
        return f"{self.name}({self.slot or ''})"


class SlotView(NamedTuple):
    probability: float  # Of the likeliest value,
    runner_up: float  # and of the next.
    unsaid: float
    held: bool  # The likeliest value is likely enough to act on.
    grounding: str  # "unheard", "heard", "echoed" or "confirmed".
    required: bool
    requests: int  # Both since the last answer.
    checks: int


def choices_of(layout: Layout) -> dict[int, Choice]:
    """Every move, by the number that the kernels give it."""
    return {
        place * MOVES + move: Choice(move.name.lower(), slot)
        for place, slot in enumerate((*layout.slots, None))
        for move in Move
        if (move <= Move.RELAX) == (slot is not None)
    }


@dataclass
class PolicyTurn:
    """What a policy in plain Python is given. It is valid only until `choose` returns."""

    moves: tuple[Choice, ...]  # Those allowed now.
    random: np.random.Generator
    _layout: Layout
    _view: View
    _register: Register
    _b: int

    @property
    def number(self) -> int:
        """How many turns the caller has taken."""
        return self._count("turn")

    @property
    def task(self) -> str:
        return self._layout.tasks[self._count("task")]

    @property
    def matches(self) -> int | None:
        """How many rows match; None until the data can be searched."""
        return None if self._count("matches") == NONE else self._count("matches")

    @property
    def last(self) -> Choice:
        move = Move(self._count("move"))
        slot = self._layout.slots[self._count("subject")] if move <= Move.RELAX else None
        return Choice(move.name.lower(), slot)

    @cached_property
    def slots(self) -> dict[str, SlotView]:
        """Those of the task in hand."""
        row, needs = self._register.slots[self._b], self._layout.rules["need"][self._count("task")]
        fields = ("prob", "unsaid", "held", "grounding", "requests", "checks")
        columns = (row[field].tolist() for field in fields)
        return {
            name: SlotView(
                p[0], p[1], unsaid, held != NONE, _GROUNDINGS[grounding], need == REQUIRED, *counts
            )
            for name, need, p, unsaid, held, grounding, *counts in zip(
                self._layout.slots, needs.tolist(), *columns, strict=False
            )
            if need != UNUSED
        }

    @cached_property
    def features(self) -> dict[str, float]:
        """What the learned policy sees of the whole call."""
        call = self._view.calls[self._b]
        return dict(zip(call.dtype.names, call.item(), strict=True))

    def _count(self, field: str) -> int:
        return int(self._register.calls[field][self._b])


_GROUNDINGS = {grounding.value: grounding.name.lower() for grounding in Grounding}


class PlainPolicy:
    """Asks `theirs.choose(turn)` wherever more than one move is allowed."""

    def __init__(
        self, theirs: Any, layout: Layout, tracker: Tracker, random: np.random.Generator
    ) -> None:
        require_method(theirs, "choose")
        if isinstance(theirs, type):
            theirs = run_theirs(f"{theirs.__name__}()", theirs)
        self.tracker, self._theirs, self._layout, self._random = tracker, theirs, layout, random
        self._name, self._choices = f"{type(theirs).__name__}.choose", choices_of(layout)

    def choose(self, view: View) -> Ints:
        assert view.register
        chosen = np.zeros(len(view.calls), np.int32)
        for b in np.flatnonzero(view.allowed.any(axis=1)).tolist():
            allowed = {
                self._choices[place * MOVES + move]: place * MOVES + move
                for place, bits in enumerate(view.allowed[b].tolist())
                for move in range(bits.bit_length())
                if bits >> move & 1
            }
            turn = PolicyTurn(tuple(allowed), self._random, self._layout, view, view.register, b)
            chosen[b] = allowed[self._ask(turn) if len(allowed) > 1 else turn.moves[0]]
        return chosen

    def _ask(self, turn: PolicyTurn) -> Choice:
        moves = turn.moves
        answer = run_theirs(self._name, self._theirs.choose, turn)
        choice = (answer, None) if isinstance(answer, str) else answer
        named = isinstance(choice, tuple) and all(isinstance(part, str | None) for part in choice)
        if not named or choice not in moves:
            raise InputError(
                f"{self._name} returned {answer!r:.80} at turn {turn.number}; "
                f"return one of turn.moves, which were {', '.join(map(str, moves))}"
            )
        return Choice(*choice)
