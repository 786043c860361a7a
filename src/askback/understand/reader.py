"""The decoder: spot values, tag their roles, detect the other acts, and score the readings."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from askback.acts import Acts, Hypothesis, Reading
from askback.domain.domain import Domain
from askback.domain.model import SlotType
from askback.numerics.kernel import Doubles
from askback.understand.decoder import Context
from askback.understand.labels import LabelReader
from askback.understand.sentences import (
    UNKNOWN,
    UNLISTED,
    Mood,
    Sentences,
    is_listed,
    situation,
)
from askback.understand.spotting import Spotter, Unit
from askback.understand.stages import ActDetector, ConceptDecoder
from askback.understand.values import MAX_READINGS, NEGLIGIBLE, ValueReader

_TYPICAL = 0.6  # The certainty that the tagger takes a weak mention to have.
_FILLED = math.log(0.3)  # A place that could fill either slot rather fills the empty one.
_DENIED = math.log(8)  # Callers deny the value that the agent holds, rather than another.


@dataclass(frozen=True)
class StatisticalDecoder:
    domain: Domain
    spotter: Spotter
    concepts: ConceptDecoder
    detector: ActDetector
    values: ValueReader
    labels: LabelReader

    def read(self, hypotheses: Sequence[Hypothesis], context: Context) -> list[Reading]:
        """Distinct readings, likeliest first. Their confidences sum to at most the hypotheses'."""
        mood, focus = situation(context.last_acts, list(self.domain.slots))
        texts: dict[str, float] = {}
        for text, confidence in hypotheses:
            texts[text] = texts.get(text, 0.0) + (1.0 if confidence is None else confidence)
        merged: dict[Acts, float] = {}
        for text, confidence in texts.items():
            for acts, share in self._read_text(text, context, mood, focus):
                merged[acts] = merged.get(acts, 0.0) + confidence * share * (1 - 1e-9)
        ranked = sorted(merged.items(), key=lambda reading: -reading[1])
        return [Reading(*reading) for reading in ranked[:MAX_READINGS]]

    def _read_text(
        self, text: str, context: Context, mood: Mood, focus: str | None
    ) -> Iterator[tuple[Acts, float]]:
        units = self.spotter.units(text, context, focus)
        marked = [at for at, unit in enumerate(units) if unit.mark]
        about = list(self.domain.slots).index(focus) + 1 if focus else 0
        rows = [(unit.word, unit.mark, unit.doubt, unit.tokens[0].pause) for unit in units]
        priors = self._priors([units[at] for at in marked], context, focus)
        taggings = [
            ({at: tag for at, tag in zip(marked, tags, strict=True) if tag}, share)
            for tags, share in self.concepts.decode(_sentence(rows, mood, about), priors)
        ]

        settled = _sentence(list(_settled(units, taggings[0][0])), mood, about)
        others = [
            (acts, share)
            for labels, share in (self.detector.detect(settled) if units else [((), 1.0)])
            if (acts := self.labels.read(labels, context, mood, focus)) is not None
        ]
        floor = NEGLIGIBLE * taggings[0][1]
        for tagged, likelihood in taggings:
            if likelihood < floor:
                break
            for values, weight in self.values.read(units, tagged.items(), context):
                for acts, share in others or [([], NEGLIGIBLE)]:
                    yield self.labels.join(values, acts), likelihood * weight * share

    def _priors(self, units: Sequence[Unit], context: Context, focus: str | None) -> Doubles:
        """What the spotters and the dialogue say about each tag, before the words around do."""
        slots = self.domain.slots.values()
        unfilled = {s.catalog for s in slots if s.name not in context.values}
        held = {(item.slot, item.value) for one in context.last_acts for item in one.items}
        held |= context.values.items()
        discussed = {slot for slot, value in held if value}
        rows = []
        for unit in units:
            row = [0.0]
            for slot in slots:
                prior = 0.0 if unit.mark == UNKNOWN and is_listed(slot) else -math.inf
                denial = 0.0
                if mention := unit.mentions.get(self.spotter.classes[slot.name]):
                    prior = math.log(max(min(mention.certainty / _TYPICAL, 1.0), 1e-6))
                    if slot.name in discussed and slot.type != SlotType.TIME:
                        is_held = any((slot.name, v) in held for v, _ in mention.candidates)
                        denial = _DENIED if is_held else -_DENIED
                is_filled = slot.name in context.values and slot.catalog in unfilled
                if is_filled and slot.type == SlotType.PLACE and not focus:
                    prior += _FILLED
                row += (prior, prior + denial, prior)  # In the order of POLARITIES.
            rows.append(row)
        return np.array(rows)


def _settled(units: Sequence[Unit], tagged: dict[int, int]) -> Iterator[tuple[int, int, int, int]]:
    """Values as their class, and all else as the words that were said."""
    for at, unit in enumerate(units):
        value = [UNLISTED if unit.mark == UNKNOWN else unit.mark]
        for word, token in zip(value if at in tagged else unit.plain, unit.tokens, strict=False):
            yield word, 0, 0, token.pause


def _sentence(rows: Sequence[tuple[int, int, int, int]], mood: Mood, focus: int) -> Sentences:
    words, marks, doubts, pauses = np.array(rows, np.int32).reshape(-1, 4).T.copy()
    pauses[:1] = 0
    about = np.array([0, len(rows), mood, focus], np.int32)
    return Sentences(words, marks, doubts, pauses, about[:2], about[2:3], about[3:])
