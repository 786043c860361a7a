"""Compares what callers were told with what the store and the booking function recorded."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from benchmarks.serving.renfe import Booker, journey_of

FAULTS = ("lost", "mixed", "started_twice", "told_wrongly", "unlisted")


def audit(
    bookers: Sequence[Booker],
    histories: Mapping[str, list[str]],
    events: Sequence[Mapping[str, Any]],
    listed: set[str],
) -> dict[str, int]:
    started = Counter(journey_of(e["row"]) for e in events if e["event"] == "started")
    finished = {journey_of(e["row"]): e["reference"] for e in events if e["event"] == "finished"}
    found = Counter(dict.fromkeys(("turns", "unconfirmed", *FAULTS), 0), bookings=len(started))
    found["started_twice"] = sum(times > 1 for times in started.values())
    found["mixed"] = len(started.keys() - {booker.journey for booker in bookers})
    for booker in bookers:
        told, kept = [answer["text"] for answer in booker.answers], histories[booker.name]
        found["turns"] += len(told)
        found["lost"] += (Counter(told) - Counter(kept)).total()
        whole = len(told) == len(booker.says)
        found["mixed"] += (
            any(said != expected for said, expected in zip(told, booker.expects, strict=False))
            or any(answer["conversation"] != booker.name for answer in booker.answers)
            or (whole and len(kept) >= len(told) and kept != told)
        )
        if not whole:
            continue
        acts = booker.answers[-1]["acts"]
        if "outcome=unknown" in acts:
            found["unconfirmed"] += 1
            found["unlisted"] += booker.name not in listed
        else:
            found["told_wrongly"] += f"done,reference={finished.get(booker.journey)})" not in acts
    return dict(found)
