"""Index and train an agent as a process of its own, so that the server's turns stay quick."""

import os
import subprocess
import sys
from pathlib import Path

from askback.errors import AskbackError, TrainingError

_REFUSED = 2
_MARK = "askback: "


def prepare(folder: Path | None, policy: str | None) -> None:
    """After this, opening the agent finds its index and training up to date."""
    command = [sys.executable, "-P", "-m", __name__, str(folder or ""), policy or ""]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONUTF8": "1"}
    done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    said = done.stderr.decode(errors="replace").strip()
    if done.returncode == _REFUSED:
        raise TrainingError(said.partition(_MARK)[2] or said)
    if done.returncode:
        raise TrainingError(f"training stopped with status {done.returncode}: {said[-500:]}")


def _main(folder: str, policy: str) -> None:
    from askback.api import Agent

    if hasattr(os, "nice"):
        os.nice(5)
    try:
        Agent.load(folder or None, policy=policy or None)
    except AskbackError as error:
        print(f"{_MARK}{error}", file=sys.stderr)
        sys.exit(_REFUSED)


if __name__ == "__main__":
    _main(*sys.argv[1:])
