"""Keep private values out of the log, whichever code writes to it.

An exception's message may quote anything, so only its class and its frames are logged.
"""

import logging
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from askback.agent.veiling import HIDDEN

_wanted: dict[object, Callable[[], bool]] = {}


@contextmanager
def discreet_logs(wanted: Callable[[], bool]) -> Iterator[None]:
    """`wanted` is asked each time, since a reload may bring private slots."""
    _install()
    _wanted[token := object()] = wanted
    try:
        yield
    finally:
        del _wanted[token]


@cache
def _install() -> None:
    make = logging.getLogRecordFactory()

    def make_discreetly(*args: Any, **options: Any) -> logging.LogRecord:
        record = make(*args, **options)
        if any(wanted() for wanted in list(_wanted.values())):
            _hush(record)
        return record

    logging.setLogRecordFactory(make_discreetly)


def _hush(record: logging.LogRecord) -> None:
    chain = _chain(record.exc_info[1] if record.exc_info else None)
    if not chain:
        return
    try:
        message = record.getMessage()
    except (TypeError, ValueError):  # The logging module would print its arguments.
        message = str(record.msg)
    for each in chain:
        for quoted in filter(None, (repr(each), str(each))):
            message = message.replace(quoted, HIDDEN)
    record.msg, record.args = message, ()
    record.exc_info, record.exc_text = None, "\n".join(map(_frames, reversed(chain)))


def _chain(failure: BaseException | None) -> list[BaseException]:
    chain: list[BaseException] = []
    while failure is not None and failure not in chain:
        chain.append(failure)
        failure = failure.__cause__ or failure.__context__
    return chain


def _frames(failure: BaseException) -> str:
    frames = "".join(traceback.format_tb(failure.__traceback__))
    return f"Traceback (most recent call last):\n{frames}{type(failure).__name__}: {HIDDEN}"
