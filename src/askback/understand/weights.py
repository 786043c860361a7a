"""Trained weights at a byte each. Training touches nearly every row, so none can be left out."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from askback.numerics.kernel import Floats, Ints, kernel


class PackedWeights(NamedTuple):
    """Each row has its own scale, so a weight is off by at most 1/254 of its row's largest."""

    codes: NDArray[np.int8]  # (n_features, n_columns)
    scales: Floats  # (n_features,)

    @classmethod
    def pack(cls, weights: Floats) -> Self:
        scales = np.abs(weights).max(axis=1, initial=1e-12) / np.float32(127)
        return cls(np.rint(weights / scales[:, None]).astype(np.int8), scales)

    @classmethod
    def load(cls, arrays: Mapping[str, NDArray[Any]], owner: str) -> Self:
        return cls(arrays[f"{owner}_weights"], arrays[f"{owner}_scales"])

    def arrays(self, owner: str) -> dict[str, NDArray[Any]]:
        return {f"{owner}_weights": self.codes, f"{owner}_scales": self.scales}

    def has_shape(self, n_features: int, n_columns: int) -> bool:
        return (self.codes.shape, self.scales.shape) == ((n_features, n_columns), (n_features,))

    def by_step(self, features: Ints) -> tuple[Floats, Ints]:
        """Plain weights and features that score the same: one row, the sum, for each step."""
        sums = np.zeros((len(features), self.codes.shape[1]), np.float32)
        rows = np.empty((len(features), 1), np.int32)
        _sum_steps(self.codes, self.scales, features, sums, rows)
        return sums, rows


@kernel
def _sum_steps(
    codes: NDArray[np.int8], scales: Floats, features: Ints, sums: Floats, rows: Ints
) -> None:
    for step in range(len(features)):
        rows[step, 0] = step
        for place in range(features.shape[1]):
            row = np.uint32(features[step, place])
            scale = scales[row]
            for column in range(sums.shape[1]):
                sums[step, column] += scale * np.float32(codes[row, column])
