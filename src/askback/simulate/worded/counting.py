"""Torres's measures of one dialogue (§8)."""

from dataclasses import replace

from askback.acts import DONTCARE, TASK, Act, Acts, Kind, Reading
from askback.domain.dialogues import Dialogue, Exchange
from askback.simulate.habits import measure_habits

_CHECKS = {Kind.CONFIRM, Kind.SELECT, Kind.RECAP}


def caller_turns(dialogue: Dialogue) -> int:
    """The goodbye is one of them."""
    return sum(bool(turn.caller or turn.caller_text) for turn in dialogue.turns)


def confirmations(dialogue: Dialogue) -> int:
    """The agent's turns that check a value outright. "Shall I book it?" checks none."""
    return sum(bool(_values(turn.agent, _CHECKS)) for turn in dialogue.turns)


def corrections(dialogue: Dialogue) -> int:
    """The caller's turns that reject a value which the agent spoke, or give one a second time."""
    given: set[tuple[str, str | None]] = set()
    count = 0
    for turn in dialogue.turns:
        if any(act.kind is Kind.RETURN for act in turn.caller):
            given.clear()
        informed = _values(turn.caller, {Kind.INFORM})
        count += _rejects(turn) or any(value != DONTCARE for _, value in informed & given)
        given |= informed
    return count


def misheard(dialogue: Dialogue) -> int:
    """The caller's turns whose likeliest reading is not what they meant, or that had none."""
    share, turns = measure_habits([as_in_acts(dialogue)], ()).get("wrong", (0.0, 0))
    return round(share * turns)


def as_in_acts(dialogue: Dialogue) -> Dialogue:
    """For measuring its line: silence is a lost turn, and a wording's thanks are no error."""
    return replace(dialogue, turns=tuple(map(_as_in_acts, dialogue.turns)))


def _as_in_acts(turn: Exchange) -> Exchange:
    if not turn.caller:
        return turn
    polite = {Act(Kind.THANK)} - set(turn.caller)
    heard = tuple(
        Reading(tuple(act for act in acts if act not in polite), confidence)
        for acts, confidence in turn.heard
    )
    return replace(turn, heard=heard or (Reading((), 0.0),))


def _rejects(turn: Exchange) -> bool:
    kinds = {act.kind for act in turn.caller}
    spoken = _values(turn.agent, {*_CHECKS, Kind.IMPLICIT})
    # After an offer, a bare no may just decline it.
    return Kind.DENY in kinds or (Kind.NEGATE in kinds and (bool(spoken) or Kind.INFORM in kinds))


def _values(acts: Acts, kinds: set[Kind]) -> set[tuple[str, str | None]]:
    return {item for act in acts if act.kind in kinds for item in act.items if item.slot != TASK}
