"""Let the product's own tracker and policy take calls that a flat model plays."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from askback.decide.moves import make_moves
from askback.decide.policy import Policy
from askback.decide.view import Register, View
from askback.numerics.kernel import Doubles, Ints, Records, copies
from askback.simulate.flat.building import ENDED, FlatDialogue
from askback.simulate.flat.consent import Stage
from askback.simulate.flat.form import Action
from askback.simulate.flat.recognition import as_readings
from askback.track.progress import note_progress
from askback.track.records import BLANK_CALL, BLANK_SLOT, NONE, Move

# A form's caller here never leaves, so "anything else?" is one more open question.
_STANDS_FOR = {Move.MORE: Move.ASK, Move.CLOSE: Move.HANDOVER}
MAX_TURNS = 60


class FlatCalls:
    def __init__(self, flat: FlatDialogue, rules: Records, count: int, seed: int) -> None:
        """`rules` is the layout's, of the agent that was flattened."""
        self.flat, self._rules, self._random = flat, rules, np.random.default_rng(seed)
        self.calls = copies(BLANK_CALL, count)
        self.slots = copies(BLANK_SLOT, count, len(flat.form.slots))
        self.states: Ints = self._random.choice(len(flat.states), count, p=flat.model.start).astype(
            np.int32
        )
        self.rewards = np.zeros(count)  # Discounted.

    def turns(self, policy: Policy) -> Iterator[tuple[Ints, Ints]]:
        """Play the calls out. Yields the actions and observations, once those are tracked."""
        model, calls, slots = self.flat.model, self.calls, self.slots
        readings = as_readings([each.items if each else () for each in self.flat.observations])
        readings["confidence"] = [each.confidence if each else 0 for each in self.flat.observations]
        stages = np.array([state.stage if state else Stage.TALKING for state in self.flat.states])
        heard = np.zeros((len(calls), 1), readings.dtype)
        view = View.of(Register(calls, slots, heard, [()]))
        for turn in range(MAX_TURNS):
            actions = last_actions(self.flat, calls, slots)
            self.rewards += model.discount**turn * model.rewards[actions, self.states]
            rows = actions * len(model.states)
            self.states = self._draw(model.transitions, rows + self.states)
            seen = self._draw(model.emissions, rows + self.states)
            calls["ended"] = self.states == ENDED
            if calls["ended"].all():
                return
            heard[:, 0] = readings[seen]
            policy.tracker(calls, slots, heard)
            note_progress(calls, slots, heard, self._rules)
            calls["consent"] *= stages[self.states] >= Stage.DOUBTFUL  # One rule for all.
            yield actions, seen
            view.refresh(calls, slots, self._rules)
            make_moves(calls, slots, self._rules, policy.choose(view))

    def tracked(self, slot: int) -> Doubles:
        """The tracker's belief in each value. What it does not list is spread evenly."""
        own = self.slots[:, slot]
        places = own["value"][:, :, None] == np.array(self.flat.form.values(slot))
        listed = (own["prob"][:, :, None] * places).sum(axis=1, dtype=float)
        unlisted = ~places.any(axis=1)
        unlisted |= ~unlisted.any(axis=1, keepdims=True)
        other = own["other"][:, None] * unlisted / unlisted.sum(axis=1, keepdims=True)
        return np.asarray(listed + other + own["unsaid"][:, None] / listed.shape[1])

    def exact(self, beliefs: Doubles, slot: int) -> Doubles:
        """The same, from beliefs over the model's states."""
        wanted = np.array([state.user.goal[slot - 1] if state else 0 for state in self.flat.states])
        return np.asarray(beliefs @ (wanted[:, None] == np.array(self.flat.form.values(slot))))

    def _draw(self, table: csr_array, rows: Ints) -> Ints:
        # Each row sums to 1, so row `r` covers r to r + 1 of the running total.
        at = np.searchsorted(np.cumsum(table.data), rows + self._random.random(len(rows)))
        return np.asarray(table.indices[at.clip(table.indptr[rows], table.indptr[rows + 1] - 1)])


def last_actions(flat: FlatDialogue, calls: Records, slots: Records) -> Ints:
    """The number in the model of each call's last move."""
    actions, live = np.zeros(len(calls), np.int32), ~calls["ended"]
    said = np.column_stack([calls["move"], calls["subject"], slots["stated"], slots["rival"]])
    distinct, which = np.unique(said[live], axis=0, return_inverse=True)
    numbers = [flat.actions.index(_as_action(*row)) for row in distinct.tolist()]
    actions[live] = np.array(numbers)[which]
    return actions


def _as_action(move: int, subject: int, *stated_then_rivals: int) -> Action:
    slots = len(stated_then_rivals) // 2
    said = sorted((i % slots, value) for i, value in enumerate(stated_then_rivals) if value != NONE)
    return Action(_STANDS_FOR.get(Move(move), Move(move)), subject, tuple(said))
