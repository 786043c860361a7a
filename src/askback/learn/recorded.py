"""Learn from recorded calls: a list decoder for each language, and the tracker's update."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from askback.acts import Act, Hypothesis, Item, Reading
from askback.agent.inputs import normalise
from askback.agent.trained import Arrays
from askback.domain.domain import Domain
from askback.domain.labelled import Labelled
from askback.errors import DataError, InputError
from askback.learn.tracking import HeardTurn, fit_error_model
from askback.numerics.kernel import Records
from askback.track.records import Line
from askback.understand.decoder import Context, Decoder
from askback.understand.lists.training import ListTurn, train_lists
from askback.understand.loading import load_decoder


@dataclass
class _Turn:
    label: Labelled
    hypotheses: list[Hypothesis]
    line: Line
    readings: list[Reading] | None = None  # The list decoder's, if it has read the turn.

    @property
    def teaches_lists(self) -> bool:
        return bool(self.hypotheses) and self.line is Line.SCORED and self.label.acts is not None


def learn_from_calls(
    domain: Domain, examples: Sequence[Labelled], decoders: Mapping[str, Arrays], seed: int
) -> tuple[dict[str, dict[str, NDArray[Any]]], Records]:
    """The decoders' arrays with what the calls add to them, and the tracker's error model."""
    arrays = {code: dict(decoder) for code, decoder in decoders.items()}
    tracked: list[list[HeardTurn]] = []
    for code in domain.languages:
        calls = _calls([example for example in examples if example.language == code])
        sentences = load_decoder(domain, code, decoders[code])
        usable = [turns for call in calls if (turns := [t for t in call if t.teaches_lists])]
        lessons = [[_lesson(domain, turn) for turn in call] for call in usable]
        if taught := train_lists(domain, code, sentences, lessons, seed):
            arrays[code] |= taught.arrays
            turns = [turn for call in usable for turn in call]
            for turn, readings in zip(turns, taught.readings, strict=True):
                turn.readings = readings
        tracked += [
            [_tracked(domain, sentences, turn) for turn in call]
            for call in calls
            if all(turn.label.goal is not None for turn in call)
        ]
    return arrays, fit_error_model(domain, tracked)


def _calls(examples: Sequence[Labelled]) -> list[list[_Turn]]:
    """A turn that names no call is one by itself."""
    calls: dict[object, list[_Turn]] = {}
    for at, label in enumerate(examples):
        if label.hypotheses or label.goal is not None:
            try:
                hypotheses, _, line = normalise(label.hypotheses or label.text, False, 0.0)
            except InputError as error:
                raise DataError(f"{label.where}: {error}") from None
            key = at if label.call is None else (label.where.rpartition(":")[0], label.call)
            calls.setdefault(key, []).append(_Turn(label, hypotheses, line))
    return list(calls.values())


def _lesson(domain: Domain, turn: _Turn) -> ListTurn:
    acts = tuple(
        Act(kind, tuple(Item(s, v and (domain.canonical(s, v) or v)) for s, v in items))
        for kind, items in turn.label.acts or ()
    )
    return ListTurn(turn.label.now, turn.label.after or (), turn.hypotheses, acts)


def _tracked(domain: Domain, sentences: Decoder, turn: _Turn) -> HeardTurn:
    after, readings = turn.label.after or (), turn.readings
    if readings is None:
        readings = sentences.read(turn.hypotheses, Context(turn.label.now, after))
    goal = {s: domain.canonical(s, v) or v for s, v in (turn.label.goal or {}).items()}
    return HeardTurn(after, readings, goal, turn.line)
