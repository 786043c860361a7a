"""The simulated caller (Pietquin §3): a goal, a count of what they have said, and habits."""

from askback.numerics.kernel import Record, Records, kernel, subkernel
from askback.numerics.random import below, chance
from askback.track.layout import REQUIRED, UNUSED
from askback.track.records import (
    ANY,
    NEXT,
    NONE,
    PREVIOUS,
    TASK_SLOT,
    Move,
    Said,
    Voiced,
    add_item,
    awaits_verdict,
)


@kernel
def respond(
    calls: Records,
    slots: Records,
    rules: Records,
    callers: Records,
    wishes: Records,
    meant: Records,
    max_turns: int,
) -> None:
    """Put each caller's answer to the agent's last move in `meant`, or end the call."""
    for b in range(len(calls)):
        call, caller = calls[b], callers[b]
        if call.ended:
            continue
        own = rules[caller.task]
        meant[b].count = 0
        if call.move == Move.OFFER:
            right = _all_right(slots[b], wishes[b], rules[call.task])
            caller.served = right and (call.task == caller.task or call.task == own.after)
        if call.offered:
            caller.waiting &= ~call.answers
        question = call.move <= Move.RECAP or call.move == Move.MORE
        fed_up = question and call.repeats + 1 >= caller.traits.patience
        if call.move == Move.COMMIT:
            right = call.task == caller.task and _all_right(slots[b], wishes[b], rules[call.task])
            right &= caller.served or own.after == NONE
            caller.succeeded, caller.wronged = right and not caller.waiting, not right
            call.ended = True
        elif call.move >= Move.CLOSE or caller.byes > 1 or fed_up or call.turn >= max_turns:
            helped = caller.served and not caller.waiting and not own.is_form
            caller.succeeded = helped and call.move != Move.HANDOVER
            call.ended = True
        else:
            _mishear(call, slots[b], caller)
            _answer(call, slots[b], rules, caller, wishes[b], meant[b])


@subkernel
def _mishear(call: Record, slots: Records, caller: Record) -> None:
    """Pietquin eq. 7: noise also comes between the agent's words and the caller's knowledge."""
    caller.misheard = NONE
    if caller.traits.mishear_rate > 0 and chance(caller, caller.traits.mishear_rate):
        spoken = 0
        for s in range(TASK_SLOT + 1, len(slots)):
            if slots[s].voiced != Voiced.NOT or s == call.subject:
                spoken += 1
                caller.misheard = s if chance(caller, 1 / spoken) else caller.misheard


@subkernel
def _sounds_wrong(slot: Record, wish: Record, misheard: bool) -> bool:
    """A wrong value is most often like the right one, and is misheard as the one expected."""
    return bool(slot.voiced != Voiced.NOT and (slot.stated != wish.value) != misheard)


@subkernel
def _is_unmet(slot: Record, wish: Record) -> bool:
    """They want a value that the agent did not state, and that the row does not happen to have."""
    return bool(wish.value > ANY and slot.voiced == Voiced.NOT and wish.shown != wish.value)


@subkernel
def _all_right(slots: Records, wishes: Records, rule: Record) -> bool:
    for s in range(TASK_SLOT + 1, len(slots)):
        wish, held = wishes[s], slots[s].held
        happens_to_fit = held <= ANY and (wish.value == ANY or wish.value == wish.shown)
        if rule.need[s] != UNUSED and held != wish.value and not happens_to_fit:
            return False
    return True


@subkernel
def _tell(wishes: Records, s: int, said: Record) -> None:
    add_item(said, Said.INFORM, s, max(wishes[s].value, ANY))
    wishes[s].told += 1
    wishes[s].disputed = False


