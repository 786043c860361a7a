"""Choose the next question of a dictation."""

from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import NDArray

from askback.acts.dictation import Ask, Exchange, Manner, Question, Where
from askback.domain.model import Slot
from askback.domain.shape import pattern_for


class Scribe:
    def next(self, slot: Slot, exchanges: Sequence[Exchange], keypad: bool = False) -> Question:
        held, sure = "", False
        for question, heard, _ in exchanges:
            if not heard:
                continue
            top, ask = heard[0], question.ask if question else Ask.WHOLE
            sure = top.manner == Manner.EXACT or (bool(top.verdict) and ask == Ask.READ_BACK)
            if top.where == Where.END and top.symbols:
                held = held[: -len(top.symbols)] + top.symbols
            elif top.symbols or top.verdict is False:
                held = held * (ask == Ask.REST) + top.symbols
        if pattern_for(slot.patterns, held) or (held and not slot.patterns):
            if sure:
                return Question(Ask.ACCEPT, held, 0, len(held), 0.99)
            if len(exchanges) < 12:
                return Question(Ask.READ_BACK, held, 0, len(held), 0.7)
        if len(exchanges) >= 12:
            return Question(Ask.GIVE_UP)
        if held and any(len(held) < len(pattern.choices) for pattern in slot.patterns):
            return Question(Ask.REST, held, len(held), len(held))
        return Question(Ask.WHOLE)


def plain_scribe() -> Scribe:
    return Scribe()


def load_scribe(arrays: Mapping[str, NDArray[Any]]) -> Scribe:
    return Scribe()
