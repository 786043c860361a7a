"""Tracking accuracy: whether the agent holds just what the caller has said they want."""

from askback.numerics.kernel import Record, Records, kernel, subkernel
from askback.track.records import ANY, TASK_SLOT, Grounding


@kernel
def count_tracked(calls: Records, slots: Records, wishes: Records) -> int:
    """Of the calls that have not ended, how many have every slot right."""
    count = 0
    for b in range(len(calls)):
        right = not calls[b].ended
        for s in range(slots.shape[1] if right else 0):
            # Saying nothing of the task means the first one; of any other slot, not minding.
            right &= _is_right(slots[b, s], wishes[b, s], 1 if s == TASK_SLOT else ANY)
        count += right
    return count


@subkernel
def _is_right(slot: Record, wish: Record, unsaid: int) -> bool:
    said = wish.told > 0 or slot.grounding == Grounding.CONFIRMED
    return bool(max(slot.held, unsaid) == max(wish.value if said else unsaid, unsaid))
