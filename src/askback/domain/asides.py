"""Fixed answers and urgent exits: phrases of a caller's, and the text approved for each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from askback.domain.catalog import ANY_LANGUAGE
from askback.domain.model import Words
from askback.domain.schema import AsideSpec
from askback.domain.words import given_words
from askback.domain.yamlfile import Document
from askback.language.tokens import tokenize

HANDOVER = "handover"  # The task of the effect that tells of a hand-over.
MAX_PHRASES = 2000  # In `answers`, and again in `urgent`.
MAX_WORDS = 30  # In a phrase.


@dataclass(frozen=True, slots=True)
class Approved:
    when: Words
    say: Mapping[str, str]  # In each of the agent's languages.


def build_approved(
    document: Document, key: str, specs: Mapping[str, AsideSpec], languages: Sequence[str]
) -> dict[str, Approved]:
    count = sum(len(phrases) for spec in specs.values() for phrases in spec.when.values())
    if count > MAX_PHRASES:
        raise document.error(f"`{key}` has {count} phrases; the limit is {MAX_PHRASES}", key)
    return {name: _approved(document, (key, name), spec, languages) for name, spec in specs.items()}


def _approved(
    document: Document, at: tuple[str, str], spec: AsideSpec, languages: Sequence[str]
) -> Approved:
    when = given_words(spec.when, languages)
    say = {code: spec.say.get(code) or spec.say.get(ANY_LANGUAGE, "") for code in languages}
    for code in languages:
        if code not in when:
            raise document.error(f"add phrases that a caller might say in {code!r}", *at, "when")
        if not say[code]:
            raise document.error(f"add the text to say in {code!r}", *at, "say")
        for phrase in when[code]:
            if not 0 < len(tokenize(phrase)) <= MAX_WORDS:
                message = f"{phrase!r:.60} should have from 1 to {MAX_WORDS} words"
                raise document.error(message, *at, "when")
    return Approved(when, say)
