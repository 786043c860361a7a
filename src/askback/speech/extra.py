"""Say what to install, before anything imports it."""

from importlib.util import find_spec

from askback.errors import SpeechError

AUDIO = ("soundfile", "soxr")


def require_extra(*modules: str) -> None:
    """Audio files can be read and written, and these modules imported."""
    if missing := [name for name in (*AUDIO, *modules) if find_spec(name) is None]:
        raise SpeechError(f"speech needs {missing[0]}: pip install 'askback[speech]'")
