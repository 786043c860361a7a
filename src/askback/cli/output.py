"""Make sure that a command's output has somewhere to go."""

import tempfile
from pathlib import Path

from askback.errors import InputError


def check_writable(path: Path) -> None:
    """So that a wrong path does not wait for the work."""
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    try:
        if not path.exists() or path.is_file():
            tempfile.TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {path}: {error.strerror}") from None
