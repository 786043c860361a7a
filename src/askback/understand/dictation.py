"""Read the turns in which a caller dictates a value."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from askback.acts import Hypothesis
from askback.acts.dictation import Exchange, Manner, Piece, Question
from askback.domain.domain import Domain
from askback.domain.model import Slot, SlotType
from askback.domain.shape import symbols_of
from askback.language.language import load_language
from askback.language.numerals import Numerals
from askback.language.tokens import fold, tokenize

_VERDICTS = {"yes": True, "si": True, "no": False}


class Volunteered(NamedTuple):
    pieces: dict[str, tuple[Piece, ...]]
    rest: list[Hypothesis]


class DictationReader:
    def __init__(self, domain: Domain, language_code: str) -> None:
        self._numerals = Numerals(load_language(language_code).data("calendar")["numerals"])

    def read(
        self,
        slot: Slot,
        hypotheses: Sequence[Hypothesis],
        question: Question,
        today: date,
        typed: bool,
    ) -> tuple[Piece, ...]:
        pieces = []
        for text, confidence in hypotheses:
            tokens = tokenize(text)
            verdict = _VERDICTS.get(tokens[0].word) if tokens else None
            words = self._numerals.words
            said = " ".join(
                str(words[word].value) if word in words else raw
                for word, raw, _ in tokens[verdict is not None :]
            )
            symbols = symbols_for(slot, said)
            if slot.type in (SlotType.DIGITS, SlotType.PAST_DATE):
                symbols = re.sub(r"\D", "", symbols)
            if symbols or verdict is not None:
                manner = Manner.EXACT if typed else Manner.SPOKEN
                pieces.append(Piece(confidence or 1, symbols, verdict, manner=manner, written=said))
        return tuple(pieces)

    def volunteered(
        self,
        hypotheses: Sequence[Hypothesis],
        slots: Sequence[Slot],
        known: Mapping[str, str],
        today: date,
        typed: bool,
    ) -> Volunteered:
        return Volunteered({}, list(hypotheses))


def symbols_for(slot: Slot, value: str) -> str:
    if slot.type in (SlotType.PERSON, SlotType.TEXT):
        return " ".join(re.findall("[A-Z]+", fold(value).upper()))
    return symbols_of(value)


def written(slot: Slot, symbols: str, exchanges: Sequence[Exchange]) -> str:
    if slot.type is SlotType.PAST_DATE:
        return f"{symbols[:4]}-{symbols[4:6]}-{symbols[6:]}"
    if slot.type is SlotType.TEXT:
        return next(p.written for e in reversed(exchanges) for p in e.heard if p.written)
    return symbols.title() if slot.type is SlotType.PERSON else symbols
