"""The likeliest sentences of a word confusion network."""

from collections.abc import Sequence

import numpy as np

from askback.acts import Hypothesis, Network
from askback.numerics.trellis import best_paths

_SENTENCES = 12
_PATHS = 40  # Several paths spell one sentence, since a word may fall in either of two bins.
_RIVALS = 8
_NOTHING = frozenset({"", "!null", "<eps>", "<s>", "</s>", "<sil>", "*delete*"})


def likeliest_sentences(network: Network) -> list[Hypothesis]:
    """What a bin's confidences leave of 1 goes to words that the recogniser did not list."""
    bins = [rivals for each in network.bins if (rivals := _rivals(each))]
    scores = np.full((len(bins), _RIVALS), -np.inf)
    for row, rivals in zip(scores, bins, strict=True):
        row[: len(rivals)] = np.log([confidence for _, confidence in rivals])
    paths, totals = best_paths(scores, np.zeros((_RIVALS, _RIVALS)), _PATHS)
    # In a very long network every path is unlikely, yet they can still be compared.
    chances = np.exp(totals - min(totals[0] + 20, 0))
    sentences: dict[str, float] = {}
    for path, chance in zip(paths.tolist(), chances.tolist(), strict=True):
        text = " ".join(word for at, k in enumerate(path) if (word := bins[at][k][0]))
        sentences[text] = sentences.get(text, 0.0) + chance
    ranked = sorted(sentences.items(), key=lambda pair: -pair[1])
    return [Hypothesis(text, min(chance, 1.0)) for text, chance in ranked[:_SENTENCES]]


def _rivals(words: Sequence[tuple[str, float]]) -> list[tuple[str, float]]:
    merged: dict[str, float] = {}
    for word, confidence in words:
        spelt = "" if word.strip().lower() in _NOTHING else word.strip()
        merged[spelt] = merged.get(spelt, 0.0) + confidence
    total = max(sum(merged.values()), 1.0)
    ranked = sorted(merged.items(), key=lambda pair: -pair[1])
    return [(word, confidence / total) for word, confidence in ranked[:_RIVALS] if confidence > 0]
