"""A call as a state of a small MDP, whatever the number of its slots (Young §6.2).

The state counts slots by status instead of listing them, and an action is a kind of move, made
about the slot that needs it most. A state's key holds its actions as its lowest bits.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from askback.decide.view import View
from askback.numerics.kernel import Doubles, Ints, Record, Records, kernel, subkernel
from askback.track.records import MOVES, Grounding, Move

Keys = NDArray[np.int64]

# An action is a Move, or one of these, which are about another kind of slot than their move is.
ASK_AGAIN = MOVES  # REQUEST a value that is held.
ECHO_AND_ASK_AGAIN = MOVES + 1  # IMPLICIT, likewise.
CHECK_UNHELD = MOVES + 2  # CONFIRM a value that was perhaps not said.
ACTIONS = MOVES + 3
ACTION_BITS = 24

# The confidences from which a value is medium and high.
THREE_LEVELS = (0.7, 0.88)
TWO_LEVELS = (0.8, 0.8)


class Summary(NamedTuple):
    keys: Keys  # (batch,)
    choices: Ints  # (batch, actions): each as `place * MOVES + move`.


def summarise(view: View, levels: tuple[float, float]) -> Summary:
    assert view.register is not None
    keys = np.zeros(len(view.calls), np.int64)
    choices = np.zeros((len(keys), ACTIONS), np.int32)
    grounding = view.register.slots["grounding"]
    _summarise(view.calls, view.slots, grounding, view.allowed, *levels, keys, choices)
    return Summary(keys, choices)


def masks_of(keys: Keys) -> Ints:
    return (keys & (1 << ACTION_BITS) - 1).astype(np.int32)


@kernel
def action_of(move: int, held: bool) -> int:
    if move == Move.REQUEST and held:
        return ASK_AGAIN
    if move == Move.IMPLICIT and held:
        return ECHO_AND_ASK_AGAIN
    return CHECK_UNHELD if move == Move.CONFIRM and not held else move


@kernel
def _summarise(
    calls: Records,
    slots: Records,
    grounding: NDArray[np.int8],
    allowed: Ints,
    medium: float,
    high: float,
    keys: Keys,
    choices: Ints,
) -> None:
    needs = np.zeros(ACTIONS)
    for b in range(len(calls)):
        mask = _list_actions(slots[b], allowed[b], needs, choices[b])
        if mask:
            state = _slot_state(slots[b], grounding[b], allowed[b], medium, high)
            keys[b] = _with_call_state(state, calls[b]) << ACTION_BITS | mask


@subkernel
def _list_actions(slots: Records, allowed: Ints, needs: Doubles, choices: Ints) -> int:
    mask, whole = 0, len(slots)
    for place in range(whole + 1):
        for move in range(MOVES if allowed[place] else 0):
            if allowed[place] >> move & 1:
                action = move if place == whole else action_of(move, slots[place].held > 0)
                need = 0.0 if place == whole else _need(slots[place], action)
                if not mask >> action & 1 or need > needs[action]:
                    needs[action], choices[action] = need, place * MOVES + move
                mask |= 1 << action
    return mask


@subkernel
def _need(slot: Record, action: int) -> float:
    if action == Move.REQUEST or action == Move.IMPLICIT:
        return float(4 * slot.required + 2 * slot.other - slot.requests)
    return float(slot.first if action == CHECK_UNHELD else -slot.first)


@subkernel
def _slot_state(
    slots: Records, grounding: NDArray[np.int8], allowed: Ints, medium: float, high: float
) -> int:
    """How many known values are unconfirmed at each level: none, one, or more."""
    lows = mediums = highs = 0
    overlooked = False
    for s in range(len(slots)):
        if not allowed[s] >> Move.CONFIRM.value & 1:
            continue
        confidence = slots[s].first
        if not slots[s].held:
            overlooked |= confidence > 0.3
        elif confidence < medium:
            lows += 1
        elif confidence < high:
            mediums += 1
        else:
            highs += grounding[s] != Grounding.CONFIRMED
    return ((min(lows, 2) * 3 + min(mediums, 2)) * 2 + min(highs, 1)) * 2 + overlooked


@subkernel
def _with_call_state(state: int, call: Record) -> int:
    state = state * 3 + (call.missing > 0) + (call.missing > 0.5)
    state = state * 3 + (2 if call.is_form else call.form_ahead > 0)
    state = state * 2 + (call.open > 0 and call.matches > 0.45)
    state = state * 2 + (call.repeats > 0)
    state = state * 2 + (call.told > 0 and not call.is_form)
    return int(state)
