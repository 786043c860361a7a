"""The likeliest sentences in a word lattice, with their posterior probabilities.

The decoder's own best and N-best scores are on different scales, and each is that of one path.
Here a sentence gets the sum over its paths, whatever their timings, pauses and pronunciations.
"""

import math
from collections import defaultdict
from collections.abc import Callable
from heapq import nlargest
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from askback.speech.sphinx.arpa import END, START

Words: TypeAlias = tuple[str, ...]

_PAUSES = ("!NULL", "!SENT_START", "!SENT_END")
_WIDTH = 24  # Beginnings of sentences kept at a node.
_BEAM = 9.0  # And how far their log probability may be below the best one's.


class Lattice(NamedTuple):
    words: dict[int, str]  # By node, in order of time. Empty for a pause.
    links: dict[int, list[tuple[int, float]]]  # To the next nodes, with the word's log likelihood.
    start: int
    end: int


def read_htk(text: str) -> Lattice:
    nodes, ends = [], {}
    links = defaultdict(list)
    for line in text.splitlines():
        if line.startswith("J="):
            _, source, target, score, *_ = line.split()
            links[int(source[2:])].append((int(target[2:]), float(score[2:])))
        elif line.startswith("I="):
            number, time, word = (field[2:] for field in line.split()[:3])
            nodes.append((float(time), int(number), "" if word in _PAUSES else word))
        elif line.startswith(("start=", "end=")):
            name, _, number = line.partition("=")
            ends[name] = int(number)
    return Lattice({node: word for _, node, word in sorted(nodes)}, links, **ends)


def sentences_in(
    lattice: Lattice, log_chance: Callable[[Words], float], acoustic_scale: float
) -> dict[Words, float]:
    """`log_chance` scores the last of up to three words. The probabilities sum to 1."""
    arrivals: dict[int, dict[Words, float]] = defaultdict(dict)
    arrivals[lattice.start][START,] = 0.0
    for node, word in lattice.words.items():
        paths = arrivals.pop(node, {})
        if word:
            paths = {(*p, word): s + log_chance((*p[-2:], word)) for p, s in paths.items()}
        if not paths:
            continue
        if node == lattice.end:
            return _normalised({p[1:]: s + log_chance((*p[-2:], END)) for p, s in paths.items()})
        best = nlargest(_WIDTH, paths.items(), key=itemgetter(1))
        best = [path for path in best if path[1] > best[0][1] - _BEAM]
        for target, likelihood in lattice.links.get(node, ()):
            arrived = arrivals[target]
            for path, before in best:
                score = before + acoustic_scale * likelihood
                if (rival := arrived.get(path)) is not None:
                    score = max(score, rival) + math.log1p(math.exp(-abs(score - rival)))
                arrived[path] = score
    return {}


def _normalised(scores: dict[Words, float]) -> dict[Words, float]:
    top = max(scores.values())
    total = sum(math.exp(score - top) for score in scores.values())
    return {words: math.exp(score - top) / total for words, score in scores.items()}
