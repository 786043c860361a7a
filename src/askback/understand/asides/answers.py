"""Find the part of a sentence that asks a question with a fixed answer.

The part must say most of what one example says, and little that none of the answer's examples do.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from askback.domain.domain import Domain
from askback.domain.model import SlotType
from askback.language.background import Background
from askback.language.language import Language
from askback.language.quantities import QuantityReader
from askback.language.tokens import Token, tokenize
from askback.understand.asides.terms import Term, Words, listed, terms_for, text_of, words_of

_LIGHT = 0.2  # The weight of a word that says little, against 1 for any other;
_SHARED = 0.35  # and of one that the tasks use too, so that it cannot tell the two apart.
_STRAY = 0.5  # Of a word that neither the examples nor the tasks use.
_VAGUE = 1.4  # Such words count for more against an example that names no subject.
_COVERED, _EXPLAINED = 0.6, 0.6  # The least shares of the example, and of the part.
_MOST_CLAUSES = 4  # In a part.
_MOST_VALUES = 200  # A longer list is of names, which questions seldom hold.


class Asked(NamedTuple):
    name: str
    rest: str


class _Example(NamedTuple):
    name: str
    words: Words
    weights: dict[str, float]  # By stem.


class AnswerFinder:
    def __init__(self, domain: Domain, language: Language) -> None:
        self._terms, self._quantities = terms_for(language), QuantityReader(language)
        self._asking, self._joining, self._courtesy, self._pointing, self._reserving, self._yes = (
            listed([language], f"words.{name}")
            for name in ("asking", "joining", "courtesy", "pointing", "reserving", "yes")
        )
        code, tasks = language.code, domain.tasks.values()
        things = [noun for task in tasks for noun in task.noun.get(code, ())]
        for name, slot in domain.slots.items():
            if slot.type is SlotType.CHOICE and name in domain.listed:
                for entry in domain.catalog(name).entries[:_MOST_VALUES]:
                    things += entry.names(code)
        self._things = self._stems([*things, domain.name])
        self._actions = self._stems([w for task in tasks for w in task.words.get(code, ())])
        self._actions -= self._things
        self._examples = [
            self._example(name, phrase)
            for name, answer in domain.answers.items()
            for phrase in answer.when[code]
        ]
        self._known: dict[str, set[str]] = {name: set() for name in domain.answers}
        for example in self._examples:
            self._known[example.name].update(example.weights)

    def find(self, text: str, now: datetime, dictating: bool, offered: bool) -> Asked | None:
        """While `dictating`, any words may be the value. If `offered`, "it" is that row."""
        tokens = tokenize(text)
        words, terms = tuple([token.word for token in tokens]), self._terms.of(tokens)
        stems = {term.stem for term in terms}
        examples = [
            one for one in self._examples if not one.weights or not stems.isdisjoint(one.weights)
        ]
        if not examples:
            return None
        weights = self._weights(tokens, terms, now, offered)
        best: tuple[float, int, int, str] | None = None
        for start, end in self._parts(tokens, words):
            inside = [term for term in terms if start <= term.start < end]
            said = {term.stem: weights[term] for term in inside}
            is_whole = end - start == len(words)
            asks = self._asking.found(words[start:end]) or (end == len(words) and "?" in text)
            vague = {term.stem for term in inside if self._asking.at(words, term.start)}
            bare = self._courtesy.without(words[start:end])
            for example in examples:
                if bare == example.words and (asks or (is_whole and not dictating)):
                    score = 2.0 + len(bare)
                elif asks or (is_whole and not dictating and len(bare) > 1):
                    score = self._score(example, said, vague, strict=not asks)
                else:
                    continue
                if score and (best is None or (score, end - start) > (best[0], best[2] - best[1])):
                    best = score, start, end, example.name
        if best is None:
            return None
        _, start, end, name = best
        return Asked(name, self._rest(tokens, words, self._opening(tokens, terms, start), end))

    def _stems(self, phrases: Sequence[str]) -> set[str]:
        terms = (term for phrase in phrases for term in self._terms.of(tokenize(phrase)))
        return {term.stem for term in terms if not term.light}

    def _example(self, name: str, phrase: str) -> _Example:
        shared = self._things | self._actions
        weights = {
            term.stem: _LIGHT if term.light else _SHARED if term.stem in shared else 1.0
            for term in self._terms.of(tokenize(phrase))
        }
        return _Example(name, self._courtesy.without(words_of(phrase)), weights)

    def _weights(
        self, tokens: Sequence[Token], terms: Sequence[Term], now: datetime, offered: bool
    ) -> dict[Term, float]:
        """A day in a question is a detail of it: "are you open on Saturday?"."""
        mentions = self._quantities.find(tokens, now, Background())
        details = {at for mention in mentions for at in range(mention.start, mention.end)}
        weights = {}
        for term in terms:
            if offered and tokens[term.start].word in self._pointing:
                weights[term] = 1.0
            elif term.light or term.start in details:
                weights[term] = _LIGHT / 2 if term.light else _LIGHT
            elif term.stem in self._things:
                weights[term] = _SHARED
            else:
                weights[term] = 1.0 if term.stem in self._actions else _STRAY
        return weights

    def _parts(self, tokens: Sequence[Token], words: Words) -> Iterator[tuple[int, int]]:
        """Runs of clauses. Without punctuation, a question's first word begins one."""
        cuts = {0, len(words), *(at for at, token in enumerate(tokens) if token.pause)}
        cuts.update(start for start, _ in self._joining.spans(words))
        closing = sorted(cuts)
        cuts.update(start for start, _ in self._asking.spans(words))
        for start in sorted(cuts):
            for end in [end for end in closing if end > start][:_MOST_CLAUSES]:
                yield start, end

    def _score(
        self, example: _Example, said: dict[str, float], vague: set[str], strict: bool
    ) -> float:
        """A `vague` stem, such as "where", may be about anything else that was said."""
        shared = [weight for stem, weight in example.weights.items() if stem in said]
        if not shared:
            return 0.0
        known = self._known[example.name]
        covered = sum(shared) / sum(example.weights.values())
        other = sum(weight for stem, weight in said.items() if stem not in known)
        if all(stem in vague or weight < 1 for stem, weight in example.weights.items()):
            other *= _VAGUE
        explained = sum(shared) / (sum(shared) + other)
        strays = any(weight >= _LIGHT for stem, weight in said.items() if stem not in known)
        if (strict and strays) or (max(shared) < 1 and other):
            return 0.0
        if covered < (_COVERED if max(shared) == 1 else 1) or explained < _EXPLAINED:
            return 0.0
        return covered * explained + sum(shared) / 10

    def _opening(self, tokens: Sequence[Token], terms: Sequence[Term], start: int) -> int:
        """With the first words of its clause, if they say nothing: "what time | do you open"."""
        telling = {one.start for one in terms if not one.light}
        telling -= {at for at, token in enumerate(tokens) if token.word in self._asking}
        while start and not tokens[start].pause and start - 1 not in telling:
            if tokens[start - 1].word in self._yes and start == 1:
                break
            start -= 1
        return start

    def _rest(self, tokens: Sequence[Token], words: Words, start: int, end: int) -> str:
        before, after = list(tokens[:start]), list(tokens[end:])
        if self._reserving.found(words) and self._yes.at(self._courtesy.without(words[:start]), 0):
            before = []  # "Yes, but what does it cost?" agrees to nothing yet.
        kept = [
            part for part in (before, after) if self._courtesy.without(tuple(t.word for t in part))
        ]
        return ", ".join(map(text_of, kept))
