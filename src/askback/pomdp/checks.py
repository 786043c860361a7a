"""What makes a model valid, and how large one may be, whether it comes from a file or arrays."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, issparse, vstack

from askback.errors import ModelError
from askback.numerics.kernel import Doubles

MOST_NAMES = 500_000  # Of states, of actions, or of observations.
MOST_ROWS = 2_000_000  # Actions times states.
MOST_ENTRIES = 10_000_000  # In one table.
MOST_REWARD = 1e30  # Sums of rewards, and their squares, must stay finite.
ROUNDING = 1e-3  # How far from 1 a row's sum may be.
_EXACT = 1e-12


def count(what: str, size: int, most: int = MOST_NAMES) -> None:
    if size < 1:
        raise ModelError(f"there are no {what}")
    if size > most:
        raise ModelError(f"{size:,} {what} are more than the limit of {most:,}")


def names(what: str, given: Iterable[str] | None, size: int) -> tuple[str, ...]:
    count(what, size)
    listed = tuple(map(str, range(size) if given is None else given))
    if len(listed) != size:
        raise ModelError(f"{len(listed)} {what} are named, but the arrays have {size}")
    if len(set(listed)) != size:
        raise ModelError(f"two {what} are named {Counter(listed).most_common(1)[0][0]!r}")
    return listed


def discount(value: float) -> float:
    if not 0 <= _array("discount", value, ()) < 1:
        raise ModelError(f"the discount must be at least 0 and less than 1, not {value}")
    return float(value)


def rewards(values: ArrayLike, shape: tuple[int, int]) -> Doubles:
    array = _array("rewards", values, shape)
    if not (np.abs(array) <= MOST_REWARD).all():
        raise ModelError(f"rewards must be numbers within ±{MOST_REWARD:g}")
    return array


def belief(what: str, chances: ArrayLike | None, n_states: int) -> Doubles:
    """Uniform, if there are no chances."""
    if chances is None:
        return np.full(n_states, 1 / n_states)
    row = csr_array(_array(what, chances, (n_states,))[None])
    return np.asarray(stochastic(row, lambda _: f"the {what} probabilities").toarray()[0])


def stacked(what: str, matrices: Iterable[Any]) -> tuple[csr_array, int]:
    """A copy of the matrices, one below another, and their number."""
    try:
        blocks = [csr_array(m if issparse(m) else np.asarray(m, np.float64)) for m in matrices]
    except (TypeError, ValueError):
        blocks = []
    if len({block.shape for block in blocks}) != 1 or blocks[0].ndim != 2:
        raise ModelError(f"{what} must hold one matrix of numbers for each action, all one shape")
    count("pairs of an action and a state", len(blocks) * blocks[0].shape[0], MOST_ROWS)
    count(f"entries in {what}", sum(block.nnz for block in blocks), MOST_ENTRIES)
    return csr_array(vstack(blocks), dtype=np.float64, copy=True), len(blocks)


def stochastic(table: csr_array, place: Callable[[int], str]) -> csr_array:
    """Scales rounded rows in place, to sum to 1. `place` names a row that is wrong."""
    table.sum_duplicates()
    table.eliminate_zeros()
    if len(bad := np.flatnonzero(~(table.data > 0))):
        row = int(np.searchsorted(table.indptr, bad[0], side="right")) - 1
        raise ModelError(f"{place(row)} hold {table.data[bad[0]]:g}, which is no probability")
    sums = table.sum(axis=1)
    errors = np.abs(sums - 1)
    if len(bad := np.flatnonzero(errors > ROUNDING + _EXACT)):
        raise ModelError(f"{place(int(bad[0]))} sum to {sums[bad[0]]:.6g}, not 1")
    # Rows that are right are left alone, so that writing and reading change no digit.
    table.data /= np.repeat(np.where(errors > _EXACT, sums, 1), np.diff(table.indptr))
    return table


def _array(what: str, values: ArrayLike, shape: tuple[int, ...]) -> Doubles:
    try:
        array = np.array(values, np.float64, order="C")
    except (TypeError, ValueError):
        raise ModelError(f"{what} must be numbers, of shape {shape}") from None
    if array.shape != shape:
        raise ModelError(f"{what} has shape {array.shape}; expected {shape}")
    return array
