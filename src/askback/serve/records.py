"""What is kept of conversations: reading it, deleting it, and letting it age."""

import asyncio
import json
import logging
import time
from datetime import UTC, datetime
from typing import Any

from askback.agent.state import State
from askback.serve.settings import Settings
from askback.serve.store import Database, StoreError
from askback.serve.store.effects import Effects
from askback.serve.store.keys import Keys
from askback.serve.store.turns import Turn, Turns
from askback.serve.workers import Workers

PAGE = 200  # Turns of history at a time.
PURGE_EVERY = 60.0  # Seconds.
PROBE_TIMEOUT = 1.0

_log = logging.getLogger(__name__)


class Records:
    """All but the coroutines block."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self.turns, self.effects, self.keys = Turns(database), Effects(database), Keys(database)
        self._database, self._settings = database, settings
        self._upkeep = Workers("upkeep", 2)
        self._probe: asyncio.Future[bool] | None = None

    def is_idle(self, turn: Turn) -> bool:
        return time.time() - turn.at > self._settings.idle_seconds

    def history(self, key: str, before: int) -> dict[str, Any] | None:
        if (last := self.turns.last(key)) is None:
            return None
        turns = [
            {
                "number": turn.number,
                "at": _written(turn.at),
                "channel": turn.channel,
                "request": json.loads(turn.request),
                "reply": json.loads(turn.answer),
            }
            for turn in self.turns.before(key, before, PAGE)
        ]
        state = State.from_json(last.state)
        ended = state.ended or self.is_idle(last)
        return {"language": state.language, "ended": ended, "turns": turns}

    def unconfirmed(self) -> list[dict[str, Any]]:
        return [entry | {"at": _written(entry["at"])} for entry in self.effects.unconfirmed()]

    def delete(self, key: str) -> bool:
        found = bool(self.effects.erase(key) + self.turns.delete(key))
        if found:
            self._database.scrub()
        return found

    def purge(self) -> None:
        """A conversation that is still live keeps its last turn, however little is kept."""
        kept = max(self._settings.keep_days * 86400, self._settings.idle_seconds)
        cutoff = time.time() - kept
        purged = self.effects.purge(cutoff)
        while count := self.turns.purge(cutoff):
            purged += count
            time.sleep(0.005)  # Locks are not fair to the turns that wait for them.
        if purged:
            self._database.scrub()

    async def keep_purging(self) -> None:
        while True:
            try:
                await self._upkeep(self.purge)
            except StoreError as error:
                _log.warning("Old records were not purged: %s", error)
            await asyncio.sleep(PURGE_EVERY)

    async def reachable(self) -> bool:
        """Answers in time even if the store hangs, and leaves at most one thread waiting on it."""
        if self._probe is None or self._probe.done():
            self._probe = self._upkeep(self._accepts_writes)
        done, _ = await asyncio.wait([self._probe], timeout=PROBE_TIMEOUT)
        return any(probe.result() for probe in done)

    def close(self) -> None:
        self._upkeep.close()
        self._database.close()

    def _accepts_writes(self) -> bool:
        try:
            self._database.write("DELETE FROM askback_turns WHERE conversation = ''")
        except StoreError:
            return False
        return True


def _written(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")
