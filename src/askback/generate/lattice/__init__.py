"""Overgenerate and filter: a lattice of wordings, searched with an n-gram (Young eq. 77 and 79)."""

from askback.generate.lattice.drafter import load
from askback.generate.lattice.training import train

__all__ = ["load", "train"]
