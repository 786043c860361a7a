"""The check that every draft passes before it is spoken."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from askback.domain.catalog import Catalog
from askback.domain.domain import Domain
from askback.generate.claims import Asks, ClaimReader, Claims
from askback.generate.sentence import NOUNS, Draft, Hole, Sentence, as_written
from askback.language.language import load_language

MAX_WORDS = 45  # Some 15 seconds of speech. Past it, a draft may be no longer than the template.
MAX_ADDED_WORDS = 10
_LONGEST_NAME = 4  # Words of a value that is looked for among a draft's own.
_IN_ORDER = (("minimum", "maximum"), ("first", "last"))
_MARKS = frozenset(".,;:!?¿¡…-—\"«»'")


class _Shape(NamedTuple):
    """A sentence without its values, so that one verdict serves every reply of the kind."""

    key: str
    names: tuple[str, ...]
    draft: tuple[str | Hole, ...]


class Checker:
    def __init__(self, domain: Domain, language_code: str) -> None:
        language = load_language(language_code)
        self._domain, self._language = domain, language_code
        self._listed = list({s.catalog: n for n, s in domain.slots.items() if s.catalog}.values())
        calendar = language.data("calendar")
        said, numerals = calendar["say"], calendar["numerals"]["cardinals"].values()
        figures = [
            *(word for words in numerals for word in words.split(",")),
            *(*said["weekdays"], *said["months"], *said["near_days"].values()),
            *(word for word in said["clock"].values() if word.isalpha()),
        ]
        ordinary = language.data("checks")["not_figures"]
        self._figures = {word.strip().lower() for word in figures}.difference(ordinary)
        self._read = lru_cache(maxsize=4096)(ClaimReader(language).read)
        self._judge = lru_cache(maxsize=8192)(self._find_fault)

    def fault(self, draft: Draft, sentences: Sequence[Sentence]) -> str | None:
        """Why the draft may not be spoken for these sentences, or None if it may."""
        pieces = tuple(draft)
        if not all(type(piece) is Hole or isinstance(piece, str) for piece in pieces):
            return "a piece that is neither words nor a hole"
        shapes = tuple(_shape(s.key, tuple(s.holes), s.wording, n) for n, s in enumerate(sentences))
        catalogs = tuple(self._domain.catalog(slot) for slot in self._listed)
        return self._judge(pieces, shapes, _names(catalogs, self._language))

    def _find_fault(
        self, draft: tuple[str | Hole, ...], shapes: tuple[_Shape, ...], names: frozenset[str]
    ) -> str | None:
        written = tuple(piece for shape in shapes for piece in shape.draft)
        if fault := _fault_in_holes(draft, written, shapes):
            return fault
        said, meant = self._read(draft), self._read(written)
        if value := self._stray_value(said.words, meant.words, names):
            return f"the value {value!r} among its own words"
        if _length(said) > _length(meant) + MAX_ADDED_WORDS:
            return "too many words"
        # Channels let a caller cut in on a recap's question, so the values must be out by then.
        if any(shape.key == "recap" for shape in shapes) and meant.asks_bare > said.asks_bare:
            return "values in a recap's question"
        return _fault_in_claims(said, meant, any(shape.key == "select" for shape in shapes))

    def _stray_value(
        self, said: tuple[str, ...], meant: tuple[str, ...], names: frozenset[str]
    ) -> str | None:
        extra = _runs(said) - _runs(meant)
        for run in extra:
            is_figure = " " not in run and (run in self._figures or not _is_plain(run))
            if is_figure or (run in names and run not in _runs(meant)):
                return run
        return None


def is_short_enough(text: str, template: str) -> bool:
    return text.count(" ") < max(MAX_WORDS, template.count(" ") + 1)


@lru_cache(maxsize=1024)
def _shape(key: str, names: tuple[str, ...], wording: tuple[str, ...], index: int) -> _Shape:
    return _Shape(key, names, as_written(Sentence(key, "", {}, "", wording=wording), index))


@lru_cache(maxsize=8)
def _names(catalogs: tuple[Catalog, ...], language: str) -> frozenset[str]:
    entries = (entry for catalog in catalogs for entry in catalog.entries)
    return frozenset(
        name.lower() for entry in entries for name in (entry.value, entry.say(language))
    )


def _fault_in_holes(draft: Draft, written: Draft, shapes: Sequence[_Shape]) -> str | None:
    known = {Hole(n, name) for n, shape in enumerate(shapes) for name in shape.names}
    if not known.issuperset(piece for piece in draft if isinstance(piece, Hole)):
        return "a hole that its sentences do not have"
    said, meant = (
        [piece for piece in pieces if isinstance(piece, Hole) and piece.name not in NOUNS]
        for pieces in (draft, written)
    )
    if sorted(said) != sorted(meant):
        return "a value left out or said twice"
    if [hole.sentence_index for hole in said] != [hole.sentence_index for hole in meant]:
        return "sentences out of order"
    for pair in _IN_ORDER:
        if [h for h in said if h.name in pair] != [h for h in meant if h.name in pair]:
            return "values in each other's place"
    return None


def _fault_in_claims(said: Claims, meant: Claims, is_choice: bool) -> str | None:
    if not _length(said):
        return "no words"
    if said.miscued - meant.miscued:
        return "values in each other's place"
    changed = {hole for hole in said.negated ^ meant.negated if hole.name not in NOUNS}
    if changed or (said.verdicts, said.is_negative) != (meant.verdicts, meant.is_negative):
        return "another polarity"
    # "Was that A or B?" and "Which was it, A or B?" want the same answer.
    is_alike = is_choice and {said.asks, meant.asks} == {Asks.OPEN, Asks.YES_OR_NO}
    if not (said.asks is meant.asks or is_alike) or (meant.ends_asking and not said.ends_asking):
        return "another kind of question"
    if meant.kept - said.kept:
        return "a meaning left out"
    return "a meaning added" if said.never_added - meant.never_added else None


def _is_plain(word: str) -> bool:
    """Not a figure, nor a sign such as that of a currency."""
    return word in _MARKS or word.lstrip("#").replace("'", "").replace("_", "").isalpha()


def _length(claims: Claims) -> int:
    return sum(word not in _MARKS for word in claims.words)


def _runs(words: tuple[str, ...]) -> Counter[str]:
    return Counter(
        " ".join(words[start : start + size])
        for size in range(1, _LONGEST_NAME + 1)
        for start in range(len(words) - size + 1)
    )
