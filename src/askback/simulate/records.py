"""The arrays of a simulation: the data, the callers and their lines."""

from enum import IntEnum

import numpy as np

from askback.numerics.kernel import record
from askback.track.layout import MAX_SLOTS

ROW_WORDS = 8
MAX_ROWS = 64 * ROW_WORDS  # Sampled from each source; a set of them is ROW_WORDS of bits.
ALIKES = 3
HYPOTHESES = 3


class Confidences(IntEnum):
    GOOD = 0  # Calibrated.
    POOR = 1  # Too high, and only loosely tied to the truth.
    NONE = 2


# A slot's values are 1..size. Value `v` is row `offset + v` of the tables of values.
SLOT_DATA = record(
    offset=np.int32,
    size=np.int32,
    twin=np.int32,  # A slot with the same values, which this one may be misheard as; or NONE.
    in_rows=np.bool_,  # Sampled rows hold it; otherwise goals draw it at random.
    dictated=np.bool_,
)

TASK_DATA = record(
    wish_rate=(np.float32, MAX_SLOTS),  # That a caller has a value in mind for the slot.
    rows=np.int32,
    fields=np.int32,
    attempts=np.int32,
)

TRAITS = record(
    open_rate=np.float32,  # Gives each value not yet given, to an open question.
    extra_rate=np.float32,  # Adds a value to the one asked for.
    correct_rate=np.float32,  # Gives the right value on rejecting a wrong one.
    notice_rate=np.float32,  # Notices a wrong value said in passing.
    change_rate=np.float32,  # Changes their goal in the call.
    mishear_rate=np.float32,  # Mishears the agent's question, or a value that it states.
    patience=np.float32,  # Hangs up on this many identical questions.
)

CALLER = record(
    stream=np.uint64,
    curious=np.int64,  # The fields that they want to know of a row,
    waiting=np.int64,  # and those not yet told for the row on offer.
    traits=TRAITS,
    task=np.int32,
    change_turn=np.int32,  # From which they change their goal; NONE if they will not.
    hopeless=np.int32,  # The slot that makes their goal match nothing, or NONE,
    fallback=np.int32,  # and what they would settle for.
    browse=np.int32,  # How many times they will ask for the next row.
    position=np.int32,  # Of the row on offer, among those that match.
    byes=np.int32,
    failed_lookups=np.int32,
    misheard=np.int32,  # The slot that they misheard in the agent's last turn, or NONE.
    content=np.bool_,  # They believe that the row on offer is right,
    served=np.bool_,  # and it is.
    succeeded=np.bool_,
    wronged=np.bool_,  # A form was committed that is not the one they want.
)

WISH = record(
    value=np.int32,  # ANY if they do not mind; NONE if the slot is not of their task.
    second=np.int32,  # After their change of goal.
    told=np.int32,  # Pietquin's knowledge counter: how often they have given it.
    shown=np.int32,  # What the row on offer has.
    searched=np.bool_,  # It bears on which row is right.
    disputed=np.bool_,  # They rejected the agent's value, and have not yet given their own.
)

LINE = record(
    stream=np.uint64,
    noise=np.float32,  # The share of turns whose top hypothesis is wrong.
    rescued=np.float32,  # Of those, the share whose truth is further down the list.
    flipped=np.float32,  # Of the errors in a turn with a yes or no.
    swapped=np.float32,  # Of the errors in a value: another is heard for the same slot.
    lost=np.float32,  # Of the remaining errors: nothing is heard in the item's place.
    # The doubt reported is this much of the turn's real doubt, and this much of another turn's.
    tied=np.float32,
    loose=np.float32,
    inflated=np.float32,  # The share of the mass that a list lacks which it claims all the same.
    confidences=np.int8,
)
