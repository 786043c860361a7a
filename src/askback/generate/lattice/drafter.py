"""Chooses among the best wordings of each sentence, differently from turn to turn."""

import math
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from numpy.typing import NDArray

from askback.domain.domain import Domain
from askback.generate.filling import fill
from askback.generate.lattice.grammar import act_of, draft_of, values_in
from askback.generate.lattice.patterns import expand
from askback.generate.sentence import Draft, Hole, Sentence, Turn, as_written

_DRAFTS = 6


class LatticeDrafter:
    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._ranked: dict[tuple[str, str], list[tuple[str, float]]] = defaultdict(list)
        lines = arrays["wordings"].tobytes().decode().split("\n")
        for line, score in zip(lines, arrays["scores"].tolist(), strict=True):
            act, holes, pattern = line.split("\t")
            self._ranked[act, holes].append((pattern, score))

    def draft(self, sentences: Sequence[Sentence], turn: Turn) -> Iterator[Draft]:
        chance = random.Random(turn.seed * 1009 + turn.attempt)
        orders = [self._order(sentence, chance) for sentence in sentences]
        for skipped in range(_DRAFTS):
            parts: list[Draft] = []
            for index, order in enumerate(orders):
                options = (_draft(pattern, index) for pattern in order[skipped:])
                parts.append(_first_fresh(options, sentences, parts, turn.previous_text))
            yield [piece for part in parts for piece in part]

    def _order(self, sentence: Sentence, chance: random.Random) -> list[str]:
        """Sorting by score plus Gumbel noise draws each wording in proportion to its odds."""
        shape = act_of(sentence.key, sentence.variant), " ".join(values_in(sentence.holes))
        ranked = () if sentence.fixed else self._ranked.get(shape, ())
        drawn = [(math.log(chance.expovariate(1) or 1) - score, text) for text, score in ranked]
        return [text for _, text in sorted(drawn)]


def load(domain: Domain, language: str, arrays: Mapping[str, NDArray[Any]]) -> LatticeDrafter:
    return LatticeDrafter(arrays)


def _first_fresh(
    options: Iterator[Draft], sentences: Sequence[Sentence], earlier: Sequence[Draft], previous: str
) -> Draft:
    """The first that was not just said, and that does not open like an earlier sentence."""
    sentence = sentences[len(earlier)]
    openings = [part[0] for part in earlier]
    stale = None
    for draft in options:
        if any(isinstance(piece, Hole) and piece.name not in sentence.holes for piece in draft):
            continue
        if draft[0] not in openings and not (previous and fill(draft, sentences) in previous):
            return draft
        stale = stale or draft
    return stale or as_written(sentence, len(earlier))


@lru_cache(maxsize=4096)
def _draft(pattern: str, index: int) -> Draft:
    (wording,) = expand(pattern)
    return draft_of(wording, index)
