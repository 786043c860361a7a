"""A user's examples of what callers say, at whatever level they were annotated."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from askback.acts import Act, Acts, Hypothesis, Kind

UNDATED = datetime(2027, 3, 10, 0, 0)  # The clock of an example that gives none: a day's start.
UNANNOTATED = "unannotated.txt"  # Where training lists the examples that it could not use.
SKIP = "skip"  # In `intents` and `entities`: leave it out.


class Span(NamedTuple):
    """Characters `start` up to `end` give a slot's value."""

    start: int
    end: int
    slot: str
    kind: Kind = Kind.INFORM  # Or DENY or CHECK.


@dataclass(frozen=True, slots=True)
class Labelled:
    text: str
    language: str
    acts: Acts | None = None  # All that it means, values included; None if only `sql` is known.
    spans: tuple[Span, ...] | None = None  # None if the values' places in the text are not given.
    after: Acts | None = None  # The agent's acts before it, if known.
    sql: str | None = None  # A query that means the same.
    # From a recorded call. `text` is then the true transcript, or else the best hypothesis.
    hypotheses: tuple[Hypothesis, ...] = ()
    goal: Mapping[str, str] | None = None  # The caller's whole goal after this turn.
    call: str | None = None  # The turns of one call share this, and are in order.
    where: str = ""  # `file:line`
    now: datetime = UNDATED  # What "tomorrow" was counted from.
    # Where a span such as "at seven" was given no value: its other readings, and the one in `acts`.
    rivals: tuple[tuple[Act, Act], ...] = ()


@dataclass(frozen=True, slots=True)
class Understanding:
    """The `understanding` part of the domain file."""

    concepts: str = "crf"
    acts: str = "logistic"
    data: tuple[Path, ...] = ()  # Labelled examples.
    adapt: tuple[Path, ...] = ()  # Unlabelled transcripts, one a line.
    languages: Mapping[Path, str] = field(default_factory=dict)  # Of each of those files.
    intents: Mapping[str, Acts | None] = field(default_factory=dict)  # None: skip its examples.
    entities: Mapping[str, str | None] = field(default_factory=dict)  # Slots. None: plain words.
