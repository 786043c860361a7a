"""What the agent says in a turn, and what it then believes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from askback.acts import DONTCARE, TASK, Acts, Reading, format_acts
from askback.agent.state import State
from askback.domain.effect import Effect
from askback.domain.source import Row
from askback.track.belief import Belief

_NEGLIGIBLE = 0.005


class SlotValue(NamedTuple):
    value: str
    probability: float
    alternatives: tuple[tuple[str, float], ...]


class Handover(NamedTuple):
    """What the person who takes the call needs to know."""

    reason: str  # "asked", "stuck", "locked", "too_late", or the name of an urgent exit.
    values: Mapping[str, str]  # Collected so far, by slot.
    rows: Mapping[str, Row]  # Accepted so far, by task.

    def to_dict(self) -> dict[str, Any]:
        rows = {task: dict(row) for task, row in self.rows.items()}
        return {"reason": self.reason, "values": dict(self.values), "rows": rows}


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    acts: Acts
    task: str
    ended: bool
    slots: Mapping[str, SlotValue]  # Those that the caller gave and the agent can use.
    results: tuple[Row, ...] = ()  # The rows that it speaks of.
    effect: Effect | None = None  # To run once, and pass the outcome to `Agent.resolve`.
    readings: tuple[Reading, ...] = ()  # What the caller was taken to mean, in context.
    handover: Handover | None = None
    language: str = ""  # That of `text`, and of the next turn.

    def to_dict(self) -> dict[str, Any]:
        """The object that `chat --json` writes."""
        return {
            "text": self.text,
            "acts": format_acts(self.acts),
            "task": self.task,
            "ended": self.ended,
            "slots": {
                name: _scored(slot.value, slot.probability)
                | {"alternatives": [_scored(*pair) for pair in slot.alternatives]}
                for name, slot in self.slots.items()
            },
            "results": [dict(row) for row in self.results],
            "handover": self.handover and self.handover.to_dict(),
            "language": self.language,
        }


def reply_of(state: State, task: str, readings: tuple[Reading, ...] = ()) -> Reply:
    return Reply(
        state.text,
        state.acts,
        task,
        state.ended,
        slot_values(state.belief),
        state.results,
        state.effect,
        readings,
        Handover(state.handover, collected(state), state.rows) if state.handover else None,
        state.language,
    )


def collected(state: State) -> dict[str, str]:
    held = state.belief.held()
    return {name: value for name, value in held.items() if name != TASK and value != DONTCARE}


def slot_values(belief: Belief) -> dict[str, SlotValue]:
    return {
        name: SlotValue(*slot.values[0], tuple(v for v in slot.values[1:] if v[1] > _NEGLIGIBLE))
        for name, slot in belief.slots.items()
        if slot.held is not None and name != TASK
    }


def _scored(value: str, probability: float) -> dict[str, Any]:
    return {"value": value, "probability": round(probability, 4)}
