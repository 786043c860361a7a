"""The tracker of a form-filler: believe the top reading, and keep its confidence."""

from askback.numerics.kernel import Record, Records, kernel, subkernel
from askback.track.candidates import rank
from askback.track.intents import CORRECTS, NO, YES, contests, no_applies_to, stance_of
from askback.track.records import MISSED, NONE, Said, Voiced


@kernel
def track_one_best(calls: Records, slots: Records, heard: Records) -> None:
    for b in range(len(calls)):
        if not calls[b].ended and heard[b, 0].confidence > 0:
            for r in range(heard.shape[1]):
                heard[b, r].posterior = r == 0
            _update(calls[b], slots[b], heard[b, 0])


@subkernel
def _update(call: Record, slots: Records, reading: Record) -> None:
    stance = stance_of(slots, reading)
    rejected = no_applies_to(call, slots, stance) if stance & NO and not stance & CORRECTS else NONE
    stated = 0
    for s in range(len(slots)):
        stated += slots[s].voiced == rejected
    for s in range(len(slots)):
        slot = slots[s]
        if slot.voiced == Voiced.CHECKED and stance & YES and not contests(reading, s, slot.stated):
            _fill(call, slot, slot.stated, 1.0)
        elif slot.voiced == Voiced.PROPOSED and stance & YES:
            _fill(call, slot, slot.rival, 1.0)
        elif slot.voiced == rejected != Voiced.NOT:
            # With several values stated, it is not known which is wrong.
            _fill(call, slot, slot.stated if stated > 1 else NONE, min(slot.prob[0], 0.6))
    for i in range(reading.count):
        slot, value = slots[reading.slot[i]], reading.value[i]
        if reading.kind[i] == Said.INFORM and value == MISSED:
            _fill(call, slot, NONE, 0.0)
        elif reading.kind[i] == Said.INFORM:
            before = slot.prob[0] if slot.held == value else 0.0
            # The floor keeps a filled slot filled, however low its confidence.
            _fill(call, slot, value, max(1.0 - (1.0 - before) * (1.0 - reading.confidence), 0.35))
        elif reading.kind[i] == Said.DENY and slot.held == value:
            _fill(call, slot, NONE, 0.0)


@subkernel
def _fill(call: Record, slot: Record, value: int, probability: float) -> None:
    slot.value[0] = value
    slot.prob[0] = 0.0 if value == NONE else probability
    slot.other, slot.unsaid = 1.0 - slot.prob[0], 0.0
    rank(slot, call.turn + 1)
