"""All that a conversation carries from one turn to the next."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import starmap
from typing import Any, Self

from askback.acts import Acts, Item, format_acts, parse_acts
from askback.acts.dictation import Ask, Exchange, Manner, Piece, Question, Where
from askback.domain.effect import Effect
from askback.domain.source import Row
from askback.errors import InputError
from askback.track.belief import Belief, SlotBelief
from askback.track.records import Move

STATE_FORMAT = 1


@dataclass(frozen=True, slots=True)
class Offer:
    row: Row
    position: int  # Among the search's rows, when it was offered.


@dataclass(frozen=True, slots=True)
class Receipt:
    """The last form that its function may have acted on."""

    task: str
    reference: str | None
    done: int  # Forms done in this conversation.


@dataclass(frozen=True, slots=True)
class State:
    """Never changed in place, so an old one can be kept to retry or undo a turn."""

    conversation: str  # Makes the keys of its effects unique.
    language: str
    belief: Belief = field(default_factory=Belief)
    acts: Acts = ()  # The agent's last reply, kept to be repeated.
    text: str = ""
    results: tuple[Row, ...] = ()
    offer: Offer | None = None  # The last; the belief says whether it still stands.
    excluded: tuple[Item, ...] = ()  # "Not Thai".
    checks: Mapping[str, str] = field(default_factory=dict)  # "Is it cheap?", not yet answered.
    effect: Effect | None = None  # Awaits `Agent.resolve`.
    receipt: Receipt | None = None
    ended: bool = False
    # By slot, what has been dictated of it; and the slot and question that await an answer.
    drafts: Mapping[str, tuple[Exchange, ...]] = field(default_factory=dict)
    dictating: tuple[str, Question] | None = None
    rows: Mapping[str, Row] = field(default_factory=dict)  # Accepted on the way to a form, by task.
    failed_lookups: int = 0
    handover: str | None = None  # Why the call was handed over.
    keypad: bool = False  # The channel has one.

    def to_json(self) -> str:
        slots = {name: slot._asdict() for name, slot in self.belief.slots.items()}
        fields = _fields(self) | {
            "belief": _fields(self.belief) | {"slots": slots},
            "acts": format_acts(self.acts),
            "format": STATE_FORMAT,
        }
        return _encode(fields)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        try:
            fields = json.loads(text)
            if (version := fields.pop("format")) > STATE_FORMAT:
                raise InputError(f"this conversation has format {version}; upgrade askback")
            fields |= {
                "belief": _belief(fields["belief"]),
                "acts": parse_acts(fields["acts"]),
                "results": tuple(fields["results"]),
                "offer": fields["offer"] and Offer(**fields["offer"]),
                "excluded": tuple(map(Item._make, fields["excluded"])),
                "receipt": fields["receipt"] and Receipt(**fields["receipt"]),
                "effect": fields["effect"] and Effect(**fields["effect"]),
                "drafts": {
                    name: tuple(map(_exchange, exchanges))
                    for name, exchanges in fields.get("drafts", {}).items()
                },
                "dictating": (asked := fields.get("dictating")) and (asked[0], _question(asked[1])),
            }
            return cls(**fields)
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
            raise InputError(f"not a conversation that askback stored: {error!r}") from None


def _fields(value: Any) -> dict[str, Any]:
    """Unlike `dataclasses.asdict`, this copies nothing, which a server would pay for each turn."""
    if isinstance(value, Mapping):
        return dict(value)
    return {name: getattr(value, name) for name in value.__dataclass_fields__}


_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_fields).encode


def _question(fields: list[Any]) -> Question:
    return Question(Ask(fields[0]), *fields[1:])


def _exchange(fields: list[Any]) -> Exchange:
    question, heard, scored = fields
    pieces = (
        p._replace(where=Where(p.where), manner=Manner(p.manner)) for p in starmap(Piece, heard)
    )
    return Exchange(question and _question(question), tuple(pieces), scored)


def _belief(fields: dict[str, Any]) -> Belief:
    slots = {
        name: SlotBelief(**slot | {"values": tuple(map(tuple, slot["values"]))})
        for name, slot in fields["slots"].items()
    }
    move, wants = Move[fields["move"]].name, tuple(fields["wants"])
    return Belief(slots, fields["counters"], move, fields["subject"], fields["task"], wants)
