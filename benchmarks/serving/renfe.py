"""The agent under test, and what its callers say."""

import json
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

from askback import Agent
from benchmarks.common import timed_command
from benchmarks.speed import FEEDS, NOW, _enquiries

FOLLOW_UPS = ("el siguiente", "¿cuánto dura?", "gracias, adiós")
TO_BOOK = ("el siguiente", "quiero reservarlo")
YES = "sí"
_TASK = "  book: {function: booking.py:book, after: enquire, deadline: 3}\n\nslots:"


def make_agent(data: Path, folder: Path) -> Path:
    feed, language, _ = FEEDS["renfe"]
    timed_command("init", folder, "--from", data / "gtfs" / feed, "--language", language)
    domain = folder / "agent.yaml"
    domain.write_text(domain.read_text().replace("slots:", _TASK, 1))
    shutil.copy(Path(__file__).with_name("booking.py"), folder)
    timed_command("train", folder)
    return folder


@cache
def _loaded(folder: Path) -> tuple[Agent, list[str]]:
    agent = Agent.load(folder)
    return agent, _enquiries(agent)


def enquiries(folder: Path) -> list[str]:
    return _loaded(folder)[1]


def reset_bookings(folder: Path, seconds: float) -> None:
    (folder / "booking-seconds").write_text(str(seconds))
    (folder / "bookings.jsonl").write_text("")


def bookings(folder: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (folder / "bookings.jsonl").read_text().splitlines()]


def journey_of(row: Mapping[str, Any]) -> tuple[str, ...]:
    return tuple(row[name] for name in ("origin", "destination", "date", "departs"))


@dataclass
class Booker:
    """A caller who books a journey that no other does, which names the booking without its key."""

    name: str
    now: str
    says: tuple[str, ...]
    expects: list[str]  # The replies of an agent with no server, up to the recap.
    journey: tuple[str, ...]
    answers: list[dict[str, Any]] = field(default_factory=list)

    def requests(self) -> Iterator[dict[str, Any]]:
        common = {"conversation": self.name, "now": self.now, "typed": True}
        for number, text in enumerate(self.says):
            yield common | {"request_id": str(number), "text": text}


def bookers(folder: Path) -> Iterator[Booker]:
    agent, openings = _loaded(folder)
    taken: set[tuple[str, ...]] = set()
    for lap in count():
        now = (datetime.fromisoformat(NOW) + timedelta(days=lap)).isoformat()
        for opening in openings:
            state, replies = agent.start(now=now)[0], []
            for text in (opening, *TO_BOOK):
                state, reply = agent.respond(state, text, now=now, typed=True)
                replies.append(reply.text)
            effect = agent.respond(state, YES, now=now, typed=True)[1].effect
            if effect and effect.row and (journey := journey_of(effect.row)) not in taken:
                taken.add(journey)
                says = (opening, *TO_BOOK, YES)
                yield Booker(f"booker-{len(taken)}", now, says, replies, journey)
