"""Semantic generalisation (Torres §5, §7): other forms of a caller's turn that a model may know."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice

from askback.acts import Kind
from askback.decide.corpus.labels import Frame, Label, attributes_of, frame

MAX_FRAGMENTS = 32  # Of one label. Those that lose least, and then each piece alone.
_CHECKS = (Kind.CONFIRM, Kind.SELECT, Kind.RELAX)
# What a bare yes or no is about, where it is not about particular attributes.
_TOPICS = {Kind.RECAP: ":all", Kind.MORE: ":more", Kind.OFFER: ":row", Kind.INFORM: ":row"}


@dataclass(frozen=True)
class Devices:
    """The manager's parts, each of which can be switched off to measure what it brings."""

    concatenation: bool = True
    integration: bool = True
    fragmentation: bool = True
    back_off: bool = True
    ellipsis: bool = True
    confidences: bool = True


def complete(caller: Label, before: Label) -> Label:
    """Give a bare yes or no the attributes that it leaves out: those of the agent's question."""
    acts = {part.act for part in before}
    topic = attributes_of(before, *_CHECKS) or [t for act, t in _TOPICS.items() if act in acts][:1]
    answers = (Frame(Kind.AFFIRM), Frame(Kind.NEGATE))
    return tuple(frame(part.act, topic) if part in answers else part for part in caller)


def integrate(label: Label) -> Label:
    """One frame for each act, in a fixed order. Nothing is lost."""
    return tuple(frame(act, attributes_of(label, act)) for act in sorted({p.act for p in label}))


def generalise(label: Label, devices: Devices) -> dict[Label, int]:
    """Each form of the label, with how many attributes and bare acts it has lost."""
    forms = [label]
    if devices.concatenation:  # The oldest frames matter least.
        forms += [label[start:] for start in range(1, len(label))]
    if devices.fragmentation:
        forms += _fragments(label)
    whole = len(_pieces(label))
    # Shorter forms come first, so that one that is reached in two ways keeps its smaller loss.
    sizes = sorted((len(_pieces(form)), form) for form in set(forms))
    return {integrate(form) if devices.integration else form: whole - n for n, form in sizes}


def _pieces(label: Label) -> list[tuple[int, str | None]]:
    return [(at, name) for at, part in enumerate(label) for name in part.attributes or (None,)]


def _fragments(label: Label) -> Iterator[Label]:
    """The paper draws subsets at random; listing them keeps a turn a function of its state."""
    pieces = _pieces(label)
    sizes = range(len(pieces) - 1, 0, -1)
    subsets = (subset for size in sizes for subset in combinations(pieces, size))
    for subset in (*islice(subsets, MAX_FRAGMENTS), *combinations(pieces, 1)):
        yield tuple(
            frame(label[at].act, (name for place, name in subset if place == at and name))
            for at in sorted({place for place, _ in subset})
        )
