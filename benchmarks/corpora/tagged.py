"""Sentences with an intent and slots: SNIPS, and the Spanish of Schuster and others.

A split is "train", "valid" or "test". A concept is (intent, slot), and the one act is the intent.
"""

import gzip
import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from askback.understand.methods.interface import Filled, Utterance


def snips(data: Path, split: str) -> list[Utterance]:
    files = (data / "snips" / split / name for name in ("seq.in", "seq.out", "label"))
    columns = (path.read_text(encoding="utf-8").splitlines() for path in files)
    return [
        _utterance(words.split(), intent.strip(), iob_spans(tags.split()))
        for words, tags, intent in zip(*columns, strict=True)
    ]


def spanish(data: Path, split: str) -> list[Utterance]:
    """In the corpus's own tokens. A token belongs to the first slot that overlaps it."""
    path = data / "fb_tod_es" / f"{'eval' if split == 'valid' else split}-es.tsv.gz"
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [_spanish_row(*line.rstrip("\n").split("\t")) for line in lines]


def slot_f1(truth: Iterable[Sequence[Filled]], guessed: Iterable[Sequence[Filled]]) -> float:
    """Per cent, as CoNLL counts: both ends and the slot's name must be right.

    Each argument holds the values of one sentence after another.
    """
    right = total = 0
    for pair in zip(truth, guessed, strict=True):
        wanted, found = ({(v.start, v.end, v.concept[-1]) for v in values} for values in pair)
        right += len(wanted & found)
        total += len(wanted) + len(found)
    return 200 * right / total if total else 100.0


def intent_accuracy(truth: Iterable[Sequence[str]], guessed: Iterable[Sequence[str]]) -> float:
    """Per cent. Each argument holds the acts of one sentence after another."""
    same = [set(wanted) == set(found) for wanted, found in zip(truth, guessed, strict=True)]
    return 100 * sum(same) / len(same)


def iob_spans(tags: Sequence[str]) -> list[tuple[int, int, str]]:
    """Start, end and slot. As in CoNLL, an I tag that continues nothing begins a span."""
    spans: list[tuple[int, int, str]] = []
    for at, tag in enumerate(tags):
        if tag.startswith("I-") and spans and spans[-1][1:] == (at, tag[2:]):
            spans[-1] = (spans[-1][0], at + 1, tag[2:])
        elif tag != "O":
            spans.append((at, at + 1, tag[2:]))
    return spans


def _spanish_row(intent: str, slots: str, text: str, _locale: str, tokenised: str) -> Utterance:
    tokens = json.loads(tokenised)["tokenizations"][0]
    places = [(span["start"], span["start"] + span["length"]) for span in tokens["tokenSpans"]]
    if places and places[-1][1] > len(text.rstrip()):  # These rows count bytes, not characters.
        raw = text.encode()
        places = [(len(raw[:start].decode()), len(raw[:end].decode())) for start, end in places]
    tags = ["O"] * len(places)
    for slot in filter(None, slots.split(",")):
        first, last, name = slot.split(":")
        covered = [
            at
            for at, (start, end) in enumerate(places)
            if start < int(last) and end > int(first) and tags[at] == "O"
        ]
        for at in covered:
            tags[at] = f"{'B' if at == covered[0] else 'I'}-{name}"
    return _utterance(tokens["tokens"], intent, iob_spans(tags))


def _utterance(words: list[str], intent: str, spans: list[tuple[int, int, str]]) -> Utterance:
    values = tuple(Filled(start, end, (intent, slot)) for start, end, slot in spans)
    return Utterance(tuple(words), "", values, tuple(v.concept for v in values), (intent,))
