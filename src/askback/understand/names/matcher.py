"""Which values a few words may mean, out of context, and how surely."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import exp
from typing import NamedTuple

from rapidfuzz.distance import OSA

from askback.domain.model import SlotType
from askback.language.names import Lexicon, Words
from askback.understand.names.forms import Rank
from askback.understand.names.index import MAX_CANDIDATES, Form, FormIndex

Candidates = tuple[tuple[str, float], ...]

COMMON_CERTAINTY = 0.3
# The weight of a place that may as well be an unlisted one: low enough to be asked back.
DOUBTFUL = 0.35
_CACHE_SIZE = 16_384
_RANK_CERTAINTY = dict.fromkeys(Rank, 0.9) | {Rank.GIVEN: 1.0, Rank.WHOLE: 1.0, Rank.TAIL: 0.75}
_MAX_LENT = 0.09  # Of an exact spoken name's mass, to all of its sound-alikes.
# An error is the edits between two sounds, for each phoneme.
_MAX_ERROR = 0.19
_MAX_ERROR_EXPECTED = 0.21
_MAX_ERROR_COMMON = 0.07
_MAX_ERROR_SLIP = 0.06  # Real towns differ by more.
_MAX_EDITS = 3
_LONG_WORD = 9
_SHORTEST_PIECE = 4  # Phonemes, of a misheard short form.
_SHARPNESS = 20  # How fast a match's share falls with its error.


class Match(NamedTuple):
    candidates: Candidates
    certainty: float
    form: Form  # The best, where there are several.
    exact: bool


class Matcher:
    """Answers are kept in bounded caches, since callers keep using the same words."""

    def __init__(self, index: FormIndex, lexicon: Lexicon, slot_type: SlotType) -> None:
        self._index = index
        self._lexicon = lexicon
        self._is_choice = slot_type is SlotType.CHOICE
        self._is_place = slot_type is SlotType.PLACE
        self._word_sound = lru_cache(_CACHE_SIZE)(lexicon.sounds.of)
        self.is_common = lru_cache(_CACHE_SIZE)(lexicon.is_common)
        self.exact = lru_cache(_CACHE_SIZE)(self._exact)
        self.with_sound_alikes = lru_cache(_CACHE_SIZE)(self._with_sound_alikes)
        self.fuzzy = lru_cache(_CACHE_SIZE)(self._fuzzy)

    def _exact(self, words: Words) -> Match | None:
        form = self._index.form("".join(words))
        if form is None:
            return None
        if form.rank >= Rank.CLIPPED and words != form.words:
            if form.rank is Rank.CLIPPED or len(words) != len(form.words[0]):
                return None
            # Said letter by letter. "A" and "y" are words too.
            certainty = 0.5 ** self._stray_function_words(words, form)
            return Match(form.shares, _RANK_CERTAINTY[form.rank] * certainty, form, exact=True)
        certainty = self._distinctness(words) * _RANK_CERTAINTY[form.rank]
        if words != form.words and (strays := self._stray_function_words(words, form)):
            if all(map(self.is_common, words)):
                return None  # "se la" is not Sela.
            certainty *= 0.5**strays
        return Match(form.shares, certainty, form, exact=True)

    def _stray_function_words(self, words: Words, form: Form) -> int:
        return sum(word in self._lexicon.function and word not in form.words for word in words)

    def _distinctness(self, words: Words) -> float:
        content = [word for word in words if word not in self._lexicon.function]
        if not content:
            return COMMON_CERTAINTY * 0.7
        if self._is_choice or not all(map(self.is_common, content)):
            return 1.0
        if all(word in self._lexicon.never_misheard or word.isdigit() for word in content):
            return COMMON_CERTAINTY
        return 0.9 if len(content) > 1 else COMMON_CERTAINTY + 0.1 * (len(words) > 1)

    def _with_sound_alikes(self, form: Form) -> Candidates:
        own = dict(form.shares)
        sound = self._sound(form.words)
        alikes: dict[str, float] = {}
        for other, other_sound in self._near(sound):
            error = self._error(form.words, sound, other, other_sound, by_letters=False)
            if error <= _MAX_ERROR_EXPECTED and other.rank < Rank.TAIL:
                for value, share in other.shares:
                    if value not in own:
                        weight = share * _MAX_LENT * exp(-4 * error)
                        alikes[value] = max(alikes.get(value, 0.0), weight)
        if not alikes:
            return form.shares
        total = sum(alikes.values())
        lent = min(total, _MAX_LENT)
        kept = [(value, share * (1 - lent)) for value, share in form.shares]
        return _likeliest([*kept, *((v, weight * lent / total) for v, weight in alikes.items())])

    def _fuzzy(self, words: Words, typed: bool, expected: bool) -> Match | None:
        sound = self._sound(words)
        if len(sound) < 2:
            return None
        common = all(map(self.is_common, words))
        found = []
        for form, form_sound in self._near(sound):
            error = self._error(words, sound, form, form_sound, by_letters=not common)
            if error > _MAX_ERROR_EXPECTED:
                continue
            if form.rank >= Rank.HEAD and len(sound) < _SHORTEST_PIECE:
                continue  # "Mall" is too little to stand for Mahal of Cambridge.
            limit = self._error_limit(words, form, common, typed, expected)
            if error <= limit and not self._says_something_else(words, form, error):
                found.append((error + 0.02 * (form.rank >= Rank.HEAD), form))
        if not found:
            return None

        error, best = min(found, key=lambda pair: pair[0])
        weights: dict[str, float] = {}
        for other_error, form in found:
            for value, share in form.shares:
                weight = share * exp(_SHARPNESS * (error - other_error))
                weights[value] = max(weights.get(value, 0.0), weight)
        mass = 0.93 - 1.5 * error
        if self._is_place and error > _MAX_ERROR_SLIP and not _is_typo(words, best):
            mass = min(mass, DOUBTFUL)
        scale = mass / max(1.0, sum(weights.values()))
        certainty = (0.85 - 1.5 * error) * _RANK_CERTAINTY[best.rank]
        if common:
            certainty *= 0.3 if len(words) == 1 else 0.6
        candidates = _likeliest((value, weight * scale) for value, weight in weights.items())
        return Match(candidates, certainty, best, exact=False)

    def _near(self, sound: str) -> Iterator[tuple[Form, str]]:
        for key, other in self._index.near(sound):
            if (form := self._index.form(key)) and form.rank < Rank.CLIPPED:
                yield form, other

    def _error_limit(
        self, words: Words, form: Form, common: bool, typed: bool, expected: bool
    ) -> float:
        limit = _MAX_ERROR_EXPECTED if expected else _MAX_ERROR
        if common and set(words).isdisjoint(form.words):
            limit = _MAX_ERROR_COMMON * (2.5 if expected and not typed else 1)
        elif common:
            limit *= 0.75
        if form.rank >= Rank.STEM or (form.rank is Rank.HEAD and common):
            limit *= 0.7
        elif form.rank is Rank.HEAD:
            limit *= 0.8
        return limit * 0.5 if form.rank is Rank.INFLECTED else limit

    def _error(
        self, words: Words, sound: str, form: Form, form_sound: str, by_letters: bool
    ) -> float:
        sounds = self._lexicon.sounds
        edits = sounds.distance(sound, form_sound)
        length = float(max(len(sound), len(form_sound), 1))
        if by_letters:
            edits = min(edits, OSA.distance("".join(words), "".join(form.words)))
        if sounds.blurred(sound[:1]) != sounds.blurred(form_sound[:1]):
            edits += 0.4  # A name's first sound is seldom lost.
        if edits > _MAX_EDITS:
            return 1.0
        if len(words) > 1:
            # Shared words count half: "Santa" does little to make Santa Cruz Santa Clara.
            length -= sum(len(self._word_sound(w)) for w in set(words) if w in form.words) / 2
        return edits / length

    def _says_something_else(self, words: Words, form: Form, error: float) -> bool:
        """Whether the difference has a meaning, and so is no slip."""
        said, name = "".join(words), "".join(form.words)
        if _digits(said) != _digits(name):
            return True
        longer, shorter = (said, name) if len(said) > len(name) else (name, said)
        if longer.endswith(shorter) and longer.removesuffix(shorter) in self._lexicon.negations:
            return True
        if len(words) == 1 or not error:
            return False
        # A word at either end that adds nothing is not part of it.
        edits = OSA.distance(said, name)
        return any(OSA.distance("".join(rest), name) <= edits for rest in (words[1:], words[:-1]))

    def _sound(self, words: Words) -> str:
        return "".join(map(self._word_sound, words))


def _is_typo(words: Words, form: Form) -> bool:
    """Two long words seldom differ by one letter, except by a slip."""
    if len(words) != len(form.words):
        return False
    differing = [pair for pair in zip(words, form.words, strict=True) if pair[0] != pair[1]]
    return (
        len(differing) == 1
        and len(differing[0][1]) >= _LONG_WORD
        and OSA.distance(*differing[0]) == 1
    )


def _digits(text: str) -> str:
    return "" if text.isalpha() else "".join(filter(str.isdigit, text))


def _likeliest(weights: Iterable[tuple[str, float]]) -> Candidates:
    return tuple(sorted(weights, key=lambda pair: -pair[1])[:MAX_CANDIDATES])
