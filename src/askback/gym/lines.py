"""A row of lines, each with a simulated call on it, stepped with arrays of actions."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from askback.agent.choosing import TRACKERS, named_trackers
from askback.api import Agent, Folder
from askback.decide.plain import Choice, choices_of
from askback.decide.view import CALL_FEATURES, SLOT_FEATURES
from askback.errors import InputError
from askback.learn.training import MAX_SEED
from askback.numerics.kernel import Doubles, Flags, Floats, Ints, kernel
from askback.simulate.conditions import Varied, conditions_for
from askback.simulate.episodes import Batch, Simulator
from askback.simulate.snapshot import Snapshot
from askback.track.records import MOVES

MAX_LINES = 100_000
BOUND = 10.0  # Of every feature; nearly all lie from 0 to 1.
_FEWEST_WAITING = 64
_NO_LIMIT = 2**31 - 1


class Lines:
    def __init__(
        self, size: int, folder: Folder, noise: float | None, callers: str | None, tracker: str
    ) -> None:
        if not 1 <= size <= MAX_LINES:
            raise InputError(f"num_envs is from 1 to {MAX_LINES:,}, not {size}")
        if tracker not in TRACKERS:
            raise InputError(f"an environment's tracker is one of {', '.join(TRACKERS)}")
        if noise is None and callers is not None:
            raise InputError("callers go with a noise; without either, both vary from call to call")
        agent = Agent.load(folder, policy="rules")
        domain, self._size = agent.domain, size
        self._conditions = (
            Varied() if noise is None else conditions_for(callers or "reference", noise, domain)
        )
        self._tracker = named_trackers(agent.trained)[tracker]
        self._simulator = Simulator(Snapshot.of(domain, agent.trained.seed), domain.reward)
        layout = self._simulator.snapshot.layout
        choices = choices_of(layout)
        self.actions, self._codes = tuple(choices.values()), np.array(list(choices), np.int32)
        self._close = self.actions.index(Choice("close"))
        of_slots = (f"{slot}.{name}" for slot in layout.slots for name in SLOT_FEATURES.names or ())
        self.features = (*(CALL_FEATURES.names or ()), *of_slots)
        self.mask = np.zeros((size, len(self.actions)), np.int8)

    def reset(self, random: np.random.Generator) -> Floats:
        # Training's seeds, so that `evaluate` never brings the same callers.
        self._seed, self._drawn = int(random.integers(MAX_SEED, endpoint=True)), 0
        self._batch = self._fresh(self._size)
        self._waiting, self._taken = self._fresh(max(self._size, _FEWEST_WAITING)), 0
        return self._observe()

    def step(self, actions: Any) -> tuple[Floats, Doubles, Flags, Flags, dict[str, Flags]]:
        """A line whose call had ended ignores its action, and takes a new call for no reward."""
        batch, reward = self._batch, self._simulator.reward
        ended, succeeded = batch.calls["ended"], batch.callers["succeeded"]
        actions, idle = self._checked(actions), ended.copy()
        illegal = ~idle & (self.mask[np.arange(self._size), actions] == 0)
        actions[illegal] = self.mask[illegal].argmax(axis=1)
        batch.move(self._codes[actions])
        batch.answer()
        truncated = self._go_past_limit(~idle & ended & ~succeeded)
        batch.listen(self._tracker)
        self._take_new_calls(np.flatnonzero(idle))
        observations, terminated = self._observe(), ended.copy()
        ended |= truncated
        rewards = np.where(idle, 0.0, reward.turn + reward.success * succeeded)
        outcome = {"is_success": succeeded.copy(), "illegal": illegal}
        return observations, rewards, terminated, truncated, outcome

    def _checked(self, given: Any) -> NDArray[np.intp]:
        actions = np.asarray(given)
        whole = actions.shape == (self._size,) and actions.dtype.kind in "iu"
        if not whole or actions.min() < 0 or actions.max() >= len(self.actions):
            wanted = f"a whole number from 0 to {len(self.actions) - 1}, one for each environment"
            raise InputError(f"an action is {wanted}; not {given!r:.80}")
        return actions.astype(np.intp)

    def _go_past_limit(self, failed: Flags) -> Flags:
        """Let callers whom only the limit stopped answer, since a learner needs the next state."""
        calls = self._batch.calls
        cut: Flags = failed & (calls["turn"] >= self._simulator.reward.max_turns)
        if cut.any():
            ended = calls["ended"].copy()
            calls["ended"] = ~cut
            self._batch.answer(_NO_LIMIT)
            cut &= ~calls["ended"]
            calls["ended"] = ended & ~cut
        return cut

    def _take_new_calls(self, places: NDArray[np.intp]) -> None:
        while len(places):
            if self._taken == len(self._waiting.calls):
                self._waiting, self._taken = self._fresh(self._taken), 0
            now, places = np.split(places, [len(self._waiting.calls) - self._taken])
            self._batch.take_calls(now, self._waiting, self._taken)
            self._taken += len(now)

    def _fresh(self, size: int) -> Batch:
        """Callers who have answered the greeting."""
        batch = Batch(self._simulator, self._conditions, size, self._seed, self._drawn)
        self._drawn += size
        batch.answer()
        batch.listen(self._tracker)
        return batch

    def _observe(self) -> Floats:
        view, out = self._batch.view, np.zeros((self._size, len(self.features)), np.float32)
        self.mask = np.zeros_like(self.mask)
        _flatten(*view.matrices(), view.allowed, self._codes, out, self.mask)
        self.mask[self._batch.calls["ended"], self._close] = 1  # A softmax needs something.
        return out


@kernel
def _flatten(
    calls: Floats, slots: Floats, allowed: Ints, codes: Ints, out: Floats, mask: NDArray[np.int8]
) -> None:
    for b in range(len(calls)):
        for i in range(calls.shape[1]):
            out[b, i] = min(max(calls[b, i], -BOUND), BOUND)
        for s in range(slots.shape[1]):
            start = calls.shape[1] + s * slots.shape[2]
            for i in range(slots.shape[2] if allowed[b, s] else 0):  # The others are out of date.
                out[b, start + i] = min(max(slots[b, s, i], -BOUND), BOUND)
        for a in range(len(codes)):
            mask[b, a] = allowed[b, codes[a] // MOVES] >> codes[a] % MOVES & 1
