"""The lattice generator on RNNLG's restaurants and hotels."""

import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from askback.generate.lattice.meaning import Example, Meaning, Token, Wording
from askback.generate.lattice.overgenerator import Overgenerator
from benchmarks.common import markdown
from benchmarks.generation.rnnlg_corpus import ASKED, SPECIAL, Act, Item, hole, lexicalise, read
from benchmarks.generation.rnnlg_scoring import KEYWORDS, References, slot_error

VENUES = ("restaurant", "hotel")
TOP = 5  # The published scores count five outputs for each act.
GAMMA = 0.5
NEGATIONS = ("no", "not", "cannot", "t", "none", "nothing", "0", "unable", "without", "regardless")
# The words by which a sentence says which slot does not matter, or is not known.
_TOPICS = {
    "area": ("area", "location", "part"),
    "near": ("near", "location", "area"),
    "food": ("food", "cuisine"),
    "goodformeal": ("meal",),
    "pricerange": ("price",),
    "phone": ("phone",),
}


def measure(data: Path, split: str = "test") -> dict[str, Any]:
    return {venue: _measure(data / "rnnlg" / f"sfx{venue}", venue, split) for venue in VENUES}


def table(figures: Mapping[str, Any]) -> str:
    def row(title: str, cell: Callable[[Mapping[str, Any]], str]) -> list[str]:
        return [title, *(cell(figures[venue]) for venue in VENUES)]

    def scores(part: Mapping[str, Any]) -> str:
        return f"{part['bleu']:.3f}, {part['slot_error']:.1%}"

    def subset(name: str) -> Callable[[Mapping[str, Any]], str]:
        return lambda found: f"{scores(found[name])} ({found[name]['acts']} acts)"

    return markdown(
        ["BLEU, slot errors", "Restaurant", "Hotel"],
        [
            row("Lattice, five best", scores),
            row("Lattice, single best", lambda found: scores(found["best"])),
            row("Five best, by eq. 79 alone", lambda found: scores(found["without_consensus"])),
            row("Five best, acts not in training", subset("unseen_acts")),
            row("Five best, combinations of slots not in training", subset("unseen_shapes")),
            row("Hand-written sentences", lambda found: f"{found['handwritten_bleu']:.3f}"),
            ["Hand-written sentences, as published", "0.426", "0.541"],
            ["SC-LSTM, five best, as published", "0.753, 0.4%", "0.848, 3.1%"],
            row("Training, CPU seconds", lambda found: f"{found['training_seconds']:.1f}"),
        ],
    )


def meaning_of(act: Act) -> Meaning:
    concepts = [hole(slot) for slot, _ in act.values] + list(_worded(act).values())
    asked = sorted(slot for slot, value in act.pairs if value == ASKED)
    return Meaning(act.name, tuple(sorted(concepts)), " ".join(asked))


def example_of(item: Item) -> Example:
    worded = _worded(item.act)
    tokens = [Token("", w) if w.startswith("SLOT_") else Token(w) for w in item.human.split()]
    for slot, keywords in KEYWORDS.items():
        concept = worded.get(slot, slot)  # A slot that the act lacks makes the example unfaithful.
        tokens = [Token(t.word, concept) if t.word in keywords else t for t in tokens]
    for slot, concept in worded.items():
        topics = [Token(word) for word in _TOPICS.get(slot, ())]
        if topic := next((token for token in topics if token in tokens), None):
            tokens[len(tokens) - 1 - tokens[::-1].index(topic)] = Token(topic.word, concept)
    return Example(meaning_of(item.act), tuple(tokens))


def _worded(act: Act) -> dict[str, str]:
    """By slot, the concept of values that are put in other words: yes, no, dont_care and none."""
    concepts: dict[str, str] = {}
    for slot, value in sorted(act.pairs):
        if value in SPECIAL and value != ASKED:
            concepts[slot] = f"{concepts.get(slot, slot)}={value}"
    return concepts


def _measure(folder: Path, venue: str, split: str) -> dict[str, Any]:
    training, items = read(folder / "train.json"), read(folder / f"{split}.json")
    started = time.process_time()
    generator = Overgenerator([example_of(item) for item in training], NEGATIONS)
    seconds = time.process_time() - started

    acts = [item.act for item in items]
    meanings = {meaning_of(act) for act in acts}
    chosen, likeliest = {}, {}
    for meaning in meanings:
        paths = generator.paths(meaning, GAMMA)
        chosen[meaning] = generator.rank(meaning, paths)
        likeliest[meaning] = sorted(paths, key=paths.__getitem__, reverse=True)
    references = References(items, venue)

    def score(
        acts: Sequence[Act], ranked: Mapping[Meaning, list[Wording]] = chosen, top: int = TOP
    ) -> dict[str, float]:
        outputs = [
            (act, lexicalise(" ".join(t.word or t.concept for t in wording), act, venue))
            for act in acts
            for wording in ranked[meaning_of(act)][:top] or [()] * top  # Silence misses every slot.
        ]
        bleu = references.bleu(outputs)
        return {"bleu": bleu, "slot_error": slot_error(outputs), "acts": len(acts)}

    # The published scorer takes the first hand-written sentence of each shape.
    handwritten = {item.act.shape: item.handwritten for item in reversed(items)}
    known = {item.act for item in training}
    shapes = {act.shape for act in known}
    return score(acts) | {
        "handwritten_bleu": references.bleu(
            (act, lexicalise(handwritten[act.shape], act, venue)) for act in acts
        ),
        "best": score(acts, top=1),
        "without_consensus": score(acts, likeliest),
        "unseen_acts": score([act for act in acts if act not in known]),
        "unseen_shapes": score([act for act in acts if act.shape not in shapes]),
        "unworded_acts": sum(not chosen[meaning_of(act)] for act in acts),
        "training_seconds": seconds,
    }
