"""A small network that corrects the sentence decoder's odds of each claim."""

from typing import Any, NamedTuple, Self

import numpy as np

from askback.numerics.kernel import Floats, Ints
from askback.understand.lists.candidates import ODDS, ODDS_SCALE, WIDTH

_HIDDEN = 32
_GIST = 32


class Batch(NamedTuple):
    """The candidates of some turns, in order."""

    cues: Any  # (turns, cues), dense or sparse.
    features: Floats  # (claims, WIDTH)
    turns: Ints  # By claim,
    forms: Ints  # as are these.
    topics: Ints  # Numbered from 0 without gaps, in order.


class Scorer(NamedTuple):
    """A turn's words make a gist. It votes on each form, and colours each claim's own evidence."""

    words: Floats  # (cues, _GIST)
    votes: Floats  # (_GIST, forms)
    colour: Floats  # (_GIST, _HIDDEN)
    evidence: Floats  # (WIDTH, _HIDDEN)
    forms: Floats  # (forms, _HIDDEN)
    output: Floats  # (_HIDDEN,)

    @classmethod
    def untrained(cls, n_cues: int, n_forms: int, random: np.random.Generator) -> Self:
        """Agrees with the sentence decoder."""
        shapes = [(n_cues, _GIST), (_GIST, n_forms), (_GIST, _HIDDEN), (WIDTH, _HIDDEN)]
        shapes += [(n_forms, _HIDDEN)]
        spreads = (0.03, 0.0, 0.05, 0.3, 0.1)
        drawn = map(random.normal, [0] * len(shapes), spreads, shapes)
        return cls(*(np.asarray(part, np.float32) for part in (*drawn, np.zeros(_HIDDEN))))

    def chances(self, batch: Batch) -> Floats:
        return self._forward(batch, np.maximum(batch.cues @ self.words, 0))[1]

    def gradient(self, batch: Batch, truth: Floats, kept: Floats) -> "Scorer":
        """Of the log loss. `kept` scales each unit of each turn's gist, for dropout."""
        gist = np.maximum(batch.cues @ self.words, 0) * kept
        hidden, chances = self._forward(batch, gist)
        error = chances - truth
        back = np.outer(error, self.output) * (hidden > 0)
        by_turn = np.add.reduceat(back, _starts(batch.turns))
        cells = batch.turns * len(self.forms) + batch.forms
        votes = np.bincount(cells, error, len(gist) * len(self.forms)).astype(np.float32)
        votes = votes.reshape(len(gist), -1)
        to_gist = (votes @ self.votes.T + by_turn @ self.colour.T) * kept * (gist > 0)
        return Scorer(
            batch.cues.T @ to_gist,
            gist.T @ votes,
            gist.T @ by_turn,
            batch.features.T @ back,
            np.eye(len(self.forms), dtype=np.float32)[batch.forms].T @ back,
            error @ hidden,
        )

    def _forward(self, batch: Batch, gist: Floats) -> tuple[Floats, Floats]:
        hidden = batch.features @ self.evidence
        hidden += self.forms[batch.forms]
        hidden += (gist @ self.colour)[batch.turns]
        np.maximum(hidden, 0, out=hidden)
        scores = hidden @ self.output + (gist @ self.votes)[batch.turns, batch.forms]
        odds = np.exp(np.clip(scores + ODDS_SCALE * batch.features[:, ODDS], -30, 30))
        # Each topic may also have none of its claims.
        return hidden, odds / (1 + np.add.reduceat(odds, _starts(batch.topics)))[batch.topics]


def _starts(numbers: Ints) -> Any:
    return np.flatnonzero(np.diff(numbers, prepend=-1))
