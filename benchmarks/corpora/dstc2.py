"""DSTC2: telephone calls to a restaurant system, with the live recogniser's N-best lists."""

import gzip
import json
import math
import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from askback import Agent, Hypothesis, Network, Reading, Reply
from askback.acts import Act, Acts, Item, Kind, act, format_acts
from askback.domain.dialogues import Dialogue, Exchange
from benchmarks.corpora.replay import Corpus, Turn

SPLITS = {"study": "train", "report": "dev"}
SLOTS = ("food", "area", "pricerange", "name")
NOW = "2013-06-01T12:00"

# What `askback init` writes for the table, plus the challenge's lists of values.
DOMAIN = """\
tasks:
  find:
    table: restaurants.json
    noun: [restaurant, restaurants]
    key: name
    search: [area, food, pricerange]
    tell:
      addr: [address, street]
      phone: [phone number, phone, telephone number, telephone, number]
      postcode: [postcode, post code, postal code, zip code]
      signature: [signature dish, signature]
slots:
  area:
    words: [area, part of town, neighbourhood]
    values: {area}
  food:
    words: [food, type of food, kind of food, cuisine]
    values: {food}
  pricerange:
    words: [price range, price, prices]
    values: {pricerange}
"""
_ACTS = {
    "welcomemsg": Kind.ASK,
    "confirm-domain": Kind.ASK,
    "request": Kind.REQUEST,
    "expl-conf": Kind.CONFIRM,
    "impl-conf": Kind.IMPLICIT,
    "select": Kind.SELECT,
    "offer": Kind.OFFER,
    "inform": Kind.INFORM,
    "canthelp": Kind.NOMATCH,
    "reqmore": Kind.MORE,
    "repeat": Kind.REPEAT,
}
# The caller's. The challenge's hello, ack and reqmore have no counterpart.
CALLER_ACTS = {
    "inform": Kind.INFORM,
    "deny": Kind.DENY,
    "confirm": Kind.CHECK,
    "request": Kind.REQUEST,
    "affirm": Kind.AFFIRM,
    "negate": Kind.NEGATE,
    "reqalts": Kind.NEXT,
    "repeat": Kind.REPEAT,
    "restart": Kind.RESTART,
    "thankyou": Kind.THANK,
    "bye": Kind.BYE,
}
THIS = "this"

Triple = tuple[str, str, str]  # An item as the challenge has it: act, slot and value, or "".


def read(path: Path) -> list[Any]:
    return [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]


def write_domain(data: Path, folder: Path, extra: str = "") -> None:
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(data / "dstc2" / "restaurants.json", folder / "restaurants.json")
    values = json.loads((data / "dstc2" / "ontology_dstc2.json").read_text())["informable"]
    lists = {slot: json.dumps(listed) for slot, listed in values.items()}
    (folder / "agent.yaml").write_text(DOMAIN.format(**lists) + extra)


def agent(data: Path, split: str, folder: Path) -> Agent:
    write_domain(data, folder)
    return Agent.load(folder)


def corpus(data: Path, split: str) -> Corpus:
    return corpus_of(read(data / "dstc2" / f"{SPLITS[split]}.jsonl.gz"))


def corpus_of(calls: list[Any]) -> Corpus:
    return Corpus([list(_turns(call)) for call in calls], NOW, False, _goal)


def _goal(reply: Reply) -> dict[str, str]:
    return {name: slot.value for name, slot in reply.slots.items() if name in SLOTS}


