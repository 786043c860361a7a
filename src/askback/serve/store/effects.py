"""The ledger: which effects have been started, and what came of them."""

import json
from dataclasses import asdict
from typing import Any, NamedTuple

from askback.domain.effect import Done, Effect, Outcome, Rejected, Unknown
from askback.serve.store.database import Database

LEASE = 3.0  # Seconds without word from its server, after which a running effect is given up.
MAX_LISTED = 1000

_LOST = "the server stopped, or lost its store, while the function ran"
_OUTCOMES: dict[str, type[Outcome]] = {"done": Done, "rejected": Rejected, "unknown": Unknown}


class Claim(NamedTuple):
    effect: Effect
    conversation: str  # As the client named it.
    conversation_key: str
    asked: int  # The stamp of the turn that said yes, or 0.


class Entry(NamedTuple):
    holder: int
    outcome: Outcome | None  # None while it runs.
    lapsed: bool = False  # Its server has gone quiet, so `outcome` is only presumed.


class Effects:
    def __init__(self, database: Database) -> None:
        self._database, self._now = database, database.clock

    def claim(self, claim: Claim, holder: int) -> None:
        """Whoever `find` then names as the holder may start the effect.

        A rejection did nothing, so a later yes to the same values may try again.
        """
        effect = claim.effect
        described = {"conversation": claim.conversation, "values": effect.values, "row": effect.row}
        self._database.write(
            f"""INSERT INTO askback_effects AS old
            VALUES (?, ?, ?, ?, ?, {self._now}, {self._now} + ?, 'running', 1, ?, NULL)
            ON CONFLICT (key) DO UPDATE SET asked = excluded.asked, holder = excluded.holder,
                at = excluded.at, lease = excluded.lease, outcome = 'running', listed = 1,
                effect = excluded.effect, detail = NULL
            WHERE old.outcome = 'rejected' AND old.asked <> excluded.asked""",
            *(effect.key, claim.conversation_key, effect.task, claim.asked, holder, LEASE),
            json.dumps(described, default=dict),
        )

    def find(self, key: str) -> Entry | None:
        query = f"SELECT holder, outcome, detail, lease < {self._now} FROM askback_effects"
        for holder, outcome, detail, lapsed in self._database.read(f"{query} WHERE key = ?", key):
            if outcome == "running":
                return Entry(holder, Unknown(_LOST) if lapsed else None, bool(lapsed))
            erased = {"reason": ""} if outcome == "rejected" else {}
            return Entry(holder, _OUTCOMES[outcome](**json.loads(detail) if detail else erased))
        return None

    def renew(self, key: str) -> None:
        statement = f"UPDATE askback_effects SET lease = {self._now} + ? WHERE key = ?"
        self._database.write(statement, LEASE, key)

    def record(self, key: str, holder: int, outcome: Outcome) -> None:
        self._database.write(
            """UPDATE askback_effects
            SET outcome = ?, listed = ?, detail = CASE WHEN effect IS NOT NULL THEN ? END
            WHERE key = ? AND holder = ?""",
            *(type(outcome).__name__.lower(), int(isinstance(outcome, Unknown))),
            *(json.dumps(asdict(outcome)), key, holder),
        )

    def unconfirmed(self) -> list[dict[str, Any]]:
        rows = self._database.read(
            f"""SELECT key, task, at, outcome, effect, detail FROM askback_effects
            WHERE listed = 1 AND (outcome = 'unknown' OR lease < {self._now})
            ORDER BY at LIMIT {MAX_LISTED}"""
        )
        return [
            {"key": key, "task": task, "at": at}
            | json.loads(effect or "{}")
            | ({"cause": _LOST} if outcome == "running" else json.loads(detail or "{}"))
            for key, task, at, outcome, effect, detail in rows
        ]

    def dismiss(self, key: str) -> bool:
        statement = "UPDATE askback_effects SET listed = 0 WHERE key = ? AND listed = 1"
        return bool(self._database.write(statement, key))

    def erase(self, conversation_key: str) -> int:
        return self._erase("conversation = ?", conversation_key)

    def purge(self, before: float) -> int:
        return self._erase("at < ?", before)

    def _erase(self, condition: str, value: object) -> int:
        statement = "UPDATE askback_effects SET effect = NULL, detail = NULL"
        return self._database.write(f"{statement} WHERE effect IS NOT NULL AND {condition}", value)
