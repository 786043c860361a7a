"""What the tree, the latent space and the networks observe of an utterance, and learn to give."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from askback.errors import TrainingError
from askback.understand.methods.interface import Concept, Utterance

Numbers: TypeAlias = NDArray[Any]
ActSet: TypeAlias = tuple[str, ...]

_JOIN = "\x1f"  # The unit separator, which no name holds.
_CONCEPT = "concept "
_STEM = 4
_FOLDS = 5


class Table(NamedTuple):
    """Utterances as a sparse matrix of which cues each has, with its acts and its weight."""

    cues: list[str]
    sets: list[ActSet]
    rows: Any
    labels: Numbers
    weights: Numbers
    spare: Numbers  # Rows to calibrate on. Copies of a sentence are all spare or all not.


def packed(paths: Iterable[tuple[str, ...]]) -> Numbers:
    return np.array([_JOIN.join(path) for path in paths], np.str_)


def unpacked(texts: Numbers) -> list[tuple[str, ...]]:
    return [tuple(text.split(_JOIN)) if text else () for text in texts.tolist()]


def concept_cue(concept: Concept) -> str:
    return _CONCEPT + _JOIN.join(concept)


def cue_concept(cue: str) -> Concept | None:
    return tuple(cue.removeprefix(_CONCEPT).split(_JOIN)) if cue.startswith(_CONCEPT) else None


def cues(utterance: Utterance) -> set[str]:
    """Its state, words, stems, pairs of words, concepts, and the concepts that hold those."""
    words = utterance.words
    found = {f"state {utterance.state}"}
    found.update([f"word {word}" for word in words])
    found.update([f"stem {word[:_STEM]}" for word in words if len(word) > _STEM])
    found.update([f"pair {first} {second}" for first, second in pairwise(("", *words, ""))])
    for concept in utterance.concepts:
        parts = ".".join(concept).split(".")
        found.add(concept_cue(concept))
        found.update(f"under {'.'.join(parts[:end])}" for end in range(1, len(parts)))
    return found


def observed(utterance: Utterance, index: Mapping[str, int]) -> list[int]:
    return sorted(index[cue] for cue in cues(utterance) if cue in index)


def numbered(names: Numbers) -> dict[str, int]:
    return {name: at for at, name in enumerate(names.tolist())}


def tabulate(utterances: Sequence[Utterance], seed: int) -> Table:
    from scipy.sparse import csr_array

    utterances = [utterance for utterance in utterances if utterance.weight > 0]
    if not utterances:
        raise TrainingError("an act detector has no examples to learn from; give it at least one")
    found = [cues(utterance) for utterance in utterances]
    names = sorted(set().union(*found))
    index = {name: at for at, name in enumerate(names)}
    columns = np.array([index[cue] for row in found for cue in row], np.int32)
    starts = np.cumsum([0, *map(len, found)], dtype=np.int32)
    rows = csr_array((np.ones(len(columns)), columns, starts))
    rows.sort_indices()
    said = [tuple(sorted(set(utterance.acts))) for utterance in utterances]
    sets = {acts: at for at, acts in enumerate(sorted(set(said)))}
    labels = np.array([sets[acts] for acts in said])
    weights = np.array([utterance.weight for utterance in utterances], np.float64)
    hashes = [zlib.crc32(repr((seed, utterance.words)).encode()) for utterance in utterances]
    spare = np.array(hashes) % _FOLDS == 0
    # A set of acts that only spare rows have could not be found, and says nothing of calibration.
    spare &= np.isin(labels, labels[~spare])
    # A pair that occurs once tells nothing that its words do not.
    keep = (rows.sum(axis=0) > 1) | ~np.char.startswith(names, "pair ")
    kept = [name for name, stays in zip(names, keep, strict=True) if stays]
    return Table(kept, list(sets), rows[:, keep], labels, weights, spare)


def memberships(labels: Numbers, weights: Numbers, n_labels: int) -> Any:
    """A sparse matrix, (n_labels, n_rows), that sums the weighted rows of each label."""
    from scipy.sparse import csr_array

    return csr_array((weights, (labels, np.arange(len(labels)))), (n_labels, len(labels)))
