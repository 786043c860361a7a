"""Replies from a statistical method: its best draft that passes the check, or else the template."""

import logging
import re
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from askback.acts import format_acts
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
        template = text_of(sentences)
        if all(sentence.fixed for sentence in sentences):
            return Worded(template)
        asked, stale = _last_question(previous), []
        for text in self._faithful(sentences, template, message):
            if not _repeats(text, previous, asked):
                return Worded(text)
            stale.append(Worded(text))
        fallback = Worded(template, is_fallback=True)
        if not _repeats(template, previous, asked):
            return fallback
        for worded in (*stale, fallback):
            if worded.text != previous:
                return worded
        # There is no other way to put it.
        return fallback._replace(text=f"{text_of(self._content.once_more())} {template}")

    def _faithful(self, sentences: Sentences, template: str, message: Message) -> Iterator[str]:
        # Not the conversation's id: a replay of the same turns must find the same words.
        seed = zlib.crc32(ascii((self._seed, message.turn, format_acts(message.acts))).encode())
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


def _repeats(text: str, previous: str, asked: str | None) -> bool:
    return text == previous or (asked is not None and asked == _last_question(text))
