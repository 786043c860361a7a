"""Unsupervised adaptation by Markov transforms (Young §4.5).

Each distribution P of a family becomes P Q, where one stochastic matrix Q serves the whole family
and is chosen to make the new utterances likely. Words have one Q, and next labels another.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from askback.numerics.ngram import Reals
from askback.numerics.sparse_trellis import Trellis, expected
from askback.understand.methods.flat import TopDown
from askback.understand.methods.interface import Utterance
from askback.understand.methods.markov import GenerativeModel, Transforms
from askback.understand.methods.vector_state import VectorState

# Not BottomUp: its probability of the words does not depend on the concepts.
ADAPTABLE = (TopDown, VectorState)
Model = TypeVar("Model", bound=GenerativeModel)

_PASSES = 3
_UPDATES = 30
_OWN_ROWS = 500  # The commonest words have a row of Q each, and the others share one.
_BATCH = 256  # Utterances decoded at once.


def adapt(model: Model, utterances: Sequence[Utterance], share: float = 0.1) -> Model:
    """A new model, from the utterances' words and states. It replaces any earlier adaptation.

    `share` weighs Q against the identity. More helps a distant domain, but harms a near one.
    """
    source = replace(model, transforms=None)
    said = sorted({word for one in utterances for word in one.words})
    if not said:
        return source
    words = {word: row for row, word in enumerate(said)}
    unigrams = source.lexicon.unigrams()
    unigrams = unigrams[:, np.argsort(-unigrams.sum(axis=0), kind="stable")]
    unigrams = np.column_stack([unigrams[:, :_OWN_ROWS], unigrams[:, _OWN_ROWS:].sum(axis=1)])
    adapted, kept = source, (1 - share) * _split(source, utterances, said)
    for _ in range(_PASSES):
        emitted, moved, moves = _counts(source, adapted, utterances, words)
        emissions = unigrams @ markov_transform(unigrams, emitted.T, _UPDATES)
        emissions = np.vstack([share * emissions.T, np.zeros(len(emissions))])
        labels = markov_transform(moves, moved, _UPDATES, np.eye(len(unigrams)))
        adapted = replace(source, transforms=Transforms(share, words, kept, emissions, labels))
    return adapted


def markov_transform(
    distributions: Reals, counts: Reals, n_updates: int, guess: Reals | None = None
) -> Reals:
    """The stochastic Q that raises sum(counts * log(distributions @ Q)), by EM (eq. 40-42).

    The start is uniform, or mostly the guess. No update lowers the sum.
    """
    transform = np.full((distributions.shape[1], counts.shape[1]), 1 / counts.shape[1])
    if guess is not None:
        transform = 0.99 * guess + 0.01 * transform
    for _ in range(n_updates):
        ratios = np.divide(
            counts, distributions @ transform, out=np.zeros(counts.shape), where=counts > 0
        )
        flows = transform * (distributions.T @ ratios)
        totals = flows.sum(axis=1, keepdims=True)
        np.divide(flows, totals, out=transform, where=totals > 0)
    return transform


def _split(source: GenerativeModel, utterances: Sequence[Utterance], said: list[str]) -> Reals:
    """Each word's part of the source's symbol for it: all, unless it is one of the unknown."""
    counts = Counter(word for one in utterances for word in one.words)
    symbols = source.vocabulary.tokens([said]).words[:-1]
    times = np.array([counts[word] for word in said])
    return np.append(times / np.bincount(symbols, times)[symbols], 1.0)


def _counts(
    source: GenerativeModel,
    model: GenerativeModel,
    utterances: Sequence[Utterance],
    words: dict[str, int],
) -> tuple[Reals, Reals, Reals]:
    """Expected (word, label) counts; counts of next labels; and the source's odds on those."""
    size = model.labelling.size
    by_state = defaultdict(list)
    for one in utterances:
        by_state[model.vocabulary.state(one.state)].append(one)
    emitted, moved, moves = np.zeros((len(words) + 1, size)), [], []
    for group in by_state.values():
        state, steps = group[0].state, np.zeros((len(model.graph.labels), size))
        for start in range(0, len(group), _BATCH):
            batch = group[start : start + _BATCH]
            rows = [row for one in batch for row in (*map(words.__getitem__, one.words), -1)]
            emissions = model.emissions([one.words for one in batch])
            trellis = Trellis(
                model.graph, model.moves(state), np.zeros(len(rows), np.int32), emissions
            )
            lengths = np.array([len(one.words) + 1 for one in batch], np.int32)
            found = expected(trellis, lengths, np.array([float(one.weight) for one in batch]))
            np.add.at(emitted, rows, found.labels)
            steps += found.moves.reshape(steps.shape)
        is_used = steps.sum(axis=1) > 1e-3 * steps.max()
        moved.append(steps[is_used])
        moves.append(source.moves(state).reshape(steps.shape)[is_used])
    return emitted[:-1], np.concatenate(moved), np.concatenate(moves)
