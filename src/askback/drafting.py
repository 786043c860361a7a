"""Write a file so that a failed run leaves the earlier one whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from askback.errors import InputError


@contextmanager
def drafted(path: Path) -> Iterator[BinaryIO]:
    """Opens at once, so that a wrong path does not wait for the work."""
    # A pipe or a device is written directly: it must not be replaced by a file.
    direct = path.exists() and not path.is_file()
    target = path if direct else path.resolve()
    draft = target if direct else target.with_name(f"{target.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            yield file
        if not direct:
            draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        if not direct and draft.is_file():
            draft.unlink()
