"""The belief's confidences (Torres §8): which value to check, and which moves must wait for it."""

import numpy as np

from askback.decide.view import View
from askback.numerics.kernel import Flags, Ints
from askback.track.records import MOVES, NONE, Move

ACCEPT = 0.7  # A value below this is checked before an answer rests on it.
ACCEPT_IN_FORM = 0.5  # The same, where a recap is still to come.
UNHELD = 0.35  # So is a value above this that was perhaps not said at all.
REJECT = 0.45  # One below this is asked for again.
RIVAL = 0.3  # A runner-up above this is offered as a choice.

_CHECKS = 1 << Move.CONFIRM | 1 << Move.SELECT | 1 << Move.REVIEW
_REQUESTS = 1 << Move.REQUEST | 1 << Move.IMPLICIT
_RESULTS = 1 << Move.OFFER | 1 << Move.NOMATCH | 1 << Move.RELAX | 1 << Move.RECAP


def weigh_doubts(view: View) -> tuple[Ints, Ints]:
    """The allowed moves that the confidences leave open, and each call's check, or NONE."""
    calls, slots, allowed = view.calls, view.slots, view.allowed
    whole, rows = slots.shape[1], np.arange(len(calls))
    first, held, disputed = slots["first"], slots["held"] > 0, calls["disputed"] > 0
    in_form = calls["is_form"] > 0
    accept = np.where(in_form | (calls["form_ahead"] > 0), ACCEPT_IN_FORM, ACCEPT)[:, None]
    low = np.where(held, (first < accept) | disputed[:, None], first > UNHELD)
    doubtful = low & _has(allowed[:, :whole], Move.CONFIRM)
    weakest = np.where(doubtful, first + ~held, np.inf).argmin(axis=1)
    slot, moves = slots[rows, weakest], allowed[rows, weakest]
    check = np.select(
        [
            (doubtful & held).sum(axis=1) * _has(allowed[:, whole], Move.REVIEW) > 1,
            ~doubtful.any(axis=1),
            _has(moves, Move.SELECT) & (slot["second"] > RIVAL),
            _has(moves, Move.REQUEST) & (slot["first"] < REJECT),
        ],
        [
            whole * MOVES + Move.REVIEW,
            np.where(disputed & _has(allowed[:, whole], Move.ASK), whole * MOVES + Move.ASK, NONE),
            weakest * MOVES + Move.SELECT,
            weakest * MOVES + Move.REQUEST,
        ],
        weakest * MOVES + Move.CONFIRM,
    )
    # No check is open but that one, and no result until it has been made.
    menu = allowed & ~_CHECKS
    menu[:, :whole][held] &= ~_REQUESTS
    menu[_has(menu, Move.IMPLICIT)] &= ~(1 << Move.REQUEST)  # Echo what is less than sure.
    menu[~in_form, whole] &= ~(1 << Move.RECAP)
    menu[check != NONE] &= ~_RESULTS
    # Where that leaves nothing to say, the rules know of a doubt that these thresholds do not.
    idle = (check == NONE) & ~menu.any(axis=1)
    menu[idle] = allowed[idle]
    return menu, check.astype(np.int32)


def _has(moves: Ints, move: Move) -> Flags:
    found: Flags = moves & 1 << move != 0
    return found
