"""A recogniser's errors: words and names swapped for ones that sound alike, lost, or added."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from askback.domain.domain import Domain
from askback.language.language import Language
from askback.language.sounds import Sounds
from askback.language.tokens import fold
from askback.understand.names import NameSpotter

_WORD = re.compile(r"[^\W_]+(?:['’:][^\W_]+)*")
_LONGEST_NAME = 8  # In words.
_ALIKES, _SHORTLIST = 3, 12
_VALUE_WEIGHT = 5.0  # Names and numbers go wrong more often than a recogniser's everyday words.
_SAME_SPOT = 0.8  # That two wrong hypotheses go wrong in the same place.
_SWAPPED, _LOST = 0.65, 0.2  # Shares of the errors; in the rest a word is added.
_SAME_KIND = 0.75  # That a value is swapped for another, and not for an ordinary word.
_ANOTHER = 0.3  # That an error is followed by one more.

Span = tuple[int, int]


class Confusions:
    def __init__(self, domain: Domain, language: Language) -> None:
        self._domain, self._language, self._sounds = domain, language, Sounds(language)
        self._data = language.data("callers")["errors"]
        self._known: dict[tuple[str, bool], list[str]] = {}
        self._spotters: dict[str, NameSpotter] = {}

    def garble(self, sentence: str, weak: float, random: np.random.Generator) -> str:
        """Never the same words. `weak`, from 0 to 1, is where this turn is hard to hear."""
        text = sentence
        while text == sentence or (text and random.random() < _ANOTHER):
            spot = weak if text == sentence and random.random() < _SAME_SPOT else random.random()
            text = self._err(text, spot, random)
        return text

    def _err(self, text: str, spot: float, random: np.random.Generator) -> str:
        spans = self._spans(text)
        if not spans:
            return str(random.choice(self._data["added"]))
        said = [fold(text[start:end]) for start, end in spans]
        is_value = [words in self._names or words in self._kinds for words in said]
        weights = np.cumsum(np.where(is_value, _VALUE_WEIGHT, 1.0))
        at = int(np.searchsorted(weights, spot * weights[-1]))
        (start, end), draw = spans[at], random.random()
        if draw < _SWAPPED:
            alikes = self._alikes(said[at], is_value[at] and random.random() < _SAME_KIND)
            new = alikes[int(len(alikes) * random.random() ** 2)] if alikes else ""
        elif draw < _SWAPPED + _LOST:
            new = ""
        else:
            new = f"{random.choice(self._data['added'])} {text[start:end]}"
        return " ".join(f"{text[:start]}{new}{text[end:]}".split())

    def _spans(self, text: str) -> list[Span]:
        """Each word, except that a name is one span."""
        words, spans = [match.span() for match in _WORD.finditer(text)], []
        while words:
            ends = reversed(list(enumerate(words[:_LONGEST_NAME])))
            named = (n for n, (_, end) in ends if fold(text[words[0][0] : end]) in self._names)
            last = next(named, 0)
            spans.append((words[0][0], words[last][1]))
            del words[: last + 1]
        return spans

    def _alikes(self, said: str, same_kind: bool) -> list[str]:
        if (said, same_kind) not in self._known:
            if same_kind and said in self._names:
                alikes = self._other_names(*self._names[said])
            elif same_kind:
                alikes = self._nearest(said, self._sounds_of(self._kinds[said]))
            else:
                *head, last = said.split()
                alikes = [" ".join([*head, word]) for word in self._nearest(last, self._ordinary)]
            self._known[said, same_kind] = alikes or (
                self._alikes(said, False) if same_kind else []
            )
        return self._known[said, same_kind]

    def _other_names(self, slot: str, value: str) -> list[str]:
        domain, catalog = self._domain, self._domain.catalog(slot)
        if slot not in self._spotters:
            kind = domain.slots[slot].type
            self._spotters[slot] = NameSpotter(catalog, self._language, kind, domain.output)
        entries = (catalog.find(v) for v, _ in self._spotters[slot].sound_alikes(value, _ALIKES))
        return [entry.say(self._language.code) for entry in entries if entry]

    def _nearest(self, said: str, words: dict[str, str]) -> list[str]:
        sound = self._sounds.of(said)
        near = process.extract(sound, words, scorer=Levenshtein.distance, limit=_SHORTLIST)
        ranked = sorted((self._sounds.distance(sound, its), word) for its, _, word in near)
        return [word for _, word in ranked if fold(word) != said][:_ALIKES]

    def _sounds_of(self, words: Sequence[str]) -> dict[str, str]:
        sounds = self._sounds.of_each(map(fold, words))
        return {word: sounds[fold(word)] for word in words}

    @cached_property
    def _ordinary(self) -> dict[str, str]:
        common = (self._language.folder / "words.txt").read_text(encoding="utf-8").split()
        return self._sounds_of([*common, *self._data["added"], *self._data["short"].split()])

    @cached_property
    def _names(self) -> dict[str, tuple[str, str]]:
        """The slot and value that each name stands for."""
        return {
            fold(name): (slot.name, entry.value)
            for slot in self._domain.slots.values()
            if slot.catalog
            for entry in self._domain.catalog(slot.name).entries
            for name in entry.names(self._language.code)
        }

    @cached_property
    def _kinds(self) -> dict[str, Sequence[str]]:
        """For a number, a weekday and the like: the words that may be heard in its place."""
        calendar = self._language.data("calendar")
        numbers = [words.split(",")[0] for words in calendar["numerals"]["cardinals"].values()]
        days = [str(day) for day in range(1, 32)]
        kinds = numbers, days, calendar["say"]["weekdays"], calendar["say"]["months"]
        return {fold(word): kind for kind in (*kinds, *self._data["kinds"]) for word in kind}
