"""Flat POMDPs: the model, its file format and its solvers."""
