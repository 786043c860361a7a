"""The n-gram of a dialogue state, from the sentences that the agent learned to understand."""

from random import Random

import numpy as np

from askback.domain.domain import Domain
from askback.domain.model import Slot, SlotType
from askback.language.language import Language
from askback.numerics.ngram import NGram, histories
from askback.speech.sphinx.quantities import Quantities
from askback.understand.corpus import draw_corpus
from askback.understand.grammar import build_grammar
from askback.understand.sentences import CLASSES, EDGE, UNKNOWN, UNLISTED, Mood, Vocabulary

OTHER = CLASSES[UNKNOWN]  # Stands for any word of the language.
ORDER = 3
_SYMBOLS = 1_500_000
_OWN, _FOREIGN = 4000, 3000  # The most sentences taken from a state, and from all the others.
_FOREIGN_SHARE = 0.15  # Callers do not always answer the question.
_STRAY_SHARE = 0.05  # Nor do they always speak to the agent.
_STRAY_LENGTHS = (1, 2, 2, 3, 3, 4, 4, 5, 6, 8)
_QUANTITIES = {f"<{kind}>": kind for kind in ("date", "time", "by", "window", "count")}
_SYMBOLS_OF = {
    SlotType.DIGITS: "digits",
    SlotType.CODE: "code",
    SlotType.PERSON: "letters",
    SlotType.PAST_DATE: "past_date",
}


class StateSentences:
    """A listed value stays one word, its class, so new rows change nothing here."""

    def __init__(self, domain: Domain, language: Language) -> None:
        domain = domain.undictated
        grammar = build_grammar(domain, language)
        self._drawn = draw_corpus(domain, grammar, {}, _SYMBOLS, seed=0).settled
        self._language, self._slots = language, list(domain.slots)
        self._words = list(grammar.vocabulary.numbers)
        self._words[UNLISTED] = OTHER
        # Even a word that no drawn sentence has can be heard.
        self._plain = [word for word in self._words if not word.startswith("<")]

    def ngram(self, mood: Mood, asked: Slot | None) -> tuple[NGram, list[str]]:
        """With the word of each symbol."""
        drawn = self._drawn
        fits = drawn.moods == mood
        focus = self._slots.index(asked.name) + 1 if asked and asked.name in self._slots else 0
        focused = fits & (drawn.focuses == focus)
        fits = focused if focused.any() else fits
        quantities = Quantities(self._language, Random(0))
        own = [self._spoken(n, quantities, asked) for n in np.flatnonzero(fits)[:_OWN]]
        if asked and asked.type in _SYMBOLS_OF:
            dictated = [quantities.dictated(_SYMBOLS_OF[asked.type]) for _ in range(_OWN)]
            if asked.type is SlotType.PERSON:  # A name may be among the general words.
                dictated += [[OTHER], [OTHER, OTHER]] * (_OWN // 8)
            own = dictated if mood is Mood.REQUEST else [*dictated, *own[: _OWN // 2]]
        elif asked and asked.type is SlotType.TEXT:
            own = [[OTHER] * length for length in _STRAY_LENGTHS] * (_OWN // len(_STRAY_LENGTHS))
        foreign = [self._spoken(n, quantities, None) for n in np.flatnonzero(~fits)[:_FOREIGN]]
        stray = [[OTHER] * length for length in _STRAY_LENGTHS]
        shares = (1 - _FOREIGN_SHARE - _STRAY_SHARE, _FOREIGN_SHARE, _STRAY_SHARE)

        vocabulary = Vocabulary(dict.fromkeys((CLASSES[EDGE], OTHER, *self._plain)))
        symbols: list[int] = []
        counts: list[float] = []
        for sentences, share in zip((own, foreign, stray), shares, strict=True):
            for words in sentences:
                symbols += [*map(vocabulary.add, words), EDGE]
                counts += [share * (len(own) or _OWN) / len(sentences)] * (len(words) + 1)
        context = histories(np.array(symbols), ORDER - 1, EDGE)
        size = len(vocabulary.numbers)
        return NGram.fit(context, symbols, counts, size), list(vocabulary.numbers)

    def _spoken(self, sentence: int, quantities: Quantities, asked: Slot | None) -> list[str]:
        start, end = self._drawn.starts[sentence : sentence + 2]
        words: list[str] = []
        for number in self._drawn.words[start:end].tolist():
            word = self._words[number]
            words += quantities.draw(_QUANTITIES[word], asked) if word in _QUANTITIES else [word]
        return words
