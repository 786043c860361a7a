"""Latent semantic analysis: an utterance is given the sets of acts that lie nearest to it.

The space comes from the singular vectors of the matrix of how often each cue goes with each set.
"""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from askback.understand.methods.evidence import (
    ActSet,
    Numbers,
    Table,
    memberships,
    numbered,
    observed,
    packed,
    tabulate,
    unpacked,
)
from askback.understand.methods.interface import Arrays, Utterance
from askback.understand.methods.stored import StoredModel

_RANK = 100
_ROUNDNESS = 0.1  # How far the spread within a set is drawn towards a sphere.
_DOUBT = 0.5


class LatentSemantic(StoredModel):
    def __init__(self, arrays: Arrays) -> None:
        super().__init__(arrays)
        self._sets = unpacked(arrays["sets"])
        self._index = numbered(arrays["cues"])

    @classmethod
    def train(cls, utterances: Sequence[Utterance], seed: int) -> Self:
        table = tabulate(utterances, seed)
        space, centres, prior = _analyse(table, table.weights)
        return cls(
            {
                "sets": packed(table.sets),
                "cues": np.array(table.cues),
                "space": space.astype(np.float32),
                "centres": centres,
                "prior": prior,
                "scales": _calibrate(table),
            }
        )

    def detect(self, utterance: Utterance, count: int) -> list[tuple[ActSet, float]]:
        arrays = self._arrays
        point = arrays["space"][observed(utterance, self._index)].sum(axis=0)
        sharpness, bias = arrays["scales"]
        shares = _softmax(sharpness * (arrays["centres"] @ _unit(point)) + bias * arrays["prior"])
        best = np.argsort(-shares, kind="stable")[:count]
        return [(self._sets[at], float(shares[at])) for at in best]


def _analyse(table: Table, weights: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """Each cue's vector, each set's direction, and the logarithm of each set's frequency."""
    members = memberships(table.labels, weights, len(table.sets))
    sizes = members.sum(axis=1) + 1e-9
    counts = members @ table.rows
    matrix = counts.multiply(1 / (sizes[:, None] + 1)).sqrt().multiply(_telling(counts)).tocsr()
    # There are far fewer sets than cues, so the singular vectors come from the small square.
    squares, vectors = np.linalg.eigh((matrix @ matrix.T).toarray())
    squares, vectors = squares[-_RANK:].clip(1e-9), vectors[:, -_RANK:]
    space = matrix.T @ (vectors / np.sqrt(squares))
    points = _unit(table.rows @ space)
    centres = (members @ points) / sizes[:, None]
    # Stretch the space, so that directions in which one set's utterances differ count for little.
    offsets = points - centres[table.labels]
    spreads, axes = np.linalg.eigh((offsets.T * weights) @ offsets / weights.sum())
    stretch = axes / np.sqrt(spreads.clip(0) + _ROUNDNESS * spreads.mean() + 1e-6)
    space = space @ stretch
    return space, _unit(members @ _unit(table.rows @ space)), np.log(sizes + _DOUBT)


def _telling(counts: Any) -> Numbers:
    """One less each cue's normalised entropy over the sets: near 0 if it goes with all alike."""
    totals = counts.sum(axis=0) + 1e-9
    shares = counts.multiply(1 / totals).tocsr()
    shares.data *= -np.log(shares.data.clip(1e-300))
    return np.asarray(1 - shares.sum(axis=0) / np.log(counts.shape[0] + 1))


def _calibrate(table: Table) -> Numbers:
    """The weights of the cosine and of the prior that best predict the spare rows."""
    from scipy.optimize import minimize

    usual = np.array([10.0, 0.5])
    space, centres, prior = _analyse(table, table.weights * ~table.spare)
    cosines = _unit(table.rows[table.spare] @ space) @ centres.T
    truth, weights = table.labels[table.spare], table.weights[table.spare]
    rows = np.arange(len(truth))

    def loss(scales: Numbers) -> tuple[float, Numbers]:
        shares = _softmax(scales[0] * cosines + scales[1] * prior)
        surprise = -weights @ np.log(shares[rows, truth] + 1e-300)
        shares[rows, truth] -= 1
        slope = np.array([weights @ (shares * cosines).sum(axis=1), weights @ shares @ prior])
        away = scales / usual - 1  # Few spare rows leave the usual weights.
        return surprise + away @ away, slope + 2 * away / usual

    return np.asarray(minimize(loss, usual, jac=True, bounds=[(1, None), (0, None)]).x)


def _unit(points: Numbers) -> Numbers:
    return np.asarray(points / (np.linalg.norm(points, axis=-1, keepdims=True) + 1e-12))


def _softmax(scores: Numbers) -> Numbers:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True))
