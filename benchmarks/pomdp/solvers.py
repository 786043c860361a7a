"""The default solver on eleven public problems, beside SARSOP and `pomdp-toolkit`.

Each run has one thread and a fresh process, and is timed by that process's CPU clock. Set the
environment variable SARSOP to the path of `pomdpsol` to run it too.
"""

import contextlib
import io
import os
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from unittest import mock

from askback.pomdp import read_pomdp, simulate
from askback.pomdp.points import solve_points
from benchmarks.common import markdown, note, peak_megabytes
from benchmarks.pomdp.toolkit import METHODS, solve_toolkit

SECONDS, EARLY, PRECISION = 10.0, 5.0, 1e-3
SHORT = 1.0  # The toolkit's seconds on the problems that SARSOP solves at once.
RUNS = 1000
# SARSOP's lower bound, upper bound and seconds with these settings, on another machine.
RECORDED = {
    "Tiger": (19.3711, 19.3721, 0.005),
    "tiger_aaai": (1.9330, 1.9339, 0.002),
    "voicemail": (2.7289, 2.7299, 0.02),
    "cheese": (3.4853, 3.4862, 0.007),
    "shuttle_95": (32.8890, 32.8897, 0.007),
    "4x3": (1.8899, 1.8909, 0.35),
    "network": (293.185, 293.40, 10),
    "rock_sample_5_4.v2": (32.62, 37.78, 10),
    "Hallway": (0.983, 1.211, 10),
    "Hallway2": (0.313, 0.919, 10),
    "TagAvoid": (-6.257, -1.680, 10),
}


def measure(data: Path) -> dict:
    binary, problems = os.environ.get("SARSOP"), {}
    _apart(_ours, data / "pomdp" / "Tiger.pomdp")  # Fills the kernel cache.
    for name, recorded in RECORDED.items():
        path = data / "pomdp" / f"{name}.pomdp"
        sarsop = _sarsop(binary, path) if binary else recorded
        allowed = SECONDS if recorded[2] >= SECONDS else SHORT
        tries = [_apart(_toolkit, path, method, allowed) for method in METHODS]
        problems[name] = {
            "askback": _apart(_ours, path),
            "sarsop": dict(zip(("lower", "upper", "seconds"), sarsop, strict=True)),
            "toolkit": max(tries, key=lambda found: found["lower"]),
        }
        note(f"{name}: done")
    return {"sarsop_ran": bool(binary), "problems": problems}


def table(figures: dict) -> str:
    ours, peers = [], []
    for name, found in figures["problems"].items():
        own, sarsop, toolkit = found["askback"], found["sarsop"], found["toolkit"]
        early = [entry for entry in own["history"] if entry[0] <= EARLY][-1]
        simulated = "{:.3f} ± {:.3f}".format(*own["simulated"])
        bounds = _pair(*early[1:]), _pair(own["lower"], own["upper"]), f"{own['seconds']:.2f}"
        ours.append([name, *bounds, simulated, f"{own['megabytes']:.0f}"])
        gap = sarsop["upper"] - sarsop["lower"]
        matched = (
            _first(at for at, lower, _ in own["history"] if lower >= sarsop["lower"]),
            _first(at for at, lower, upper in own["history"] if upper - lower <= gap),
        )
        peers.append(
            [
                *(name, _pair(sarsop["lower"], sarsop["upper"]), f"{sarsop['seconds']:g}"),
                *(matched if gap > 2 * PRECISION else ("", "")),
                *(f"{toolkit['lower']:.4f} ({toolkit['method']})", f"{toolkit['seconds']:.1f}"),
                f"{toolkit['megabytes']:.0f}",
            ]
        )
    origin = "SARSOP" if figures["sarsop_ran"] else "SARSOP (another machine)"
    header = ["Problem", f"Bounds at {EARLY:g} s", "At the end", "Seconds", "Simulated", "Peak MB"]
    beside = ["Problem", origin, "Seconds", "askback passes its lower bound, s", "and its gap, s"]
    beside += ["pomdp-toolkit, lower bound", "Seconds", "Peak MB"]
    return f"{markdown(header, ours)}\n\n{markdown(beside, peers)}"


def _pair(lower: float, upper: float) -> str:
    return f"{lower:.4f}, {upper:.4f}"


def _first(times) -> str:
    return next((f"{at:.2f}" for at in times), "never")


def _apart(function, *arguments) -> dict:
    one_thread = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"], "1")
    spawn = get_context("spawn")
    with mock.patch.dict(os.environ, one_thread), ProcessPoolExecutor(1, spawn) as process:
        return process.submit(function, *arguments).result()


def _ours(path: Path) -> dict:
    model = read_pomdp(path)
    solution = solve_points(
        model, seconds=SECONDS, precision=PRECISION, threads=1, clock=time.process_time
    )
    return {
        "lower": solution.lower,
        "upper": solution.upper,
        "seconds": solution.seconds,
        "megabytes": peak_megabytes(os.getpid()),
        "history": [tuple(bounds) for bounds in solution.history],
        "simulated": tuple(simulate(model, solution.policy, RUNS)),
    }


def _toolkit(path: Path, method: str, allowed: float) -> dict:
    model = read_pomdp(path)
    with contextlib.redirect_stdout(io.StringIO()):
        policy, seconds = solve_toolkit(model, method, allowed)
    lower = float(policy.values(model.start[None])[0])
    megabytes = peak_megabytes(os.getpid())
    return {"method": method, "lower": lower, "seconds": seconds, "megabytes": megabytes}


def _sarsop(binary: str, path: Path) -> tuple[float, float, float]:
    with tempfile.TemporaryDirectory() as folder:
        limits = ["--timeout", f"{SECONDS:g}", "--precision", f"{PRECISION:g}"]
        command = [binary, str(path), *limits, "--output", str(Path(folder, "out.policy"))]
        return read_sarsop(
            subprocess.run(command, capture_output=True, text=True, check=True).stdout
        )


def read_sarsop(output: str) -> tuple[float, float, float]:
    """The last row of: Time, #Trial, #Backup, LBound, UBound, Precision, #Alphas, #Beliefs."""
    for line in reversed(output.splitlines()):
        with contextlib.suppress(ValueError):
            seconds, _, _, lower, upper, _, _, _ = map(float, line.split())
            return lower, upper, seconds
    raise ValueError(f"SARSOP printed no bounds:\n{output}")
