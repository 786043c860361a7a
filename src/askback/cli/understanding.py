"""`evaluate --understanding`: the decoder against labelled examples, as tables or as JSON."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from askback.cli.preparing import open_agent, open_domain
from askback.cli.progress import note
from askback.domain.teaching import read_labelled
from askback.errors import DataError
from askback.learn.understanding import Report, score_understanding


def score_decoder(folder: Path | None, path: Path, language: str | None, as_json: bool) -> None:
    domain = open_domain(folder, warn=False)  # A mistake in the file should not wait for training.
    examples = read_labelled(domain, path, language, note)
    scored = [example for example in examples if example.acts is not None]
    if not scored:
        raise DataError(f"{path} has no example with acts or marked values, so nothing to score")
    if unscored := len(examples) - len(scored):
        note(f"{path}: examples with no acts are not scored ({unscored:,})")
    if any(path.samefile(taught) for taught in domain.understanding.data):
        note(f"The agent was trained on {path}; score it on other sentences for a fair figure.")
    agent = open_agent(folder)
    report = score_understanding(agent.domain, agent.decoder, scored)
    print(json.dumps(asdict(report), indent=1) if as_json else "\n".join(_lines(report)))


def _lines(report: Report) -> Iterator[str]:
    yield f"Exact match: {report.exact_match:.1%} of {report.sentences:,} sentences"
    width = max(map(len, (*report.by_slot, "act items"))) + 2
    tables = {"act items": {"all": report.overall}, "act": report.by_act, "slot": report.by_slot}
    for title, rows in tables.items():
        if rows:
            yield f"\n{title:{width}}{'expected':>9}{'precision':>11}{'recall':>8}{'F1':>8}"
        for name, c in rows.items():
            yield f"{name:{width}}{c.expected:9,}{c.precision:11.1%}{c.recall:8.1%}{c.f1:8.1%}"
    yield f"\nCalibration error: {report.calibration_error:.3f}"
    yield f"{'confidence':>10}{'right':>8}{'sentences':>11}"
    for one in report.calibration:
        yield f"{one.confidence:10.1%}{one.accuracy:8.1%}{one.sentences:11,}"
    if report.worst:
        yield "\nCommonest confusions"
        yield from (f"{c.count:6,}  {c.expected} read as {c.found}" for c in report.confusions)
        yield "\nWorst sentences"
    for miss in report.worst:
        yield f"{miss.where}: {miss.text}"
        yield f"  expected {miss.expected}"
        yield f"  found    {miss.found} ({miss.confidence:.0%})"
