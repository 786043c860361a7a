"""What the tracker assumes about callers and the line."""

from askback.numerics.kernel import Record, kernel, subkernel
from askback.track.records import Line, Move, Voiced

# Errors favour a few sound-alikes, so hearing a value twice is as telling as one in this many.
RIVALS = 8.0
# A caller who was not asked is not much likelier to repeat a value than to change it.
RIVALS_UNASKED = 2.0
# That a value which the caller gives replaces their goal, rather than restates it.
CHANGE_IF_ASKED, CHANGE_IF_UNASKED, CHANGE_IF_ANSWERED, CHANGE_IF_TYPED = 0.15, 0.4, 0.7, 0.9
# That a caller no longer wants a value that was right, given that they say no to it.
CHANGE_ON_NO = 0.1
# That a caller objects to a wrong value said in passing.
NOTICE = 0.7
# That a misheard value was at least about the slot that it was heard for.
SLOT_SURVIVES = 0.6
UNSCORED_NOISE = 0.15  # Until the call shows otherwise.
LEAST_ERROR = 0.002


@kernel
def assumed_confidence(rank: int, doubt: float) -> float:
    """The confidence of a hypothesis that came without one."""
    noise = UNSCORED_NOISE + doubt
    return 1.0 - noise if rank == 0 else noise * 0.35 * 0.5 ** (rank - 1)


@subkernel
def item_error(call: Record, missing: float, count: int) -> float:
    """That one of a reading's items is wrong, when the list lacks the truth with `missing`."""
    if call.line == Line.SCORED:
        missing += (1.0 - missing) * max(call.doubt, 0.0)
    # A wrong reading is mostly right: one item is off, and sometimes its neighbours.
    return max(missing * (0.7 + 0.3 * count) / max(count, 1), LEAST_ERROR)


@subkernel
def change_rate(call: Record, slot: Record, asked: bool) -> float:
    if call.line == Line.TYPED:
        return CHANGE_IF_TYPED
    if asked:
        return CHANGE_IF_ASKED
    answered = call.told or call.move == Move.RECAP or slot.voiced == Voiced.ECHOED
    return CHANGE_IF_ANSWERED if answered else CHANGE_IF_UNASKED


@subkernel
def learn_noise(call: Record, confidence: float, surprise: float) -> None:
    """`surprise` is how far a check failed more than the belief expected."""
    if call.line != Line.TYPED:
        call.doubt = min(max(call.doubt + 0.2 * surprise, -0.08), 0.3)
    call.noise += (1.0 - confidence - call.noise) / min(call.turn, 8)
