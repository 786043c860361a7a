"""The exact, grid, entropy and QMDP solvers on the small problems and Hallway."""

import time
from pathlib import Path

from askback.pomdp import Pomdp, read_pomdp, simulate, solve
from askback.pomdp.simulation import estimate, returns
from benchmarks.common import markdown, note

PROBLEMS = ("Tiger", "tiger_aaai", "voicemail", "cheese", "shuttle_95", "4x3", "Hallway")
METHODS = {
    "exact": {"method": "exact"},
    "grid": {"method": "grid"},
    "entropy": {"method": "entropy"},
    "qmdp": {"method": "qmdp"},
    "mdp": {"method": "qmdp", "likeliest": True},
}
SECONDS = 3.0
RUNS = 2000
SIMULATING_SECONDS = 15.0  # A slow policy gets fewer runs, and a wider interval.


def measure(data: Path) -> dict:
    models = {name: read_pomdp(data / "pomdp" / f"{name}.pomdp") for name in PROBLEMS}
    for options in METHODS.values():  # Compile first.
        simulate(models["Tiger"], solve(models["Tiger"], seconds=0.1, **options).policy, 2)
    figures = {}
    for name, model in models.items():
        note(name)
        figures[name] = {method: _row(model, options) for method, options in METHODS.items()}
    return figures


def _row(model: Pomdp, options: dict) -> dict:
    started = time.process_time()
    solution = solve(model, seconds=SECONDS, **options)
    seconds = time.process_time() - started
    totals = returns(model, solution.policy, RUNS, seed=1, seconds=SIMULATING_SECONDS)
    return {
        "lower": solution.lower,
        "upper": solution.upper,
        "simulated": estimate(totals),
        "seconds": seconds,
        "stopped": solution.stopped,
    }


def table(figures: dict) -> str:
    rows = [
        (
            *(problem, method),
            *("" if row[side] is None else f"{row[side]:.4f}" for side in ("lower", "upper")),
            "{:.2f} ± {:.2f}".format(*row["simulated"]),
            *(f"{row['seconds']:.2f}", row["stopped"]),
        )
        for problem, methods in figures.items()
        for method, row in methods.items()
    ]
    header = ("Problem", "Method", "Lower", "Upper", "Simulated", "CPU seconds", "Stopped")
    return markdown(header, rows)
