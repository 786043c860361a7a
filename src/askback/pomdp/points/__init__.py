"""The default solver: a point-based search that closes a lower and an upper bound."""

from askback.pomdp.points.solver import solve_points

__all__ = ["solve_points"]
