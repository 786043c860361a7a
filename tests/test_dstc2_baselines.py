import pytest

from benchmarks.corpora.dstc2 import corpus_of
from benchmarks.corpora.dstc2_peers import live_decoder


def one(name, *pair):
    return {"act": name, "slots": [list(pair)] if pair else []}


def turn(said, score, *decoded):
    live = {"asr-hyps": [], "slu-hyps": [{"slu-hyp": list(decoded), "score": score}]}
    return {"output": {"dialog-acts": [said]}, "input": {"live": live}}


def call(*turns):
    return [{"log": {"turns": list(turns)}}]


ASK, CHECK = one("request", "slot", "food"), one("expl-conf", "food", "thai")
THAI, ANY = one("inform", "food", "thai"), one("inform", "this", "dontcare")


def test_one_best_gives_a_tie_to_the_later_value():
    calls = call(turn(ASK, 1.0, THAI), turn(ASK, 1.0, one("inform", "food", "greek")))
    assert [guess.goal["food"] for guess in live_decoder(calls, focus=False)] == ["thai", "greek"]


def test_a_value_both_affirmed_and_repeated_counts_once():
    (guess,) = live_decoder(call(turn(CHECK, 0.6, one("affirm"), THAI)), focus=True)
    assert (guess.goal, guess.confidence) == ({"food": "thai"}, pytest.approx(0.6))


def test_this_has_a_slot_only_after_a_request():
    calls = call(turn(CHECK, 1.0, ANY), turn(ASK, 1.0, ANY))
    assert [guess.goal for guess in live_decoder(calls, focus=True)] == [{}, {"food": "dontcare"}]


def test_not_caring_mentions_the_slot_that_was_asked_for():
    (turns,) = corpus_of(call(turn(ASK, 1.0), turn(ASK, 1.0, ANY))).dialogues
    assert [each.scored for each in turns] == [False, True]
