"""The vector-state model (Young §4.3): each word's state is a stack of concepts.

In "not to <place>" the stacks are deny/destination/lead, deny/destination/cue and
deny/destination/first. A step pops some names, then pushes names until it has pushed a role.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from askback.numerics.ngram import Longs, NGram, Reals, histories
from askback.understand.methods.interface import Arrays, Utterance
from askback.understand.methods.labelling import CUE, EDGE, FIRST, REST, TAIL, Labelling, Reach
from askback.understand.methods.lexical_classes import LexicalClasses, Members
from askback.understand.methods.lexicon import Lexicon, Smoothing
from askback.understand.methods.markov import Aligned, GenerativeModel, Transforms

SMOOTHING = Smoothing()


class Steps(NamedTuple):
    """From one label to the next, in a dialogue state."""

    states: Longs
    sources: Longs
    targets: Longs


class Stacks:
    """The stack of each label, and steps between them as pops and pushes."""

    def __init__(self, labelling: Labelling) -> None:
        names = sorted({name for concept in labelling.concepts for name in concept})
        numbers = {name: number for number, name in enumerate(names, TAIL + 1)}
        concepts = [[numbers[name] for name in concept] for concept in labelling.concepts] + [[]]
        stacks = [
            (*concepts[owner], role)
            for owner, role in zip(labelling.owners, labelling.roles.tolist(), strict=True)
        ]
        self.n_names, self.depth = TAIL + 1 + len(names), max(map(len, stacks))
        self._roles, self._heights = labelling.roles, np.array([len(stack) for stack in stacks])
        self._names, self._below = np.full((2, len(stacks), self.depth), -1)
        bases: dict[tuple[int, ...], int] = {}
        for label, stack in enumerate(stacks):
            self._names[label, : len(stack)] = stack
            for height in range(len(stack)):
                self._below[label, height] = bases.setdefault(stack[:height], len(bases))

    def fit(self, steps: Steps, counts: Reals, smoothing: Smoothing) -> tuple[NGram, NGram]:
        pops = NGram.fit(*self._pops(steps), counts, self.depth + 1, *smoothing)
        places, context, names = self._pushes(steps)
        return pops, NGram.fit(context, names, counts[places], self.n_names, *smoothing)

    def probability(self, pops: NGram, pushes: NGram, steps: Steps) -> Reals:
        result = pops.probability(*self._pops(steps))
        places, context, names = self._pushes(steps)
        np.multiply.at(result, places, pushes.probability(context, names))
        return result

    def _kept(self, steps: Steps) -> Longs:
        """How many names stay: all that the stacks share, short of the role."""
        sources, targets = self._below[steps.sources, 1:], self._below[steps.targets, 1:]
        kept: Longs = ((sources == targets) & (sources >= 0)).sum(axis=1)
        return kept

    def _pops(self, steps: Steps) -> tuple[list[Longs], Longs]:
        """Eq. 22."""
        context = [self._roles[steps.sources], steps.sources, steps.states]
        return context, self._heights[steps.sources] - self._kept(steps)

    def _pushes(self, steps: Steps) -> tuple[Longs, list[Longs], Longs]:
        """Eq. 23, refined by the name that a push replaces: the step of each, its context, name."""
        kept, heights = self._kept(steps), np.arange(self.depth)
        is_pushed = (heights >= kept[:, None]) & (heights < self._heights[steps.targets, None])
        places, height = np.nonzero(is_pushed)
        states, sources, targets = (column[places] for column in steps)
        replaced = np.where(height == kept[places], self._names[sources, height], -1)
        context = [self._below[targets, height], replaced, sources == EDGE, states]
        return places, context, self._names[targets, height]


def kinds(labelling: Labelling, classes: LexicalClasses) -> Longs:
    """The groups of stacks that pool their words, for the lexicon.

    Values go by their class, so that origins and destinations are all places. Cues go by the slot,
    and other words by the concepts above it.
    """
    lists = list(classes.members.values())
    class_of = {slot: lists.index(listed) for slot, listed in classes.members.items() if listed}
    rows: list[tuple[object, ...]] = []
    for owner, role in zip(labelling.owners, labelling.roles.tolist(), strict=True):
        *above, slot = labelling.concepts[owner] if owner >= 0 else ("",)
        if role in (FIRST, REST):
            rows.append((True, class_of.get(slot, slot), (role, *above)))
        else:
            rows.append((False, slot if role == CUE else tuple(above), (role, *above, slot)))
    numbers: dict[object, int] = {}
    return np.array([[numbers.setdefault(kind, len(numbers)) for kind in row] for row in rows]).T


@dataclass(frozen=True, eq=False)
class VectorState(GenerativeModel):
    """Eq. 21-24, estimated by counting."""

    pops: NGram
    pushes: NGram

    @classmethod
    def train(
        cls,
        utterances: Sequence[Utterance],
        seed: int,
        *,
        classes: Members | None = None,
        word_order: int = 2,
        smoothing: Smoothing = SMOOTHING,
    ) -> Self:
        data = Aligned.of(utterances, classes or {}, word_order, Reach.ALL)
        vocabulary, labelling, tokens, labels, states, counts = data
        groups = kinds(labelling, vocabulary.classes)
        lexicon = Lexicon.fit(vocabulary, groups, tokens, labels, counts, smoothing)
        steps = Steps(states, histories(labels, 1, EDGE)[0], labels)
        semantic = Stacks(labelling).fit(steps, counts, smoothing)
        return cls(vocabulary, labelling, data.permitted(), lexicon, None, *semantic)

    @classmethod
    def load(cls, arrays: Arrays) -> Self:
        semantic = NGram.load(arrays, "pops"), NGram.load(arrays, "pushes")
        return cls(*cls._shared(arrays), Lexicon.load(arrays), Transforms.load(arrays), *semantic)

    def arrays(self) -> dict[str, NDArray[Any]]:
        return super().arrays() | self.pops.arrays("pops") | self.pushes.arrays("pushes")

    def next_labels(self, state: int) -> Reals:
        sources, targets = np.divmod(self.graph.ties.astype(np.int64), self.labelling.size)
        steps = Steps(np.full(len(sources), state), sources, targets)
        moves = np.zeros((self.labelling.size,) * 2)
        moves[sources, targets] = self._stacks.probability(self.pops, self.pushes, steps)
        return moves

    @cached_property
    def _stacks(self) -> Stacks:
        return Stacks(self.labelling)
