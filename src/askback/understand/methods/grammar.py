"""The stochastic context-free concept model, learned by counting and by inside-outside."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Self

import numpy as np

from askback.errors import TrainingError
from askback.numerics.ngram import NGram
from askback.understand.methods import chart
from askback.understand.methods.evidence import Numbers, numbered, packed, unpacked
from askback.understand.methods.interface import Arrays, Concept, Filled, Parse, Utterance
from askback.understand.methods.lexical_classes import is_class
from askback.understand.methods.phrase_model import EDGE, Contexts, Counts, Ngrams
from askback.understand.methods.productions import Productions, Role, Rules

MAX_WORDS = 60  # The chart's cost is cubic, so longer input is parsed in pieces.
MAX_UNALIGNED = 8  # Values in one utterance. Each more doubles the work of aligning them.
_ROUNDS = 3
_CACHED = 4096  # Pairs of a state and a word.
_FAINT = 0.01  # Expected counts below this are dropped.
_SHAPES = 7  # Words 1 to this stand for unknown words.


class Grammar:
    def __init__(self, names: Arrays) -> None:
        """A grammar that knows its words, states and concepts, and has counted nothing."""
        self._names = names
        self._words = {word: at + 1 + _SHAPES for word, at in numbered(names["words"]).items()}
        self._states = numbered(names["states"])
        self._productions = Productions(unpacked(names["concepts"]), bool(names["mixed"]))
        self._contexts = Contexts(self._productions)
        self._estimate(self._count([]))

    @classmethod
    def train(cls, utterances: Sequence[Utterance], seed: int) -> Self:
        """Count on the aligned utterances, then refine by inside-outside on the others."""
        aligned = [u for u in utterances if u.values is not None]
        others = [
            u
            for u in utterances
            if u.values is None and len(u.concepts) <= min(MAX_UNALIGNED, len(u.words))
            if len(u.words) <= MAX_WORDS
        ]
        if not aligned and not others:
            raise TrainingError(
                "the grammar has no examples to learn from; give it one whose values are marked, "
                f"or one of at most {MAX_WORDS} words and {MAX_UNALIGNED} values"
            )
        meanings = {tuple(value.concept for value in u.values or ()) for u in aligned}
        meanings |= {u.concepts for u in others}
        grammar = cls(
            {
                "words": np.array(sorted({w for u in aligned + others for w in u.words}), np.str_),
                "states": np.array(sorted({u.state for u in utterances})),
                "concepts": packed(sorted(set().union(*meanings))),
                "mixed": np.array(any(len({c[:-1][:1] for c in m}) > 1 for m in meanings)),
            }
        )
        grammar._learn(aligned, others)
        return grammar

    @classmethod
    def load(cls, arrays: Arrays) -> Self:
        grammar = cls({name: arrays[name] for name in ("words", "states", "concepts", "mixed")})
        grammar._adopt(Ngrams(*(NGram.load(arrays, name) for name in Ngrams._fields)))
        return grammar

    def arrays(self) -> Arrays:
        arrays = dict(self._names)
        for name, ngram in self._ngrams._asdict().items():
            arrays |= ngram.arrays(name)
        return arrays

    def parse(self, words: Sequence[str], state: str, count: int) -> list[Parse]:
        parses = [Parse((), 1.0)]
        for start in range(0, len(words), MAX_WORDS):
            piece = self._parse(words[start : start + MAX_WORDS], start, state, max(count, 1))
            joined = (Parse(a + b, p * q) for a, p in parses for b, q in piece)
            parses = heapq.nlargest(max(count, 1), joined, key=lambda parse: parse.probability)
        return parses

    def _parse(self, words: Sequence[str], offset: int, state: str, count: int) -> list[Parse]:
        whole, phrases = self._productions.whole, self._productions.phrases
        number, root = self._states.get(state, len(self._states)), len(phrases)
        chances = self._chances(number)
        encoded = self._encode(words)
        first = np.array([self._first(number, word) for word in encoded.tolist()]).T
        cells = self._cells(whole, self._bigrams(whole, first, encoded))
        chart.inside(cells, whole.rules, chances, False)
        total = cells[root, 0, -1]
        cells[root:] = 0
        chart.inside(cells, whole.rules, chances, True)
        parses = []
        for score, spans in chart.derivations(cells, whole.rules, chances, root, count):
            values = tuple(
                Filled(offset + start, offset + end, phrases[symbol].path)
                for symbol, start, end in spans
                if phrases[symbol].role == Role.VALUE
            )
            parses.append(Parse(values, min(float(score / total), 1.0)))
        return parses or [Parse((), 1.0)]

    def _encode(self, words: Sequence[str]) -> Numbers:
        return np.array([*(self._words.get(word) or _shape(word) for word in words), EDGE])

    def _bigrams(self, rules: Rules, first: Numbers, words: Numbers) -> Numbers:
        """(n_phrases, 3, n_words): a word's chance of being first, of being next, of being last."""
        before, after = np.r_[EDGE, words[:-1], words], np.r_[words, np.full_like(words, EDGE)]
        later = self._contexts.later(self._ngrams, rules.phrases, before, after)
        return np.concatenate([first, later], axis=1).reshape(len(first), 3, -1)

    def _cells(self, rules: Rules, bigrams: Numbers) -> Numbers:
        """A chart with its phrases filled in."""
        roles, size = self._contexts.roles[rules.phrases], bigrams.shape[2]
        empty = np.where(roles == Role.NOTHING, 1.0, bigrams[:, 0, -1] * (roles != Role.VALUE))
        # Every parse has each word once, so scaling a word keeps the ratios and stops underflow.
        scaled = bigrams * (roles != Role.NOTHING)[:, None, None]
        scaled[:, :2] /= scaled[:, :2].max(axis=(0, 1))
        cells = np.zeros((rules.n_symbols, size, size))
        chart.phrases(cells, scaled, empty)
        # A node that closes before the sentence does has no tail.
        cells[np.flatnonzero(roles == Role.END), :, :-1] = np.eye(size)[:, :-1]
        return cells

    def _learn(self, aligned: Sequence[Utterance], others: Sequence[Utterance]) -> None:
        # Words seen once also count as unknown ones, which shows where those are to be expected.
        sentences = {utterance.words for utterance in (*aligned, *others)}
        rare = np.arange(len(self._words) + 1 + _SHAPES)
        for word, times in Counter(word for words in sentences for word in words).items():
            if times == 1:
                rare[self._words[word]] = _shape(word)
        groups: dict[tuple[tuple[Concept, ...], str], list[Utterance]] = defaultdict(list)
        for utterance in others:
            groups[tuple(sorted(utterance.concepts)), utterance.state].append(utterance)
        grammars = {bag: self._productions.yielding(bag) for bag in {bag for bag, _ in groups}}
        counted = _with_unknown(self._count(aligned), rare)
        # Each half is aligned by what the other taught; it would only repeat its own mistakes.
        halves = [self._count([])] * 2
        shapes = np.array([*range(1 + _SHAPES), *map(_shape, self._words)])
        for half in (0, 1) * _ROUNDS if others else ():
            self._estimate(counts := Counts.joined([counted, halves[1 - half]]))
            read_as, seen = shapes.copy(), counts.words[:, 3].astype(np.intp)
            read_as[seen] = seen
            expected = [
                self._expect(grammars[bag], share, read_as)
                for at, ((bag, _), group) in enumerate(groups.items())
                if (share := group[(at + half) % 2 :: 2])
            ]
            halves[half] = _with_unknown(Counts.joined([self._count([]), *expected]), rare)
        self._estimate(Counts.joined([counted, *halves]))

    def _estimate(self, counts: Counts) -> None:
        self._adopt(self._contexts.fit(counts, len(self._words) + 1 + _SHAPES))

    def _adopt(self, ngrams: Ngrams) -> None:
        self._ngrams, contexts = ngrams, self._contexts
        self._chances = lru_cache(None)(lambda state: contexts.chances(ngrams, state))
        phrases = self._productions.whole.phrases
        self._first = lru_cache(_CACHED)(
            lambda state, word: contexts.first(ngrams, phrases, state, np.array([word]))[:, 0]
        )

    def _count(self, utterances: Sequence[Utterance]) -> Counts:
        choices: dict[tuple[int, ...], float] = defaultdict(float)
        pairs: dict[tuple[int, ...], float] = defaultdict(float)
        for utterance in utterances:
            state = self._states[utterance.state]
            words = [self._words[word] for word in utterance.words]
            rules, spans = self._productions.tree(utterance.values or (), len(words))
            for rule in rules:
                choices[rule, state] += utterance.weight
            for phrase, start, end in spans:
                for before, word in pairwise((EDGE, *words[start:end], EDGE)):
                    pairs[phrase, state, before, word] += utterance.weight
        return Counts(
            np.array([(*key, count) for key, count in choices.items()]).reshape(-1, 3),
            np.array([(*key, count) for key, count in pairs.items()]).reshape(-1, 5),
        )

    def _expect(self, rules: Rules, utterances: Sequence[Utterance], read_as: Numbers) -> Counts:
        """The expected counts of utterances that share their concepts and their state."""
        state, root = self._states[utterances[0].state], len(rules.phrases)
        chances, roles = self._chances(state)[rules.origins], self._contexts.roles[rules.phrases]
        words = np.concatenate([self._encode(utterance.words) for utterance in utterances])
        first = self._contexts.first(self._ngrams, rules.phrases, state, read_as[words])
        bigrams = self._bigrams(rules, first, read_as[words])
        counts, uses, at = np.zeros_like(bigrams), np.zeros(len(chances)), 0
        for utterance in utterances:
            own = slice(at, at := at + len(utterance.words) + 1)
            cells = self._cells(rules, bigrams[:, :, own])
            classes = [*map(is_class, utterance.words)]
            if sum(classes) >= len(utterance.concepts):  # Then each value is one of those words.
                cells[np.flatnonzero(roles == Role.VALUE)] *= np.diag(classes, 1)
            chart.inside(cells, rules.rules, chances, False)
            if (total := cells[root, 0, -1]) > 0:
                around, used = chart.outside(cells, rules.rules, chances, root)
                uses += used / total * utterance.weight
                spans = around[:root] * cells[:root] / total * utterance.weight
                counts[:, :, own] = _bigram_counts(spans, roles)
        phrase, kind, place = np.nonzero(counts > _FAINT * min(u.weight for u in utterances))
        before = np.choose(kind, [EDGE, words[place - 1], words[place]])
        word = np.where(kind == 2, EDGE, words[place])
        states, found = np.full(len(word), state), counts[phrase, kind, place]
        return Counts(
            np.column_stack([rules.origins, np.full(len(uses), state), uses]),
            np.column_stack([rules.phrases[phrase], states, before, word, found]),
        )


