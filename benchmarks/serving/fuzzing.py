"""Schemathesis on the server's own OpenAPI description."""

import asyncio
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.serving.processes import serving


async def fuzz(folder: Path, examples: int = 30) -> dict[str, object]:
    async with serving(folder) as server:
        return await asyncio.to_thread(_fuzz_at, server.url, examples)


def _fuzz_at(url: str, examples: int) -> dict[str, object]:
    """Valid and invalid requests, with the statuses counted from a record of all of them."""
    with tempfile.TemporaryDirectory() as home:
        options = (
            f"--checks not_a_server_error --max-examples {examples} --seed 0 --no-shrink "
            "--phases examples,coverage,fuzzing --continue-on-failure --report-har-path run.har"
        )
        line = [sys.executable, "-m", "schemathesis.cli", "run", f"{url}/openapi.json"]
        run = subprocess.run([*line, *options.split()], cwd=home, capture_output=True, text=True)
        record = Path(home, "run.har")
        entries = json.loads(record.read_text())["log"]["entries"] if record.exists() else []
    if not entries:
        raise FileNotFoundError(f"Schemathesis sent nothing:\n{(run.stdout + run.stderr)[-2000:]}")
    statuses = [entry["response"]["status"] for entry in entries]
    failed = [entry for entry in entries if not 0 < entry["response"]["status"] < 500]
    return {
        "requests": len(entries),
        "accepted": sum(200 <= status < 300 for status in statuses),
        "server_errors": len(failed),
        "failures": [{key: entry[key] for key in ("request", "response")} for entry in failed[:5]],
    }
