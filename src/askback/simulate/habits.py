"""Measure how callers behave and how a line errs, alike in real and in simulated dialogues."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from askback.acts import DONTCARE, TASK, Acts, Kind
from askback.domain.dialogues import Dialogue, Exchange

STATISTICS = {
    "opening": "Share of the goal given to the first open question",
    "extra": "A direct question draws another value too",
    "ignored": "A direct question draws no value for its slot",
    "corrected": "A no to a wrong value comes with the right one",
    "noticed": "A wrong value said in passing is objected to",
    "changed": "Calls in which a value is replaced",
    "wrong": "The top hypothesis is wrong",
    "rescued": "The truth is then further down",
    "flipped": "Of errors in a yes or no: it is flipped",
    "swapped": "Of errors in values: another is heard for the slot",
    "lost": "Of other errors: nothing is heard in its place",
    "doubt_if_wrong": "One less the top confidence, when it is wrong",
    "doubt_if_right": "The same, when it is right",
    "unlisted": "Share of that doubt which the list leaves unclaimed",
}
_VERDICTS = {Kind.AFFIRM: Kind.NEGATE, Kind.NEGATE: Kind.AFFIRM}

_Item = tuple[Kind, str, str | None]
_Observations = Iterator[tuple[str, float]]


class Statistic(NamedTuple):
    mean: float
    observations: int


def measure_habits(dialogues: Iterable[Dialogue], slots: Collection[str]) -> dict[str, Statistic]:
    """Those STATISTICS that the dialogues show. `slots` are the ones that callers give."""
    seen: dict[str, list[float]] = defaultdict(list)
    for dialogue in dialogues:
        for name, value in _of_caller(dialogue, slots):
            seen[name].append(value)
        for turn in dialogue.turns:
            for name, value in _of_line(turn) if turn.caller and turn.heard else ():
                seen[name].append(value)
    return {
        name: Statistic(sum(values) / len(values), len(values)) for name, values in seen.items()
    }


def slots_given(dialogues: Iterable[Dialogue]) -> set[str]:
    acts = (act for dialogue in dialogues for turn in dialogue.turns for act in turn.caller)
    return {item.slot for act in acts if act.kind is Kind.INFORM for item in act.items} - {TASK}


def _of_caller(dialogue: Dialogue, slots: Collection[str]) -> _Observations:
    turns = [turn for turn in dialogue.turns if turn.caller]
    given = [_values(turn.caller, slots, Kind.INFORM) for turn in turns]
    goal = {slot for values in given for slot, value in values.items() if value != DONTCARE}
    if given and given[0] and goal:
        yield "opening", len(goal & given[0].keys()) / len(goal)
    told: dict[str, str] = {}
    changed = False
    for turn, values in zip(turns, given, strict=True):
        yield from _of_answer(turn, slots, values, told, goal)
        # A value given up because nothing matched is not a change of mind.
        if all(act.kind is not Kind.NOMATCH for act in turn.agent):
            changed |= any(told.get(slot, value) != value for slot, value in values.items())
        told |= values
    if turns:
        yield "changed", changed


def _of_answer(
    turn: Exchange,
    slots: Collection[str],
    values: Mapping[str, str],
    told: Mapping[str, str],
    goal: set[str],
) -> _Observations:
    def wrong(*kinds: Kind) -> set[str]:
        stated = _values(turn.agent, slots, *kinds)
        return {slot for slot, value in stated.items() if told.get(slot, value) != value}

    kinds = {act.kind for act in turn.caller}
    if echoed := wrong(Kind.IMPLICIT, Kind.OFFER, Kind.NOMATCH):
        yield "noticed", bool(echoed & values.keys() or kinds & {Kind.NEGATE, Kind.DENY})
        return
    if (checked := wrong(Kind.CONFIRM, Kind.RECAP)) and Kind.AFFIRM not in kinds:
        yield "corrected", bool(checked & values.keys())
    asked = {item.slot for act in turn.agent if act.kind is Kind.REQUEST for item in act.items}
    if asked and asked <= {*slots}:
        yield "ignored", not asked & values.keys()
        if asked & values.keys() and (untold := goal - told.keys() - asked):
            yield "extra", bool(untold & values.keys())


def _of_line(turn: Exchange) -> _Observations:
    truth, (top, *lower) = _items(turn.caller), [_items(reading.acts) for reading in turn.heard]
    doubt = 1 - turn.heard[0].confidence
    yield "wrong", top != truth
    yield "doubt_if_right" if top == truth else "doubt_if_wrong", doubt
    if doubt > 0.05:
        yield "unlisted", max(1 - sum(reading.confidence for reading in turn.heard), 0.0) / doubt
    if top == truth:
        return
    yield "rescued", truth in lower
    missed, added = truth - top, top - truth
    flips = [(_VERDICTS[kind], "", None) in added for kind, _, _ in truth if kind in _VERDICTS]
    if flips:
        yield "flipped", any(flips)
    swapped = not {item[:2] for item in missed}.isdisjoint(item[:2] for item in added if item[2])
    if not any(flips) and any(value for _, _, value in truth):
        yield "swapped", swapped
    if not any(flips) and not swapped:
        yield "lost", not added


def _values(acts: Acts, slots: Collection[str], *kinds: Kind) -> dict[str, str]:
    items = (item for act in acts if act.kind in kinds for item in act.items)
    return {slot: value.casefold() for slot, value in items if value and slot in slots}


def _items(acts: Acts) -> set[_Item]:
    said = (act for act in acts if act.kind is not Kind.NULL)
    return {(act.kind, slot, value) for act in said for slot, value in act.items or [("", None)]}
