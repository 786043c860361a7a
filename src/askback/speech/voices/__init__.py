"""Speech out: Piper where it is installed, else espeak-ng. Both are GPL, so both are optional."""

import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from askback.errors import SpeechError
from askback.language.language import Language, load_language
from askback.speech.interface import Voice
from askback.speech.voices.espeak import Espeak, espeak_program
from askback.speech.voices.piper import Piper, model_file
from askback.speech.voices.reading import Reader, Synthesiser

_GET_PIPER = "pip install 'askback[piper]'"
_GET_ESPEAK = "install the program espeak-ng (apt install espeak-ng, or brew install espeak-ng)"


def open_voice(
    language: str, name: str | None = None, beside: Path = Path(), threads: int = 0
) -> Voice:
    """`name` is a Piper voice, an .onnx file (from `beside`), `espeak` or `espeak:VOICE`.

    `threads` limits Piper's; 0 leaves that to it.
    """
    spoken = load_language(language)
    synthesiser = _named(spoken, name, beside, threads) if name else _default(spoken, threads)
    # espeak-ng is quick enough to say any clause whole.
    breaks = _listed(spoken).get("breaks", ()) if isinstance(synthesiser, Piper) else ()
    return Reader(synthesiser, spoken, breaks)


def caller_voices(language: str, threads: int = 0) -> dict[str, Voice]:
    """The default voice, and those others for simulated callers that espeak-ng can supply."""
    others = _listed(load_language(language)).get("callers", ()) if espeak_program() else ()
    default = open_voice(language, threads=threads)
    return {"default": default} | {name: open_voice(language, name) for name in others}


def _listed(language: Language) -> dict[str, Any]:
    listed: dict[str, Any] = language.optional_data("aloud").get("voices", {})
    return listed


def _named(language: Language, name: str, beside: Path, threads: int) -> Synthesiser:
    engine, _, variety = name.partition(":")
    if engine in ("espeak", "espeak-ng"):
        if not (program := espeak_program()):
            raise SpeechError(f"for the voice {name}, {_GET_ESPEAK}")
        return Espeak(program, variety or _listed(language).get("espeak", language.code))
    if not find_spec("piper"):
        raise SpeechError(f"the voice {name!r} needs Piper: {_GET_PIPER}; or choose espeak")
    return Piper(model_file(name, beside), threads)


def _default(language: Language, threads: int) -> Synthesiser:
    program, name, has_piper = espeak_program(), _listed(language).get("piper"), find_spec("piper")
    if name and has_piper:
        try:
            return Piper(model_file(name), threads)
        except SpeechError as error:
            if not program:
                raise SpeechError(f"{error}; or {_GET_ESPEAK}") from None
            print(f"Speaking with espeak-ng: {error}.", file=sys.stderr)
    if not program:
        piper = f"name a Piper voice for {language.code!r}" if has_piper else _GET_PIPER
        raise SpeechError(f"there is no voice to speak with: {piper}, or {_GET_ESPEAK}")
    return _named(language, "espeak", Path(), threads)
