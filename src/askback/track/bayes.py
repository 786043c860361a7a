"""The default tracker: a Bayesian update of each slot from a whole N-best list.

Each reading conditions a copy of the belief. Its confidence times its fit is its posterior, and
the new belief is the mixture of the copies. So the context rescores the list, and a no to several
values falls on the ones in doubt.
"""

from dataclasses import dataclass, field

import numpy as np

from askback.numerics.kernel import Floats, Ints, Record, Records, kernel, subkernel
from askback.track.candidates import admit, place_of, rank
from askback.track.error_model import default_model, expect_value, item_error
from askback.track.evidence import (
    OTHER,
    STATES,
    UNSAID,
    allow_change,
    hear_denial,
    hear_value,
    scale,
    weigh,
)
from askback.track.intents import CORRECTS, INFORMS, NO, YES, contests, no_applies_to, stance_of
from askback.track.records import CANDIDATES, MISSED, NONE, Said, Voiced


@dataclass(frozen=True)
class BayesTracker:
    model: Records = field(default_factory=default_model)

    def __call__(self, calls: Records, slots: Records, heard: Records) -> None:
        _track(self.model, calls, slots, heard)


@kernel
def _track(model: Records, calls: Records, slots: Records, heard: Records) -> None:
    beliefs = np.empty((heard.shape[1], slots.shape[1], STATES), np.float32)
    pinned = np.empty(slots.shape[1], np.int32)
    for b in range(len(calls)):
        if not calls[b].ended and heard[b, 0].confidence > 0:
            _list_values(model[calls[b].line].rivals, slots[b], heard[b], pinned)
            _update(model[calls[b].line], calls[b], slots[b], heard[b], beliefs, pinned)


@subkernel
def _list_values(rivals: float, slots: Records, readings: Records, pinned: Ints) -> None:
    """Give a place to each value in play. Slots left with no pin are untouched by this turn."""
    for s in range(len(slots)):
        slot = slots[s]
        pinned[s] = 0
        if slot.voiced != Voiced.NOT:
            unheard = place_of(slot, slot.stated) == NONE
            if unheard and slot.voiced == Voiced.ECHOED:
                # Letting a row's own values pass does not make them the caller's.
                slot.voiced, slot.stated = Voiced.NOT, NONE
                continue
            for value in (slot.stated, slot.rival):
                if value != NONE:
                    pinned[s] = admit(slot, value, 1.0, rivals, pinned[s])
            if unheard and slot.stated != NONE:  # The agent's own suggestion.
                slot.prob[place_of(slot, slot.stated)] += slot.unsaid / rivals
                slot.unsaid -= slot.unsaid / rivals
    for r in range(len(readings)):
        reading = readings[r]
        for i in range(reading.count if reading.confidence > 0 else 0):
            if reading.kind[i] <= Said.DENY:
                s, value = reading.slot[i], reading.value[i]
                if value != MISSED:
                    pinned[s] = admit(slots[s], value, reading.confidence, rivals, pinned[s])
                pinned[s] |= 1 << CANDIDATES


@subkernel
def _update(
    model: Record, call: Record, slots: Records, readings: Records, beliefs: Floats, pinned: Ints
) -> None:
    count, listed = 0, 0.0
    while count < len(readings) and readings[count].confidence > 0:
        listed += readings[count].confidence
        count += 1
    total = 0.0
    for r in range(count):
        for s in range(len(slots)):
            if pinned[s]:
                for k in range(CANDIDATES):
                    beliefs[r, s, k] = slots[s].prob[k]
                beliefs[r, s, OTHER], beliefs[r, s, UNSAID] = slots[s].other, slots[s].unsaid
        error = item_error(model, call, 1.0 - listed, readings[r].count)
        fit = _hear_values(model, call, slots, readings[r], beliefs[r], error)
        fit *= _hear_verdict(model, call, slots, readings[r], beliefs[r], error)
        if model.context != 1:
            fit **= model.context
        readings[r].posterior = max(readings[r].confidence * fit, 1e-30)
        total += readings[r].posterior
    for r in range(count):
        readings[r].posterior /= total
    for s in range(len(slots)):
        if pinned[s]:
            mixed = beliefs[0, s]
            scale(mixed, readings[0].posterior)
            for r in range(1, count):
                weight = readings[r].posterior
                for k in range(STATES):
                    mixed[k] += weight * beliefs[r, s, k]
            _store(slots[s], mixed)
            rank(slots[s], call.turn + 1)


