"""Find a request to speak another of the agent's languages."""

from typing import NamedTuple

from askback.domain.domain import Domain
from askback.language.language import load_language
from askback.language.tokens import Token, tokenize
from askback.understand.asides.terms import Words, listed, text_of


class Switch(NamedTuple):
    language: str
    rest: str


class LanguageFinder:
    """The request may be in any of them, so all their words are pooled."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        languages = [load_language(code) for code in domain.languages]
        self._names = {
            code: listed(languages, f"language.names.{code}") for code in domain.languages
        }
        self._speaking = listed(languages, "language.speaking")
        self._leading = listed(languages, "language.leading")
        self._trailing = listed(languages, "language.trailing")
        self._denials = listed(languages, "denial.words")
        self._joining = listed(languages, "words.joining")
        self._idle = listed(languages, "words.courtesy", "words.no", "words.yes")
        self._opening = listed(
            languages,
            *("language.speaking", "language.leading", "language.around"),
            *("words.courtesy", "denial.words"),
        )

    def find(self, text: str, current: str, dictating: bool) -> Switch | None:
        tokens = tokenize(text)
        words = tuple([token.word for token in tokens])
        named = [(span, code) for code, names in self._names.items() for span in names.spans(words)]
        wanted, used = None, set[int]()
        for (first, last), code in sorted(named):
            if (start := self._start(tokens, words, first)) is None:
                continue
            end = last
            while size := self._trailing.at(words, end):
                end += size
            before = words[start:first]
            speaks = self._speaking.found(before)
            closes = end > last or end == len(words) or tokens[end].pause
            if not closes and not (
                before and self._opening.at(words, end) and (speaks or self._is_led(before))
            ):
                continue  # "Spanish food".
            if not speaks and self._may_be_value(words[first:last], before, end > last, dictating):
                continue
            used.update(range(start, end))
            is_denied = self._denials.found(before) and not any(
                t.pause for t in tokens[start + 1 : first + 1]
            )
            if is_denied and code == current:  # "I don't speak English".
                others = [other for other in self._names if other != code]
                wanted = wanted or (others[0] if len(others) == 1 else None)
            else:
                wanted = wanted or current if is_denied and speaks else code
        if wanted is None:
            return None
        rest = [token for at, token in enumerate(tokens) if at not in used]
        return Switch(
            wanted, text_of(rest) if self._idle.without(tuple(t.word for t in rest)) else ""
        )

    def _start(self, tokens: list[Token], words: Words, start: int) -> int | None:
        """Where the request begins; None if its clause is of something else, such as a menu."""
        while not tokens[start].pause and (size := self._opening.before(words, start)):
            start -= size
        return start if not start or tokens[start].pause or self._joins(words, start) else None

    def _joins(self, words: Words, start: int) -> bool:
        """In "nurse and Spanish", "and" joins two values; before more words, two clauses."""
        size = self._joining.at(words, start)
        return bool(size and self._opening.at(words, start + size))

    def _is_led(self, before: Words) -> bool:
        return bool(self._leading.before(before, len(before)))

    def _may_be_value(self, name: Words, before: Words, polite: bool, dictating: bool) -> bool:
        """A cuisine, a course or a surname."""
        if dictating and not polite and not self._is_led(before):
            return True
        domain, text = self._domain.undictated, " ".join(name)
        slots = [slot for slot in domain.slots.values() if slot.catalog]
        is_listed = any(domain.catalog(slot.name).find(text) for slot in slots)
        return is_listed and not self._is_led(before)
