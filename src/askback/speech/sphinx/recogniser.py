"""PocketSphinx, gated by voice activity, with a decoder for each dialogue state."""

import warnings
from functools import lru_cache
from heapq import nlargest
from threading import Lock

from askback.acts import Hypothesis
from askback.agent.expecting import Expectation
from askback.domain.catalog import Catalog
from askback.domain.domain import Domain
from askback.language.language import load_language
from askback.language.tokens import fold
from askback.speech.activity import speech_in
from askback.speech.interface import RATE, Samples
from askback.speech.sphinx.model import Model, find_model
from askback.speech.sphinx.names import left_out, spoken_names
from askback.speech.sphinx.pronouncing import Pronouncer
from askback.speech.sphinx.search import Search
from askback.speech.sphinx.sentences import OTHER, StateSentences
from askback.understand.sentences import Mood, class_of

N_BEST = 10
MAX_SECONDS = 30
_STATES = 12  # Decoders kept for a language.
_LEAST = 0.005  # A hypothesis less likely than this is not worth understanding.
_IN_LATTICE = 0.95  # The chance that the lattice has what was said at all.

_Lists = tuple[tuple[str, Catalog, frozenset[str]], ...]  # A class, its values, and rare ones.


class SphinxRecogniser:
    """`model` is a folder. Without one, English is heard with the model that PocketSphinx has."""

    def __init__(self, domain: Domain, model: str | None = None) -> None:
        self._domain, self._model = domain, model
        self._lock = Lock()
        self._listeners: dict[str, _Listener] = {}
        # An unusable model is reported now, not in the middle of a call.
        find_model(model, min(domain.languages, key=lambda code: code != "en"), domain.folder)

    def recognise(self, samples: Samples, expected: Expectation) -> list[Hypothesis]:
        if (speech := speech_in(samples)) is None:
            return []
        with self._lock:
            listener = self._listener(expected.language)
            found = listener.search(expected).sentences(speech[: MAX_SECONDS * RATE])
        best = nlargest(N_BEST, filter(None, found), key=found.__getitem__)
        total = sum(found[text] for text in best) + found.get("", 0.0)
        heard = [Hypothesis(text, _IN_LATTICE * found[text] / total) for text in best]
        return [one for one in heard if (one.confidence or 0) >= _LEAST]

    def _listener(self, language: str) -> "_Listener":
        if language not in self._listeners:
            model = find_model(self._model, language, self._domain.folder)
            self._listeners[language] = _Listener(self._domain, model, language)
        return self._listeners[language]


class _Listener:
    """Makes and keeps the decoders of one language."""

    def __init__(self, domain: Domain, model: Model, code: str) -> None:
        self._domain, self._model, self._language = domain, model, load_language(code)
        self._sentences = StateSentences(domain, self._language)
        self._pronouncer = Pronouncer(model, self._language)
        self._background = model.background(self._language)
        self._spellings = {fold(word): word for word in reversed(self._background)}
        self._search = lru_cache(_STATES)(self._build)

    def search(self, expected: Expectation) -> Search:
        slots = (slot for slot in self._domain.slots.values() if slot.catalog)
        catalogs = {class_of(slot): self._domain.catalog(slot.name) for slot in slots}
        lists = tuple((word, one, left_out(one, expected.names)) for word, one in catalogs.items())
        return self._search(expected.mood, expected.asked.name if expected.asked else None, lists)

    def _build(self, mood: Mood, asked: str | None, listed: _Lists) -> Search:
        ngram, words = self._sentences.ngram(mood, self._domain.slots[asked] if asked else None)
        words = [self._spellings.get(word, word) for word in words]
        lists = {word: spoken_names(one, rare, self._language) for word, one, rare in listed}
        names = [name for names in lists.values() for name in names]
        plain = (word for word in words if not word.startswith("<"))
        pronunciations = self._pronouncer.of_each({*plain, *names, *self._background})
        if mute := [name for name in names if not pronunciations[name]]:
            warnings.warn(
                f"PocketSphinx has no pronunciation for {len(mute)} of the names, such as "
                f"{mute[0]!r}; give them aliases in the language's own letters",
                stacklevel=1,
            )
        return Search(self._model, ngram, words, lists | {OTHER: self._background}, pronunciations)
