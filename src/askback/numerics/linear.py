"""Log-linear models over hashed features: a chain CRF, and independent logistic labels.

`features` is (n_steps, width): each entry is a row of the weights. Sequence `i` is the steps
from `starts[i]` up to `starts[i + 1]`. Both learn by AdaGrad at a falling rate, so that a
rare phrase is learned from its few examples.
"""

from typing import NamedTuple, Self

import numpy as np

from askback.numerics.kernel import Doubles, Flags, Floats, Ints, kernel
from askback.numerics.trellis import sweep

NO_PART = -1  # Pads the parts of a tag that has fewer than others.
_NEGLIGIBLE = 1e-3  # Most gradients soon are, and skipping them saves most of the time.
DAMPING = 0.4  # Keeps the first steps of a weight small.
_MOVE_SHARE = 0.2  # Of the rate: moves are few, and so are updated often.
_RARE = -6.0  # The log odds of a label with no evidence, as for words that were never seen.


class Crf(NamedTuple):
    """A tag's score is the sum of its parts' scores, so tags that share a part learn together."""

    weights: Floats  # (n_features, n_parts)
    moves: Doubles  # (n_tags, n_tags)
    parts: Ints  # (n_tags, parts of a tag)

    @classmethod
    def untrained(cls, n_features: int, parts: Ints) -> Self:
        weights = np.zeros((n_features, int(parts.max()) + 1), np.float32)
        return cls(weights, np.zeros((len(parts), len(parts))), parts)

    def fit(self, features: Ints, allowed: Flags, tags: Ints, starts: Ints, rate: float) -> None:
        """One pass. `allowed` is (n_steps, n_tags), and must allow the right tags."""
        work = np.zeros((4, int(np.diff(starts).max(initial=0)), len(self.parts)))
        sums = np.zeros(self.weights.shape[1], np.float32)
        squares = np.full_like(self.weights, DAMPING)
        links, counts = np.exp(self.moves), np.zeros_like(self.moves)
        _fit_crf(*self, features, allowed, tags, starts, rate, links, counts, work, sums, squares)

    def scores(self, features: Ints, allowed: Flags) -> Doubles:
        """What the trellis takes, with `moves`."""
        scores, sums = np.empty(allowed.shape), np.empty(self.weights.shape[1], np.float32)
        score_tags(self.weights, self.parts, features, allowed, scores, sums)
        return scores


def fit_logistic(
    weights: Floats, features: Ints, starts: Ints, truth: Flags, rate: float, rivals: bool = False
) -> None:
    """One pass. `weights` is (n_features, n_labels) and `truth` is (n_sequences, n_labels).

    Of labels that are `rivals` exactly one holds, so they share one softmax.
    """
    sums, squares = np.empty(truth.shape[1], np.float32), np.full_like(weights, DAMPING)
    _fit_logistic(weights, features, starts, truth, rate, rivals, sums, squares)


def log_odds(weights: Floats, features: Ints) -> Floats:
    """Of each label, for one sequence."""
    sums = np.empty(weights.shape[1], np.float32)
    add_up(weights, features, sums)
    return sums + np.float32(_RARE)


@kernel
def softmax(scores: Floats) -> None:
    """Turns scores into probabilities, in place."""
    peak, total = scores[0], 0.0
    for score in scores:
        peak = max(peak, score)
    for label in range(len(scores)):
        scores[label] = np.exp(scores[label] - peak)
        total += scores[label]
    for label in range(len(scores)):
        scores[label] /= total


@kernel
def add_up(weights: Floats, features: Ints, sums: Floats) -> None:
    for column in range(len(sums)):
        sums[column] = 0
    for step in range(len(features)):
        for place in range(features.shape[1]):
            row = np.uint32(features[step, place])
            for column in range(len(sums)):
                sums[column] += weights[row, column]


