"""After any tracker: what is grounded, what is pending, and which task is in hand."""

from askback.numerics.kernel import Record, Records, kernel, subkernel
from askback.track.error_model import learn_noise
from askback.track.intents import (
    CORRECTS,
    FOLLOWS_UP,
    INFORMS,
    LEAVES,
    NO,
    THANKS,
    YES,
    no_applies_to,
    stance_of,
)
from askback.track.layout import UNUSED
from askback.track.records import (
    ANY,
    NEXT,
    NONE,
    PREVIOUS,
    TASK_SLOT,
    Grounding,
    Line,
    Move,
    Said,
    Voiced,
    awaits_verdict,
)

_LIKELY = 0.5
_WORTH_ANSWERING = 0.3  # Telling a field that was not wanted costs little.


@kernel
def note_progress(calls: Records, slots: Records, heard: Records, rules: Records) -> None:
    for b in range(len(calls)):
        call = calls[b]
        if call.ended:
            continue
        call.turn += 1
        _weigh_stances(call, slots[b], heard[b])
        if heard[b, 0].confidence == 0:
            call.silences += 1
            continue
        call.silences = 0
        news = _note_follow_ups(call, heard[b])
        news |= _ground(call, slots[b])
        call.stalled = 0 if news else call.stalled + 1
        call.byes = call.byes + 1 if call.bye > _LIKELY else 0
        _note_trouble(call, slots[b], heard[b])
        surprise = call.objection - call.expected if awaits_verdict(call) else 0.0
        learn_noise(call, heard[b, 0].confidence, surprise)
        _choose_task(call, slots[b], rules)


@subkernel
def _weigh_stances(call: Record, slots: Records, readings: Records) -> None:
    call.affirm = call.negate = call.objection = call.informed = 0.0
    call.chatter = call.thank = call.bye = 0.0
    listed = heard_yes = 0.0
    for r in range(len(readings)):
        reading = readings[r]
        if reading.confidence == 0:
            break
        listed += reading.confidence
        stance, weight = stance_of(slots, reading), reading.posterior
        busy = stance & (INFORMS | FOLLOWS_UP) != 0
        rejects = stance & NO != 0 and no_applies_to(call, slots, stance) != Voiced.NOT
        declines_more = call.move == Move.MORE and stance & (NO | THANKS) != 0 and not stance & YES
        # "Yes, but how much is it?" is not yet a go-ahead.
        hesitates = call.move == Move.RECAP and stance & FOLLOWS_UP != 0
        agrees = stance & YES != 0 and not hesitates
        call.affirm += weight * agrees
        heard_yes += reading.confidence * (agrees - 0.5 * (stance & NO != 0))
        call.negate += weight * (stance & NO != 0 and not busy)
        call.objection += weight * (rejects or stance & CORRECTS != 0)
        call.informed += weight * (stance & INFORMS != 0)
        call.chatter += weight * (reading.count == 0)
        call.thank += weight * (stance & THANKS != 0)
        call.bye += weight * ((stance & LEAVES != 0 or declines_more) and not busy)
    missing = 1.0 - min(listed, 1.0)
    call.bye *= 1.0 - 0.5 * missing  # It cannot be undone, and the list may lack the truth.
    # Expecting a yes must not turn a doubtful one into consent, but two doubtful ones add up.
    guessed = 0.5 * missing if call.line == Line.UNSCORED else 0.0
    before = call.consent * (1.0 - call.objection) if call.repeats else 0.0
    now = max(min(call.affirm, heard_yes * (1.0 + guessed)), 0.0)
    call.consent = before + (1.0 - before) * now if call.move == Move.RECAP else 0.0


@subkernel
def _note_follow_ups(call: Record, readings: Records) -> bool:
    news = False
    for r in range(len(readings)):
        reading = readings[r]
        for i in range(reading.count if reading.confidence > 0 else 0):
            kind, value = reading.kind[i], reading.value[i]
            if kind == Said.REQUEST and _support(readings, kind, value) > _WORTH_ANSWERING:
                call.wants |= 1 << value
                news = True
            elif kind == Said.STEP and _support(readings, kind, value) > _LIKELY:
                call.step = value
                news = True
    # Until there is a row, a question about one does not move the call on.
    return bool(news and call.offered)


@subkernel
def _support(readings: Records, kind: int, value: int) -> float:
    support = 0.0
    for r in range(len(readings)):
        reading = readings[r]
        for i in range(reading.count if reading.confidence > 0 else 0):
            if reading.kind[i] == kind and reading.value[i] == value:
                support += reading.posterior
                break
    return support


@subkernel
def _ground(call: Record, slots: Records) -> bool:
    news = False
    for s in range(len(slots)):
        slot = slots[s]
        if slot.voiced == Voiced.PROPOSED and call.negate > _LIKELY:
            slot.firm = news = True
        if slot.held == NONE:
            continue
        before = slot.grounding
        if slot.held == slot.stated and call.objection < _LIKELY:
            if slot.voiced == Voiced.CHECKED and call.affirm > _LIKELY:
                slot.grounding = Grounding.CONFIRMED
            elif slot.voiced == Voiced.ECHOED and call.chatter < _LIKELY:
                slot.grounding = max(before, Grounding.ECHOED.value)
        news |= slot.turn == call.turn or slot.grounding != before
    return news


@subkernel
def _note_trouble(call: Record, slots: Records, readings: Records) -> None:
    """Pietquin's gap between what each side knows, judged from the dialogue alone (his §5)."""
    unlisted = 1.0
    for r in range(len(readings)):
        unlisted -= readings[r].confidence
    asked = call.move <= Move.IMPLICIT
    ignored = asked and slots[call.subject].held == NONE
    # A caller who gives values that change nothing thinks that the agent lacks them.
    restated = call.informed if call.stalled and not asked else 0.0
    signs = max(unlisted, 0.0) + call.chatter + call.objection + ignored + restated
    call.trouble = 0.6 * call.trouble * (1.0 - 0.5 * call.affirm) + 0.4 * signs


@subkernel
def _choose_task(call: Record, slots: Records, rules: Records) -> None:
    searched = call.task if rules[call.task].after == NONE else rules[call.task].after
    call.wanted = max(slots[TASK_SLOT].held - 1, 0)
    first, after = rules[call.wanted].first, rules[call.wanted].after
    call.passed = call.passed and first != NONE and not _has_changed(slots, rules[first])
    search = call.wanted if after == NONE else after if first == NONE or call.passed else first
    call.told = call.told and search == searched and not _has_changed(slots, rules[search])
    call.offered &= call.told
    if not call.offered and (call.step == NEXT or call.step == PREVIOUS):
        call.step = 0  # A new search starts from its own best row.
    undecided = call.wants != 0 or call.chatter > _LIKELY or call.objection > _LIKELY
    on_row = search != call.wanted and call.offered and call.step == 0
    call.accepted = on_row and (call.accepted or not undecided)
    if call.accepted and search == first:
        call.passed, search = True, after
        call.told = call.offered = call.accepted = False
    call.task = call.wanted if call.accepted else search


@subkernel
def _has_changed(slots: Records, rule: Record) -> bool:
    """Since the last answer from the data. Unsaid is as good as any."""
    for s in range(TASK_SLOT + 1, len(slots)):
        if rule.need[s] != UNUSED and max(slots[s].held, ANY) != max(slots[s].answered, ANY):
            return True
    return False
