"""The passes that the word models learn from: shuffled, with values swapped and words hidden."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from askback.errors import InputError
from askback.numerics.kernel import Ints
from askback.understand.methods.interface import Concept, Filled, Utterance
from askback.understand.methods.word_features import WORD
from askback.understand.methods.word_memory import WordMemory

_SWAPPED = 0.3  # Of sentences, whose values give way to others of the same concepts.
_HIDDEN = 0.1  # Of words, which then seem never to have been seen.
_FEWEST_PASSES, _MOST_PASSES = 2, 30


class Lesson(NamedTuple):
    utterances: list[Utterance]
    notes: Ints
    starts: Ints
    states: Ints


def usable(utterances: Sequence[Utterance], what: str) -> list[Utterance]:
    kept = [one for one in utterances if one.weight > 0]
    if not kept:
        raise InputError(f"there are no {what} to learn from; add some examples")
    return kept


def count_passes(utterances: Sequence[Utterance], budget: int) -> int:
    """As many as see about `budget` words in all."""
    n_words = sum(len(one.words) + 1 for one in utterances)
    return min(max(budget // n_words, _FEWEST_PASSES), _MOST_PASSES)


def count_rows(utterances: Sequence[Utterance], most: int) -> int:
    """Rows of weights: a power of two that grows with the vocabulary."""
    n_words = len({word for one in utterances for word in one.words})
    return min(1 << (64 * n_words + 1024).bit_length(), most)


def lessons(
    utterances: Sequence[Utterance], memory: WordMemory, passes: int, seed: int
) -> Iterator[Lesson]:
    """An utterance comes as often as its weight says, and once a pass on average."""
    generator, random = np.random.default_rng(seed), Random(seed)
    weights = np.array([one.weight for one in utterances])
    shares, phases = weights / weights.mean(), generator.random(len(weights))
    fillers = defaultdict(list)
    for one in utterances:
        for start, end, concept in one.values or ():
            fillers[concept].append(one.words[start:end])
    for number in range(passes):
        times = np.floor(phases + shares * (number + 1)) - np.floor(phases + shares * number)
        order = generator.permutation(np.repeat(np.arange(len(times)), times.astype(int)))
        chosen = [_swap(utterances[at], fillers, random) for at in order.tolist()]
        traits, starts, states = memory.encode(
            [one.words for one in chosen], [one.state for one in chosen]
        )
        hidden = np.flatnonzero(generator.random(len(traits)) < _HIDDEN)
        traits[hidden, WORD] = 0
        yield Lesson(chosen, memory.notes(traits, starts, chosen), starts, states)


def _swap(
    utterance: Utterance, fillers: dict[Concept, list[tuple[str, ...]]], random: Random
) -> Utterance:
    if not utterance.values or random.random() > _SWAPPED:
        return utterance
    words: tuple[str, ...] = ()
    values, done = [], 0
    for start, end, concept in utterance.values:
        words += utterance.words[done:start]
        filler, done = random.choice(fillers[concept]), end
        values.append(Filled(len(words), len(words) + len(filler), concept))
        words += filler
    return utterance._replace(words=words + utterance.words[done:], values=tuple(values))
