"""Why the agent made its last move, for the people who build it."""

from askback.acts.dictation import Ask
from askback.agent.state import State
from askback.track.belief import SlotBelief
from askback.track.records import Move

_PLAIN = {
    Move.ASK: "several values are wanted, or it is not known which is wrong",
    Move.NOMATCH: "the values are likely enough, and nothing in the data has them",
    Move.ANSWER: "the caller asked about the row on offer",
    Move.COMMIT: "the caller said yes to every value",
    Move.MORE: "nothing is pending",
    Move.CLOSE: "the caller said goodbye, or stayed silent",
    Move.HANDOVER: "the caller asked for a person or needs one, or the call was going nowhere",
}

_DICTATING = {
    Ask.WHOLE: "{} is not known",
    Ask.REST: "only the start of {} has been said",
    Ask.READ_BACK: "{} is right with probability {:.0%}, so a check costs less than a wrong value",
    Ask.PART: "one part of {} is in doubt",
    Ask.SPELL: "the spelling of {} is in doubt",
    Ask.ALPHABET: "letters of {} that sound alike are in doubt",
    Ask.KEYPAD: "{} is in doubt, and keys are not misheard",
}


def why(state: State) -> str:
    if state.dictating is not None:
        name, question = state.dictating
        return _DICTATING[question.ask].format(name, question.probability)
    belief = state.belief
    move, name = Move[belief.move], belief.subject or ""
    if move in _PLAIN:
        return _PLAIN[move]
    slot = belief.slots.get(name, SlotBelief())
    odds = [f"{value} at {p:.0%}" for value, p in slot.values]
    if move in (Move.REQUEST, Move.IMPLICIT):
        return f"{name} is only {odds[0]}" if slot.held else f"{name} is not known"
    if move is Move.CONFIRM:
        return f"{name} is {odds[0]}, so a check costs less than a wrong answer"
    if move is Move.SELECT:
        return f"{name} is {odds[0]} or {odds[1]}"
    if move is Move.RELAX:
        return f"nothing matches, but something would with another {name}"
    together = f"these values are all right with probability {1 - belief.counters['expected']:.0%}"
    if move is Move.OFFER:
        return f"{together}, which is enough to answer"
    return f"{together}, and one question checks them all"