def _turns(call: Any) -> Iterator[Turn]:
    """Schedule 2 scores a turn once the system or its own decoder has mentioned any slot."""
    mentioned = False
    for at, turn in enumerate(call["log"]["turns"]):
        label = call["label"]["turns"][at] if "label" in call else {}
        live, said = turn["input"]["live"], turn["output"]["dialog-acts"]
        decoded = (one for hypothesis in live["slu-hyps"] for one in hypothesis["slu-hyp"])
        this = subject(said)
        named = (slot for one in (*said, *decoded) for slot, _ in one["slots"])
        mentioned |= any((this if slot == THIS else slot) in SLOTS for slot in named)
        heard = [Hypothesis(h["asr-hyp"], min(math.exp(h["score"]), 1.0)) for h in live["asr-hyps"]]
        goal, transcript = label.get("goal-labels", {}), label.get("transcription", "")
        yield Turn(agent_acts(said), heard, goal, mentioned, transcript)


def agent_acts(said: Any) -> Acts:
    items: dict[Kind, list[Item]] = {}
    offers = any(one["act"] == "offer" for one in said)
    for one in said:
        if kind := _ACTS.get(one["act"]):
            items.setdefault(kind, [])
            for slot, value in one["slots"]:
                if slot == "count":  # How many venues match, which is no wish of the caller's.
                    continue
                item = Item(value) if slot == "slot" else Item(slot, str(value))
                items.setdefault(Kind.OFFER if offers and slot in SLOTS else kind, []).append(item)
    bare = (Kind.ASK, Kind.MORE, Kind.REPEAT)
    return tuple(Act(kind, tuple(found)) for kind, found in items.items() if found or kind in bare)


def subject(said: Any) -> str:
    """What `this` stands for after the system's acts."""
    asking = (one for one in said if one["act"] in ("request", "expl-conf", "select"))
    slots = [value if slot == "slot" else slot for one in asking for slot, value in one["slots"]]
    return str(slots[-1]) if slots else THIS


def triples(acts: Any, this: str = THIS) -> set[Triple]:
    return {
        (one["act"], value, "")
        if slot == "slot"
        else (one["act"], {THIS: this}.get(slot, slot), value)
        for one in acts
        for slot, value in one["slots"] or [("", "")]
    }


def caller_acts(meant: Any, after: Any) -> Acts:
    acts = tuple(
        act(CALLER_ACTS[name], slot, value or None) if slot else Act(CALLER_ACTS[name])
        for name, slot, value in sorted(triples(meant, subject(after)))
        if name in CALLER_ACTS and slot != THIS
    )
    return acts or (Act(Kind.NULL),)


def dialogue(call: Any) -> Dialogue:
    """What each caller meant, beside what the live decoder made of it."""
    turns = []
    for log, label in zip(call["log"]["turns"], call["label"]["turns"], strict=True):
        said, heard = log["output"]["dialog-acts"], Counter[Acts]()
        for hypothesis in log["input"]["live"]["slu-hyps"]:
            heard[caller_acts(hypothesis["slu-hyp"], said)] += hypothesis["score"]
        readings = tuple(Reading(*pair) for pair in heard.most_common())
        meant = caller_acts(label["semantics"]["json"], said)
        turns.append(Exchange(agent_acts(said), meant, readings))
    return Dialogue(tuple(turns))


def write_calls(calls: list[Any], path: Path) -> None:
    """As a user's file of labelled calls, with each caller's together."""
    with path.open("w", encoding="utf-8") as file:
        for call in sorted(calls, key=lambda call: call["log"]["caller-id"]):
            logged = zip(_turns(call), call["log"]["turns"], call["label"]["turns"], strict=True)
            for turn, log, label in logged:
                acts = caller_acts(label["semantics"]["json"], log["output"]["dialog-acts"])
                line = {
                    "call": call["log"]["session-id"],
                    "after": format_acts(turn.after),
                    "hypotheses": [hypothesis._asdict() for hypothesis in turn.heard],
                    "text": turn.transcript,
                    "acts": format_acts(acts),
                    "goal": turn.goal,
                }
                print(json.dumps(line), file=file)


def network(stretches: Any) -> Network:
    return Network(
        [
            [(arc["word"], min(math.exp(arc["score"]), 1.0)) for arc in stretch["arcs"]]
            for stretch in stretches
        ]
    )
