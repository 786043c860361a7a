"""The report's pictures, as SVG. Importing this needs matplotlib."""

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter
from numpy.typing import NDArray

from askback.learn.compare.habits import EDGES, HABITS, LINES, Habits
from askback.learn.compare.scores import Score

_STYLE: Any = {
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "askback",  # The same figures give the same file.
    "text.parse_math": False,  # A $ in a name is just a $.
    "text.usetex": False,
}
# Okabe and Ito's colours, which the colour-blind can tell apart.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#000000")
_HABIT_COLOURS = ("#D55E00", "#E69F00", "#F0E442", "#56B4E9", "#E4E9ED", "#B4BFC8")
_MARKERS = "osD^v"
_APART = 0.01
_FEW_TURNS = 20  # A bin with fewer is left empty.


@contextmanager
def _drawing(file: io.BytesIO) -> Iterator[Figure]:
    with rc_context(_STYLE):
        figure = Figure(figsize=(9, 3.6), layout="constrained")
        yield figure
        figure.savefig(file, format="svg", metadata={"Date": None, "Creator": None})


def _percent(share: float, _: object) -> str:
    return f"{100 * share:z.4g}%"


def against_noise(series: Mapping[str, Sequence[Score]]) -> bytes:
    in_audio = any(score.level == "audio" for scores in series.values() for score in scores)
    measure = "Noise against speech" if in_audio else "Share of turns misheard"
    with _drawing(file := io.BytesIO()) as figure:
        success, turns, reward = figure.subplots(1, 3)
        handles, levels = [], {score.noise for scores in series.values() for score in scores}
        # At a single level no line joins the marks, so they stand side by side.
        apart = _APART if len(levels) == 1 else 0
        for n, unsorted in enumerate(series.values()):
            scores = sorted(unsorted, key=lambda score: score.noise)
            style: Any = {"color": _COLOURS[n % len(_COLOURS)], "capsize": 3, "markersize": 4}
            style |= {"marker": _MARKERS[n % len(_MARKERS)], "zorder": 2 + len(series) - n}
            noise = [s.noise + apart * (n - (len(series) - 1) / 2) for s in scores]
            shares = np.array([s.success for s in scores])
            ends = np.abs(np.transpose([s.success_interval for s in scores]) - shares)
            handles.append(success.errorbar(noise, shares, ends, **style))
            turns.errorbar(
                noise, [s.turns for s in scores], [s.turns_ci95 for s in scores], **style
            )
            halves = [s.reward_ci95 for s in scores]
            reward.errorbar(noise, [s.reward for s in scores], halves, **style)
        success.yaxis.set_major_formatter(_percent)
        for axes, title in ((success, "Success"), (turns, "Turns"), (reward, "Reward")):
            axes.set(title=title, xlabel=measure)
            axes.xaxis.set_major_formatter(_percent)
            if apart:
                axes.set_xticks([*levels])
                axes.margins(x=0.2)
            axes.grid(axis="y", alpha=0.3)
        figure.legend(handles, list(series), loc="outside lower center", ncols=4)
    return file.getvalue()


def learning_curves(curves: Mapping[str, NDArray[Any]], series: Sequence[str]) -> bytes:
    """`series` is the policy of each line against noise, whose colour it keeps."""
    with _drawing(file := io.BytesIO()) as figure:
        axes = figure.subplots()
        for name, curve in curves.items():
            colour = _COLOURS[series.index(name) % len(_COLOURS)]
            axes.plot(curve[:, 0], curve[:, 1], color=colour, label=name)
        axes.set(xlabel="Calls played in training", ylabel="Mean reward")
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.grid(axis="y", alpha=0.3)
        figure.legend(loc="outside right upper")
    return file.getvalue()


def asking_back(habits: Habits) -> bytes:
    with _drawing(file := io.BytesIO()) as figure:
        panels = figure.subplots(1, len(LINES), sharey=True, gridspec_kw={"wspace": 0.08})
        for axes, (line, counts) in zip(panels, habits.counts.items(), strict=True):
            turns = counts.sum(axis=1, keepdims=True)
            shares = np.where(turns >= _FEW_TURNS, counts / np.maximum(turns, 1), 0)
            bars = [
                axes.bar(
                    EDGES[:-1],
                    share,
                    0.94 * np.diff(EDGES),
                    top - share,
                    align="edge",
                    color=colour,
                )
                for share, top, colour in zip(
                    shares.T, shares.cumsum(axis=1).T, _HABIT_COLOURS, strict=True
                )
            ]
            axes.set_title(f"{line}: {LINES[line]:.0%} of turns misheard", fontsize=11)
            axes.set(xlabel="How sure it is of its weakest value", xlim=EDGES[[0, -1]], ylim=(0, 1))
            axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        panels[0].set_ylabel("What the agent does next")
        panels[0].yaxis.set_major_formatter(PercentFormatter(1))
        figure.legend(bars[::-1], HABITS[::-1], loc="outside right center")
    return file.getvalue()