@subkernel
def _store(slot: Record, belief: Floats) -> None:
    total = np.float32(0)
    for k in range(STATES):
        total += belief[k]
    scale(belief, 1 / float(total))  # Rounding errors would otherwise grow from turn to turn.
    for k in range(CANDIDATES):
        slot.prob[k] = belief[k]
    slot.other, slot.unsaid = belief[OTHER], belief[UNSAID]


@subkernel
def _hear_values(
    model: Record, call: Record, slots: Records, reading: Record, beliefs: Floats, error: float
) -> float:
    fit = 1.0 if reading.count else float(model.chatter)
    for i in range(reading.count):
        if reading.kind[i] == Said.INFORM:
            s = reading.slot[i]
            place, expected = (
                place_of(slots[s], reading.value[i]),
                expect_value(model, call, slots[s], s),
            )
            fit *= hear_value(beliefs[s], place, error, model.slot_survives, expected)
    for i in range(reading.count):
        if reading.kind[i] == Said.DENY:
            place = place_of(slots[reading.slot[i]], reading.value[i])
            if place != NONE:
                fit *= hear_denial(beliefs[reading.slot[i]], place, error, model.change_on_no)
    return fit


@subkernel
def _hear_verdict(
    model: Record, call: Record, slots: Records, reading: Record, beliefs: Floats, error: float
) -> float:
    """Apply a yes, a no, or the lack of an objection, to the values that the agent stated."""
    stance = stance_of(slots, reading)
    flip = error / 4.0 + model.slip
    fit = 1.0
    if stance & NO:
        fit *= _hear_no(model, slots, beliefs, no_applies_to(call, slots, stance), flip, stance)
    for s in range(len(slots)):
        slot = slots[s]
        if slot.voiced == Voiced.CHECKED and stance & YES:
            # "Yes, but to York" is no yes to the value that it replaces.
            if not contests(reading, s, slot.stated):
                fit *= weigh(beliefs[s], place_of(slot, slot.stated), 1.0, flip)
        elif slot.voiced == Voiced.PROPOSED and stance & YES:
            if not contests(reading, s, slot.rival):
                hear_value(beliefs[s], place_of(slot, slot.rival), flip, 0.0, (1.0, 1.0, 1.0))
        elif slot.voiced == Voiced.ECHOED and reading.count:
            if not stance & (NO | CORRECTS):
                missed = 1.0 - model.notice * (1.0 - error)
                fit *= weigh(beliefs[s], place_of(slot, slot.stated), 1.0, missed)
    # Out of context, a yes and a no are about as likely as each other.
    return 2.0 * fit if stance & (YES | NO) else fit


@subkernel
def _hear_no(
    model: Record, slots: Records, beliefs: Floats, voiced: int, flip: float, stance: int
) -> float:
    """At least one of the values voiced in this way is wrong; of a choice, both are."""
    among = 0
    for s in range(len(slots)):
        among += voiced != Voiced.NOT and slots[s].voiced == voiced
    if among == 0:
        return 0.5
    if among > 1:  # All may be right and the caller have changed their mind; who knows about which?
        flip += model.change_on_no
    all_right = 1.0
    for s in range(len(slots)):
        if slots[s].voiced == voiced:
            place = place_of(slots[s], slots[s].stated)
            if among == 1 and not stance & CORRECTS:
                allow_change(beliefs[s], place, model.change_on_no)
            all_right *= max(beliefs[s, place], 1e-6)
    for s in range(len(slots)):
        if slots[s].voiced == voiced:
            place = place_of(slots[s], slots[s].stated)
            rest_right = min(all_right / max(beliefs[s, place], 1e-6), 1.0)
            weigh(beliefs[s], place, 1.0 - rest_right * (1.0 - flip), 1.0)
            if voiced == Voiced.CHOICE and not stance & INFORMS:
                weigh(beliefs[s], place_of(slots[s], slots[s].rival), flip, 1.0)
    return 1.0 - all_right * (1.0 - flip)
