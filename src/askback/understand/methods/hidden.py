"""The Hidden Vector State model (Young §4.4): the vector-state model, trained by EM.

It is told which concepts an utterance has values of, but neither where they are nor their order.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple, Self, TypeVar

import numpy as np

from askback.errors import InputError
from askback.numerics.kernel import Ints
from askback.numerics.ngram import Longs, Reals
from askback.numerics.sparse_trellis import Graph, Trellis, expected
from askback.understand.methods.annotation_graph import allowed
from askback.understand.methods.interface import Concept, Utterance
from askback.understand.methods.labelling import DUMMY, EDGE, FIRST, LEAD, N_ROLES, REST, Labelling
from askback.understand.methods.lexical_classes import Members, longest
from askback.understand.methods.lexicon import Lexicon, Smoothing, permitted
from askback.understand.methods.padded_members import without_padded
from askback.understand.methods.vector_state import SMOOTHING, Stacks, Steps, VectorState, kinds
from askback.understand.methods.vocabulary import UNKNOWN_CLASS, Vocabulary

Model = TypeVar("Model", bound=VectorState)

GAMMAS = (0.5, 0.9, *[1.0] * 8)
LOOSE_GAMMAS = (0.05, 0.1, 0.2, 0.4)  # At 1, nothing would be left of the annotations.
# Heavy, or each sentence's rare words would vouch for whatever alignment it had first.
EARLY = Smoothing(0.7, 100)
_UNLISTED = 1e-6  # The odds on a word of a value that is outside its class.
_PASSED_OVER = 0.002  # The odds on a member's word that is outside every value.
_NEGLIGIBLE = 1e-4  # Of an average utterance's weight: smaller counts only slow the M step.


class HiddenVectorState(VectorState):
    @classmethod
    def train(
        cls,
        utterances: Sequence[Utterance],
        seed: int,
        *,
        classes: Members | None = None,
        word_order: int = 2,
        smoothing: Smoothing = SMOOTHING,
        gammas: Sequence[float] | None = None,
        is_strict: bool = True,
    ) -> Self:
        """The first iteration has only the annotation's prior, and each gamma is one more.

        Gamma is the last model's weight against that prior (eq. 39).
        If strict, no path may leave the annotation.
        """
        members = without_padded(classes or {}, utterances)
        training = Training(utterances, members, word_order, is_strict)
        counts = training.expect(None, 0.0)
        if is_strict:
            training.prune(counts)
        for gamma in gammas or (GAMMAS if is_strict else LOOSE_GAMMAS):
            counts = training.expect(training.maximise(cls, counts, EARLY), gamma)
        return training.maximise(cls, counts, smoothing)


class Counts(NamedTuple):
    log_likelihood: float  # Of the words, over the paths allowed, weighted by the classes' odds.
    emissions: Reals  # For each of Training.tokens, with its Training.labels.
    steps: Reals  # For each of Training.steps.


class _Batch(NamedTuple):
    """Utterances that share a graph. A row is an annotation in a dialogue state."""

    graph: Graph
    lengths: Ints
    weights: Reals
    rows: Ints  # (n_tokens,)
    odds: Reals  # (n_tokens, n_labels): what the lexical classes say.
    prior: Reals  # (n_rows, n_ties): the annotation's own model.
    emissions: Longs  # Like `odds`: a key of the token and the label.
    steps: Longs  # Like `prior`: a key of the dialogue state and the two labels.


class Training:
    """The two steps of EM. Each distinct event is scored once, wherever it occurs."""

    def __init__(
        self, utterances: Sequence[Utterance], classes: Members, word_order: int, is_strict: bool
    ) -> None:
        utterances = [one for one in utterances if len(one.concepts) <= len(one.words)]
        if not utterances:
            raise InputError("there are no examples with as many words as values; add some")
        self.vocabulary, tokens = Vocabulary.gather(utterances, classes, word_order)
        self.labelling = Labelling(concept for one in utterances for concept in one.concepts)
        self._stacks, self._is_strict = Stacks(self.labelling), is_strict
        self._kinds = kinds(self.labelling, self.vocabulary.classes)
        self._floor = _NEGLIGIBLE * float(np.mean([one.weight for one in utterances]))
        self._shapes, self._types = tokens.shapes, np.zeros(len(tokens.words), np.int64)
        for column in (tokens.words, tokens.marks, tokens.last_marks, *tokens.history.T):
            keys = self._types * (column.max() + 1) + column
            _, examples, self._types = np.unique(keys, return_index=True, return_inverse=True)
        groups = defaultdict(list)
        start = 0
        for one in utterances:
            repeats = sorted(Counter(one.concepts).values()) if is_strict else ()
            groups[tuple(repeats)].append((start, one))
            start += len(one.words) + 1
        batches = [self._batch(repeats, group) for repeats, group in groups.items()]
        emissions, by_emission = _distinct([batch.emissions for batch in batches])
        steps, by_step = _distinct([batch.steps for batch in batches])
        self._batches = [
            batch._replace(emissions=emitted, steps=stepped)
            for batch, emitted, stepped in zip(batches, by_emission, by_step, strict=True)
        ]
        size = self.labelling.size
        self.tokens, self.labels = tokens.take(examples[emissions // size]), emissions % size
        self.steps = Steps(steps // size**2, steps // size % size, steps % size)
        self._scored = np.arange(len(self.labels))

    def prune(self, counts: Counts) -> None:
        """Stop scoring the events that the constraints and classes have all but ruled out."""
        self._scored = np.flatnonzero(counts.emissions > self._floor)

    def expect(self, model: VectorState | None, gamma: float) -> Counts:
        """Eq. 30-37, under the mixture of eq. 39. With no model yet, the prior has all the say."""
        gamma = gamma if model else 0.0
        emissions = np.full(len(self.labels), (1 - gamma) / self.vocabulary.n_words)
        steps = np.zeros(len(self.steps.states))
        if model:
            events = self.tokens.take(self._scored), self.labels[self._scored]
            emissions[self._scored] += gamma * model.lexicon.probability(*events)
            steps += gamma * self._stacks.probability(model.pops, model.pushes, self.steps)
        total, emitted, stepped = 0.0, np.zeros(len(emissions)), np.zeros(len(steps))
        for batch in self._batches:
            moves = steps[batch.steps] + (1 - gamma) * batch.prior
            scores = emissions[batch.emissions] * batch.odds
            trellis = Trellis(batch.graph, moves, batch.rows, scores)
            found = expected(trellis, batch.lengths, batch.weights)
            total += float(found.log_totals[batch.weights > 0] @ batch.weights[batch.weights > 0])
            emitted += np.bincount(batch.emissions.ravel(), found.labels.ravel(), len(emitted))
            stepped += np.bincount(batch.steps.ravel(), found.moves.ravel(), len(stepped))
        return Counts(total, emitted, stepped)

    def maximise(self, kind: type[Model], counts: Counts, smoothing: Smoothing) -> Model:
        """Eq. 27-29: exactly those, if there is no smoothing."""
        seen = np.flatnonzero(counts.emissions > (self._floor if any(smoothing) else 0))
        tokens, labels, emitted = self.tokens.take(seen), self.labels[seen], counts.emissions[seen]
        lexicon = Lexicon.fit(self.vocabulary, self._kinds, tokens, labels, emitted, smoothing)
        shapes = permitted(self.labelling, tokens.shapes, labels, emitted)
        semantic = self._stacks.fit(self.steps, counts.steps, smoothing)
        return kind(self.vocabulary, self.labelling, shapes, lexicon, None, *semantic)

    def _batch(self, repeats: tuple[int, ...], group: list[tuple[int, Utterance]]) -> _Batch:
        everything, size = self.labelling.concepts, self.labelling.size
        pattern = repeats if self._is_strict else (1,) * len(everything)
        graph, sources, targets = allowed(pattern, self._is_strict)
        numbers: dict[tuple[tuple[Concept, ...], str], int] = {}
        row_of = [
            numbers.setdefault((tuple(sorted(one.concepts)), one.state), len(numbers))
            for _, one in group
        ]
        concepts = [
            sorted(dict.fromkeys(named), key=named.count) if self._is_strict else everything
            for named, _ in numbers
        ]
        labels = np.array([[EDGE, DUMMY, *self._labels(row)] for row in concepts])
        is_named = np.array(
            [
                [True, not named, *(concept in named for concept in row for _ in range(N_ROLES))]
                for row, (named, _) in zip(concepts, numbers, strict=True)
            ]
        )
        prior = is_named[:, sources] * is_named[:, targets] / is_named.sum(axis=1, keepdims=True)
        states = np.array([[self.vocabulary.state(state)] for _, state in numbers])
        lengths = np.array([len(one.words) + 1 for _, one in group], np.int32)
        rows = np.repeat(row_of, lengths).astype(np.int32)
        places = np.array(
            [at for start, one in group for at in range(start, start + len(one.words) + 1)]
        )
        sentences = [
            (one.words, concepts[row]) for (_, one), row in zip(group, row_of, strict=True)
        ]
        return _Batch(
            graph,
            lengths,
            np.array([float(one.weight) for _, one in group]),
            rows,
            self._odds(sentences, self._shapes[places]),
            np.ascontiguousarray(prior),
            self._types[places, None] * size + labels[rows],
            (states * size + labels[:, sources]) * size + labels[:, targets],
        )

    def _labels(self, concepts: list[Concept]) -> list[int]:
        return [
            self.labelling.label(one, LEAD + role) for one in concepts for role in range(N_ROLES)
        ]

    def _odds(self, sentences: list[tuple[tuple[str, ...], list[Concept]]], shapes: Longs) -> Reals:
        """A value should be a member of its class, where the sentence has one, and all of it."""
        n_concepts = len(sentences[0][1])
        begins, continues = np.zeros((2, len(shapes), n_concepts), bool)
        begins[shapes == UNKNOWN_CLASS] = True
        lengths = np.array([len(words) + 1 for words, _ in sentences])
        starts = lengths.cumsum() - lengths
        for offset, (words, concepts) in zip(starts.tolist(), sentences, strict=True):
            matches = self.vocabulary.classes.find(words)
            for place, concept in enumerate(concepts if matches else ()):
                for start, end, _ in longest(one for one in matches if concept[-1] in one.slots):
                    begins[offset + start, place] = True
                    continues[offset + start + 1 : offset + end, place] = True
        is_free = ~np.repeat(np.logical_or.reduceat(begins, starts), lengths, axis=0)
        odds = np.ones((len(shapes), LEAD + N_ROLES * n_concepts))
        odds[(begins | continues).any(axis=1)] = _PASSED_OVER
        odds[:, FIRST::N_ROLES] = np.where(begins | is_free, 1, _UNLISTED)
        odds[:, REST::N_ROLES] = np.where(continues | is_free, 1, _UNLISTED)
        odds[shapes == EDGE] = 0
        odds[:, EDGE] = shapes == EDGE
        return odds


def _distinct(keys: list[Longs]) -> tuple[Longs, list[Longs]]:
    """The distinct keys, and each array with its keys replaced by their places among those."""
    distinct, places = np.unique(np.concatenate(keys, axis=None), return_inverse=True)
    parts = np.split(places, np.cumsum([array.size for array in keys])[:-1])
    return distinct, [part.reshape(array.shape) for part, array in zip(parts, keys, strict=True)]
