from askback.acts import format_acts
from benchmarks.corpora.sgd_dialogues import convert
from benchmarks.corpus_manager import FEW, compare, table


def turn(*actions):
    words = (action.split() for action in actions)
    listed = [{"act": w[0], "slot": "".join(w[1:2]), "canonical_values": w[2:]} for w in words]
    return {"frames": [{"actions": listed}]}


TURNS = [
    turn("INFORM to_location Leeds", "INFORM_INTENT intent FindBus"),
    turn("REQUEST from_location", "REQUEST leaving_date"),
    turn("INFORM from_location York", "INFORM leaving_date 2027-03-11"),
    turn("OFFER leaving_time 07:00", "OFFER fare 5", "INFORM_COUNT count 2"),
    turn("THANK_YOU", "GOODBYE"),
    turn("GOODBYE"),
]


def test_a_bus_dialogue_takes_the_embedded_agents_names():
    turns = convert({"turns": TURNS}).turns
    assert [(format_acts(t.agent), format_acts(t.caller)) for t in turns] == [
        ("greet()&ask()", "inform(destination=Leeds,task=enquire)"),
        ("request(origin,date)", "inform(origin=York,date=2027-03-11)"),
        ("offer(departs=07:00,price=5)", "thank()&bye()"),
        ("bye()", ""),
    ]


def test_a_memorised_dialogue_is_predicted_and_one_act_is_right_once():
    dialogue = convert({"turns": TURNS})
    printed = table(compare([dialogue] * FEW, [dialogue]))
    assert "| All devices | 100.0% | 100.0% | 0.0% |" in printed
    assert "| Most frequent act | 33.3% |" in printed
