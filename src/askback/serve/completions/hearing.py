"""Compare the reply that a state holds with what the history says was spoken."""

import unicodedata
from collections.abc import Sequence

from askback.agent.state import State
from askback.domain.domain import Domain
from askback.serve.wording import channel_says, is_recap, values_end

_LAST_MESSAGES = 20  # A client may store a reply a sentence at a time.


def letters(text: str) -> str:
    """Clients rebuild a reply from its spoken words, with other spaces, case and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def letters_heard(state: State, replies: Sequence[str]) -> int:
    """How much of the state's reply was the last thing spoken; 0 if that was something else."""
    meant, spoken = letters(state.text), ""
    notices = [letters(channel_says(state.language, key)) for key in ("again", "midnight")]
    for reply in reversed(replies[-_LAST_MESSAGES:]):
        spoken = letters(reply) + spoken
        if spoken.endswith(meant):
            return len(meant)
        for rest in (spoken, *map(spoken.removeprefix, notices)):
            if rest and meant.startswith(rest):
                return len(rest)
    return 0


def was_heard(domain: Domain, state: State, replies: Sequence[str]) -> bool:
    """A caller may cut in on any reply, but on a recap only once its values are out."""
    needed = len(letters(state.text[: values_end(domain, state)])) if is_recap(state) else 0
    return letters_heard(state, replies) >= max(needed, 1)
