"""Saving and loading, for a model that is made from its arrays and nothing else."""

from typing import Self

from askback.understand.methods.interface import Arrays


class StoredModel:
    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays

    @classmethod
    def load(cls, arrays: Arrays) -> Self:
        return cls(arrays)

    def arrays(self) -> Arrays:
        return self._arrays
