"""Say back the values that a caller has just changed, before the next question (Torres §8)."""

from dataclasses import replace

from askback.acts import TASK, Act, Item, Kind
from askback.agent.state import State
from askback.agent.turn import Decision
from askback.domain.domain import Domain
from askback.track.belief import Belief
from askback.track.records import Move, Voiced

_QUESTIONS = {Kind.ASK, Kind.REQUEST, Kind.CONFIRM, Kind.SELECT, Kind.MORE}
_REQUESTS = (Move.REQUEST.name, Move.IMPLICIT.name)


def changed_values(before: State, after: State) -> list[Item]:
    old = before.belief.held()
    return [
        Item(n, value) for n, value in after.belief.held().items() if old.get(n, value) != value
    ]


def echo_changes(domain: Domain, before: State, decision: Decision) -> Decision:
    """A policy echoes only what it doubts. An offer or a last recap states its values anyway."""
    state, message = decision.state, decision.message
    acts = message.acts
    if not (acts[-1].kind in _QUESTIONS or message.partial) or message.found or message.dictation:
        return decision
    said = {TASK, *domain.dictated, *(item.slot for act in acts for item in act.items)}
    changed = [
        item
        for item in changed_values(before, state)
        if item.slot not in said and not domain.slots[item.slot].private
    ]
    if not changed:
        return decision
    echoed = [item for act in acts if act.kind is Kind.IMPLICIT for item in act.items]
    *news, question = (act for act in acts if act.kind is not Kind.IMPLICIT)
    acts = (*news, Act(Kind.IMPLICIT, (*echoed, *changed)), question)
    state = replace(state, belief=_echoed(state.belief, changed))
    return decision._replace(state=state, message=replace(message, acts=acts))


def _echoed(belief: Belief, items: list[Item]) -> Belief:
    """After a request, a no objects to the echo. After a check, it answers the check."""
    if belief.move not in _REQUESTS:
        return belief
    voiced = {
        name: belief.slots[name]._replace(voiced=Voiced.ECHOED.value, stated=value)
        for name, value in items
    }
    return replace(belief, slots={**belief.slots, **voiced}, move=Move.IMPLICIT.name)
