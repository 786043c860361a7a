"""A language is a folder of data files beside this module."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from askback.errors import LanguageError

_ROOT = Path(__file__).parent


@dataclass(frozen=True)
class Language:
    code: str
    folder: Path

    def data(self, name: str) -> dict[str, Any]:
        """The contents of `name.toml` in the language's folder. Do not change them."""
        return _read(self.folder / f"{name}.toml")


def language_codes() -> list[str]:
    return sorted(path.parent.name for path in _ROOT.glob("*/__init__.py"))


@cache
def load_language(code: str) -> Language:
    if code not in language_codes():
        raise LanguageError(f"no language {code!r}; choose from {', '.join(language_codes())}")
    return Language(code, _ROOT / code)


@cache
def _read(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))
