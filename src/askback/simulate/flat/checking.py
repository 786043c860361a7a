"""How true a flat model is to the simulator, and the tracker to the model's exact update."""

from collections import Counter, defaultdict

import numpy as np

from askback.decide.policy import Policy
from askback.numerics.kernel import Records
from askback.pomdp.backup import update
from askback.simulate.conditions import Reference
from askback.simulate.episodes import Batch, Simulator
from askback.simulate.flat import FlatDialogue
from askback.simulate.flat.building import State
from askback.simulate.flat.consent import Stage
from askback.simulate.flat.driving import FlatCalls, last_actions
from askback.simulate.flat.form import Goal, Utterance
from askback.simulate.flat.recognition import BIN_EDGES, count_utterances
from askback.simulate.flat.user import User
from askback.track.records import Move

Kind = tuple[int, tuple[tuple[int, bool], ...]]


def frequency_gaps(
    flat: FlatDialogue, simulator: Simulator, policy: Policy, noise: float, calls: int
) -> dict[str, tuple[int, float]]:
    """By move: turns, and the total variation between the simulator's answers and the model's."""
    batch = Batch(simulator, Reference(noise), calls, seed=1)
    counted: dict[str, Counter[Kind]] = defaultdict(Counter)
    expected: dict[str, dict[Kind, float]] = defaultdict(lambda: defaultdict(float))
    actions, goals = last_actions(flat, batch.calls, batch.slots), batch.wishes["value"].copy()
    for turn, view in enumerate(batch.turns(policy.tracker)):
        live = ~batch.calls["ended"]
        heard = batch.heard[live, 0]
        bins = np.digitize(heard["confidence"], BIN_EDGES)
        cases = np.column_stack([actions[live], goals[live, 1:]])
        distinct, which = np.unique(cases, axis=0, return_inverse=True)
        for case, (action, *goal) in enumerate(distinct.tolist()):
            name = Move(flat.actions[action].move).name.lower() if turn else "greeting"
            for level in np.unique(bins[which == case]).tolist():
                for items, n in count_utterances(heard[(which == case) & (bins == level)]).items():
                    counted[name][_kind(level, items, tuple(goal))] += n
            turns = (which == case).sum()
            for kind, chance in _predicted(flat, action, tuple(goal)):
                expected[name][kind] += turns * chance
        batch.move(policy.choose(view))
        actions, goals = last_actions(flat, batch.calls, batch.slots), batch.wishes["value"].copy()
    gaps = {}
    for name, seen in counted.items():
        apart = sum(abs(seen[kind] - expected[name][kind]) for kind in {*seen, *expected[name]})
        gaps[name] = (seen.total(), float(apart / 2 / seen.total()))
    return gaps


def _kind(level: int, items: Utterance, goal: Goal) -> Kind:
    """The confidence's bin, and each item's act and whether it names the caller's value."""
    return level, tuple(sorted((kind, bool(s) and goal[s - 1] == v) for kind, s, v in items))


def _predicted(flat: FlatDialogue, action: int, goal: Goal) -> list[tuple[Kind, float]]:
    first, count = action * len(flat.states), len(flat.states)
    state = flat.states.index(State(User(goal), Stage.TALKING))
    chances = flat.model.transitions[[first + state]] @ flat.model.emissions[first : first + count]
    return [
        (_kind(sum(heard.confidence >= edge for edge in BIN_EDGES), heard.items, goal), chance)
        for seen, chance in zip(chances.indices, chances.data, strict=True)
        if (heard := flat.observations[seen])
    ]


def tracker_gaps(
    flat: FlatDialogue, rules: Records, policy: Policy, calls: int
) -> dict[str, float]:
    """The policy's tracker against the exact update, over each slot in each of the same turns."""
    played = FlatCalls(flat, rules, calls, seed=1)
    beliefs, parts = np.tile(flat.model.start, (calls, 1)), []
    for actions, seen in played.turns(policy):
        beliefs = update(flat.model, beliefs, actions, seen)
        certain, live = np.eye(len(flat.states))[played.states], ~played.calls["ended"]
        for s in flat.form.places:
            ours, exact = played.tracked(s)[live], played.exact(beliefs, s)[live]
            truth = played.exact(certain, s)[live]
            best = exact[np.arange(len(ours)), ours.argmax(axis=1)] > exact.max(axis=1) - 0.01
            briers = [((each - truth) ** 2).sum(axis=1) for each in (ours, exact)]
            parts.append((abs(ours - exact).sum(axis=1) / 2, best, *briers))
    distance, best, ours, exact = map(np.concatenate, zip(*parts, strict=True))
    return {
        "distance": float(distance.mean()),
        "distance_95": float(np.quantile(distance, 0.95)),
        "same_best": float(best.mean()),
        "brier": float(ours.mean()),
        "exact_brier": float(exact.mean()),
    }
