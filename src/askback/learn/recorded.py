"""Learn from recorded calls: a list decoder for each language, and the tracker's update."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from numpy.typing import NDArray

from askback.acts import Act, Acts, Hypothesis, Item, Reading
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


def learn_from_calls(
    domain: Domain, examples: Sequence[Labelled], decoders: Mapping[str, Arrays], seed: int
) -> tuple[dict[str, dict[str, NDArray[Any]]], Records]:
    """The decoders' arrays with what the calls add to them, and the tracker's error model."""
    arrays = {code: dict(decoder) for code, decoder in decoders.items()}
    tracked: list[list[HeardTurn]] = []
    for code in domain.languages:
        calls = _calls([example for example in examples if example.language == code])
        sentences = load_decoder(domain, code, decoders[code])
        heard = {id(turn): _heard(turn) for call in calls for turn in call}
        lists = [
            {
                id(turn): ListTurn(
                    turn.now, turn.after or (), hypotheses, _canonical(domain, turn.acts)
                )
                for turn in call
                for hypotheses, line in [heard[id(turn)]]
                if hypotheses and line is Line.SCORED and turn.acts is not None
            }
            for call in calls
        ]
        lessons = [list(call.values()) for call in lists if call]
        read: dict[int, list[Reading]] = {}
        if taught := train_lists(domain, code, sentences, lessons, seed):
            arrays[code] |= taught.arrays
            read = dict(zip((key for call in lists for key in call), taught.readings, strict=True))
        for call in calls:
            if all(turn.goal is not None for turn in call):
                tracked.append(list(_tracked(domain, sentences, call, heard, read)))
    return arrays, fit_error_model(domain, tracked)


def _calls(examples: Sequence[Labelled]) -> list[list[Labelled]]:
    """A turn that names no call is one by itself."""
    calls: dict[object, list[Labelled]] = {}
    for at, turn in enumerate(examples):
        if turn.hypotheses or turn.goal is not None:
            file = turn.where.rpartition(":")[0]
            calls.setdefault(at if turn.call is None else (file, turn.call), []).append(turn)
    return list(calls.values())


def _heard(turn: Labelled) -> tuple[list[Hypothesis], Line]:
    try:
        hypotheses, _, line = normalise(turn.hypotheses or turn.text, False, 0.0)
    except InputError as error:
        raise DataError(f"{turn.where}: {error}") from None
    return hypotheses, line


def _canonical(domain: Domain, acts: Acts) -> Acts:
    return tuple(
        Act(kind, tuple(Item(s, v and (domain.canonical(s, v) or v)) for s, v in items))
        for kind, items in acts
    )


def _tracked(
    domain: Domain,
    sentences: Decoder,
    call: Sequence[Labelled],
    heard: Mapping[int, tuple[list[Hypothesis], Line]],
    read: Mapping[int, list[Reading]],
) -> Iterator[HeardTurn]:
    for turn in call:
        (hypotheses, line), after = heard[id(turn)], turn.after or ()
        readings = read.get(id(turn), [])
        if hypotheses and not readings:
            readings = sentences.read(hypotheses, Context(turn.now, after))
        goal = {s: domain.canonical(s, v) or v for s, v in (turn.goal or {}).items()}
        yield HeardTurn(after, readings, goal, line)
