"""The search of Young eq. 79, through the lattice that the concept model spans for a meaning.

A node is the last few words, the concept under way and the concepts left. Arcs are made as the
beam reaches them, and only paths that state each concept once can end.
"""

from typing import NamedTuple

import numpy as np

from askback.generate.lattice.concepts import END, HISTORY, ConceptModel, Stretch
from askback.generate.lattice.fluency import EDGE, Fluency
from askback.generate.lattice.meaning import Meaning, Wording

MAX_WORDS = 60
# For each concept stated, so that paths which put one off do not fill the beam. The larger ones
# are tried if no path ends, as when the words that lead to a concept are rare.
_BONUSES = (2.0, 8.0, 32.0)
_HOPELESS = 12.0  # Once there is a choice, the search stops this far below the best wording.
_CHOICE = 5


class _Path(NamedTuple):
    symbols: tuple[int, ...]
    stretch: Stretch
    score: float


def search(
    model: ConceptModel, fluency: Fluency, meaning: Meaning, gamma: float, beam: int
) -> dict[Wording, float]:
    """The wordings found, with log P(W|C) + gamma log P(W), divided by 1 + gamma."""
    searches = (_beam_search(model, fluency, meaning, gamma, beam, bonus) for bonus in _BONUSES)
    return next(filter(None, searches), {})


def _beam_search(
    model: ConceptModel, fluency: Fluency, meaning: Meaning, gamma: float, beam: int, bonus: float
) -> dict[Wording, float]:
    tokens = model.vocabulary.tokens
    states = np.array([bool(token.concept) for token in tokens])
    onward = {(END, meaning.concepts): model.stretches(meaning, END, meaning.concepts)}
    paths = [_Path((EDGE,) * HISTORY, *option) for option in onward[END, meaning.concepts]]
    found: dict[Wording, float] = {}
    for length in range(MAX_WORDS):
        if not paths or len(found) >= 3 * beam:
            break
        if len(found) >= _CHOICE and max(p.score for p in paths) < max(found.values()) - _HOPELESS:
            break
        history = list(np.array([path.symbols[: -HISTORY - 1 : -1] for path in paths]).T)
        settings = np.array([model.setting(meaning, path.stretch) for path in paths])
        arcs = model.following(history, settings) + gamma * fluency.following(history)
        scores = arcs / (1 + gamma) + np.array([[path.score] for path in paths])
        owed = np.array([[len(p.stretch.left) + bool(p.stretch.coming)] for p in paths])
        promise = (scores + bonus * (states - owed)).ravel()
        best = np.argpartition(-promise, min(beam, len(promise) - 1))[:beam]
        extended = []
        for place in sorted(best[np.isfinite(promise[best])].tolist()):
            row, symbol = divmod(place, len(tokens))
            symbols, stretch, _ = paths[row]
            score = float(scores[row, symbol])
            if symbol == EDGE:
                if length:
                    found[tuple(tokens[at] for at in symbols[HISTORY:])] = score
            elif tokens[symbol].concept:
                node = (stretch.coming, stretch.left)
                if node not in onward:
                    onward[node] = model.stretches(meaning, *node)
                extended += [
                    _Path((*symbols, symbol), following, score + chance)
                    for following, chance in onward[node]
                ]
            else:
                extended.append(_Path((*symbols, symbol), stretch, score))
        paths = extended
    return found
