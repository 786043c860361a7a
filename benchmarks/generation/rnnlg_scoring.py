"""RNNLG's published measures: corpus BLEU-4 over grouped references, and slot errors."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from benchmarks.generation.rnnlg_corpus import ASKED, Act, Item, delexicalise, hole, lexicalise

# A yes/no slot counts as stated, with either value, by one of these words.
KEYWORDS = {
    "kidsallowed": ("child", "kid", "kids", "children"),
    "dogsallowed": ("dog", "dogs", "puppy"),
    "hasinternet": ("internet", "wifi"),
    "acceptscreditcards": ("card", "cards"),
}
_UNSCORED_ACTS = ("?select", "suggest")
_ORDERS = 4


class References:
    """Every human sentence of the split with an act's shape, filled with that act's values."""

    def __init__(self, items: Sequence[Item], venue: str) -> None:
        groups: defaultdict[Act, dict[str, None]] = defaultdict(dict)  # In order, for ties.
        for item in items:
            groups[item.act.shape][item.human] = None
        self._most: dict[Act, Counter[tuple[str, ...]]] = {}
        self._lengths: dict[Act, list[int]] = {}
        for act in {item.act for item in items}:
            filled = [lexicalise(human, act, venue).split() for human in groups[act.shape]]
            self._lengths[act] = [len(words) for words in filled]
            self._most[act] = Counter()
            for words in filled:
                self._most[act] |= _ngrams(words)

    def bleu(self, outputs: Iterable[tuple[Act, str]]) -> float:
        matched, made = [0] * _ORDERS, [0] * _ORDERS
        length = expected = 0
        for (act, sentence), times in Counter(outputs).items():
            words, most = sentence.split(), self._most[act]
            for ngram, count in _ngrams(words).items():
                made[len(ngram) - 1] += times * count
                matched[len(ngram) - 1] += times * min(count, most[ngram])
            length += times * len(words)
            expected += times * min(self._lengths[act], key=lambda n: abs(n - len(words)))
        if not all(matched):
            return 0.0
        precision = sum(math.log(hits / n) for hits, n in zip(matched, made, strict=True)) / _ORDERS
        return math.exp(precision + min(0.0, 1 - expected / length))


def slot_error(outputs: Iterable[tuple[Act, str]]) -> float:
    """Missing and surplus slots over slots due. `type` and a plain slot's dont_care don't count."""
    errors = slots = 0
    for act, sentence in outputs:
        if act.name in _UNSCORED_ACTS:
            continue
        words = delexicalise(sentence, act).split()
        due = Counter(hole(slot) for slot, _ in act.values if slot != "type")
        due.update(slot for slot, value in act.pairs if slot in KEYWORDS and value != ASKED)
        said = Counter(w for w in words if w.startswith("SLOT_") and w != hole("type"))
        said.update(slot for slot, keywords in KEYWORDS.items() for w in words if w in keywords)
        errors += (due - said).total() + (said - due).total()
        slots += due.total()
    return errors / max(slots, 1)


def _ngrams(words: Sequence[str]) -> Counter[tuple[str, ...]]:
    return Counter(
        tuple(words[start : start + n])
        for n in range(1, _ORDERS + 1)
        for start in range(len(words) - n + 1)
    )
