"""Three-level labels (Torres §3): a turn's acts, their attributes, and the attributes' values.

The models' states are the first level or the first two. The third is the register's.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from askback.acts import TASK, Act, Acts, Item, Kind
from askback.domain.dialogues import Dialogue

# The register keeps no trace of these, so a live turn's label never has them.
_UNRECORDED = {Kind.RETURN, Kind.REPEAT, Kind.RESTART, Kind.HELP, Kind.HANDOVER, Kind.NULL}
# These differ only in a value: the one to be checked, or which other row is wanted.
_SAME = {Kind.CHECK: Kind.REQUEST, Kind.PREVIOUS: Kind.NEXT, Kind.PICK: Kind.NEXT}
_MANNER = {Kind.GREET, Kind.WAIT, Kind.REPEAT}


class Frame(NamedTuple):
    act: Kind
    attributes: tuple[str, ...] = ()


Label = tuple[Frame, ...]
OPENING: Label = (Frame(Kind.ASK),)


class Step(NamedTuple):
    """Two transitions: from the agent's turn to the caller's, and on to the agent's next."""

    before: Label
    caller: Label
    after: Label


def frame(act: Kind, attributes: Iterable[str] = ()) -> Frame:
    return Frame(act, tuple(sorted(set(attributes))))


def general(label: Label) -> Label:
    """The first level alone."""
    return tuple(Frame(part.act) for part in label)


def attributes_of(label: Label, *acts: Kind) -> set[str]:
    return {name for part in label if part.act in acts for name in part.attributes}


def task_attribute(task: str) -> str:
    """Which task is wanted shapes the dialogue, so it belongs to the second level."""
    return f"{TASK}:{task}"


def caller_label(acts: Acts, first_task: str) -> Label:
    """The first task goes without saying, so naming it adds no attribute."""
    assumed = {task_attribute(first_task)}
    frames: list[Frame] = []
    for act in acts:
        if act.kind not in _UNRECORDED:
            names = set() if act.kind is Kind.PICK else set(map(_attribute, act.items)) - assumed
            frames.append(frame(_SAME.get(act.kind, act.kind), names))
    return tuple(frames)


def agent_label(acts: Acts) -> Label:
    spoken = (act for act in acts if act.kind not in _MANNER)
    return tuple(frame(act.kind, map(_attribute, act.items)) for act in spoken) or OPENING


def steps_of(dialogue: Dialogue, first_task: str) -> Iterator[Step]:
    for turn, following in pairwise(dialogue.turns):
        if following.agent:
            heard = turn.readings()
            caller = caller_label(heard[0].acts if heard else (), first_task)
            yield Step(agent_label(turn.agent), caller, agent_label(following.agent))


def as_acts(label: Label) -> Acts:
    """A label has the text form of acts without values."""
    return tuple(Act(part.act, tuple(map(Item, part.attributes))) for part in label)


def from_acts(acts: Acts) -> Label:
    return tuple(frame(act.kind, (item.slot for item in act.items)) for act in acts)


def _attribute(item: Item) -> str:
    return task_attribute(item.value) if item.slot == TASK and item.value else item.slot
