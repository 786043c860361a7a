"""Flat POMDPs: the model, its file format and its solvers."""

from askback.pomdp.cassandra.reader import parse_pomdp, read_pomdp
from askback.pomdp.cassandra.writer import write_pomdp
from askback.pomdp.controller import Controller
from askback.pomdp.model import Pomdp
from askback.pomdp.plots import plot
from askback.pomdp.saving import load_solution, save_solution
from askback.pomdp.simulation import Estimate, simulate
from askback.pomdp.solution import Bounds, Policy, Solution
from askback.pomdp.solving import METHODS, solve

__all__ = [
    "METHODS",
    "Bounds",
    "Controller",
    "Estimate",
    "Policy",
    "Pomdp",
    "Solution",
    "load_solution",
    "parse_pomdp",
    "plot",
    "read_pomdp",
    "save_solution",
    "simulate",
    "solve",
    "write_pomdp",
]
