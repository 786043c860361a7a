"""Run each effect at most once, whichever servers ask for it and whenever they die."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from askback.domain.effect import Effect, Outcome
from askback.serve.metrics import Metrics
from askback.serve.store import StoreError
from askback.serve.store.effects import Claim, Effects, Entry
from askback.serve.store.turns import new_stamp
from askback.serve.workers import Background, Workers

POLL = 0.05  # Seconds between looks at an effect that another request is running,
RETRY = 0.25  # between tries at a store that is down,
RENEWAL = 1.0  # and between renewals of a lease.
GRACE = 2 * RETRY  # In which a server that is alive will have stored what it knows.
MAX_RUNNING = 1000


class Ledger:
    def __init__(self, effects: Effects, background: Background, metrics: Metrics) -> None:
        self._effects, self._background, self._metrics = effects, background, metrics
        self._storing, self._running = Workers("ledger", 32), Workers("effect", MAX_RUNNING)

    async def commit(self, claim: Claim, run: Callable[[Effect], Outcome]) -> Outcome:
        # A client that goes away must not leave an effect claimed and unrecorded.
        return await asyncio.shield(self._background.start(self._commit(claim, run)))

    async def recall(self, claim: Claim) -> Outcome | None:
        """What came of an effect that can no longer be started. None if it never was."""
        entry = await self._settled(claim, holder=None)
        return entry and entry.outcome

    def close(self) -> None:
        self._storing.close()
        self._running.close()

    async def _commit(self, claim: Claim, run: Callable[[Effect], Outcome]) -> Outcome:
        holder = new_stamp()
        await self._storing(self._effects.claim, claim, holder)
        if (entry := await self._settled(claim, holder)) is None:
            raise StoreError("the store lost an effect that it had recorded")
        if entry.holder == holder or entry.outcome is None:
            return await self._run(claim, holder, run)
        return entry.outcome

    async def _settled(self, claim: Claim, holder: int | None) -> Entry | None:
        """The effect's entry, once it is this holder's or has an outcome."""
        doubted = False
        while entry := await self._storing(self._effects.find, claim.effect.key, claim.seal):
            known = entry.outcome is not None and (doubted or not entry.lapsed)
            if known or entry.holder == holder:
                return entry
            doubted = entry.lapsed  # Leases also lapse while the database is down.
            await asyncio.sleep(RENEWAL + GRACE if doubted else POLL)
        return None

    async def _run(self, claim: Claim, holder: int, run: Callable[[Effect], Outcome]) -> Outcome:
        running = self._running(run, claim.effect)
        while not (await asyncio.wait([running], timeout=RENEWAL))[0]:
            with suppress(StoreError):
                await self._storing(self._effects.renew, claim.effect.key)
        outcome = running.result()
        self._metrics.effects.labels(type(outcome).__name__.lower()).inc()
        try:
            await self._storing(self._effects.record, claim, holder, outcome)
        except StoreError:
            self._background.start(self._record_later(claim, holder, outcome))
            raise
        return outcome

    async def _record_later(self, claim: Claim, holder: int, outcome: Outcome) -> None:
        while True:
            await asyncio.sleep(RETRY)
            with suppress(StoreError):
                return await self._storing(self._effects.record, claim, holder, outcome)
