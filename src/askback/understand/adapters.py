"""Let a model of plain utterances learn from an agent's sentences, and serve in its turns."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from askback.domain.domain import Domain
from askback.numerics.kernel import Doubles
from askback.understand.methods.interface import ActModel, Concept, ConceptModel, Filled, Utterance
from askback.understand.sentences import Corpus, Doubt, Sentences, tag_meanings
from askback.understand.stages import Doubts

_PARSES, _SETS = 8, 4
_MISFIT = math.log(0.01)  # For a value put in a slot that cannot hold it, and so dropped.


class Glossary:
    """The names of an agent's word, tag and label numbers."""

    def __init__(self, domain: Domain, words: Sequence[str], labels: Sequence[str]) -> None:
        self._words, self.labels = words, labels
        self.concepts: list[Concept] = [(), *((str(k), s.name) for s, k in tag_meanings(domain))]
        self.tags = {concept: tag for tag, concept in enumerate(self.concepts)}

    def words(self, sentences: Sentences, number: int = 0) -> tuple[str, ...]:
        """A unit that may be a value is the name of its class, marked if it is in doubt."""
        start, end = sentences.starts[number : number + 2].tolist()
        columns = (column[start:end].tolist() for column in sentences[:3])
        return tuple(
            self._words[mark or word] + ("?" * doubt if mark and doubt != Doubt.SURE else "")
            for word, mark, doubt in zip(*columns, strict=True)
        )

    @staticmethod
    def state(sentences: Sentences, number: int = 0) -> str:
        return f"{sentences.moods[number]}/{sentences.focuses[number]}"

    def utterances(self, corpus: Corpus, count: int, settled: bool) -> Iterator[Utterance]:
        """The first `count`. Act models see the words that are left once the values are known."""
        sentences, tags = corpus.sentences, iter(corpus.tags.tolist())
        shown = corpus.settled._replace(marks=0 * corpus.settled.marks) if settled else sentences
        for number in range(min(count, len(sentences.moods))):
            start, end = sentences.starts[number : number + 2].tolist()
            marked = sentences.marks[start:end].nonzero()[0].tolist()
            found = [(at, self.concepts[tag]) for at in marked if (tag := next(tags))]
            if words := self.words(shown, number):
                yield Utterance(
                    words,
                    self.state(sentences, number),
                    None if settled else tuple(Filled(at, at + 1, c) for at, c in found),
                    tuple(concept for _, concept in found),
                    tuple(self.labels[label] for label in corpus.acts[number].nonzero()[0]),
                )


@dataclass(frozen=True)
class ModelConcepts:
    model: ConceptModel
    glossary: Glossary

    def decode(self, sentence: Sentences, priors: Doubles) -> list[tuple[list[int], float]]:
        """Rescore the model's best parses by what the spotters and the dialogue say."""
        marked, glossary = sentence.marks.nonzero()[0].tolist(), self.glossary
        scored: dict[tuple[int, ...], float] = {}
        for values, p in self.model.parse(
            glossary.words(sentence), glossary.state(sentence), _PARSES
        ):
            given = {
                at: glossary.tags.get(c, 0) for start, end, c in values for at in range(start, end)
            }
            tags, score = [], 0.0
            for row, at in zip(priors.tolist(), marked, strict=True):
                fits = row[given.get(at, 0)] > -math.inf
                tags.append(given.get(at, 0) if fits else 0)
                score += row[tags[-1]] if fits else _MISFIT
            scored[tuple(tags)] = scored.get(tuple(tags), 1e-300) + p * math.exp(score)
        total = sum(scored.values())
        return sorted(((list(t), p / total) for t, p in scored.items()), key=lambda t: -t[1])


@runtime_checkable
class _Inferring(Protocol):
    def infer(self, utterance: Utterance) -> tuple[Mapping[Concept, float], ...]:
        """The concepts that are probably missing, and those that are probably spurious."""


class ModelActs:
    def __init__(self, model: ActModel, glossary: Glossary) -> None:
        self._model, self._glossary = model, glossary
        self._critic = model if isinstance(model, _Inferring) else None
        self._numbers = {label: number for number, label in enumerate(glossary.labels)}

    def detect(
        self, sentence: Sentences, tags: Sequence[int]
    ) -> list[tuple[tuple[int, ...], float]]:
        found = self._model.detect(self._utterance(sentence, tags), _SETS)
        return [(tuple(self._numbers[label] for label in labels), p) for labels, p in found]

    def doubts(self, sentence: Sentences, tags: Sequence[int]) -> Doubts | None:
        if self._critic is None:
            return None
        numbers = self._glossary.tags
        missing, spurious = (
            {numbers[concept]: p for concept, p in found.items() if concept in numbers}
            for found in self._critic.infer(self._utterance(sentence, tags))
        )
        return Doubts(missing, spurious)

    def _utterance(self, sentence: Sentences, tags: Sequence[int]) -> Utterance:
        glossary = self._glossary
        concepts = tuple(glossary.concepts[tag] for tag in tags)
        return Utterance(glossary.words(sentence), glossary.state(sentence), None, concepts)
