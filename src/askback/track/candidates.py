"""Keep a slot's short list of values: admit, rank, and choose the one to act on."""

from askback.numerics.kernel import Record, Records, kernel, subkernel
from askback.track.records import CANDIDATES, NONE, Grounding

TAKEN_DOWN = 0.9  # The least that a dictated value is believed, once its exchange accepts it.


@subkernel
def place_of(slot: Record, value: int) -> int:
    for k in range(CANDIDATES):
        if slot.value[k] == value:
            return k
    return NONE


@subkernel
def admit(slot: Record, value: int, worth: float, rivals: float, pinned: int) -> int:
    """List a value, if need be in place of one less likely than `worth`.

    `pinned` has a bit for each place that this turn already uses; the new bits are returned.
    """
    place = place_of(slot, value)
    if place == NONE:
        for k in range(CANDIDATES - 1, -1, -1):
            if not pinned >> k & 1 and slot.prob[k] <= worth:
                place = k
                break
        if place == NONE:
            return pinned
        share = slot.other / rivals
        slot.other += slot.prob[place] - share
        slot.value[place], slot.prob[place] = value, share
    return pinned | 1 << place


@subkernel
def rank(slot: Record, turn: int) -> None:
    """Sort the candidates, and note a change of the held value."""
    for start in range(1, CANDIDATES):
        k = start
        while k and slot.value[k] != NONE and _outranks(slot, k):
            slot.value[k - 1], slot.value[k] = slot.value[k], slot.value[k - 1]
            slot.prob[k - 1], slot.prob[k] = slot.prob[k], slot.prob[k - 1]
            k -= 1
    # `other` is spread over many values, so a candidate need not beat all of it.
    likely = slot.prob[0] > slot.unsaid and slot.prob[0] > 0.5 * slot.other
    held = slot.value[0] if likely else NONE
    if held != slot.held:
        slot.held, slot.turn, slot.firm = held, turn, False
        slot.grounding = Grounding.HEARD if likely else Grounding.UNHEARD


@kernel
def rank_again(slots: Records, turn: int) -> None:
    """`rank` for a live call, after its probabilities were changed from Python."""
    for s in range(slots.shape[1]):
        rank(slots[0, s], turn)


@subkernel
def take_down(call: Record, slot: Record, value: int, probability: float) -> None:
    """A dictated value has been weighed in its own exchange, and replaces the slot's belief."""
    _drop_candidates(slot)
    slot.value[0], slot.prob[0] = value, min(max(probability, TAKEN_DOWN), 0.999)
    slot.other, slot.unsaid = 1.0 - slot.prob[0], 0.0
    slot.held, slot.turn, slot.grounding = value, call.turn + 1, Grounding.CONFIRMED


@kernel
def take_down_live(calls: Records, slots: Records, s: int, value: int, probability: float) -> None:
    take_down(calls[0], slots[0, s], value, probability)


@subkernel
def forget(slot: Record) -> None:
    _drop_candidates(slot)
    slot.other, slot.unsaid, slot.held, slot.grounding = 0.0, 1.0, NONE, Grounding.UNHEARD
    slot.requests = slot.checks = 0


@subkernel
def _drop_candidates(slot: Record) -> None:
    for k in range(CANDIDATES):
        slot.value[k], slot.prob[k] = NONE, 0.0


@subkernel
def _outranks(slot: Record, k: int) -> bool:
    return bool(slot.value[k - 1] == NONE or slot.prob[k] > slot.prob[k - 1])
