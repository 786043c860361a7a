"""A value that no list holds is dictated: what the agent asks, and what it hears, piece by piece.

Such a value is a string of symbols: digits, capital letters and, in a name, spaces. A date is its
eight digits, year first.
"""

from enum import IntEnum
from typing import NamedTuple

UNSAID = "_"  # A position that a piece passes over, as the year in "the third of March".


class Ask(IntEnum):
    WHOLE = 0  # The value from its start.
    REST = 1  # Go on after the first `start` symbols.
    READ_BACK = 2  # Are the symbols from `start` to `end` right?
    PART = 3  # Those symbols again.
    SPELL = 4  # The same, letter by letter,
    ALPHABET = 5  # with a word for each letter,
    KEYPAD = 6  # or on the keypad.
    ACCEPT = 7
    GIVE_UP = 8


class Question(NamedTuple):
    ask: Ask
    symbols: str = ""  # The likeliest value so far.
    start: int = 0
    end: int = 0
    probability: float = 0.0  # That all of `symbols` is right.


class Where(IntEnum):
    UNSTATED = 0  # An answer to the question, the whole value again, or some part of it.
    START = 1  # "It starts with 07".
    END = 2  # "It ends in five".
    AT = 3  # "The third digit is a five": `place` counts from 0, or back from -1.
    AFTER = 4  # "After the 77 it's 01".
    INSTEAD = 5  # "Five, not nine": `anchor` is the nine.
    WORD = 6  # "The surname is ...": `place` counts a name's words.
    WITHIN = 7  # "With two Ls", "it has a K": the symbols stand somewhere.


class Manner(IntEnum):
    SPOKEN = 0  # Digits, a date, or a name as a word, whose spelling is the recogniser's guess.
    SPELT = 1
    ALPHABET = 2  # "B for Bravo".
    EXACT = 3  # Keyed or typed.


class Piece(NamedTuple):
    """One reading of a caller's turn. "No, it ends in five" is one piece."""

    confidence: float
    symbols: str = ""
    verdict: bool | None = None  # A yes or a no. "That's all" is a yes.
    where: Where = Where.UNSTATED
    place: int = 0
    anchor: str = ""
    manner: Manner = Manner.SPOKEN
    written: str = ""  # A name as it came, with its accents, hyphens and capitals.


class Exchange(NamedTuple):
    question: Question | None  # None where the caller spoke of the value unasked.
    heard: tuple[Piece, ...]  # Rival readings, likeliest first. None: nothing was made out.
    scored: bool = True  # The confidences are the recogniser's, and not assumed.
