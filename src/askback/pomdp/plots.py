"""Draw a solution: its bounds against time and, for two states, its value function."""

from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from askback.drafting import drafted
from askback.errors import InputError
from askback.pomdp.model import Pomdp
from askback.pomdp.solution import Solution

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SUFFIXES = (".svg", ".png", ".pdf")
_STYLE: Any = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "text.parse_math": False,  # A $ in a name is just a $.
    "text.usetex": False,
}
_BELIEFS = 1001


def check_plot(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"a plot's name must end in one of {', '.join(_SUFFIXES)}, not {path}")
    if not find_spec("matplotlib"):
        raise InputError("plots need matplotlib: pip install 'askback[report]'")


def plot(model: Pomdp, solution: Solution, path: str | PathLike[str]) -> None:
    """The file's suffix gives its format."""
    check_plot(path := Path(path))
    from matplotlib import rc_context, style
    from matplotlib.figure import Figure

    panels = 2 if len(model.states) == 2 else 1
    with style.context("tableau-colorblind10"), rc_context(_STYLE), drafted(path) as file:
        figure = Figure(figsize=(5.5 * panels, 4), dpi=120, layout="constrained")
        _draw_bounds(figure.add_subplot(1, panels, 1), solution)
        if panels == 2:
            _draw_values(figure.add_subplot(1, panels, 2), model, solution)
        figure.savefig(file, format=path.suffix[1:].lower())


def _draw_bounds(axes: "Axes", solution: Solution) -> None:
    seconds, lower, upper = np.array(solution.history, float).T  # None becomes NaN.
    for name, bound in (("upper", upper), ("lower", lower)):
        if not np.isnan(bound[-1]):
            label = f"{name} bound: {bound[-1]:.6g}"
            axes.step(seconds, bound, where="post", label=label, marker="o", markevery=[-1])
    axes.fill_between(seconds, lower, upper, step="post", color="0.93")
    axes.set(title=f"Bounds ({solution.method})", xlabel="Seconds", ylabel="Value at the start")
    if seconds[-1] > 10 * seconds[0] > 0:  # Most of the gap closes at once.
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_formatter("")
    if axes.lines:
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.15), ncols=2)
    else:
        axes.text(0.5, 0.5, "This method proves no bounds", ha="center", transform=axes.transAxes)


def _draw_values(axes: "Axes", model: Pomdp, solution: Solution) -> None:
    chances = np.linspace(0, 1, _BELIEFS)
    beliefs = np.column_stack([chances, 1 - chances])
    values, actions = solution.policy.values(beliefs), solution.policy.choose(beliefs)
    used, lines = np.unique(actions), []
    for action in used:
        # Each stretch runs on to the next one's first point, so that the line has no holes.
        shown = (actions == action) | np.append(False, actions[:-1] == action)
        lines += axes.plot(chances, np.where(shown, values, np.nan), linewidth=2.5)
    lines.append(axes.axvline(model.start[0], color="0.6", linestyle=":", linewidth=1))
    labels = [*(model.actions[action] for action in used), "start belief"]
    axes.legend(lines, labels, loc="upper left", bbox_to_anchor=(1, 1))
    axes.set(title="Value, and the action chosen", xlabel=f"P({model.states[0]})", ylabel="Value")
