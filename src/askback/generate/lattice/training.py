"""Searches the lattice of every prompt once, so that a turn only has to choose among the best."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from askback.domain.domain import Domain
from askback.generate.lattice.fluency import Fluency, Vocabulary
from askback.generate.lattice.grammar import grammar_paths, values_in
from askback.generate.lattice.meaning import Example, Meaning, Token, Wording
from askback.generate.lattice.overgenerator import Overgenerator
from askback.generate.lattice.patterns import write
from askback.generate.lattice.replies import read_replies

Scored: TypeAlias = dict[Meaning, dict[Wording, float]]

_KEPT = 12  # Wordings of each source for each shape of a prompt.
_BEAM = 12
_OWN_LEAD = 100.0  # The user's wordings come before the grammar's, whatever the chance draw.
_NEW = 1.0  # How far a new path stands behind one that the user wrote once.


def train(domain: Domain, language: str, seed: int) -> dict[str, NDArray[Any]]:
    """Nothing is drawn at random, so the seed is unused."""
    gamma = domain.generation.gamma
    replies = read_replies(domain, language)
    grammar: Scored = defaultdict(dict)
    for (meaning, wording), score in grammar_paths(language):
        grammar[_shape(meaning)][wording] = score
    own = _imitate(replies, gamma)
    corpus = [wording for paths in grammar.values() for wording in paths]
    corpus += [reply.wording for reply in replies]
    vocabulary = Vocabulary(corpus)
    fluency = Fluency(vocabulary, corpus)
    lines, scores = [], []
    for lead, source in ((_OWN_LEAD, own), (0.0, grammar)):
        for shape, paths in source.items():
            wordings = list(paths)
            totals = np.array(list(paths.values())) + gamma * fluency.per_word(wordings)
            for at in np.argsort(-totals, kind="stable")[:_KEPT]:
                lines.append(f"{shape.act}\t{' '.join(shape.concepts)}\t{write(wordings[at])}")
                scores.append(lead + totals[at] - totals.max())
    text = np.frombuffer("\n".join(lines).encode(), np.uint8)
    return {"wordings": text, "scores": np.array(scores)}


def _imitate(replies: Sequence[Example], gamma: float) -> Scored:
    """The user's replies, and the concept model's new paths through those of each prompt."""
    scored: Scored = defaultdict(dict)
    for (meaning, wording), count in Counter(replies).items():
        scored[_shape(meaning)][wording] = float(np.log(count))
    by_act = defaultdict(list)
    for reply in replies:
        by_act[reply.meaning.act].append(reply)
    for examples in by_act.values():
        for meaning, wording in _recombine(examples, gamma):
            scored[_shape(meaning)].setdefault(wording, -_NEW)
    return scored


def _recombine(replies: Sequence[Example], gamma: float) -> Iterator[Example]:
    """A few examples teach no grammar, so a path crosses between two only on a shared word pair."""
    if len(set(replies)) < 2:
        return
    generator = Overgenerator(replies)
    heard = {triple for reply in replies for triple in _triples(reply.wording)}
    for meaning in _meanings(replies):
        for wording in generator.paths(meaning, gamma, _BEAM):
            triples = _triples(wording)
            goes_round = len(set(triples)) < len(triples)
            if heard.issuperset(triples) and not goes_round:
                yield Example(meaning, wording)


def _meanings(replies: Sequence[Example]) -> list[Meaning]:
    """Those of the examples, and each with one of its act's holes more or fewer."""
    seen = {reply.meaning for reply in replies}
    near = {
        Meaning(one.act, tuple(sorted(set(one.concepts) ^ {hole})))
        for one in seen
        for other in seen
        if other.act == one.act
        for hole in set(one.concepts) ^ set(other.concepts)
    }
    return sorted(seen | near)


def _triples(wording: Wording) -> list[Wording]:
    edged = (Token(""), *wording, Token(""))
    return list(zip(edged, edged[1:], edged[2:], strict=False))


def _shape(meaning: Meaning) -> Meaning:
    return Meaning(meaning.act, values_in(meaning.concepts))
