"""Acts from words, by logistic regression: several in a turn, or one if the data always has one.

Intents are also learned with a margin, and the two sets of weights are blended into one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, compress, pairwise
from typing import Self

import numpy as np

from askback.numerics.kernel import Floats, Ints, kernel
from askback.numerics.linear import fit_logistic, log_odds, softmax
from askback.numerics.trellis import best_paths
from askback.understand.methods.interface import Arrays, Utterance
from askback.understand.methods.word_features import ACT_WIDTH, act_features, concept_features
from askback.understand.methods.word_lessons import count_passes, count_rows, lessons, usable
from askback.understand.methods.word_margin import fit_margin
from askback.understand.methods.word_memory import WordMemory, hashed
from askback.understand.weights import PackedWeights

_RATE, _RIVALS_RATE = 0.5, 0.2  # Independent acts start as rare, and have further to go.
_SHARPNESS = 1.3  # Small steps rank rivals well, but leave their scores too timid.
_LOGISTIC_SHARE, _MARGIN_SHARE = 0.4, 6.0
_BUDGET = 600_000
_MOST_ROWS = 1 << 17


def names_intents(utterances: Sequence[Utterance]) -> bool:
    """Whether every utterance has one act, which is also the outermost of all its concepts."""
    return all(
        len(one.acts) == 1
        and all(c[:-1][:1] == one.acts for c in (*one.concepts, *(v[2] for v in one.values or ())))
        for one in utterances
    )


@dataclass(frozen=True)
class WordLogistic:
    memory: WordMemory
    acts: list[str]
    weights: PackedWeights  # (n_rows, n_acts)
    rivals: bool  # Exactly one act holds.
    reads_concepts: bool  # Not those that name the intent: in training they give it away.

    @classmethod
    def train(cls, utterances: Sequence[Utterance], seed: int) -> Self:
        utterances = usable(utterances, "sentences")
        acts = sorted({act for one in utterances for act in one.acts})
        weights = np.zeros((count_rows(utterances, _MOST_ROWS), len(acts)), np.float32)
        model = cls(
            WordMemory.train(utterances),
            acts,
            PackedWeights.pack(weights),
            all(len(one.acts) == 1 for one in utterances),
            not names_intents(utterances),
        )
        columns = {act: column for column, act in enumerate(acts)}
        features, sizes, truths = [], [], []
        for lesson in lessons(utterances, model.memory, count_passes(utterances, _BUDGET), seed):
            rows, starts = model._features(*lesson)
            truth = np.zeros((len(lesson.utterances), len(acts)), bool)
            for number, one in enumerate(lesson.utterances):
                for act in one.acts:
                    truth[number, columns[act]] = True
            features.append(rows)
            sizes.append(np.diff(starts))
            truths.append(truth)
        starts = np.concatenate([[0], *sizes]).cumsum(dtype=np.int32)
        rate = _RIVALS_RATE if model.rivals else _RATE
        fit_logistic(weights, np.vstack(features), starts, np.vstack(truths), rate, model.rivals)
        if model.rivals:
            weights *= _SHARPNESS
        if not model.reads_concepts and len(acts) > 1:
            labels = [columns[one.acts[0]] for one in utterances]
            shares = [one.weight for one in utterances]
            rows, starts = model._describe(utterances, counted=utterances)
            weights *= _LOGISTIC_SHARE
            weights += _MARGIN_SHARE * fit_margin(rows, starts, labels, shares, len(weights))
        return replace(model, weights=PackedWeights.pack(weights))

    @classmethod
    def load(cls, arrays: Arrays) -> Self:
        weights = PackedWeights.load(arrays, "act")
        return cls(
            WordMemory.load(arrays), arrays["acts"].tolist(), weights, *arrays["mode"].tolist()
        )

    def arrays(self) -> Arrays:
        return {
            **self.memory.arrays(),
            "acts": np.array(self.acts, str),
            **self.weights.arrays("act"),
            "mode": np.array([self.rivals, self.reads_concepts]),
        }

    def detect(self, utterance: Utterance, count: int) -> list[tuple[tuple[str, ...], float]]:
        return self.detect_many([utterance], count)[0]

    def detect_many(
        self, utterances: Sequence[Utterance], count: int
    ) -> list[list[tuple[tuple[str, ...], float]]]:
        features, starts = self._describe(utterances)
        return [
            self._likeliest(log_odds(*self.weights.by_step(features[start:end])), max(count, 1))
            for start, end in pairwise(starts.tolist())
        ]

    def _likeliest(self, odds: Floats, count: int) -> list[tuple[tuple[str, ...], float]]:
        if self.rivals:
            softmax(odds)
            best = np.argsort(-odds, kind="stable")[:count].tolist()
            return [((self.acts[act],), float(odds[act])) for act in best]
        # The acts are independent: a chain whose two states are "absent" and "present".
        scores = -np.logaddexp(0, np.outer(odds, [1.0, -1.0]))
        paths, totals = best_paths(scores, np.zeros((2, 2)), count)
        return [
            (tuple(compress(self.acts, path)), total)
            for path, total in zip(paths.tolist(), np.exp(totals).tolist(), strict=True)
        ]

    def _describe(
        self, utterances: Sequence[Utterance], counted: Sequence[Utterance] = ()
    ) -> tuple[Ints, Ints]:
        traits, starts, states = self.memory.encode(
            [one.words for one in utterances], [one.state for one in utterances]
        )
        notes = self.memory.notes(traits, starts, counted)
        return self._features(utterances, notes, starts, states)

    def _features(
        self, utterances: Sequence[Utterance], notes: Ints, starts: Ints, states: Ints
    ) -> tuple[Ints, Ints]:
        """The rows of every utterance, and where each begins."""
        concepts = [one.concepts if self.reads_concepts else () for one in utterances]
        codes = np.array([hashed("\t".join(c)) for own in concepts for c in own], np.int32)
        bounds = np.array([0, *accumulate(map(len, concepts))], np.int32)
        rows = starts + bounds + np.arange(len(starts), dtype=np.int32)
        features = np.empty((rows[-1], ACT_WIDTH), np.int32)
        _fill(notes, starts, states, codes, bounds, len(self.weights.codes), features)
        return features, rows


@kernel
def _fill(
    notes: Ints, starts: Ints, states: Ints, codes: Ints, bounds: Ints, n_rows: int, out: Ints
) -> None:
    row = 0
    for sentence in range(len(states)):
        own = notes[starts[sentence] : starts[sentence + 1]]
        act_features(own, states[sentence], n_rows, out[row:])
        row += len(own) + 1
        for at in range(bounds[sentence], bounds[sentence + 1]):
            concept_features(codes[at], states[sentence], n_rows, out[row])
            row += 1
