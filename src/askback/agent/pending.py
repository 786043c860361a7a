"""The question that awaits an answer, to be put again in any language."""

from datetime import datetime

from askback.acts import Act, Kind
from askback.agent.state import State
from askback.domain.domain import Domain
from askback.domain.model import Need
from askback.domain.source import Found
from askback.generate.message import Message, Step
from askback.track.records import Move, Voiced

# The rest of a reply is news, which has been told.
_QUESTIONS = {
    Kind.ASK,
    Kind.REQUEST,
    Kind.IMPLICIT,  # The next answer is still taken to agree with it.
    Kind.CONFIRM,
    Kind.SELECT,
    Kind.RECAP,
    Kind.RELAX,
    Kind.OFFER,
    Kind.MORE,
}


def task_in_hand(domain: Domain, state: State) -> str:
    task = state.belief.task
    return task if task and task in domain.tasks else next(iter(domain.tasks))


def pending(domain: Domain, state: State, now: datetime) -> Message:
    belief, task = state.belief, domain.tasks[task_in_hand(domain, state)]
    acts = tuple(act for act in state.acts if act.kind in _QUESTIONS) or (Act(Kind.MORE),)
    held = belief.held()
    proposal = {
        name: slot.rival
        for name, slot in belief.slots.items()
        if slot.voiced == Voiced.PROPOSED and slot.rival
    }
    required = (name for name, need in task.slots.items() if need is Need.REQUIRED)
    return Message(
        acts,
        task.name,
        now,
        row=next(iter(state.results), None),
        found=Found(relaxations={belief.subject or "": proposal}),
        step=Step.PICKED,
        missing=tuple(name for name in required if name not in held),
        partial=belief.move == Move.REVIEW.name,
        former=state.rows.get(task.first or ""),
        dictation=state.dictating and state.dictating[1],
    )
