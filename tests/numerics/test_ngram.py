import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askback.numerics.ngram import NGram, histories

small = st.integers(0, 3)
observations = st.lists(st.tuples(st.integers(-1, 2), small, small, st.floats(0, 9)), max_size=20)


def by_definition(rows, context, symbol, discount, strength):
    """Rows map (*context, symbol) to a count."""
    tables = [rows]
    for _ in context:
        shorter = {}
        for (*before, _, last), count in tables[0].items():
            shorter[*before, last] = shorter.get((*before, last), 0) + min(count, count**discount)
        tables.insert(0, shorter)
    result = 1 / 4
    for length, table in enumerate(tables):
        here = {key[-1]: count for key, count in table.items() if key[:-1] == context[:length]}
        kept = {one: count - discount * min(count, count**discount) for one, count in here.items()}
        total = max(sum(here.values()), 1) + strength
        result = kept.get(symbol, 0) / total + (1 - sum(kept.values()) / total) * result
    return result


@settings(derandomize=True, max_examples=40, deadline=None)
@given(observations, st.sampled_from([0.3, 0.8]), st.sampled_from([0, 2]))
def test_it_follows_its_definition_and_sums_to_one(seen, discount, strength):
    first, second, symbols, counts = np.array(seen).reshape(-1, 4).T
    model = NGram.fit([first, second], symbols, counts, 4, discount, strength)
    model = NGram.load(model.arrays("test"), "test")
    rows = {}
    for *key, count in seen:
        rows[*key,] = rows.get((*key,), 0) + count
    for context in [(-1, 0), (0, 1), (2, 3), (7, 7)]:
        wanted = [by_definition(rows, context, one, discount, strength) for one in range(4)]
        assert model.probability(context, range(4)) == pytest.approx(wanted)
        assert model.distribution(context) == pytest.approx(wanted)
        assert sum(wanted) == pytest.approx(1)
    grid = [np.arange(-1, 3)[:, None], np.arange(4)]
    assert model.distribution(grid)[..., 2] == pytest.approx(model.probability(grid, 2))


def test_without_smoothing_it_gives_relative_frequencies():
    model = NGram.fit([[5, 5, 6]], [0, 1, 2], [0.1, 0.3, 7], 3, discount=0)
    assert model.distribution([5]) == pytest.approx([0.25, 0.75, 0])


def test_a_context_that_was_hardly_seen_hardly_counts():
    model = NGram.fit([[0, 1]], [0, 1], [50, 1e-6], 2)
    assert model.distribution([1]) == pytest.approx(model.distribution([]), abs=1e-5)


def test_histories_stop_at_the_start_of_a_sequence():
    columns = histories(np.array([1, 2, 0, 3, 4, 0]), 2, edge=0)
    assert np.array(columns).tolist() == [[0, 1, 2, 0, 3, 4], [0, 0, 1, 0, 0, 3]]


@pytest.mark.parametrize(("symbol", "count"), [(3, 1), (-1, 1), (0, -1), (0, np.nan)])
def test_bad_observations_are_refused(symbol, count):
    with pytest.raises(ValueError, match="must"):
        NGram.fit([], [symbol], [count], 3)
