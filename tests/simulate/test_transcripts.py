from datetime import date

import pytest

from askback.acts import DONTCARE, Kind
from askback.domain.dialogues import read_dialogues
from askback.simulate.conditions import Reference
from askback.simulate.episodes import Simulator
from askback.simulate.snapshot import Snapshot
from askback.simulate.transcripts import Transcriber, simulate_dialogues

NOW = "2027-03-10T09:00"


@pytest.fixture(params=["embedded", "restaurant", "pizza"])
def agent(request):
    return request.getfixturevalue(request.param)


def played(agent, noise, count):
    simulator = Simulator(Snapshot.of(agent.domain, 0), agent.domain.reward)
    transcriber = Transcriber(agent.domain, simulator.snapshot, date(2027, 3, 10))
    run = (agent.trained.policy("learned"), Reference(noise), count, 3)
    return transcriber, list(simulate_dialogues(transcriber, simulator, *run)), simulator.run(*run)


def test_every_value_is_canonical_and_distinct(agent):
    transcriber, _, _ = played(agent, 0.0, 1)
    for slot, (first, *names) in zip(transcriber.layout.slots, transcriber.values, strict=True):
        assert first == DONTCARE
        assert [agent.domain.canonical(slot, name) for name in names] == names
        assert len(set(names)) == len(names)


def test_transcripts_are_the_calls_that_are_scored_and_read_back(agent, tmp_path):
    _, dialogues, results = played(agent, 0.4, 150)
    assert [d.success for d in dialogues] == results.success.tolist()
    assert [len(d.turns) - 1 for d in dialogues] == results.turns.tolist()
    path = tmp_path / "calls.jsonl"
    path.write_text("\n".join(d.to_json() for d in dialogues), encoding="utf-8")
    assert [d.to_dict() for d in read_dialogues(path)] == [d.to_dict() for d in dialogues]
    for dialogue in dialogues:
        commits = [a for a in dialogue.turns[-1].agent if a.kind is Kind.COMMIT]
        if dialogue.success and commits:
            wanted = {slot: dialogue.goal.get(slot) for slot, _ in commits[0].items}
            assert dict(commits[0].items) == wanted


def test_a_live_agent_can_replay_them(agent):
    for dialogue in played(agent, 0.3, 15)[1]:
        state, _ = agent.start(now=NOW)
        for turn in dialogue.turns[:-1]:
            state, reply = agent.respond(state, list(turn.heard), now=NOW, after=turn.agent)
            assert reply.text
            if reply.effect:
                break
