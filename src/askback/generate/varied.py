"""Replies from a statistical method: its best draft that passes the check, or else the template."""

import logging
import re
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from askback.domain.domain import Domain
from askback.generate.content import Content
from askback.generate.faithful import Checker, is_short_enough
from askback.generate.filling import fill
from askback.generate.message import Message
from askback.generate.sentence import Drafter, Sentences, Turn, text_of

MAX_DRAFTS = 16  # Tried for one reply.

_QUESTION = re.compile(r"(?:\A|(?<=[.!?] ))(?:(?![.!?] ).)*\?")
_log = logging.getLogger(__name__)


class Worded(NamedTuple):
    text: str
    is_fallback: bool = False  # The method was asked, and none of its drafts could be spoken.


class Varied:
    """Holds no conversation. The same seed and message give the same words."""

    def __init__(self, domain: Domain, language: str, drafter: Drafter, seed: int) -> None:
        self._content, self._checker = Content(domain, language), Checker(domain, language)
        self._drafter, self._seed = drafter, seed

    def say(self, message: Message) -> str:
        return self.word(message).text

    def word(self, message: Message) -> Worded:
        sentences, previous = self._content.of(message), message.previous_text
        if all(sentence.fixed for sentence in sentences):
            return Worded(text_of(sentences))
        asked, stale = _last_question(previous), []
        for worded in self._wordings(sentences, message):
            if worded.text != previous and (not asked or asked != _last_question(worded.text)):
                return worded
            stale.append(worded)
        # There is no other way to put the question, but the reply as a whole can still differ.
        again = stale[0]._replace(text=f"{text_of(self._content.once_more())} {previous}")
        return next((worded for worded in stale if worded.text != previous), again)

    def _wordings(self, sentences: Sentences, message: Message) -> Iterator[Worded]:
        yield from self._with_fallback(sentences, message)
        if not message.dictation and (other := self._content.rephrased(message)) != sentences:
            yield from self._with_fallback(other, message)

    def _with_fallback(self, sentences: Sentences, message: Message) -> Iterator[Worded]:
        template = text_of(sentences)
        yield from map(Worded, self._faithful(sentences, template, message))
        yield Worded(template, is_fallback=True)

    def _faithful(self, sentences: Sentences, template: str, message: Message) -> Iterator[str]:
        # A replay of the same turns must find the same words. It has another conversation id,
        # and after midnight even other acts for the same "tomorrow".
        seed = zlib.crc32(ascii((self._seed, message.turn, template)).encode())
        turn = Turn(seed, message.attempt, message.previous_text)
        try:
            for draft in map(tuple, islice(self._drafter.draft(sentences, turn), MAX_DRAFTS)):
                if self._checker.fault(draft, sentences) is None:
                    if is_short_enough(text := fill(draft, sentences), template):
                        yield text
        except Exception as error:  # No wording is worth a call. The error may quote a caller.
            _log.warning("wording a reply failed (%s); using the template", type(error).__name__)


def _last_question(text: str) -> str | None:
    questions: list[str] = _QUESTION.findall(text)
    return questions[-1] if questions else None
