"""Find a Whisper model: in a folder, in the cache, or on the model hub."""

import hashlib
import re
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from askback.cache import cache_root
from askback.errors import SpeechError
from askback.speech.whisper.conversion import PUBLISHED, convert

SIZES = ("tiny", "base", "small", "medium", "large-v3", "large-v3-turbo")
_CONVERTED = ("model.bin", "tokenizer.json")
_REPOSITORY = re.compile(r"[\w][\w.-]*/[\w][\w.-]*", re.ASCII)


def converted_model(name: str, beside: Path = Path()) -> Path:
    """`name` is one of SIZES, a folder (from `beside`), or a repository of the hub."""
    folder = beside / Path(name).expanduser()
    if name not in SIZES and folder.is_dir():
        if all((folder / part).is_file() for part in _CONVERTED):
            return folder
        if missing := [part for part in PUBLISHED if not (folder / part).is_file()]:
            wanted = f"{' and '.join(_CONVERTED)}, or {', '.join(PUBLISHED)}"
            raise SpeechError(f"{folder} has no {missing[0]}; a Whisper model is {wanted}")
        weights = (folder / PUBLISHED[-1]).stat()
        version = f"{folder.resolve()} {weights.st_size} {weights.st_mtime_ns}"
        return _cached(hashlib.sha256(version.encode()).hexdigest()[:16], name, folder)
    repository = f"openai/whisper-{name}" if name in SIZES else name
    if not _REPOSITORY.fullmatch(repository):
        choices = f"{', '.join(SIZES)}, a folder, or a repository such as openai/whisper-base"
        raise SpeechError(f"there is no Whisper model or folder {name!r}; choose {choices}")
    return _cached(repository.replace("/", "--"), repository, None)


def _cached(key: str, name: str, source: Path | None) -> Path:
    target = cache_root() / "whisper-int8" / key
    if target.is_dir():
        return target
    source = source or _download(name)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            draft = Path(scratch, key)
            draft.mkdir()
            convert(source, draft)
            with suppress(OSError):  # Another process was first.
                draft.rename(target)
    except OSError as error:
        raise SpeechError(f"cannot write {target}: {error.strerror}") from None
    except Exception as error:  # Each library has its own error for a damaged file.
        raise SpeechError(f"{name} is damaged or not a Whisper model: {error!r:.200}") from None
    return target


def _download(repository: str) -> Path:
    from huggingface_hub import hf_hub_download

    print(f"Fetching the speech model {repository}. That happens once.", file=sys.stderr)
    try:
        return [Path(hf_hub_download(repository, part)) for part in PUBLISHED][-1].parent
    except Exception as error:  # The hub's errors have no common base.
        cause = str(error).partition("\n")[0] or type(error).__name__
        remedy = "without a connection, name a folder that holds the model"
        raise SpeechError(f"cannot fetch {repository} ({cause:.200}); {remedy}") from None
