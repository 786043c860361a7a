"""Find a class that the user names as `module:Class`, and say where their code fails."""

import importlib
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from askback.domain.text import suggest
from askback.errors import InputError

_CONTRACTS = {"recognise": ("samples, expected", "speech")}


def is_reference(name: str) -> bool:
    return ":" in name


def find_class(reference: str, method: str, beside: Path = Path()) -> type:
    """The module is an installed one, one in `beside`, or a path from there that ends in `.py`."""
    name, _, wanted = (part.strip() for part in reference.rpartition(":"))
    folder = beside.resolve()
    if name.endswith(".py"):
        if not (path := beside / name).is_file():
            raise InputError(f"there is no file {name!r}, for {reference}")
        folder, name = path.resolve().parent, path.stem
    if not name or name.startswith(".") or not wanted.isidentifier():
        raise InputError(f"write a class as module:Class, not {reference!r}")
    if str(folder) not in sys.path:
        sys.path.append(str(folder))  # Last, so that its files hide no library.
    importlib.invalidate_caches()
    module = run_theirs(f"importing {name}", importlib.import_module, name)
    classes = {key: value for key, value in vars(module).items() if isinstance(value, type)}
    if wanted not in classes:
        where = getattr(module, "__file__", None) or name
        remedy = suggest(wanted, classes) if classes else "it has none"
        raise InputError(f"{where} has no class {wanted!r}; {remedy}")
    require_method(classes[wanted], method)
    return classes[wanted]


def require_method(owner: object, method: str) -> None:
    if not callable(getattr(owner, method, None)):
        name = getattr(owner, "__name__", type(owner).__name__)
        arguments, page = _CONTRACTS.get(method, ("turn", "research"))
        raise InputError(f"{name} needs a method {method}(self, {arguments}); see docs/{page}.md")


def run_theirs(doing: str, function: Callable[..., Any], *arguments: object) -> Any:
    """Call the user's code. A failure names the lines of theirs that led to it."""
    try:
        return function(*arguments)
    except (Exception, SystemExit) as failure:
        frames = traceback.extract_tb(failure.__traceback__)[1:]
        theirs = [frame for frame in frames if "importlib" not in frame.filename]
        lines = "".join(f"\n  {f.filename}:{f.lineno}: {f.line}" for f in theirs[:8])
        raise InputError(f"{doing} failed: {type(failure).__name__}: {failure}{lines}") from failure