@subkernel
def _answer(
    call: Record, slots: Records, rules: Records, caller: Record, wishes: Records, said: Record
) -> None:
    move, s = call.move, call.subject
    own = rules[caller.task]
    # What they would speak of unprompted: a form's slots only once its row is settled.
    search = own.after if own.first == NONE or call.passed else own.first
    rule = own if search == NONE or call.accepted else rules[search]
    if caller.byes:
        _leave(caller, said)
    elif call.task != caller.task and call.task != search and move != Move.ASK:
        _put_task_right(call, wishes, said)
    elif _objects(call, slots, rule, caller, wishes, said):
        caller.content = caller.content and move != Move.OFFER
    elif call.accepted and caller.waiting:
        _ask_about_row(caller, said)
    elif move <= Move.IMPLICIT and s == caller.misheard:
        _add_one(rule, caller, wishes, said)  # They answer another question, or just "pardon?".
    elif move <= Move.IMPLICIT:
        _tell(wishes, s, said)
        if chance(caller, caller.traits.extra_rate):
            _add_one(rule, caller, wishes, said)
    elif move == Move.SELECT:
        if wishes[s].value != slots[s].stated and wishes[s].value != slots[s].rival:
            add_item(said, Said.NEGATE, 0, 0)
        if not said.count or chance(caller, caller.traits.correct_rate):
            _tell(wishes, s, said)
    elif awaits_verdict(call):
        if not _changes_mind(call, caller, wishes, said, rule.is_form and move == Move.RECAP):
            add_item(said, Said.AFFIRM, 0, 0)
    elif move == Move.NOMATCH or move == Move.RELAX:
        _settle_for_less(call, caller, wishes, said)
    else:
        caller.content |= move == Move.OFFER
        if caller.content and call.offered and not call.accepted:
            _follow_up(call, rule, caller, wishes, said)
        else:
            _state_goal(call, rule, caller, wishes, said)


@subkernel
def _put_task_right(call: Record, wishes: Records, said: Record) -> None:
    if awaits_verdict(call):
        add_item(said, Said.NEGATE, 0, 0)
    _tell(wishes, TASK_SLOT, said)


@subkernel
def _objects(
    call: Record, slots: Records, rule: Record, caller: Record, wishes: Records, said: Record
) -> bool:
    """Reject the wrong values that they notice, and give those that an answer has left out."""
    sums_up = (call.move == Move.OFFER and not rule.is_lookup) or (
        call.move == Move.RECAP and rule.is_form
    )
    attentive = chance(caller, caller.traits.notice_rate)
    corrects = chance(caller, caller.traits.correct_rate)
    refused = False
    for s in range(len(slots)):
        slot, wish = slots[s], wishes[s]
        # "Shall I book it?" is answered after the row has been judged.
        if slot.voiced == Voiced.CHOICE or (s == TASK_SLOT and call.move > Move.RECAP):
            continue
        sounds_wrong = _sounds_wrong(slot, wish, s == caller.misheard)
        # A slip in a long number is easily missed, even when it is put for a yes or no.
        if sounds_wrong and (attentive or (slot.voiced == Voiced.CHECKED and not rule.dictated[s])):
            if slot.voiced != Voiced.CHECKED and not corrects and s != caller.misheard:
                add_item(said, Said.DENY, s, slot.stated)
                wish.disputed = True
                continue
            if not refused:
                add_item(said, Said.NEGATE, 0, 0)
            refused = wish.disputed = True
            if corrects:
                _tell(wishes, s, said)
        elif sums_up and s != TASK_SLOT and rule.need[s] != UNUSED and _is_unmet(slot, wish):
            if attentive or not wish.told or rule.is_form:
                _tell(wishes, s, said)
    return bool(said.count)


@subkernel
def _add_one(rule: Record, caller: Record, wishes: Records, said: Record) -> None:
    start = below(caller, len(wishes))
    for offset in range(len(wishes)):
        s = (start + offset) % len(wishes)
        if _is_worth_saying(rule, caller, wishes, s) and not wishes[s].told:
            _tell(wishes, s, said)
            return


