"""Show long work on standard error: a bar in a terminal, and a line for each step elsewhere."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    if not sys.stderr.isatty():
        steps = set()

        def log(doing: str, done: float) -> None:
            if doing not in steps:
                steps.add(doing)
                note(f"{doing}...")

        yield log
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    text = TextColumn("{task.description}", markup=False)
    columns = (SpinnerColumn(), text, BarColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=1.0)
        yield lambda doing, done: bar.update(task, description=doing, completed=done)


@contextmanager
def stopwatch(doing: str, seconds: float = math.inf) -> Iterator[Callable[[str], None]]:
    """In a terminal only: the time spent, beside a text that the work may change."""
    if not sys.stderr.isatty():
        yield lambda text: None
        return

    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn

    limit = f" of {seconds:g}" if math.isfinite(seconds) else ""
    text = TextColumn(f"{{task.elapsed:.0f}}{limit} s  {{task.description}}", markup=False)
    with Progress(SpinnerColumn(), text, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(doing, total=None)
        yield lambda text: bar.update(task, description=text)
