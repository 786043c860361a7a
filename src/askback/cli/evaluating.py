"""`evaluate`: policies against simulated callers, as a table or as JSON, and the files beside."""

import json
from collections.abc import Sequence
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from askback.cli.output import make_folder
from askback.cli.preparing import open_domain, open_training
from askback.cli.progress import progress_bar
from askback.drafting import drafted
from askback.errors import InputError
from askback.learn.compare.cluster import connected
from askback.learn.compare.habits import watch_habits
from askback.learn.compare.scores import WORD_COLUMNS, Score, table_of
from askback.learn.evaluation import MAX_SEEDS, Comparison, Plan
from askback.simulate.conditions import CALLERS

MAX_CORES = 1024


class Outputs(NamedTuple):
    as_json: bool
    export: Path | None
    report: Path | None
    plots: Path | None


def names_in(option: str, text: str | None) -> list[str]:
    names = [] if text is None else [name.strip() for name in text.split(",")]
    if not all(names):
        raise InputError(f"{option} is {text!r}; write names with commas between them")
    return names


def noises_in(text: str) -> list[float]:
    try:
        return [float(level) for level in text.split(",")]
    except ValueError:
        raise InputError(f"--noise is {text!r}; write shares such as 0,0.15,0.3") from None


def seeds_in(text: str, first: int) -> Sequence[int]:
    """A count of seeds from `first`, or a list."""
    try:
        if "," in text:
            return [int(seed) for seed in text.removesuffix(",").split(",")]
        return range(first, first + min(int(text), MAX_SEEDS + 1))
    except ValueError:
        raise InputError(f"--seeds is {text!r}; write a count such as 5, or 3,7,11") from None


def compare_policies(
    folder: Path | None, plan: Plan, outputs: Outputs, cores: int | None, address: str | None
) -> None:
    _check(outputs, cores, address)
    domain = open_domain(folder)
    _spare([*domain.dialogues, *map(Path, {*plan.callers} - CALLERS.keys())], outputs)
    comparison = Comparison(domain, plan)
    with ExitStack() as stack:
        files = (outputs.export, outputs.report)
        export, page = (stack.enter_context(drafted(path)) if path else None for path in files)
        if outputs.plots:
            make_folder(outputs.plots)
        if address is not None:
            comparison.check_for_cluster()
        cluster = None if address is None else stack.enter_context(connected(address))
        trained = open_training(domain, *plan.policies)
        with progress_bar() as report:
            report("Simulating calls", 0.0)
            scores = comparison.run(
                trained,
                export=export,
                failures=bool(page),
                cores=cores,
                cluster=cluster,
                progress=lambda done: report("Simulating calls", done),
            )
            if page or outputs.plots:
                report("Drawing", 1.0)
                from askback.learn.compare.report import draw, write_report

                habits = watch_habits(domain, trained, comparison.contenders[0], plan.seeds[0])
                pictures = list(draw(trained, scores, habits))
                if page:
                    page.write(write_report(domain.name, scores, pictures).encode())
                if outputs.plots:
                    for picture in pictures:
                        with drafted(outputs.plots / f"{picture.stem}.svg") as file:
                            file.write(picture.svg)
    if outputs.as_json:
        print(json.dumps([score.to_dict() for score in scores], indent=1))
    else:
        _print_table(scores)


def _check(outputs: Outputs, cores: int | None, address: str | None) -> None:
    if cores is not None and address is not None:
        raise InputError("--cores is for this machine; a cluster uses all of its workers")
    if cores is not None and not 1 <= cores <= MAX_CORES:
        raise InputError(f"--cores is from 1 to {MAX_CORES}, not {cores}")
    if (outputs.report or outputs.plots) and not find_spec("matplotlib"):
        raise InputError("--report and --plots need matplotlib: pip install 'askback[report]'")
    paths = [path.resolve() for path in outputs[1:] if path]
    if len(set(paths)) < len(paths):
        raise InputError("--export, --report and --plots each need a path of their own")


def _spare(inputs: Sequence[Path], outputs: Outputs) -> None:
    """Logs of real calls cannot be made again."""
    read = {path.resolve() for path in inputs}
    for option, path in (("--export", outputs.export), ("--report", outputs.report)):
        if path and path.resolve() in read:
            raise InputError(f"{option} would replace the dialogues in {path}; name another file")


def _print_table(scores: Sequence[Score]) -> None:
    rows = table_of(scores)
    rows.insert(0, {heading: heading for heading in rows[0]})
    widths = {heading: max(len(row[heading]) for row in rows) for heading in rows[0]}
    for row in rows:
        cells = (f"{row[h]:{'<' if h in WORD_COLUMNS else '>'}{w}}" for h, w in widths.items())
        print(*cells, sep="  ")
