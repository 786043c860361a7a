"""RNNLG's acts and sentences, prepared as its published loader prepares them."""

import itertools
import json
import re
from pathlib import Path
from typing import NamedTuple

ASKED = "?"
SPECIAL = {"none": "none", "yes": "yes", "true": "yes", "no": "no", "false": "no", ASKED: ASKED}
SPECIAL |= {"dontcare": "dontcare", "dont_care": "dontcare"}

# The files have most suffixes split off already. These spellings are the ones left in them.
_RESPELLED = {"st": "street", "ave": "avenue", "&": "and", "#": "number", "teh": "the"}
_RESPELLED |= {"upmarket": "expensive", "inpricey": "cheap", "pricerange": "price range"}
_RESPELLED |= {"children": "child -s", "kidfriendly": "kid friendly", "can't": "cannot"}
_PLURALS = "restaurant hotel dinner price place venue range meal location area kid card"
_RESPELLED |= {f"{noun}s": f"{noun} -s" for noun in _PLURALS.split()}


class Act(NamedTuple):
    name: str
    pairs: tuple[tuple[str, str], ...]

    @property
    def values(self) -> list[tuple[str, str]]:
        """The pairs whose value is spoken as it stands."""
        return [(slot, value) for slot, value in self.pairs if value not in SPECIAL]

    @property
    def shape(self) -> "Act":
        """The act without those values. Sentences of one shape are each other's references."""
        blanked = ((slot, SPECIAL.get(value, "_")) for slot, value in self.pairs)
        return Act(self.name, tuple(sorted(blanked)))


class Item(NamedTuple):
    act: Act
    human: str  # Both with SLOT_NAME and the like in place of values.
    handwritten: str


def read(path: Path) -> list[Item]:
    lines = path.read_text(encoding="utf-8").splitlines()
    items = []
    for text, *sentences in json.loads("".join(x for x in lines if not x.startswith("#"))):
        act = parse_act(text)
        items.append(Item(act, *(delexicalise(_tidy(sentence), act) for sentence in sentences)))
    return items


def parse_act(text: str) -> Act:
    name, inside = text.split("(")[:2]
    pairs = []
    for pair in filter(None, inside.replace(")", "").split(";")):
        slot, equals, value = (part.strip("'\"") for part in pair.partition("="))
        pairs.append((re.sub("[_ ]", "", slot), SPECIAL.get(value, value) if equals else ASKED))
    return Act(name, tuple(pairs))


def hole(slot: str) -> str:
    return f"SLOT_{slot.upper()}"


def delexicalise(sentence: str, act: Act) -> str:
    """Longest value first, once each; "a or b" may be said as "b and a"."""
    for slot, value in sorted(act.values, key=lambda pair: -len(pair[1])):
        orders = list(itertools.permutations(re.split(" or | and ", value)))
        forms = (joint.join(order) for joint in (" and ", " or ") for order in orders)
        if said := next((form for form in forms if form in sentence), None):
            sentence = _swap(sentence, said, hole(slot), 1)
    return sentence


def lexicalise(sentence: str, act: Act, venue: str) -> str:
    if not act.pairs:
        return sentence
    for slot, value in act.values:
        sentence = _swap(sentence, hole(slot), value, 1)
    return _swap(sentence, hole("type"), venue, -1)


def _swap(sentence: str, old: str, new: str, times: int) -> str:
    return f" {sentence} ".replace(f" {old} ", f" {new} ", times)[1:-1]


def _tidy(sentence: str) -> str:
    sentence = re.sub(r" [.?!]$", "", sentence).lower().strip()
    sentence = sentence.replace(";", ",").replace("/", " and ")
    sentence = re.sub(r'[":<>@]| - ', "", sentence)
    sentence = re.sub(r"(?<!\d)[?.,!]|[?.,!](?!\d)", r" \g<0> ", sentence)
    sentence = re.sub(r"(?<!\S)'|'(?!\S)", "", sentence)
    sentence = " ".join(_RESPELLED.get(word, word) for word in sentence.split())
    sentence = sentence.replace(" . . ", " . ").replace("'s", " ' s")
    return re.sub(r"(?<!\S)\d+( \d+)+(?!\S)", lambda run: run[0].replace(" ", ""), sentence)
