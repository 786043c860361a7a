"""A small form as a flat POMDP, built from Young's four factored models (eq. 63-75)."""

from askback.simulate.flat.building import FlatDialogue, flatten
from askback.simulate.flat.form import Form

__all__ = ["FlatDialogue", "Form", "flatten"]
