"""What a draft's own words commit the agent to, apart from the values in its holes."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from askback.generate.sentence import WHOLE, Draft, Hole
from askback.language.language import Language

_TOKEN = re.compile(r"\w+(?:'\w+)*|[^\w\s]")
_BARE_QUESTION = re.compile(r"\. [^#.!?]+\?[^#?]*\Z")
_STOPS = frozenset(".!?…")
_CLAUSE = "#fact"  # A hole that is a whole clause, with any negation inside it.
_WHOLE = f"#{WHOLE}"


class Asks(Enum):
    NOTHING = auto()
    YES_OR_NO = auto()
    OPEN = auto()
    AS_WRITTEN = auto()  # The reply ends in a fixed sentence.


class Claims(NamedTuple):
    words: tuple[str, ...]  # In lower case, with marks, and `#name` for each hole.
    verdicts: tuple[str, ...]  # Each "Yes," and "No,".
    is_negative: bool
    negated: frozenset[Hole]
    asks: Asks  # Of the last question.
    ends_asking: bool
    asks_bare: bool  # The last question follows a full stop, and every hole comes before that.
    miscued: frozenset[str]  # Holes that stand after another's cue, or after none.
    kept: frozenset[int]  # Positions in the lists of checks.toml.
    never_added: frozenset[int]


class ClaimReader:
    def __init__(self, language: Language) -> None:
        data = language.data("checks")
        self._is = {key: _words(text) for key, text in data.items() if isinstance(text, str)}
        self._kept = [_words(text) for text in (*data["same"], *data["kept"])]
        self._never_added = [_words(text) for text in (*data["same"], *data["never_added"])]
        self._cues = {f"#{name}": _words(text) for name, text in data["cues"].items()}

    def read(self, draft: Draft) -> Claims:
        words = tuple(_tokens(draft))
        text, holes = " ".join(words), (piece for piece in draft if isinstance(piece, Hole))
        sentences = list(_sentences(self._is["neutral"].sub("-", text).split()))
        verdicts, negated, is_negative = [], set(), False
        for sentence in sentences:
            if self._is["verdict"].fullmatch(sentence[0]) and sentence[1:2] in ([","], ["."]):
                verdicts.append(sentence[0])
                sentence = sentence[2:]
            for clause in self._clauses(sentence):
                own = [next(holes) for word in clause if _is_hole(word)]
                if self._is["negative"].search(" ".join(clause)):
                    is_negative = True
                    negated.update(own)
        asked = [self._asks(sentence) for sentence in _sentences(list(words))]
        questions = [asks for asks in asked if asks is not Asks.NOTHING]
        return Claims(
            words,
            tuple(verdicts),
            is_negative,
            frozenset(negated),
            questions[-1] if questions else Asks.NOTHING,
            bool(asked) and asked[-1] is not Asks.NOTHING,
            _BARE_QUESTION.search(text) is not None,
            frozenset(self._miscued(words)),
            frozenset(n for n, pattern in enumerate(self._kept) if pattern.search(text)),
            frozenset(n for n, pattern in enumerate(self._never_added) if pattern.search(text)),
        )

    def _clauses(self, sentence: list[str]) -> Iterator[list[str]]:
        start = 0
        for at, word in enumerate(sentence):
            joins = word == "," or self._is["conjunction"].fullmatch(word)
            beside_clause = _CLAUSE in sentence[max(at - 1, 0) : at + 2]
            if word == ";" or self._is["contrast"].fullmatch(word) or (joins and beside_clause):
                yield sentence[start:at]
                start = at + 1
        yield sentence[start:]

    def _asks(self, sentence: list[str]) -> Asks:
        text = " ".join(sentence)
        if sentence[-1] == _WHOLE:
            return Asks.AS_WRITTEN
        if sentence[-1] != "?":
            return Asks.OPEN if self._is["imperative"].search(text) else Asks.NOTHING
        is_open = self._is["open_question"].search(self._is["proposal"].sub("", text))
        return Asks.OPEN if is_open else Asks.YES_OR_NO

    def _miscued(self, words: tuple[str, ...]) -> Iterator[str]:
        for at, word in enumerate(words):
            if word in self._cues:
                before = " ".join(words[:at])
                cues = [
                    (m.end(), name) for name, p in self._cues.items() for m in p.finditer(before)
                ]
                if not cues or max(cues)[1] != word:
                    yield word


def _is_hole(word: str) -> bool:
    return word[0] == "#" and len(word) > 1


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")


def _tokens(draft: Draft) -> Iterator[str]:
    for piece in draft:
        if isinstance(piece, Hole):
            yield f"#{piece.name}"
        else:
            yield from _TOKEN.findall(piece.lower().replace("’", "'"))


def _sentences(words: list[str]) -> Iterator[list[str]]:
    start = 0
    for at, word in enumerate(words, 1):
        if word in _STOPS or word == _WHOLE or at == len(words):
            yield words[start:at]
            start = at
