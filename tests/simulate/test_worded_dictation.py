import pytest

from askback.simulate.conditions import Reference
from askback.simulate.worded.calls import run_in_words


@pytest.mark.parametrize("language", ["en", "es"])
def test_callers_in_words_dictate_every_kind_of_value(orders, language):
    calls = run_in_words(orders, language, Reference(0.0), 12, 1)
    assert sum(call.success for call in calls) >= 11
