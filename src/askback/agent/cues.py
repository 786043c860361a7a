"""What in the caller's turn a reply acknowledges first."""

from askback.acts import TASK, Kind
from askback.agent.said import Said
from askback.decide.allowed import MAX_SILENCES
from askback.domain.domain import Domain
from askback.domain.model import TaskKind
from askback.generate.message import Cue
from askback.track.records import Move
from askback.track.sheet import Sheet

_LIKELY = 0.5


def form_under_way(domain: Domain, sheet: Sheet) -> bool:
    """The caller has begun a form that has not gone to its function."""
    held = sheet.held()
    task = domain.tasks[held.get(TASK, sheet.task)]
    return task.kind is TaskKind.FORM and not held.keys().isdisjoint({TASK, *task.slots})


def cue_for(sheet: Sheet, said: Said, asked: Move, dropped: bool, disputed: bool) -> Cue | None:
    call, move = sheet.call, sheet.move
    if move is Move.HANDOVER:
        return None if Kind.HANDOVER in said.kinds else Cue.STUCK
    if move is Move.CLOSE:
        return Cue.SILENCE if call["silences"] >= MAX_SILENCES else Cue.DROPPED if dropped else None
    cues = {
        Cue.SILENCE: call["silences"],
        Cue.RESTART: Kind.RESTART in said.kinds,
        Cue.HELP: Kind.HELP in said.kinds,
        Cue.DROPPED: dropped,
        Cue.DISPUTE: move is Move.ASK and disputed,
        Cue.ANOTHER: move is Move.ASK and asked is Move.MORE and call["affirm"] > _LIKELY,
        Cue.THANKS: move is Move.MORE and call["thank"] > _LIKELY,
    }
    return next((cue for cue, applies in cues.items() if applies), None)
