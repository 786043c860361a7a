"""The canonical values that marked words may have."""

from datetime import datetime
from functools import cache

from askback.domain.domain import Domain
from askback.domain.labelled import Span
from askback.domain.model import UNLISTED
from askback.language.background import Background
from askback.language.language import load_language
from askback.language.quantities import QuantityReader
from askback.language.tokens import tokenize


class Values:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._reader = cache(lambda code: QuantityReader(load_language(code)))

    def read(
        self, text: str, span: Span, given: str | None, language: str, now: datetime
    ) -> list[str]:
        """Likeliest first; none if the agent could not use the value."""
        start, end, slot, _ = span
        kind = self._domain.slots[slot].type
        exact = self._domain.canonical(slot, given or text[start:end])
        if kind not in UNLISTED or (given and exact):
            return [exact] if exact else []
        # The words around count: "before [five](depart)" is a window that ends then.
        readings = [(given, 0, len(given))] if given else [(text, start, end)]
        for words, first, last in (*readings, (text[start:end], 0, end - start)):
            low, high = len(tokenize(words[:first])), len(tokenize(words[:last]))
            mentions = self._reader(language).find(tokenize(words), now, Background(asked=kind))
            values = [
                value
                for mention in mentions
                if mention.kind == kind and mention.start < high and low < mention.end
                for candidate, _ in mention.candidates
                if (value := self._domain.canonical(slot, candidate))
            ]
            if values:
                return list(dict.fromkeys(values))
        return [exact] if exact else []
