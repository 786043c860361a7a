"""Where every channel brings its turns."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from askback.agent.core import TrainedAgent
from askback.agent.explain import why
from askback.agent.state import State
from askback.agent.switchboard import checked_request
from askback.domain.effect import Effect, Outcome
from askback.errors import AskbackError, DataError, InputError
from askback.serve.exchange import Exchange, Step, resumed
from askback.serve.ledger import GRACE, Ledger
from askback.serve.metrics import Metrics
from askback.serve.records import Records
from askback.serve.settings import Settings
from askback.serve.store import Database, StoreError, open_database
from askback.serve.store.effects import Claim
from askback.serve.store.turns import conversation_key, digest
from askback.serve.workers import Background, Workers

MAX_ID = 256  # Characters in the id of a conversation or a request.
MAX_WAITING = 2000  # Turns in hand at once.
POLL_SECONDS = 0.1  # Between looks for a turn that another request brought.
STOPPING_SECONDS = 10  # For bookings in hand, when the server stops.

_T = TypeVar("_T")


class BusyError(AskbackError):
    """The server has too many turns in hand."""


UNAVAILABLE = (StoreError, DataError, BusyError)  # No fault of the request's.


@dataclass(frozen=True, slots=True)
class Answered:
    state: State
    answer: dict[str, Any]  # The object of `chat --json`.
    waiting: bool = False


class Desk:
    """Holds no conversation: they are all in the store, which other servers may share."""

    def __init__(
        self, settings: Settings, agent: TrainedAgent, database: Database | None = None
    ) -> None:
        self.settings, self.agent = settings, agent
        database = database or open_database(settings.store, agent.domain.output)
        self.records, self.metrics = Records(database, settings), Metrics()
        self._background = Background()
        self._ledger = Ledger(self.records.effects, self._background, self.metrics)
        self._turning, self._offloaded = Workers("turn", 200), Workers("slow", 200)
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._in_hand = 0

    async def turn(
        self,
        conversation: str,
        request: Mapping[str, Any],
        *,
        owner: str = "",
        channel: str = "api",
        patience: float | None = None,
    ) -> Answered:
        """Answer a request, which has the keys of `chat --json` and `explain`.

        The same id under another `owner` is another conversation. A turn that outlasts `patience`
        seconds gets "one moment" and carries on; its `request_id` then fetches the reply.
        """
        checked = checked_request({k: v for k, v in request.items() if k != "explain"})
        if not 0 < len(conversation) <= MAX_ID or len(str(checked.get("request_id"))) > MAX_ID:
            raise InputError(f"an id has from 1 to {MAX_ID} characters")
        key, now = conversation_key(owner, conversation), checked.get("now", self.settings.now)
        language = self.settings.language
        exchange = Exchange(self.agent, self.records, key, checked, channel, language, now)
        work, named = self._measured(exchange, conversation), {"conversation": conversation}
        if patience is None:
            step = await work
        else:
            task = self._background.start(work)
            if not (await asyncio.wait([task], timeout=patience))[0]:
                state, answer = exchange.waiting()
                return Answered(state, named | answer, waiting=True)
            step = task.result()
        reason = {"why": why(step.state)} if request.get("explain") else {}
        return Answered(step.state, named | step.answer | reason)

    async def is_stored(
        self, conversation: str, request_id: str, *, owner: str = "", patience: float = 0
    ) -> bool:
        """Whether that request has become a turn, on any server, within `patience` seconds."""
        names = conversation_key(owner, conversation), digest(request_id)
        deadline = time.monotonic() + patience
        while not await self._turning(self.records.turns.answering, *names):
            if time.monotonic() >= deadline:
                return False
            await asyncio.sleep(POLL_SECONDS)
        return True

    def has_in_hand(self, conversation: str, owner: str = "") -> bool:
        """Whether this server is working on a turn of that conversation."""
        queue = self._queues.get(conversation_key(owner, conversation))
        return queue is not None and queue.locked()

    async def state(self, conversation: str, owner: str = "") -> State | None:
        def read() -> State | None:
            last = self.records.turns.last(conversation_key(owner, conversation))
            return last and resumed(self.agent, self.records, last)

        return await self._turning(read)

    async def commit(self, effect: Effect, conversation: str, owner: str = "") -> Outcome:
        """Run an effect at most once by its key."""
        claim = Claim(effect, conversation, conversation_key(owner, conversation), asked=0)
        return await self._ledger.commit(claim, self.agent.run)

    async def offload(self, function: Callable[..., _T], *args: Any) -> _T:
        """Run slow or blocking work where it holds up no other caller."""
        return await self._offloaded(function, *args)

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        purging = asyncio.create_task(self.records.keep_purging())
        try:
            yield
        finally:
            purging.cancel()
            await self._background.finish(STOPPING_SECONDS)
            for part in (self._turning, self._offloaded, self._ledger, self.records):
                part.close()

    async def _measured(self, exchange: Exchange, conversation: str) -> Step:
        started, channel = time.perf_counter(), exchange.channel
        self._in_hand += 1
        try:
            if self._in_hand > MAX_WAITING:
                raise BusyError(f"more than {MAX_WAITING} turns are waiting")
            # The store alone would keep turns apart, but not in the order in which they came.
            async with self._queues.setdefault(exchange.key, asyncio.Lock()):
                step = await self._take(exchange, conversation)
        except Exception as error:
            self.metrics.failures.labels(channel, type(error).__name__).inc()
            raise
        finally:
            self._in_hand -= 1
        self.metrics.turns.labels(channel, step.state.belief.move.lower()).inc()
        self.metrics.seconds.labels(channel).observe(time.perf_counter() - started)
        return step

    async def _take(self, exchange: Exchange, conversation: str) -> Step:
        while True:
            step = await self._turning(exchange.advance)
            if step.state.effect is None:
                return step
            claim = Claim(step.state.effect, conversation, exchange.key, step.turn.stamp)
            outcome = await self._ledger.commit(claim, exchange.agent.run)
            if step.own:
                return await self._turning(exchange.conclude, step, outcome)
            await asyncio.sleep(GRACE)  # Its own request may be alive, on another server.
            if told := await self._turning(exchange.retell, step, outcome):
                return told
