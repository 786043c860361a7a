"""Turn time, memory and start-up of an agent made from a table of 1,000 and of 100,000 names."""

import csv
import json
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from benchmarks.common import command, note, peak_megabytes, timed_command

SIZES = (1_000, 100_000)
_TURNS = 400
_SYLLABLES = [
    onset + vowel + coda
    for onset in (*"bcdfghlmnprstvw", "br", "ch", "st")
    for vowel in "aeiou"
    for coda in ("", "", "n", "r", "l", "s")
]
_QUALITIES = "Golden Little Royal Old Blue Green Silver Happy Grand Urban Lucky Red"
_TRADES = """Bakery Books Garage Florist Kitchen Market Pharmacy Studio Tailors Hardware Grocers
Gallery Cycles Outfitters Opticians Laundry"""
_AREAS = ("north", "south", "east", "west", "centre")
_PRICES = ("cheap", "moderate", "expensive")
_QUESTIONS = (
    "what is the phone number of {}",
    "I'm looking for {}",
    "can you give me the phone for {} please",
)


def invent_names(count: int, seed: int = 0) -> list[str]:
    """Shops called after families, of which there are a third as many as shops."""
    draw = random.Random(seed)
    families = [
        "".join(draw.choices(_SYLLABLES, k=draw.choice((2, 3)))).title() for _ in range(count // 3)
    ]
    names: dict[str, None] = {}
    while len(names) < count:
        one, other = draw.sample(families, 2)
        quality, trade = draw.choice(_QUALITIES.split()), draw.choice(_TRADES.split())
        patterns = (
            f"{one} {trade}",
            f"{one} {other} {trade}",
            f"{quality} {one} {trade}",
            f"The {quality} {one}",
            f"{one} & {other}",
        )
        names[draw.choice(patterns)] = None
    return list(names)


def measure() -> dict[str, float]:
    """Each turn opens a call with a name not asked before; every other name is misspelt."""
    times: dict[int, list[float]] = {size: [] for size in SIZES}
    right = dict.fromkeys(SIZES, 0)
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        chats, questions = {}, {}
        for size in SIZES:
            note(f"Making an agent of {size:,} names")
            names = invent_names(size)
            folder = _make_agent(Path(scratch), names)
            questions[size] = _questions(names)
            started = time.perf_counter()
            chats[size] = stack.enter_context(_chat(folder))
            _turn(chats[size], "start", next(questions[size])[0])
            start = time.perf_counter() - started
        # The sizes take turns, so that a busy moment on the machine slows both.
        for number in range(_TURNS):
            for size, chat in chats.items():
                text, name = next(questions[size])
                started = time.perf_counter()
                reply = _turn(chat, str(number), text)
                times[size].append(time.perf_counter() - started)
                right[size] += reply["slots"].get("name", {}).get("value") == name
        memory = peak_megabytes(chats[SIZES[-1]].pid)
    medians = [1000 * statistics.median(times[size]) for size in SIZES]
    return {
        **{f"turn_ms_{size}": median for size, median in zip(SIZES, medians, strict=True)},
        "ratio": medians[-1] / medians[0],
        "memory_mb": memory,
        "start_s": start,
        **{f"right_{size}": right[size] / _TURNS for size in SIZES},
    }


def _make_agent(scratch: Path, names: list[str]) -> Path:
    draw = random.Random(1)
    table, folder = scratch / "shops.csv", scratch / str(len(names))
    with table.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(("name", "area", "pricerange", "phone"))
        for number, name in enumerate(names):
            writer.writerow((name, draw.choice(_AREAS), draw.choice(_PRICES), f"0122 {number:07}"))
    timed_command("init", folder, "--from", table)
    timed_command("train", folder)
    return folder


def _questions(names: list[str]) -> Iterator[tuple[str, str]]:
    draw = random.Random(2)
    for number, name in enumerate(draw.sample(names, _TURNS + 1)):
        said = name.lower().replace("&", "and")
        if number % 2:
            at = draw.choice([at for at in range(1, len(said)) if said[at] != " "])
            slip = draw.choice(("", draw.choice("aeioulnrst".replace(said[at], ""))))
            said = said[:at] + slip + said[at + 1 :]
        yield draw.choice(_QUESTIONS).format(said), name


@contextmanager
def _chat(folder: Path) -> Iterator["subprocess.Popen[str]"]:
    arguments = command("chat", folder, "--json")
    with subprocess.Popen(
        arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as chat:
        yield chat


def _turn(chat: "subprocess.Popen[str]", conversation: str, text: str) -> Any:
    assert chat.stdin
    assert chat.stdout
    print(json.dumps({"conversation": conversation, "text": text}), file=chat.stdin, flush=True)
    return json.loads(chat.stdout.readline())
