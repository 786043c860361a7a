"""The discriminative concept model over plain words, for those who have labelled sentences.

A tag says which concept a word belongs to, and whether it opens or closes the value. Where every
sentence has one intent that heads its concepts, each intent is a frame with its own tags, and a
parse's probability is the intent's times that of its tags. Otherwise there is one frame.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import islice, pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from askback.numerics.kernel import Doubles, Floats, Ints
from askback.numerics.linear import DAMPING, NO_PART
from askback.understand.methods.intents import WordLogistic, names_intents
from askback.understand.methods.interface import Arrays, Concept, Filled, Parse, Utterance
from askback.understand.methods.word_chains import CLOSES, CONCEPT, OPENS, decode, learn, unpack
from askback.understand.methods.word_company import Company
from askback.understand.methods.word_features import TAG_WIDTH
from askback.understand.methods.word_lessons import count_passes, count_rows, lessons, usable
from askback.understand.methods.word_memory import WordMemory
from askback.understand.weights import PackedWeights

_RATE = 0.3  # For one pass. More passes take smaller steps.
_MARGIN = 3.0
_DROPPED = 0.2  # Of features, in training, so that no few of them carry a decision.
_BUDGET = 800_000  # Words seen in training.
_MOST_ROWS = 1 << 16
_SOFTNESS = 0.55  # Training with a margin leaves the scores too sure.
_TRAINING_BEAM, _BEAM = 12.0, 5.0
_SURE = 0.95  # Tags as likely as this are not weighed again by the company of their concepts.
_VECTOR = 64  # Rows of a multiple of this many bytes are added fastest.


class Reading(NamedTuple):
    intent: str  # Empty if the model was not trained on intents.
    values: tuple[Filled, ...]
    probability: float


@dataclass(frozen=True)
class WordCrf:
    intents: WordLogistic  # Chooses the frame, and holds the memory of words.
    concepts: list[Concept]
    tags: Ints
    parts: Ints  # The columns of the weights that add up to each tag's score.
    bounds: Ints
    moves: Doubles
    codes: NDArray[np.int8]  # The weights, in steps of `scale`.
    scale: float
    company: Company

    @classmethod
    def train(cls, utterances: Sequence[Utterance], seed: int) -> Self:
        aligned = [one for one in utterances if one.values is not None]
        aligned = usable(aligned, "sentences with marked values")
        if framed := names_intents(aligned):
            intents = WordLogistic.train(aligned, seed)
        else:
            nothing = PackedWeights.pack(np.zeros((1, 1), np.float32))
            intents = WordLogistic(WordMemory.train(aligned), [""], nothing, True, False)
        concepts, tags, bounds = _list_tags(aligned, intents.acts, framed)
        parts, moves = _list_parts(concepts, tags, framed), _possible_moves(tags, bounds)
        weights = np.zeros((count_rows(aligned, _MOST_ROWS), parts.max() + 1), np.float32)
        squares, links = np.full_like(weights, DAMPING), np.exp(moves)
        numbers = {
            (concepts[concept], opens, closes): tag - first
            for first, last in pairwise(bounds.tolist())
            for tag, (concept, opens, closes) in enumerate(
                tags[first + 1 : last].tolist(), first + 1
            )
        }
        frame_of = {intent: frame for frame, intent in enumerate(intents.acts)}
        passes, generator = count_passes(aligned, _BUDGET), np.random.default_rng([seed, 1])
        for number, lesson in enumerate(lessons(aligned, intents.memory, passes, seed)):
            chosen = lesson.utterances
            frames = np.array([frame_of[one.acts[0]] if framed else 0 for one in chosen], np.int32)
            right = _right_tags(chosen, numbers)
            rates = (
                _RATE / passes**0.5 * (1 - np.linspace(number, number + 1, len(chosen)) / passes)
            )
            kept = (
                generator.integers(256, size=(len(right), TAG_WIDTH), dtype=np.uint8)
                >= 256 * _DROPPED
            )
            model = (weights, squares, moves, links, tags, parts, bounds)
            learn(*model, *lesson[1:], frames, right, rates, kept, _MARGIN, _TRAINING_BEAM)
        codes, step = _in_bytes(weights)
        scale = step * (1 - _DROPPED) * _SOFTNESS
        company = Company.train(aligned, concepts)
        return cls(intents, concepts, tags, parts, bounds, moves * _SOFTNESS, codes, scale, company)

    @classmethod
    def load(cls, arrays: Arrays) -> Self:
        return cls(
            WordLogistic.load(arrays),
            [tuple(concept) for concept in json.loads(arrays["concepts"].item())],
            arrays["tags"],
            arrays["parts"],
            arrays["bounds"],
            arrays["moves"],
            arrays["codes"],
            arrays["scale"].item(),
            Company(*(arrays[name] for name in Company._fields)),
        )

    def arrays(self) -> Arrays:
        return {
            **self.intents.arrays(),
            **{name: getattr(self, name) for name in ("tags", "parts", "bounds", "moves", "codes")},
            **self.company._asdict(),
            "scale": np.array(self.scale),
            "concepts": np.array(json.dumps(self.concepts)),
        }

    def parse(self, words: Sequence[str], state: str, count: int) -> list[Parse]:
        return self.parse_many([words], [state], count)[0]

    def parse_many(
        self, sentences: Sequence[Sequence[str]], states: Sequence[str], count: int
    ) -> list[list[Parse]]:
        return [_parses(readings) for readings in self.read_many(sentences, states, count)]

    def read(self, words: Sequence[str], state: str = "", count: int = 1) -> list[Reading]:
        """The intent and the values together: up to `count` readings, likeliest first."""
        return self.read_many([words], [state], count)[0]

    def read_many(
        self, sentences: Sequence[Sequence[str]], states: Sequence[str], count: int = 1
    ) -> list[list[Reading]]:
        encoded = self.intents.memory.encode(sentences, states)
        flat, likely = self._decode(*encoded, max(count, 1), _BEAM)
        numbers, probabilities = iter(flat.tolist()), iter(likely.tolist())
        intents, filled = self.intents.acts, self._filled
        answers = []
        for n_readings in numbers:
            readings = []
            for probability in islice(probabilities, n_readings):
                intent = intents[next(numbers)]
                values = tuple(map(filled, islice(numbers, next(numbers))))
                readings.append(Reading(intent, values, probability))
            answers.append(readings)
        return answers

    @cached_property
    def _filled(self) -> Callable[[int], Filled]:
        """Making values anew would take a fifth of the time, and the same few come again."""
        concepts = self.concepts

        @lru_cache(1 << 13)
        def filled(value: int) -> Filled:
            start, end, concept = unpack(value)
            return Filled(start, end, concepts[concept])

        return filled

    @cached_property
    def _decode(self) -> Callable[..., tuple[NDArray[np.int64], Doubles]]:
        packed = self.intents.weights
        frame_weights = packed.codes * packed.scales[:, None]
        weights = (self.intents.memory.table, frame_weights, self.codes, self.scale)
        chains = (self.moves, np.exp(self.moves), self.tags, self.parts, self.bounds)
        # Without intents any concepts may come together, whatever the examples happened to show.
        sure = _SURE if self.intents.acts[0] else 0.0
        return partial(decode, *(weights + chains), *self.company, sure)


def _in_bytes(weights: Floats) -> tuple[NDArray[np.int8], float]:
    """With one step for all, so that rows add up as whole numbers."""
    step = max(float(np.abs(weights).max()), 1e-6) / 127
    codes = np.rint(weights / np.float32(step)).astype(np.int8)
    return np.pad(codes, ((0, 0), (0, -codes.shape[1] % _VECTOR))), step


def _parses(readings: list[Reading]) -> list[Parse]:
    """Readings of different intents are the same parse if they have no values."""
    merged: dict[tuple[Filled, ...], float] = {}
    for _, values, probability in readings:
        merged[values] = min(merged.get(values, 0.0) + probability, 1.0)
    return sorted(map(Parse._make, merged.items()), key=lambda parse: -parse.probability)


def _list_tags(
    utterances: Sequence[Utterance], intents: list[str], framed: bool
) -> tuple[list[Concept], Ints, Ints]:
    """The concepts, the table of tags, and its bounds. See `word_chains`."""
    values = [value for one in utterances for value in one.values or ()]
    concepts = sorted({value.concept for value in values})
    # An agent's values are single units, so a slot's name like `<date>` needs only one tag.
    units = all(end - start == 1 for start, end, _ in values)
    places = [(1, 1)] if units else [(1, 1), (1, 0), (0, 0), (0, 1)]
    tags, bounds = [], [0]
    for intent in intents:
        tags.append((-1, 1, 1))
        for number, concept in enumerate(concepts):
            if not framed or concept[0] == intent:
                tags += [(number, *place) for place in places]
        bounds.append(len(tags))
    return concepts, np.array(tags, np.int32), np.array(bounds, np.int32)


def _list_parts(concepts: list[Concept], tags: Ints, framed: bool) -> Ints:
    """Tags learn together by slot name, by what encloses the slot, and by place in the value."""
    columns: dict[tuple[object, ...], int] = {}
    rows, units = [], tags[:, OPENS].all()
    for number, opens, closes in tags.tolist():
        names: list[tuple[object, ...]] = [("outside",)]
        if number >= 0:
            *outer, slot = concepts[number][framed:]
            names = [("place", opens, closes), ("slot", slot)]
            names += [("opens", slot)] * (opens and not units)
            names += [("closes", slot)] * (closes and not units)
            if not framed:
                names += [("outer", *outer), ("whole", *outer, slot)]
        rows.append([columns.setdefault(name, len(columns)) for name in names])
    width = max(map(len, rows))
    return np.array([row + [NO_PART] * (width - len(row)) for row in rows], np.int32)


def _possible_moves(tags: Ints, bounds: Ints) -> Doubles:
    """After a value closes another may open; until then only the same one goes on."""
    squares = []
    for first, last in pairwise(bounds):
        concept, opens, closes = (tags[first:last, column] for column in (CONCEPT, OPENS, CLOSES))
        goes_on = np.outer(1 - closes, 1 - opens) & (concept[:, None] == concept)
        squares.append(np.where(np.outer(closes, opens) | goes_on, 0.0, -np.inf).ravel())
    return np.concatenate(squares)


def _right_tags(utterances: list[Utterance], numbers: dict[tuple[Concept, int, int], int]) -> Ints:
    right: list[int] = []
    for one in utterances:
        own = [0] * len(one.words)
        for start, end, concept in one.values or ():
            for at in range(start, end):
                own[at] = numbers[concept, at == start, at == end - 1]
        right += own
    return np.array(right, np.int32)
