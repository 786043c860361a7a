"""The default concept decoder: a CRF over the units that may be values."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from askback.numerics.kernel import Doubles, Ints
from askback.numerics.linear import Crf
from askback.numerics.trellis import best_paths, forward_backward
from askback.understand.features import N_FEATURES, unit_features
from askback.understand.sentences import POLARITIES, Corpus, Sentences

_RATE = 0.25
_SHARPNESS = 1.6  # One gentle pass ranks well, but leaves the scores too timid.
_PATHS = 5


@dataclass(frozen=True)
class CrfTagger:
    crf: Crf
    cues: Ints

    @classmethod
    def train(cls, corpus: Corpus, cues: Ints) -> Self:
        # Slots share what they learn about polarity, and polarities what they learn about slots.
        slots, polarities = np.divmod(np.arange(corpus.allowed.shape[1] - 1), len(POLARITIES))
        parts = np.column_stack((2 + polarities, 2 + len(POLARITIES) + slots))
        crf = Crf.untrained(N_FEATURES, np.vstack(([0, 1], parts)).astype(np.int32))
        marked = np.flatnonzero(corpus.sentences.marks)
        starts = np.searchsorted(marked, corpus.sentences.starts).astype(np.int32)
        crf.fit(unit_features(corpus.sentences, cues), corpus.allowed, corpus.tags, starts, _RATE)
        crf.weights[:] *= _SHARPNESS
        crf.moves[:] *= _SHARPNESS
        return cls(crf, cues)

    @classmethod
    def load(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls(Crf(*(arrays[f"tagger_{name}"] for name in Crf._fields)), arrays["cues"])

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {f"tagger_{name}": array for name, array in self.crf._asdict().items()}

    def decode(self, sentence: Sentences, priors: Doubles) -> list[tuple[list[int], float]]:
        if not len(priors):
            return [([], 1.0)]
        scores = self.crf.scores(unit_features(sentence, self.cues), priors > -np.inf) + priors
        paths, totals = best_paths(scores, self.crf.moves, _PATHS)
        shares = np.exp(totals - forward_backward(scores, self.crf.moves).log_total)
        return list(zip(paths.tolist(), shares.tolist(), strict=True))
