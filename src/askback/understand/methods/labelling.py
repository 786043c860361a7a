"""One label for each word, such that a parse has exactly one sequence of labels.

Annotations mark only values. The words before a value are given to its concept too, since they
tell "from" from "not to": the last is its cue, and the others its lead. Words after the last value
are its tail.
"""

import json
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from askback.numerics.ngram import Longs
from askback.understand.methods.interface import Arrays, Concept, Filled

# The two labels with no concept are their own roles. EDGE stands before and after a sentence.
EDGE, DUMMY, LEAD, CUE, FIRST, REST, TAIL = range(7)
N_ROLES = 5  # Of each concept.


class Reach(IntEnum):
    """Which words outside values belong to a concept. The others are dummies."""

    NONE = 0
    CUE = 1
    ALL = 2


class Labelling:
    def __init__(self, concepts: Iterable[Concept], reach: Reach = Reach.ALL) -> None:
        self.concepts, self.reach = sorted(set(concepts)), reach
        self._offsets = {concept: N_ROLES * at for at, concept in enumerate(self.concepts)}
        self.roles = np.array([EDGE, DUMMY, *[LEAD, CUE, FIRST, REST, TAIL] * len(self.concepts)])
        self.size = len(self.roles)
        self.owners = (np.arange(self.size) - LEAD) // N_ROLES  # The concept's place, or -1.
        self.in_value = (self.roles == FIRST) | (self.roles == REST)

    @classmethod
    def load(cls, arrays: Arrays) -> Self:
        concepts, reach = unpack(arrays["labelling"])
        return cls(map(tuple, concepts), Reach(reach))

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {"labelling": pack([self.concepts, self.reach])}

    def label(self, concept: Concept, role: int) -> int:
        return self._offsets[concept] + role

    def encode(self, values: Sequence[Filled], n_words: int) -> list[int]:
        """The label of each word, and then the edge."""
        labels: list[int] = []
        far = near = after = DUMMY
        for start, end, concept in values:
            offset = self._offsets[concept]
            if self.reach >= Reach.CUE:
                near = offset + CUE
            if self.reach == Reach.ALL:
                far, after = offset + LEAD, offset + TAIL
            if start > len(labels):
                labels += [far] * (start - len(labels) - 1) + [near]
            labels += [offset + FIRST] + [offset + REST] * (end - start - 1)
        return labels + [after] * (n_words - len(labels)) + [EDGE]

    def decode(self, labels: Longs) -> tuple[Filled, ...]:
        values: list[Filled] = []
        for at, role in enumerate(self.roles[labels].tolist()):
            if role == FIRST:
                values.append(Filled(at, at + 1, self.concepts[self.owners[labels[at]]]))
            elif role == REST:
                values[-1] = values[-1]._replace(end=at + 1)
        return tuple(values)

    def legal(self) -> NDArray[np.bool_]:
        """(from, to): the steps that `encode` can take."""
        opening = [[DUMMY, FIRST], [DUMMY, CUE, FIRST], [LEAD, CUE, FIRST]][self.reach]
        anywhere, within = np.zeros((2, TAIL + 1, TAIL + 1), bool)
        anywhere[np.ix_([EDGE, FIRST, REST], [EDGE, *opening])] = True
        anywhere[[EDGE, DUMMY, DUMMY], [DUMMY, DUMMY, EDGE]] = True
        within[[FIRST, REST, CUE], [REST, REST, FIRST]] = True
        if self.reach == Reach.ALL:
            within[[LEAD, LEAD, FIRST, REST, TAIL], [LEAD, CUE, TAIL, TAIL, TAIL]] = True
            anywhere[TAIL, EDGE] = True
        else:
            anywhere[DUMMY, opening[1]] = True
        pairs = np.ix_(self.roles, self.roles)
        legal: NDArray[np.bool_] = within[pairs] & (self.owners[:, None] == self.owners)
        legal |= anywhere[pairs]
        return legal


def pack(value: object) -> NDArray[np.uint8]:
    """Names and settings as an array: one long word would widen every row of a text array."""
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def unpack(array: NDArray[np.uint8]) -> Any:
    return json.loads(array.tobytes())
