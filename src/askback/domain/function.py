"""Import the user's function, and call it so that a failure is never taken for success."""

import importlib.util
import inspect
import logging
import sys
import threading
import traceback
import zlib
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from queue import Empty, SimpleQueue
from types import ModuleType
from typing import Any

from askback.domain.effect import Done, Effect, Outcome, Rejected, Unknown
from askback.domain.scrub import describe_failure, scrub
from askback.domain.table.grid import clean
from askback.domain.text import suggest
from askback.errors import DomainError

MAX_ALTERNATIVES = 10

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Runner:
    function: Callable[[Effect], object]
    deadline: float  # In seconds.
    slots: Collection[str]  # Those that a rejection may ask for again.
    public: Collection[str] = ()  # The values of any other slot are kept out of the log.

    def __call__(self, effect: Effect) -> Outcome:
        outcomes: SimpleQueue[Outcome] = SimpleQueue()
        # A daemon, so that a function that hangs cannot keep the process from ending.
        threading.Thread(target=lambda: outcomes.put(self._attempt(effect)), daemon=True).start()
        try:
            return outcomes.get(timeout=self.deadline)
        except Empty:
            return _unknown(effect, f"no answer within {self.deadline:g} s")

    def _attempt(self, effect: Effect) -> Outcome:
        private = [value for slot, value in effect.values.items() if slot not in self.public]
        try:
            result = awaited(self.function(effect))
            if isinstance(result, Rejected):
                return self._checked(result, effect)
        except BaseException as failure:  # Even sys.exit() must not pass for a timeout.
            if private:
                return _unknown(effect, describe_failure(failure, private))
            return _unknown(effect, f"{type(failure).__name__}: {failure}", failure)
        match result:
            case None | str():
                return Done(result or None)
            case Done(reference):
                return Done(None if reference is None else str(reference))
            case Unknown(cause):
                return _unknown(effect, scrub(str(cause), private))
        wanted = "Done, Rejected, text or None"
        return _unknown(effect, f"returned {type(result).__name__}, not {wanted}")

    def _checked(self, rejected: Rejected, effect: Effect) -> Rejected:
        """With alternatives as text; none that is private, repeated or the rejected value."""
        slot = rejected.slot if rejected.slot in self.slots else None
        given: object = rejected.alternatives
        if slot not in self.public:
            if given:
                _log.warning("%s: `alternatives` need a `slot` that is not private", effect.task)
            return Rejected(str(rejected.reason), slot)
        many = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        cells = (clean(each) for each in islice(many, MAX_ALTERNATIVES))
        texts = dict.fromkeys(str(cell) for cell in cells if cell is not None)
        others = tuple(text for text in texts if text != effect.values.get(slot or ""))
        return Rejected(str(rejected.reason), slot, others)


def awaited(result: object) -> object:
    """What a function gave, whether or not it is `async`."""
    if not inspect.iscoroutine(result):
        return result
    import asyncio

    return asyncio.run(result)


def _unknown(effect: Effect, cause: str, failure: BaseException | None = None) -> Unknown:
    _log.error("%s (key %s) is unconfirmed: %s", effect.task, effect.key, cause, exc_info=failure)
    return Unknown(cause)


def import_function(
    folder: Path, reference: str, modules: dict[Path, ModuleType], argument: str = "effect"
) -> Callable[[Any], object]:
    """The function named by `file.py:name`. Tasks that share `modules` share a file's globals."""
    file, _, name = (part.strip() for part in reference.rpartition(":"))
    if not file.endswith(".py") or not name.isidentifier():
        raise DomainError(f"write the function as file.py:name, not {reference!r}")
    path = (folder / file).resolve()
    if not path.is_file():
        beside = sorted(other.name for other in folder.glob("*.py"))
        raise DomainError(f"no file {file!r} in {folder}; {suggest(file, beside)}")
    if path not in modules:
        modules[path] = _import(path)
    functions = {key: value for key, value in vars(modules[path]).items() if callable(value)}
    if name not in functions:
        own = [key for key, value in functions.items() if inspect.isfunction(value)]
        raise DomainError(f"{file} has no function {name!r}; {suggest(name, own)}")
    function: Callable[[Any], object] = functions[name]
    try:
        inspect.signature(function, follow_wrapped=False).bind(None)
    except (TypeError, ValueError):
        raise DomainError(f"{reference} should take one argument: def {name}({argument})") from None
    return function


def _import(path: Path) -> ModuleType:
    name = f"askback_function_{zlib.crc32(bytes(path)):08x}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # Last, so that its neighbours hide no library.
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as failure:
        frames = traceback.extract_tb(failure.__traceback__)
        lines = [f":{frame.lineno}" for frame in frames if frame.filename == str(path)]
        cause = f"{type(failure).__name__}: {failure}"
        raise DomainError(f"cannot import {path}{''.join(lines[-1:])}: {cause}") from None
    return module