def _bigram_counts(spans: Numbers, roles: Numbers) -> Numbers:
    """From how often each phrase has each span, counts laid out as `_bigrams` lays out chances."""
    filled, counts = np.triu(spans, 1), np.zeros((len(spans), 3, spans.shape[1]))
    counts[:, 0], counts[:, 2, :-1] = filled.sum(axis=2), filled.sum(axis=1)[:, 1:]
    counts[:, 1, 1:] = (counts[:, 0] - counts[:, 2]).cumsum(axis=1)[:, :-1]
    empty = spans.trace(axis1=1, axis2=2) * (roles == Role.LEAD)
    counts[:, 0, -1] = np.where(roles == Role.END, spans[:, -1, -1], empty)
    return counts


def _with_unknown(counts: Counts, rare: Numbers) -> Counts:
    copies = counts.words.copy()
    copies[:, 2:4] = rare[copies[:, 2:4].astype(np.intp)]
    changed = (copies != counts.words).any(axis=1)
    return Counts(counts.choices, np.concatenate([counts.words, copies[changed]]))


def _shape(word: str) -> int:
    if word.isdigit():
        return 1 if len(word) == 4 else 2
    if not word.isalpha():
        return 3 if any(map(str.isdigit, word)) else 4
    return 5 if len(word) < 3 else 6 if word.endswith("s") else 7
