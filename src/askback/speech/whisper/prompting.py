"""The text that Whisper is told came just before: it then favours those words and spellings."""

from collections.abc import Callable

from askback.agent.expecting import Expectation
from askback.language.language import load_language

_NAME_TOKENS = 130
_LIKELIEST = 4  # Of a list that does not fit. More would draw other names towards them.


def prompt_for(expected: Expectation, tokens: Callable[[str], list[int]]) -> str:
    """Names, then how callers answer such a question."""
    names = expected.names[:_NAME_TOKENS]
    if expected.asked and not expected.asked.catalog:
        names = ()
    elif len(tokens(", ".join(names))) > _NAME_TOKENS:
        names = names[:_LIKELIEST]
    examples = load_language(expected.language).data("listening")["examples"]
    slot = expected.asked
    topics = (slot.role, slot.type) if slot else (expected.mood.name.lower(),)
    example = next((examples[topic] for topic in topics if topic in examples), "")
    lists = (f"{', '.join(words)}." for words in (names, expected.phrases) if words)
    return " ".join((*lists, example)).strip()
