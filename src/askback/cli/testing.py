"""`test`: run conversation scripts, and show where each failing one went wrong."""

from pathlib import Path

from askback.cli.preparing import open_agent
from askback.errors import InputError
from askback.script.running import Verdict, run_script


def run_scripts(paths: list[Path], policy: str | None, run_functions: bool, verbose: bool) -> bool:
    """The first path is the agent's folder, if it is a folder. True if every case passes."""
    folder = paths[0] if paths[0].is_dir() else None
    scripts = paths[folder is not None :]
    if not scripts:
        raise InputError(f"name a script to run: askback test {folder} SCRIPT.yaml")
    for script in scripts:
        if not script.exists():
            raise InputError(f"{script}: no such script or agent folder")
    agent = open_agent(folder, policy)
    passed = failed = 0
    for script in scripts:
        for verdict in run_script(agent, script, run_functions):
            failed += bool(verdict.differences)
            passed += not verdict.differences
            if verdict.differences or verbose:
                print(report(verdict), end="\n\n", flush=True)
    print(f"{passed} passed, {failed} failed")
    return not failed


def report(verdict: Verdict) -> str:
    lines = [f"{'FAIL' if verdict.differences else 'ok'} {verdict.where}: {verdict.name}"]
    lines += [f"    {line}" for line in verdict.transcript]
    for difference in verdict.differences:
        lines += [f"  - {difference.what}: {difference.expected}"]
        lines += [f"  + {difference.what}: {difference.got}"]
    return "\n".join(lines)