@subkernel
def _is_worth_saying(rule: Record, caller: Record, wishes: Records, s: int) -> bool:
    if s == TASK_SLOT:
        return bool(caller.task > 0 or rule.need[s] == REQUIRED)
    return bool(rule.need[s] != UNUSED and wishes[s].value > ANY and not rule.dictated[s])


@subkernel
def _state_goal(call: Record, rule: Record, caller: Record, wishes: Records, said: Record) -> None:
    """Answer an open question: with what they have just disputed, else not yet said, else all."""
    for s in range(len(wishes)):
        if wishes[s].disputed:
            _tell(wishes, s, said)
    if said.count:
        return
    untold = worth_saying = 0
    for s in range(len(wishes)):
        if _is_worth_saying(rule, caller, wishes, s) and not (call.accepted and wishes[s].searched):
            worth_saying += 1
            untold += not wishes[s].told
    while worth_saying and not said.count:
        for s in range(len(wishes)):
            missing = _is_worth_saying(rule, caller, wishes, s) and not (untold and wishes[s].told)
            missing &= not (call.accepted and wishes[s].searched)
            if missing and chance(caller, caller.traits.open_rate):
                _tell(wishes, s, said)


@subkernel
def _changes_mind(call: Record, caller: Record, wishes: Records, said: Record, last: bool) -> bool:
    """`last`: the call would otherwise end before the turn that they had in mind."""
    if caller.change_turn == NONE or not (last or call.turn >= caller.change_turn):
        return False
    for s in range(len(wishes)):
        if wishes[s].second != wishes[s].value and (wishes[s].told or last):
            wishes[s].value = wishes[s].second
            caller.change_turn = NONE
            if wishes[s].searched:
                caller.content = caller.served = False
            _tell(wishes, s, said)
            return True
    return False


@subkernel
def _settle_for_less(call: Record, caller: Record, wishes: Records, said: Record) -> None:
    s = caller.hopeless
    caller.content = caller.served = False
    if s != NONE:
        wishes[s].value = wishes[s].second = caller.fallback
        caller.hopeless = NONE
        if call.move == Move.RELAX and call.subject == s and caller.fallback == ANY:
            add_item(said, Said.AFFIRM, 0, 0)
        else:
            _tell(wishes, s, said)
    elif call.move == Move.RELAX:
        add_item(said, Said.AFFIRM if wishes[call.subject].value == ANY else Said.NEGATE, 0, 0)
    else:
        _leave(caller, said)


@subkernel
def _follow_up(call: Record, rule: Record, caller: Record, wishes: Records, said: Record) -> None:
    """With a row that they think right: browse, ask about it, then take it or leave."""
    books = caller.task != call.task
    if _changes_mind(call, caller, wishes, said, not books):
        return
    # Any row of a search will do, but one journey is not another.
    counted = rule.is_search or rule.is_lookup
    last = min(caller.browse, call.matches - 1) if counted else caller.browse
    if caller.position < last:
        add_item(said, Said.STEP, 0, NEXT)
    elif caller.position > last and not counted:
        add_item(said, Said.STEP, 0, PREVIOUS)
    elif caller.waiting:
        _ask_about_row(caller, said)
    elif call.subject == TASK_SLOT:
        add_item(said, Said.AFFIRM if call.wanted == caller.task else Said.NEGATE, 0, 0)
        if books and call.wanted != caller.task:
            _tell(wishes, TASK_SLOT, said)
    elif books:
        _tell(wishes, TASK_SLOT, said)
    else:
        _leave(caller, said)


@subkernel
def _ask_about_row(caller: Record, said: Record) -> None:
    field = 0
    while not caller.waiting >> field & 1:
        field += 1
    add_item(said, Said.REQUEST, 0, field)


@subkernel
def _leave(caller: Record, said: Record) -> None:
    caller.byes += 1
    add_item(said, Said.BYE, 0, 0)
