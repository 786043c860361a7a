"""A quick form of the benchmark that plants a name and a number in calls to the clinic."""

from dataclasses import replace

import pytest

from askback.agent.core import TrainedAgent
from benchmarks.transactions import planted
from benchmarks.transactions import planted_calls as calls
from benchmarks.transactions.planted_search import count, files

CHANNELS = (calls.Call, calls.RasaCall, calls.CompletionsCall)


@pytest.mark.parametrize(
    "text",
    [
        calls.NAME, calls.SPELT, calls.NUMBER_IN_WORDS, *calls.OPENING, calls.ANSWERS["born"],
        "+1 (202) 555-0173", "2 0 2, 5 5 5", "1961-08-09", '"symbols":"2025550173"',
    ],
)  # fmt: skip
def test_the_search_knows_each_spelling(text):
    assert count([text.encode()])


@pytest.mark.parametrize("private", [True, False])
def test_nothing_planted_is_left_unless_it_is_not_private(
    client_for, settings_for, clinic, tmp_path, caplog, private
):
    slots = {n: replace(s, private=private and s.private) for n, s in clinic.domain.slots.items()}
    agent = clinic if private else TrainedAgent(replace(clinic.domain, slots=slots), clinic.trained)
    client = client_for(
        agent, token=calls.TOKEN, twilio_token=calls.TWILIO_TOKEN, public_url=calls.PUBLIC_URL
    )
    client.headers["Authorization"] = f"Bearer {calls.TOKEN}"
    made = planted.ended_calls(client, CHANNELS if private else CHANNELS[:1])
    client.app.state.desk.records.sweep()
    found = planted.traces(client, settings_for().store, files(tmp_path), made)
    assert planted.overheard(client, [calls.Call]) == count([caplog.text.encode()]) == 0
    if private:
        assert not any(found.values()), found
        plain = calls.Call(client)
        plain.say("I'd like to book an appointment with the dentist")
        plain.hang_up()
        kept = client.get(f"/v1/conversations/{plain.id}").json()["turns"][0]
        assert kept["request"]["hypotheses"][0] == {
            "text": "I'd like to book an appointment with the dentist",
            "confidence": 0.9,
        }
        assert kept["reply"]["slots"]["service"]["value"] == "dentist"
    else:
        assert found["tables"] and found["files"] and found["operator"]
