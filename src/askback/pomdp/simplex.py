"""The simplex method for tiny packing programs, where a call to HiGHS would be all overhead.

It promises nothing about rounding: callers check its answer before they rest a bound on it.
"""

import numpy as np

from askback.numerics.kernel import Doubles, Ints, kernel

_ZERO = 1e-12


@kernel
def pack(table: Doubles, max_pivots: int, amounts: Doubles, prices: Doubles) -> None:
    """Maximises `gains @ amounts` with `uses @ amounts <= stock` and no amount below zero.

    `table` is [[uses, stock], [gains, 0]], and is overwritten. `prices` gets the dual solution.
    Every pivot leaves feasible amounts, so stopping early only loses some gain.
    """
    n_rows, n_columns = table.shape[0] - 1, table.shape[1] - 1
    labels: Ints = np.empty(
        n_columns + n_rows, np.int32
    )  # Each column's variable, then each row's.
    for index in range(len(labels)):
        labels[index] = index
    for _ in range(max_pivots):
        column, steepest = -1, _ZERO
        for index in range(n_columns):
            if table[n_rows, index] > steepest:
                column, steepest = index, table[n_rows, index]
        if column < 0:
            break
        row, room = -1, np.inf
        for index in range(n_rows):
            use = table[index, column]
            if use > _ZERO and table[index, n_columns] < room * use:
                row, room = index, table[index, n_columns] / use
        if row < 0:
            break
        scale = 1 / table[row, column]
        table[row, column] = 1.0
        leaving = table[row]
        for index in range(n_columns + 1):
            leaving[index] *= scale
        for other in range(n_rows + 1):
            factor = table[other, column]
            if other != row and factor != 0:
                table[other, column] = 0.0
                for index in range(n_columns + 1):
                    table[other, index] -= factor * leaving[index]
        labels[column], labels[n_columns + row] = labels[n_columns + row], labels[column]
    for place in range(len(labels)):
        label, basic = labels[place], place >= n_columns
        if label < n_columns:
            amounts[label] = max(table[place - n_columns, n_columns], 0.0) if basic else 0.0
        else:
            prices[label - n_columns] = 0.0 if basic else max(-table[n_rows, place], 0.0)
