"""What PocketSphinx needs to know of a language, beyond the language's own files."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def table(language: str, name: str) -> dict[str, str]:
    """Empty for a language that has no file here."""
    path = Path(__file__).with_name(f"{language}.toml")
    return tomllib.loads(path.read_text(encoding="utf-8"))[name] if path.is_file() else {}
