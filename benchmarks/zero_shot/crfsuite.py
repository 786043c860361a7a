"""The peer: CRFsuite in place of askback's tagger, trained on the same generated sentences.

Spotting, act detection and tracking stay the same, so the comparison is of the taggers alone.
"""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pycrfsuite

from askback import Agent
from askback.numerics.kernel import Doubles
from askback.numerics.trellis import best_paths
from askback.understand.sentences import Sentences
from askback.understand.training import generate

_WINDOW = 3
_PATHS = 5


def _features(sentences: Sentences, number: int) -> Iterator[list[str]]:
    """The usual templates: words and word pairs around the unit, its class, and the context."""
    start, end = sentences.starts[number : number + 2].tolist()
    words = [0] * _WINDOW + sentences.words[start:end].tolist() + [0] * _WINDOW
    marks, doubts = sentences.marks[start:end].tolist(), sentences.doubts[start:end].tolist()
    mood, focus = sentences.moods[number], sentences.focuses[number]
    for at, mark in enumerate(marks):
        if mark:
            near, kind = words[at : at + 2 * _WINDOW + 1], f"{mark}/{doubts[at]}"
            yield [
                *(
                    f"class={kind}",
                    f"mood={mood}",
                    f"focus={focus}",
                    f"asked={mark}/{mood}/{focus}",
                ),
                *(f"word{k}={word}" for k, word in enumerate(near)),
                *(f"class+word{k}={kind}/{near[k]}" for k in (_WINDOW - 1, _WINDOW + 1)),
                *(f"pair{k}={near[k]}/{near[k + 1]}" for k in range(2 * _WINDOW)),
                *(f"before={word}" for word in set(words[_WINDOW : at + _WINDOW])),
                f"pause={sentences.pauses[start + at]}",
            ]


class CrfsuiteTagger:
    def __init__(self, agent: Agent) -> None:
        _, corpus = generate(agent.domain, "en", agent.trained.seed)
        trainer = pycrfsuite.Trainer("l2sgd", {"c2": 0.1, "max_iterations": 10}, verbose=False)
        tags = iter(corpus.tags.tolist())
        for number in range(len(corpus.sentences.moods)):
            if units := list(_features(corpus.sentences, number)):
                trainer.append(units, [str(next(tags)) for _ in units])
        self._tagger = pycrfsuite.Tagger()
        with tempfile.TemporaryDirectory() as scratch:
            trainer.train(f"{scratch}/model")
            self._model = Path(scratch, "model").read_bytes()
        self._tagger.open_inmemory(self._model)
        self._labels = self._tagger.labels()

    def decode(self, sentence: Sentences, priors: Doubles) -> list[tuple[list[int], float]]:
        """CRFsuite has no N-best list, so one is made from its marginals."""
        self._tagger.set(list(_features(sentence, 0)))
        odds = np.full(priors.shape, 1e-12)
        for at in range(len(priors)):
            for label in self._labels:
                odds[at, int(label)] += self._tagger.marginal(label, at)
        odds *= np.exp(priors)
        with np.errstate(divide="ignore"):
            scores = np.log(odds / odds.sum(axis=1, keepdims=True))
        paths, totals = best_paths(scores, np.zeros((priors.shape[1],) * 2), _PATHS)
        return list(zip(paths.tolist(), np.exp(totals).tolist(), strict=True))


def with_crfsuite(agent: Agent) -> Agent:
    peer = Agent(agent.domain, agent.trained)
    peer.decoders["en"] = replace(agent.decoder("en"), concepts=CrfsuiteTagger(agent))
    return peer
