"""A channel's own sentences, and which part of a recap a caller must hear."""

import re
from typing import Any

from askback.acts import Kind
from askback.agent.state import State
from askback.domain.domain import Domain
from askback.language.language import load_language

_CLOSING = re.compile(r"(.*)[.!?…] [^.!?]+\?[^?]*\Z", re.DOTALL)


def prompts_of(language: str) -> dict[str, Any]:
    return load_language(language).data("prompts")


def channel_says(language: str, key: str, /, **values: str) -> str:
    return str(prompts_of(language)["channel"][key]).format(**values)


def is_recap(state: State) -> bool:
    return any(act.kind is Kind.RECAP for act in state.acts)


def values_end(domain: Domain, state: State) -> int:
    """Where in a recap's text the last value ends. Only fixed words follow."""
    own = domain.prompts.get(state.language, {})
    if not any(key.partition(".")[0] == "recap" for key in own):
        # However it is worded, its last question is a sentence without values.
        found = _CLOSING.match(state.text)
        return len(found[1]) if found else len(state.text)
    say = prompts_of(state.language)["say"]
    text = state.text.removesuffix(say["hint"]["yes_or_no"]).rstrip()
    wordings = [*say["recap"].values(), *(own[k] for k in own if k.partition(".")[0] == "recap")]
    closings = (wording.rpartition("}")[2].strip() for wording in wordings if "}" in wording)
    return len(text) - max((len(end) for end in closings if text.endswith(end)), default=0)
