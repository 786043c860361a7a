"""The policy `pomdp`: a form's two weakest slots, as a belief in a solved POMDP of two slots.

Each of the two has three values there: the likeliest, the runner-up, and any other. So the policy
is the same size for every form.
"""

from dataclasses import dataclass

import numpy as np

from askback.decide.allowed import ANSWERABLE
from askback.decide.view import View
from askback.numerics.kernel import Doubles, Flags, Floats, Ints, Records
from askback.track.records import MOVES, Move
from askback.track.tracker import Tracker

SUMMARY = (3, 3)
SLOT_MOVES = (Move.REQUEST, Move.IMPLICIT, Move.CONFIRM, Move.SELECT)
CALL_MOVES = (Move.ASK, Move.RECAP, Move.COMMIT)
# Each move that is valued, after which of the two slots it is about; 2 is the whole call.
VALUED = (*((s, move) for s in (0, 1) for move in SLOT_MOVES), *((2, move) for move in CALL_MOVES))

_SURE = (1.0, 0.0, 0.0)
_LAST_RESORT = -1e9  # An allowed move that the summary has no value for.


@dataclass(frozen=True)
class PomdpPolicy:
    vectors: Floats  # (VALUED, vectors, goals): a move's value is that of its best vector.
    tracker: Tracker

    def choose(self, view: View) -> Ints:
        choices = np.zeros(len(view.calls), np.int32)
        live = view.allowed.any(axis=1)
        choices[live] = self._choose(view.slots[live], view.allowed[live])
        return choices

    def _choose(self, slots: Records, masks: Ints) -> Ints:
        allowed = np.asarray(masks[:, :, None] >> np.arange(MOVES) & 1, bool)
        in_play, every = masks[:, :-1] > 0, np.arange(len(masks))
        beliefs = np.where(in_play[:, :, None], _summarise(slots, allowed[:, :-1]), _SURE)
        pair = np.argsort(beliefs[:, :, 0], axis=1, kind="stable")[:, :2].T
        goals = beliefs[every, pair[0], :, None] * beliefs[every, pair[1], None, :]
        goals = goals.reshape(len(masks), self.vectors.shape[2])
        places = (*pair, slots.shape[1])
        values = np.full(allowed.shape, _LAST_RESORT)
        for (s, move), vectors in zip(VALUED, self.vectors, strict=True):
            values[every, places[s], move] = (goals @ vectors.T).max(axis=1)
        echoed = in_play & (slots["held"] > slots["grounded"]) & (slots["first"] >= ANSWERABLE)
        for own, other in (pair, pair[::-1]):
            # What is echoed then lies outside the summary. It costs no turn, so it wins the tie.
            (outside,) = np.nonzero(~echoed[every, other])
            plain = values[outside, own[outside], Move.REQUEST]
            values[outside, own[outside], Move.IMPLICIT] = np.nextafter(plain, np.inf)
        scores = np.where(allowed, values, -np.inf).reshape(len(masks), masks.shape[1] * MOVES)
        return np.asarray(scores.argmax(axis=1), np.int32)


def _summarise(slots: Records, allowed: Flags) -> Doubles:
    """(calls, slots, 3): that a recap would be right, that the runner-up is, and that neither."""
    first, second, unsaid = (slots[name].astype(float) for name in ("first", "second", "unsaid"))
    spare = (slots["held"] == 0) & ~allowed[:, :, Move.REQUEST]  # Optional, and so far left out.
    first, second = np.where(spare, unsaid, first + unsaid / 3), np.where(spare, first, second)
    second = np.maximum(second, (1.0 - first) / 2)
    return np.stack([first, second, 1.0 - first - second], axis=2)
