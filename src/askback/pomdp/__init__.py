"""Flat POMDPs: the model, its file format and its solvers."""

from askback.pomdp.cassandra.reader import parse_pomdp, read_pomdp
from askback.pomdp.cassandra.writer import write_pomdp
from askback.pomdp.model import Pomdp
from askback.pomdp.simulation import Estimate, simulate
from askback.pomdp.solution import Bounds, Policy, Solution
from askback.pomdp.solving import METHODS, solve

__all__ = [
    "METHODS",
    "Bounds",
    "Estimate",
    "Policy",
    "Pomdp",
    "Solution",
    "parse_pomdp",
    "read_pomdp",
    "simulate",
    "solve",
    "write_pomdp",
]
