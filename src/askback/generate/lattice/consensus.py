"""Minimum Bayes risk: prefer the wording whose phrases people are likeliest to use too."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from askback.generate.lattice.meaning import Wording

Phrase: TypeAlias = tuple[str, ...]

_LONGEST = 4
_PRIOR = 4.0  # How many examples the lattice's own paths are worth.
_FLATTENING = 0.5  # A beam holds only the likeliest paths, so their odds are evened out.
_AUDIENCE = 0.3  # The people to agree with, for each example: a common meaning has many wordings.
_PAR = (0.9, 0.78, 0.66, 0.55)  # By length, the chance of agreement at which a phrase pays its way.
_BREVITY = 2.0  # The cost of each word short of the usual length.
_LIKELIHOOD = 0.5  # The say of a path's own score: common phrases alone do not make a sentence.


def agreement(paths: Mapping[Wording, float], examples: Sequence[Wording]) -> dict[Wording, float]:
    """The expected gain in phrases shared with other speakers (a linear BLEU), for each path.

    `paths` holds log probabilities, and `examples` is what people said for the same meaning.
    """
    odds = np.exp(_FLATTENING * (np.array(list(paths.values())) - max(paths.values())))
    votes = {wording: float(count) for wording, count in Counter(examples).items()}
    for wording, share in zip(paths, (_PRIOR * odds / odds.sum()).tolist(), strict=True):
        votes[wording] = votes.get(wording, 0.0) + share
    total = len(examples) + _PRIOR
    phrases = {wording: _phrases(wording) for wording in votes}
    use: dict[tuple[Phrase, int], float] = {}
    for wording, vote in votes.items():
        for phrase in phrases[wording]:
            use[phrase] = use.get(phrase, 0.0) + vote / total
    audience = 1 + _AUDIENCE * len(examples)
    gain = {
        phrase: (1 - max(1 - share, 0.0) ** audience) / _PAR[len(phrase[0]) - 1] - 1
        for phrase, share in use.items()
    }
    usual = sum(len(wording) * vote for wording, vote in votes.items()) / total
    return {
        # Words beyond the usual number earn nothing, or stringing phrases together would win.
        wording: sum(gain[phrase] for phrase in phrases[wording]) * min(usual / len(wording), 1)
        - _BREVITY * max(usual - len(wording), 0) / audience
        + _LIKELIHOOD * score
        for wording, score in paths.items()
    }


def _phrases(wording: Wording) -> list[tuple[Phrase, int]]:
    """Each phrase with the number of its occurrence, so that repeating one earns nothing."""
    words = tuple(token.word or f"{{{token.concept}}}" for token in wording)
    counts = Counter(
        words[start : start + length]
        for length in range(1, _LONGEST + 1)
        for start in range(len(words) - length + 1)
    )
    return [(phrase, nth) for phrase, count in counts.items() for nth in range(count)]
