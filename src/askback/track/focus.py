"""DSTC2's focus baseline: new evidence for a slot crowds out the old, in proportion to its weight.

As in the challenge, a yes counts as saying the checked value, and a no changes nothing.
"""

from askback.numerics.kernel import Record, Records, kernel, subkernel
from askback.track.candidates import admit, place_of, rank
from askback.track.intents import YES, stance_of
from askback.track.records import CANDIDATES, MISSED, NONE, Said, Voiced

_COUNTLESS = 1e30  # So many rivals that a new value takes no share of `other`.


@kernel
def track_focus(calls: Records, slots: Records, heard: Records) -> None:
    for b in range(len(calls)):
        if calls[b].ended or heard[b, 0].confidence == 0:
            continue
        count, listed = 0, 0.0
        while count < heard.shape[1] and heard[b, count].confidence > 0:
            listed += heard[b, count].confidence
            count += 1
        for r in range(count):
            heard[b, r].posterior = heard[b, r].confidence / listed
        for s in range(slots.shape[1]):
            _update(slots[b], s, heard[b, :count], max(listed, 1.0), calls[b].turn + 1)


@subkernel
def _update(slots: Records, s: int, readings: Records, total: float, turn: int) -> None:
    slot, evidence = slots[s], 0.0
    for r in range(len(readings)):
        if _value_given(slots, s, readings[r]) != NONE:
            evidence += readings[r].confidence / total
    if evidence == 0:
        return
    kept, pinned = max(1.0 - evidence, 0.0), 0
    slot.other, slot.unsaid = kept * slot.other, kept * slot.unsaid
    for k in range(CANDIDATES):
        slot.prob[k] *= kept
    for r in range(len(readings)):
        value, weight = _value_given(slots, s, readings[r]), readings[r].confidence / total
        if value != NONE and value != MISSED:
            pinned = admit(slot, value, weight, _COUNTLESS, pinned)
        if value != NONE and place_of(slot, value) != NONE:
            slot.prob[place_of(slot, value)] += weight
        elif value != NONE:
            slot.other += weight
    rank(slot, turn)


@subkernel
def _value_given(slots: Records, s: int, reading: Record) -> int:
    for i in range(reading.count):
        if reading.kind[i] == Said.INFORM and reading.slot[i] == s:
            return int(reading.value[i])
    asked = slots[s].voiced == Voiced.CHECKED or slots[s].voiced == Voiced.PROPOSED
    if asked and stance_of(slots, reading) & YES:
        return int(slots[s].stated if slots[s].voiced == Voiced.CHECKED else slots[s].rival)
    return NONE