@kernel
def _descend(
    weights: Floats, squares: Floats, features: Ints, gradient: Floats, rate: float
) -> None:
    for column in range(len(gradient)):
        if abs(gradient[column]) > _NEGLIGIBLE:
            change = np.float32(rate * gradient[column])
            for step in range(len(features)):
                for place in range(features.shape[1]):
                    row = np.uint32(features[step, place])
                    squares[row, column] += gradient[column] * gradient[column]
                    weights[row, column] -= change / np.sqrt(squares[row, column])


@kernel
def score_tags(
    weights: Floats, parts: Ints, features: Ints, allowed: Flags, scores: Doubles, sums: Floats
) -> None:
    for step in range(len(features)):
        add_up(weights, features[step : step + 1], sums)
        for tag in range(len(parts)):
            scores[step, tag] = 0.0 if allowed[step, tag] else -np.inf
            for part in range(parts.shape[1]):
                if parts[tag, part] != NO_PART:
                    scores[step, tag] += sums[parts[tag, part]]


@kernel
def _fit_crf(
    weights: Floats,
    moves: Doubles,
    parts: Ints,
    features: Ints,
    allowed: Flags,
    tags: Ints,
    starts: Ints,
    first_rate: float,
    links: Doubles,
    counts: Doubles,
    work: Doubles,
    sums: Floats,
    squares: Floats,
) -> None:
    n_sequences = len(starts) - 1
    for sequence in range(n_sequences):
        start, end = starts[sequence], starts[sequence + 1]
        if start == end:
            continue
        rate = first_rate * (1 - sequence / n_sequences)
        scores = work[2][: end - start]
        score_tags(weights, parts, features[start:end], allowed[start:end], scores, sums)
        own, right = features[start:end], tags[start:end]
        learn_chain(weights, moves, parts, own, right, rate, links, counts, work, sums, squares)


@kernel
def learn_chain(
    weights: Floats,
    moves: Doubles,
    parts: Ints,
    features: Ints,
    tags: Ints,
    rate: float,
    links: Doubles,
    counts: Doubles,
    work: Doubles,
    sums: Floats,
    squares: Floats,
) -> None:
    """One step on one sequence, whose scores are in `work[2]`. Keeps `links` and `counts` ready."""
    n_steps, n_tags, states = len(tags), len(parts), work[3]
    sweep(work[2][:n_steps], links, work, states, counts)
    for step in range(n_steps):
        states[step, tags[step]] -= 1
        if step:
            counts[tags[step - 1], tags[step]] -= 1
        for column in range(len(sums)):
            sums[column] = 0
        for tag in range(n_tags):
            for part in range(parts.shape[1]):
                if parts[tag, part] != NO_PART:
                    sums[parts[tag, part]] += states[step, tag]
        _descend(weights, squares, features[step : step + 1], sums, rate)
    for source in range(n_tags if n_steps > 1 else 0):
        for tag in range(n_tags):
            if abs(counts[source, tag]) > _NEGLIGIBLE:
                moves[source, tag] -= _MOVE_SHARE * rate * counts[source, tag]
                links[source, tag] = np.exp(moves[source, tag])
            counts[source, tag] = 0


@kernel
def _fit_logistic(
    weights: Floats,
    features: Ints,
    starts: Ints,
    truth: Flags,
    first_rate: float,
    rivals: bool,
    sums: Floats,
    squares: Floats,
) -> None:
    for sequence in range(len(truth)):
        own = features[starts[sequence] : starts[sequence + 1]]
        add_up(weights, own, sums)
        if rivals:
            softmax(sums)
        for label in range(len(sums)):
            odds = sums[label] + _RARE
            likely = sums[label] if rivals else 1 / (1 + np.exp(-odds)) if odds > -10 else 0.0
            sums[label] = likely - (1.0 if truth[sequence, label] else 0.0)
        # A long sequence has more features to move, so each takes a smaller step.
        _descend(
            weights,
            squares,
            own,
            sums,
            first_rate * (1 - sequence / len(truth)) / np.sqrt(len(own) + 1),
        )
