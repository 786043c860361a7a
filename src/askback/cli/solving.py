"""`askback solve`: solve a POMDP or load a policy, then save, simulate and report it."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from askback.cli.output import check_writable
from askback.cli.progress import note, stopwatch
from askback.errors import InputError
from askback.pomdp import Bounds, Pomdp, Solution, load_solution, read_pomdp, save_solution, solve
from askback.pomdp.plots import check_plot, plot
from askback.pomdp.simulation import estimate, returns
from askback.pomdp.solving import check_request, compile_solver

_MOST_RUNS = 10_000_000
_DEFAULT_RUNS = 4_000
_SIMULATION_SECONDS = 2.0
_STOPPED = {
    "converged": "converged",
    "time": "ran out of time",
    "trials": "ran its trials",
    "memory": "reached its limit of size",
    "interrupted": "was interrupted",
}


@dataclass(frozen=True)
class Request:
    method: str | None
    seconds: float
    precision: float
    threads: int | None
    runs: int | None
    seed: int
    save: Path | None
    policy: Path | None
    plot: Path | None


def solve_file(path: Path, request: Request, as_json: bool) -> None:
    _check(path, request)
    model = read_pomdp(path)
    if not as_json:
        print(f"{path}: {model.summary}", flush=True)
    solution = load_solution(model, request.policy) if request.policy else _solve(model, request)
    if request.save:
        save_solution(model, solution, request.save)
    report: dict[str, Any] = {
        "method": solution.method,
        "lower": solution.lower,
        "upper": solution.upper,
        "seconds": solution.seconds,
        "stopped": solution.stopped,
        "action": model.actions[solution.policy.choose(model.start[None])[0]],
    }
    report |= _simulate(model, solution, request)
    print(json.dumps(report) if as_json else _in_words(report, request), flush=True)
    if request.plot:
        plot(model, solution, request.plot)


def _check(path: Path, request: Request) -> None:
    check_request(request.method or "points", request.seconds, request.precision, request.threads)
    if request.policy and (request.method or request.save):
        raise InputError("--policy solves nothing, so it takes no --method or --save")
    if request.runs and not 2 <= request.runs <= _MOST_RUNS:
        raise InputError(f"--runs must be 0, or from 2 to {_MOST_RUNS:,}")
    if request.plot:
        check_plot(request.plot)
    taken = [given.resolve() for given in (path, request.policy) if given]
    for output in filter(None, (request.save, request.plot)):
        if output.resolve() in taken:
            raise InputError(f"{output} is named twice, and would be overwritten")
        taken.append(output.resolve())
        check_writable(output)


def _solve(model: Pomdp, request: Request) -> Solution:
    method = request.method or "points"
    with stopwatch("Compiling"):
        compile_solver(method)
    with stopwatch("Solving; Ctrl-C keeps the best policy", request.seconds) as show:

        def watch(bounds: Bounds) -> None:
            show(f"Solving: {_span(bounds.lower, bounds.upper)}; Ctrl-C keeps the best policy")

        return solve(
            model,
            method,
            seconds=request.seconds,
            precision=request.precision,
            threads=request.threads,
            watch=watch,
        )


def _simulate(model: Pomdp, solution: Solution, request: Request) -> dict[str, Any]:
    """A simulation that fails or is cut short must not cost the solver's result."""
    if request.runs != 0:
        runs = request.runs or _DEFAULT_RUNS
        seconds = math.inf if request.runs else _SIMULATION_SECONDS
        try:
            with stopwatch("Simulating; Ctrl-C skips it"):
                totals = returns(model, solution.policy, runs, request.seed, seconds=seconds)
            mean, ci95 = estimate(totals)
            return {"simulated": mean, "simulated_ci95": ci95, "runs": len(totals)}
        except (InputError, KeyboardInterrupt) as cause:
            note(f"Not simulated: {str(cause) or 'interrupted'}.")
    return {"simulated": None, "simulated_ci95": None, "runs": 0}


def _in_words(report: dict[str, Any], request: Request) -> str:
    rows = {
        "Method": f"{report['method']}, which {_STOPPED[report['stopped']]} "
        f"after {report['seconds']:.2f} s",
        "Best value": _span(report["lower"], report["upper"]),
        "Simulated": report["runs"]
        and f"{report['simulated']:z.4f} ± {report['simulated_ci95']:.4f} "
        f"(95%, {report['runs']:,} runs)",
        "First action": report["action"],
        "Saved to": request.save,
    }
    return "\n".join(f"{label:<14}{text}" for label, text in rows.items() if text)


def _span(lower: float | None, upper: float | None) -> str:
    if lower is None:
        return "not bounded" if upper is None else f"at most {upper:z.4f}"
    if upper is None:
        return f"at least {lower:z.4f}"
    return f"{lower:z.4f} to {upper:z.4f} (gap {upper - lower:z.2g})"
