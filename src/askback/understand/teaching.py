"""Turn a user's labelled examples into sentences like the generated ones, and mix the two."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from askback.acts import DONTCARE, TASK, Act, Kind, act, format_acts
from askback.domain.domain import Domain
from askback.domain.labelled import Labelled
from askback.domain.model import Slot, SlotType
from askback.language.language import Language
from askback.language.tokens import tokenize
from askback.numerics.kernel import Doubles, Flags, Ints
from askback.understand.corpus import fitting_tags
from askback.understand.decoder import Context
from askback.understand.grammar import Grammar
from askback.understand.sentences import (
    EDGE,
    POLARITIES,
    THIS,
    UNKNOWN,
    UNLISTED,
    Corpus,
    Mood,
    Sentences,
    Vocabulary,
    situation,
    tag_of,
)
from askback.understand.spotting import Spotter, Unit

_SHARE = 0.3  # Labelled sentences for each generated one,
_MOST_REPEATS = 40  # unless that would mean seeing each more often than this.
_MANY = 2000  # Examples, past which a word or an act that is met only once is left unknown.
_MOST_NEW_LABELS = 100
_ANY_MOOD = (Mood.OPEN, Mood.OPEN, Mood.OFFER, Mood.OFFER, Mood.RECAP, Mood.MORE)
_UNSTATED = -1


class _Lesson(NamedTuple):
    units: Sequence[Unit]
    tags: dict[int, int]  # By unit.
    labels: list[str]
    mood: int
    focus: int


def teach(
    domain: Domain,
    language: Language,
    grammar: Grammar,
    generated: Corpus,
    examples: Sequence[Labelled],
    seed: int,
) -> tuple[Grammar, Callable[[int], Corpus]]:
    """The grammar with the examples' words and acts added, and a function that shuffles every
    example in among a given number of the generated sentences."""
    distinct = Counter((e.text, e.acts, e.spans, e.after) for e in examples)
    first = {(e.text, e.acts, e.spans, e.after): e for e in examples}
    least = 1 if len(examples) < _MANY else 2

    def lessons(vocabulary: Vocabulary) -> list[_Lesson]:
        spotter = Spotter(domain, language, vocabulary, generated.pairs.tolist())
        return [_lesson(domain, spotter, first[key]) for key in distinct]

    met: Counter[str] = Counter()
    for lesson, count in zip(lessons(grammar.vocabulary), distinct.values(), strict=True):
        met.update(dict.fromkeys(_new_words(lesson), count))
    vocabulary = Vocabulary([*grammar.vocabulary.numbers, *(w for w in met if met[w] >= least)])
    taught = lessons(vocabulary)
    acts = Counter(label for lesson in taught for label in lesson.labels)
    new = [label for label, n in acts.most_common() if n >= least and label not in grammar.labels]
    cues = np.arange(len(vocabulary.numbers), dtype=np.int32)
    cues[: len(grammar.cues)] = grammar.cues
    labels = [*grammar.labels, *new[:_MOST_NEW_LABELS]]
    grammar = grammar._replace(vocabulary=vocabulary, cues=cues, labels=labels)
    # The square root keeps "thank you goodbye" from drowning the rarer sentences.
    weights = np.sqrt(list(distinct.values()))
    return grammar, partial(_mixed, generated, _corpus(domain, grammar, taught), weights, seed)


def _new_words(lesson: _Lesson) -> Iterator[str]:
    for at, unit in enumerate(lesson.units):
        if unit.mark == UNKNOWN and at not in lesson.tags:
            yield from (token.word for token in unit.tokens)


def _lesson(domain: Domain, spotter: Spotter, example: Labelled) -> _Lesson:
    slots = list(domain.slots)
    mood, focus = situation(example.after or (), slots)
    units = spotter.units(example.text, Context(example.now), focus)
    tags: dict[int, int] = {}
    labels = []
    spans = list(example.spans or ())
    for kind, items in example.acts or ():
        if not items and kind is not Kind.NULL:
            labels.append(format_acts([Act(kind)]))
        for name, value in items:
            at = None
            if kind in POLARITIES and name in domain.slots and value and value != DONTCARE:
                span = next((s for s in spans if (s.slot, s.kind) == (name, kind)), None)
                spans = [other for other in spans if other is not span]
                said = example.text[span.start : span.end] if span else value
                at = _find(domain, spotter, units, tags, domain.slots[name], value, said)
                if (
                    span
                    and at is not None
                    and _paraphrases(domain, spotter, units[at], name, value)
                ):
                    at = None
            if at is not None:
                tags[at] = tag_of(slots.index(name), kind)
            elif value == DONTCARE:
                named = [] if name == focus else [name]
                labels += [format_acts([act(kind, slot, value)]) for slot in (*named, THIS)]
            elif name == TASK or value is None or _may_be_implied(domain.slots.get(name)):
                labels.append(format_acts([act(kind, name, value)]))
    about = slots.index(focus) + 1 if focus else 0
    return _Lesson(units, tags, labels, _UNSTATED if example.after is None else mood, about)


def _may_be_implied(slot: Slot | None) -> bool:
    """ "Nothing fancy" can be learned as a price. A date or a name cannot be learned by heart."""
    return slot is not None and slot.type in (SlotType.CHOICE, SlotType.NUMBER)


def _paraphrases(domain: Domain, spotter: Spotter, unit: Unit, name: str, value: str) -> bool:
    """Tagging "swanky" as a price would teach that callers name one which the data lacks."""
    return (
        _may_be_implied(domain.slots[name])
        and spotter.classes[name] not in unit.mentions
        and domain.canonical(name, value) is not None
    )


def _find(
    domain: Domain,
    spotter: Spotter,
    units: Sequence[Unit],
    taken: dict[int, int],
    slot: Slot,
    value: str | None,
    said: str,
) -> int | None:
    """The unit that gives the value: by its words, its meaning, or as the only one that could."""
    words, best, ranks = {token.word for token in tokenize(said)}, None, (False, False, False)
    mark = spotter.classes[slot.name]
    free = [(at, unit) for at, unit in enumerate(units) if at not in taken]
    # Without its clock, a relative date means another day than the one it was labelled with.
    only = slot.type is SlotType.DATE and sum(mark in unit.mentions for _, unit in free) == 1
    for at, unit in free:
        if mention := unit.mentions.get(mark):
            means = any(domain.canonical(slot.name, v) == value for v, _ in mention.candidates)
        elif unit.mark != UNKNOWN or not slot.catalog:
            continue
        spelt = not words.isdisjoint(token.word for token in unit.tokens)
        if (rank := (spelt, bool(mention and means), bool(mention and only))) > ranks:
            best, ranks = at, rank
    return best


def _corpus(domain: Domain, grammar: Grammar, lessons: Sequence[_Lesson]) -> Corpus:
    rows, settled, tags = [], [], []
    numbers = {label: number for number, label in enumerate(grammar.labels)}
    acts = np.zeros((len(lessons), len(numbers)), np.bool_)
    for number, lesson in enumerate(lessons):
        acts[number, [numbers[label] for label in lesson.labels if label in numbers]] = True
        for at, unit in enumerate(lesson.units):
            rows.append((unit.word, unit.mark, unit.doubt, at > 0 and unit.tokens[0].pause))
            value = UNLISTED if unit.mark == UNKNOWN else unit.mark
            settled.append(value if at in lesson.tags else unit.plain[0])
            tags += [lesson.tags.get(at, 0)] if unit.mark != EDGE else []
    sentences = Sentences._make(
        np.ascontiguousarray(column, np.int32)
        for column in chain(
            np.array(rows).reshape(-1, 4).T,
            [np.cumsum([0, *(len(lesson.units) for lesson in lessons)])],
            np.array([(lesson.mood, lesson.focus) for lesson in lessons]).T,
        )
    )
    allowed = fitting_tags(domain, grammar)[sentences.marks[sentences.marks != EDGE]]
    allowed[np.arange(len(tags)), tags] = True
    plain = sentences._replace(words=np.array(settled, np.int32))
    return Corpus(
        sentences, allowed, np.array(tags, np.int32), plain, acts, np.zeros((0, 2), np.int32)
    )


def _mixed(generated: Corpus, taught: Corpus, weights: Doubles, seed: int, most: int) -> Corpus:
    random, known = np.random.default_rng(seed), len(generated.acts)
    used = min(most, known)
    repeats = np.clip(weights * _SHARE * used / weights.sum(), 1, _MOST_REPEATS * weights)
    numbers = known + np.repeat(np.arange(len(weights)), repeats.round().astype(np.int64))
    order = random.permutation(np.concatenate((np.arange(used), numbers)))

    def joined(one: Ints, other: Ints) -> Ints:
        return np.concatenate((one, other))

    first, second = generated.sentences, taught.sentences
    starts = joined(first.starts[:-1], second.starts + first.starts[-1])
    marks = joined(first.marks, second.marks)
    units, new_starts = _gather(starts, order)
    marked, _ = _gather(np.searchsorted(np.flatnonzero(marks), starts).astype(np.int32), order)
    moods = joined(first.moods, second.moods)[order]
    moods[moods == _UNSTATED] = random.choice(_ANY_MOOD, np.count_nonzero(moods == _UNSTATED))
    words, marks, doubts, pauses = (joined(first[k], second[k])[units] for k in range(4))
    focuses = joined(first.focuses, second.focuses)[order]
    sentences = Sentences(words, marks, doubts, pauses, new_starts, moods, focuses)
    settled = joined(generated.settled.words, taught.settled.words)[units]
    wider: Flags = np.pad(
        generated.acts, ((0, 0), (0, taught.acts.shape[1] - generated.acts.shape[1]))
    )
    return Corpus(
        sentences,
        np.concatenate((generated.allowed, taught.allowed))[marked],
        joined(generated.tags, taught.tags)[marked],
        sentences._replace(words=settled),
        np.concatenate((wider, taught.acts))[order],
        generated.pairs,
    )


def _gather(starts: Ints, order: NDArray[np.int64]) -> tuple[Ints, Ints]:
    """The positions of the chosen sentences' items, and where each sentence then starts."""
    lengths = np.diff(starts)[order]
    new_starts = np.concatenate(([0], np.cumsum(lengths))).astype(np.int32)
    offsets = np.repeat(starts[order] - new_starts[:-1], lengths)
    return (offsets + np.arange(new_starts[-1])).astype(np.int32), new_starts
