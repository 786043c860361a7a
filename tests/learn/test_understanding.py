import pytest

from askback.domain.teaching import read_labelled
from askback.learn.understanding import Confusion, score_understanding

LINES = """\
from [Madrid](origin) to [Seville](destination)
from [Madrid](destination)
thanks, goodbye | bye()
leaving after [seven](depart)
to Zaragoza | inform(destination=Madrid)
"""


def test_scores_agree_with_a_count_by_hand(embedded, tmp_path):
    (tmp_path / "a.txt").write_text(LINES)
    examples = read_labelled(embedded.domain, tmp_path / "a.txt")
    report = score_understanding(embedded.domain, embedded.decoder, examples)
    overall = report.overall
    assert (report.exact_match, overall.expected, overall.found, overall.right) == (0.4, 6, 7, 4)
    assert (overall.precision, overall.recall, overall.f1) == (4 / 7, 4 / 6, 8 / 13)
    assert (report.by_slot["destination"].recall, report.by_act["bye"].f1) == (1 / 3, 1)
    assert set(report.confusions) == {
        Confusion("inform(destination=…)", "inform(origin=…)", 1),
        Confusion("inform(destination=…)", "another value", 1),
        Confusion("nothing", "thank()", 1),
    }
    assert [miss.where[-1] for miss in report.worst] in (list("253"), list("523"))
    assert sum(one.sentences * one.accuracy for one in report.calibration) == pytest.approx(2)
    assert report.calibration_error > 0.5


def test_hypotheses_are_decoded_in_place_of_the_transcript(embedded, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "yes", "hypotheses": ["bye"], "acts": "affirm()"}')
    examples = read_labelled(embedded.domain, tmp_path / "a.jsonl")
    [miss] = score_understanding(embedded.domain, embedded.decoder, examples).worst
    assert (miss.expected, miss.found) == ("affirm()", "bye()")
