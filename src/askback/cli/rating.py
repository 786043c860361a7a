"""`ratings`: write wordings for people to rate."""

import sys
from pathlib import Path

from askback.cli.output import check_writable
from askback.cli.preparing import open_domain, trained_agent
from askback.cli.progress import note
from askback.errors import InputError
from askback.generate.ranking.sheet import BEST, WORST, write_sheet
from askback.learn.rating import entries_to_rate


def write_wordings(
    folder: Path | None, out: Path | None, language: str | None, replies: int, seed: int
) -> None:
    if out is not None:
        check_writable(out)
        if out.is_file() and out.stat().st_size:
            raise InputError(f"{out} exists, and may hold ratings; remove it, or name another file")
    agent = trained_agent(open_domain(folder), None)
    language = agent.start(language)[0].language
    entries = entries_to_rate(agent, language, replies, seed)
    if not entries:
        raise InputError("there is nothing to rate: each of this agent's replies has one wording")
    if out is None:
        write_sheet(sys.stdout, entries)
        return
    try:  # Without the byte order mark, Excel garbles accents.
        with out.open("w", encoding="utf-8-sig", newline="") as file:
            write_sheet(file, entries)
    except OSError as error:
        raise InputError(f"cannot write {out}: {error.strerror}") from None
    count = len({entry.reply for entry in entries})
    note(
        f"Wrote {len(entries)} wordings of {count} {'reply' if count == 1 else 'replies'} to {out}."
    )
    note(
        f"Rate them from {WORST} (worst) to {BEST} (best), and put the file in the agent's folder."
    )
    setting = f"generation: {{method: planner, ratings: {{{language}: {out.name}}}}}"
    note(f"Then, in agent.yaml: {setting}")
