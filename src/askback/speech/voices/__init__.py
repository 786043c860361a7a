"""Speech out: Piper where it is installed, else espeak-ng. Both are GPL, so both are optional."""

import sys
from importlib.util import find_spec
from pathlib import Path

from askback.errors import SpeechError
from askback.language.language import Language, load_language
from askback.speech.interface import Voice
from askback.speech.voices.espeak import Espeak, espeak_program
from askback.speech.voices.piper import Piper, default_name, model_file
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
    return Reader(synthesiser, spoken)


def _named(language: Language, name: str, beside: Path, threads: int) -> Synthesiser:
    engine, _, variety = name.partition(":")
    if engine in ("espeak", "espeak-ng"):
        if not (program := espeak_program()):
            raise SpeechError(f"for the voice {name}, {_GET_ESPEAK}")
        return Espeak(program, variety or language.code)
    if not find_spec("piper"):
        raise SpeechError(f"the voice {name!r} needs Piper: {_GET_PIPER}; or choose espeak")
    return Piper(model_file(name, beside), threads)


def _default(language: Language, threads: int) -> Synthesiser:
    program, name, has_piper = espeak_program(), default_name(language), find_spec("piper")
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
    return Espeak(program, language.code)
