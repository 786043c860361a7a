"""Make a live call's move."""

import numpy as np

from askback.decide.moves import make_moves
from askback.decide.policy import Policy
from askback.decide.view import Register, View
from askback.track.records import MOVES, Move
from askback.track.sheet import Sheet


def follow(sheet: Sheet, policy: Policy) -> View:
    """Make the policy's move, and return what it saw."""
    fields = [sheet.field_names] * len(sheet.layout.tasks)
    view = View.of(Register(sheet.calls, sheet.slots, sheet.heard, fields))
    view.refresh(sheet.calls, sheet.slots, sheet.layout.rules)
    make_moves(sheet.calls, sheet.slots, sheet.layout.rules, policy.choose(view))
    return view


def force(sheet: Sheet, move: Move, slot: str | None = None) -> None:
    """Make a move that leaves a policy no choice, such as a hand-over on request."""
    place = len(sheet.place) if slot is None else sheet.place[slot]
    choices = np.array([place * MOVES + move], np.int32)
    make_moves(sheet.calls, sheet.slots, sheet.layout.rules, choices)
