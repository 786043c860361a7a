"""Every form of a catalog's names, looked up by its letters or by its sound."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from askback.domain.catalog import Entry
from askback.language.names import Words
from askback.language.sounds import Sounds
from askback.understand.names.forms import FormMaker, Rank

MAX_CANDIDATES = 8
_TEMPER = 0.5  # The busiest station is the likeliest, but less so than its departures suggest.
_SHORT_SOUND = 6  # Up to here, consonants alone say too little.
_LONG_SOUND = 40
_MAX_BUCKET = 40  # A probe that more forms share tells too little to be worth reading.
_SHORTLIST = 6


class Form(NamedTuple):
    words: Words
    rank: Rank
    shares: tuple[tuple[str, float], ...]  # The values that it may mean, likeliest first.


class FormIndex:
    """Keys are a form's letters without spaces, so joined and split words meet."""

    def __init__(self, forms: dict[str, Form], sounds: Sounds) -> None:
        self._sounds = sounds
        self.forms = forms
        self._alphabetical = sorted(forms)
        self.begins_key = lru_cache(8192)(self._begins_key)
        self._listed = list(self.forms.values())
        self.first_words = {form.words[0] for form in self._listed if len(form.words) > 1}
        self.first_pairs = {form.words[:2] for form in self._listed if len(form.words) > 2}

        sound_of = sounds.of_each(chain.from_iterable(form.words for form in self._listed))
        self._spoken = ["".join([sound_of[word] for word in form.words]) for form in self._listed]
        del sound_of
        self._build_probes()

    def near(self, sound: str) -> list[tuple[Form, str]]:
        """The few forms that sound most like this, each with its own sound."""
        hashes, owners = self._hashes, self._owners
        found: set[int] = set()
        taken, size = self._taken, len(self._taken)
        for code in map(hash, self._probes(sound)):
            if not taken[code % size]:
                continue
            start = bisect_left(hashes, code)
            if start < len(hashes) and hashes[start] == code:
                limit = start + _MAX_BUCKET
                end = bisect_left(hashes, code + 1, start, min(limit, len(hashes)))
                if end < limit:
                    found.update(owners[start:end])
        numbers = sorted(found)
        if len(numbers) > _SHORTLIST:
            spoken = [self._spoken[number] for number in numbers]
            best = process.extract(sound, spoken, scorer=Levenshtein.distance, limit=_SHORTLIST)
            numbers = [numbers[at] for _, _, at in best]
        return [(self._listed[number], self._spoken[number]) for number in numbers]

    def starting_with(self, letters: str, limit: int) -> list[Form]:
        """Up to `limit` forms that begin a name with these letters."""
        forms = (self.forms[key] for key in self._keys_from(letters))
        return list(islice((form for form in forms if form.rank < Rank.TAIL), limit))

    def _begins_key(self, letters: str) -> bool:
        return next(self._keys_from(letters), None) is not None

    def _keys_from(self, letters: str) -> Iterator[str]:
        keys = self._alphabetical
        at = bisect_left(keys, letters)
        while at < len(keys) and keys[at].startswith(letters):
            yield keys[at]
            at += 1

    def _build_probes(self) -> None:
        """Sorted arrays take a tenth of the memory of a dictionary of lists."""
        counts = []

        def probes(sound: str) -> list[str]:
            found = self._probes(sound)
            counts.append(len(found))
            return found

        hashes = np.fromiter(map(hash, chain.from_iterable(map(probes, self._spoken))), np.int64)
        order = np.argsort(hashes)
        hashes.sort()
        self._hashes = hashes.data
        # Most probes of a caller's words match nothing, and this says so without a search.
        taken = np.zeros(8 * len(hashes) + 1, np.bool_)
        taken[hashes % len(taken)] = True
        self._taken = taken.data
        self._owners = np.repeat(np.arange(len(counts), dtype=np.int32), counts)[order].data

    def _probes(self, sound: str) -> list[str]:
        """Sounds that are one edit apart share a probe, as do long ones with other vowels."""
        if len(sound) > _LONG_SOUND:
            return [sound]
        skeleton = self._sounds.skeleton(sound)
        probes = ["=" + sound, skeleton]
        if len(sound) <= _SHORT_SOUND:
            probes += [sound[:at] + sound[at + 1 :] for at in range(len(sound) + 1)]
        if len(sound) >= _SHORT_SOUND:
            probes += [skeleton[:at] + skeleton[at + 1 :] for at in range(len(skeleton))]
        return probes


def collect_forms(entries: Sequence[Entry], language: str, maker: FormMaker) -> dict[str, Form]:
    forms: dict[str, Form] = {}
    shared: dict[str, dict[str, None]] = {}
    for entry in entries:
        alone = ((entry.value, 1.0),)
        for name in entry.names(language):
            for words, rank in maker.forms(name).items():
                key = "".join(words)
                held = forms.get(key)
                if held is None or rank < held.rank:
                    forms[key] = Form(words, rank, alone)
                    shared.pop(key, None)
                elif rank == held.rank and held.shares is not alone:
                    shared.setdefault(key, {held.shares[0][0]: None})[entry.value] = None

    weights = {entry.value: max(entry.weight, 1e-6) ** _TEMPER for entry in entries}
    for key, values in shared.items():
        if forms[key].rank is Rank.TAIL and len(values) > MAX_CANDIDATES:
            del forms[key]  # It describes, as "Hail and Ride" does, and names nothing.
            continue
        total = sum(weights[value] for value in values)
        likeliest = sorted(values, key=weights.__getitem__, reverse=True)[:MAX_CANDIDATES]
        forms[key] = forms[key]._replace(shares=tuple((v, weights[v] / total) for v in likeliest))
    return forms
