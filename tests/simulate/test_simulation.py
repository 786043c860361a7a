import numpy as np
import pytest

from askback.simulate import episodes
from askback.simulate.conditions import Reference, Varied
from askback.simulate.episodes import Batch, Simulator
from askback.simulate.records import Confidences
from askback.simulate.snapshot import Snapshot
from askback.track.bayes import BayesTracker
from askback.track.records import ANY, MOVES, Move, Said


def simulator(agent):
    return Simulator(Snapshot.of(agent.domain, 0), agent.domain.reward)


def play(agent, conditions, choose=None, size=1500):
    """Yield the batch and its live calls at each turn, before the agent moves."""
    batch = Batch(simulator(agent), conditions, size, seed=5)
    for view in batch.turns(BayesTracker()):
        yield batch, ~batch.calls["ended"]
        batch.move((choose or agent.trained.policy("learned").choose)(view))


def items(reading):
    fields = (reading[name][: reading["count"]].tolist() for name in ("kind", "slot", "value"))
    return sorted(zip(*fields, strict=True))


def true_ranks(agent, conditions):
    for batch, live in play(agent, conditions, size=3000):
        for meant, heard in zip(batch.meant[live], batch.heard[live], strict=True):
            listed = [items(reading) for reading in heard]
            rank = listed.index(items(meant)) if items(meant) in listed else 3
            yield rank, heard[0]["confidence"], meant["kind"][0], listed[0]


@pytest.mark.parametrize("noise", [0.15, 0.45])
def test_the_line_meets_the_reference_conditions(embedded, noise):
    rank, confidence, meant, top = zip(*true_ranks(embedded, Reference(noise)), strict=True)
    rank, confidence = np.array(rank), np.array(confidence)
    assert (rank > 0).mean() == pytest.approx(noise, abs=0.012)
    assert (rank[rank > 0] < 3).mean() == pytest.approx(0.6, abs=0.035)
    for low in (0.3, 0.5, 0.7, 0.9):
        band = (low <= confidence) & (confidence < low + 0.2)
        assert (rank[band] == 0).mean() == pytest.approx(confidence[band].mean(), abs=0.04)
    flips = [(Said.NEGATE, 0, 0) in t for m, t in zip(meant, top, strict=True) if m == Said.AFFIRM]
    assert np.mean(flips) == pytest.approx(noise / 4, abs=0.02)


def test_poor_confidences_are_too_high(pizza):
    rank, confidence, *_ = zip(*true_ranks(pizza, Reference(0.4, Confidences.POOR)), strict=True)
    assert np.mean(confidence) > np.mean(np.array(rank) == 0) + 0.15


def test_an_open_question_draws_each_value_at_the_reference_rate(pizza):
    batch, _ = next(play(pizza, Reference(0), size=4000))
    given_at_least_one = 0.55 / (1 - 0.45**3)
    assert batch.meant["count"].mean() / 3 == pytest.approx(given_at_least_one, abs=0.015)
    assert (batch.callers["change_turn"] > 0).mean() == pytest.approx(0.1, abs=0.015)


def test_matches_are_counted_as_a_scan_of_the_rows_would(restaurant):
    for batch, live in play(restaurant, Reference(0.3), size=150):
        rows = batch.world.rows[0, : batch.world.tasks["rows"][0], 1:]
        for call, slots in zip(batch.calls[live], batch.slots[live], strict=True):
            meets = (rows == slots["held"][1:]) | (slots["held"][1:] <= ANY)
            assert call["matches"] == meets.all(axis=1).sum()
            if call["matches"] == 0:
                freed = [np.delete(meets, s, 1).all(axis=1).any() for s in range(rows.shape[1])]
                assert slots["frees"][1:].tolist() == freed


def test_a_call_does_not_depend_on_its_batch(embedded, monkeypatch):
    policy = embedded.trained.policy("learned")
    whole = simulator(embedded).run(policy, Reference(0.3), 200, seed=1)
    monkeypatch.setattr(episodes, "BATCH", 7)
    parts = simulator(embedded).run(policy, Reference(0.3), 200, seed=1)
    assert whole.reward.tolist() == parts.reward.tolist()


@pytest.mark.parametrize("name", ["embedded", "pizza", "restaurant"])
def test_even_a_random_policy_keeps_the_rules(name, request):
    random = np.random.default_rng(0)

    def any_allowed(view):
        allowed = view.allowed[..., None] >> np.arange(MOVES) & 1
        return (
            (allowed * random.random(allowed.shape))
            .reshape(len(allowed), -1)
            .argmax(1)
            .astype("i4")
        )

    for batch, live in play(request.getfixturevalue(name), Varied(), any_allowed):
        calls, slots, allowed = batch.calls[live], batch.slots[live], batch.view.allowed[live]
        assert allowed.any(axis=1).all()
        mass = slots["prob"].sum(axis=-1) + slots["other"] + slots["unsaid"]
        assert mass == pytest.approx(1, abs=1e-4)
        assert (calls["repeats"][calls["move"] <= Move.SELECT] < 3).all()
        may_commit = allowed[:, -1] >> Move.COMMIT & 1 == 1
        assert (calls["move"][may_commit] == Move.RECAP).all()
        assert (calls["affirm"][may_commit] > 0.5).all()
        assert (slots["held"] == slots["stated"])[may_commit, 1:].all()


@pytest.mark.parametrize("name", ["embedded", "pizza", "restaurant"])
def test_the_learned_policy_is_perfect_when_heard_and_beats_the_form_when_not(name, request):
    agent = request.getfixturevalue(name)
    world, learned, form = simulator(agent), *map(agent.trained.policy, ("learned", "form"))
    assert world.run(learned, Reference(0), 4000, seed=9).success.mean() > 0.998
    noisy = [world.run(policy, Reference(0.4), 4000, seed=9).reward for policy in (learned, form)]
    assert noisy[0].mean() > noisy[1].mean() + 0.5
