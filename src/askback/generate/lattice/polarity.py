"""How many negations a meaning takes, learned from examples.

Holes keep the values right, but "no" and "not" are plain words, which a path could drop or add.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from askback.generate.lattice.meaning import Example, Meaning, Wording

_ALWAYS, _SOMETIMES = 0.75, 0.35  # Shares of the examples that hold a negation.


class Polarity:
    def __init__(self, examples: Sequence[Example], negations: Collection[str]) -> None:
        self._negations = frozenset(negations)
        self._acts = _shares((meaning.act, self._count(said) > 0) for meaning, said in examples)
        self._concepts = _shares(
            (token.concept, self._count(said) > 0)
            for meaning, said in examples
            if self._acts[meaning.act] < _ALWAYS
            for token in said
            if token.concept and token.word
        )

    def misfit(self, meaning: Meaning, wording: Wording) -> int:
        """How many negations the wording has too few or too many."""
        shares = [self._concepts.get(concept, 0.0) for concept in meaning.concepts]
        of_act = self._acts.get(meaning.act, 0.0) >= _ALWAYS
        least, most = (of_act + sum(s >= bar for s in shares) for bar in (_ALWAYS, _SOMETIMES))
        count = self._count(wording)
        return max(least - count, count - most, 0)

    def _count(self, wording: Wording) -> int:
        return sum(token.word in self._negations for token in wording)


def _shares(observations: Iterable[tuple[str, bool]]) -> dict[str, float]:
    groups = defaultdict(list)
    for name, holds in observations:
        groups[name].append(holds)
    return {name: sum(group) / len(group) for name, group in groups.items()}
