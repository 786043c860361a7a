"""Piper as a synthesiser, with its voices from a file or from the model hub."""

import json
import re
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np

from askback.errors import SpeechError
from askback.speech.interface import Clip

_REPOSITORY = "rhasspy/piper-voices"
_NAME = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)")
_PATIENCE = 3  # Seconds to wait for the hub's first answer.
_PAUSE = 0.2  # Seconds after a sentence; Piper leaves hardly any.


class Piper:
    def __init__(self, model: Path, threads: int = 0) -> None:
        import onnxruntime
        from piper import PiperConfig, PiperVoice

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # Idle threads would otherwise keep the processor from the recogniser.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
            session = onnxruntime.InferenceSession(str(model), options, ["CPUExecutionProvider"])
            self._voice = PiperVoice(session=session, config=config)
            self("a")  # The first run is slow, and shows whether the model is a voice.
        except Exception as error:  # Each library has its own error for a damaged file.
            raise SpeechError(f"{model} is damaged or not a Piper voice: {error!r:.200}") from None

    def __call__(self, text: str) -> Clip:
        parts = [chunk.audio_float_array for chunk in self._voice.synthesize(text)]
        rate = self._voice.config.sample_rate
        pause = np.zeros(int(_PAUSE * rate) if text.endswith((".", "?", "!")) else 0, np.float32)
        return Clip(np.concatenate([*parts, pause]), rate)


def model_file(name: str, beside: Path = Path()) -> Path:
    """The .onnx file of a voice, which has its settings beside it."""
    if name.endswith(".onnx"):
        model = beside / Path(name).expanduser()
        for part in model, Path(f"{model}.json"):
            if not part.is_file():
                raise SpeechError(
                    f"there is no {part}; a Piper voice is NAME.onnx and NAME.onnx.json"
                )
        return model
    if not (parts := _NAME.fullmatch(name)):
        choices = "a Piper voice such as en_US-john-medium, an .onnx file, espeak or espeak:VOICE"
        raise SpeechError(f"there is no voice {name!r}; choose {choices}")
    locale, family, speaker, quality = parts.groups()
    return _fetched(name, f"{family}/{locale}/{speaker}/{quality}/{name}.onnx")


def _fetched(name: str, path: str) -> Path:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    def download(local: bool) -> Path:
        hf_hub_download(_REPOSITORY, f"{path}.json", local_files_only=local)
        return Path(hf_hub_download(_REPOSITORY, path, local_files_only=local))

    with suppress(OSError, ValueError):
        return download(local=True)
    try:
        # Unlike a download, this does not try again and again.
        get_hf_file_metadata(hf_hub_url(_REPOSITORY, path), timeout=_PATIENCE)
        print(f"Fetching the voice {name}. That happens once.", file=sys.stderr)
        return download(local=False)
    except Exception as error:  # The hub's errors have no common base.
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"HTTP {status}" if status else str(error).partition("\n")[0] or repr(error)
        raise SpeechError(
            f"cannot fetch the voice {name} from {_REPOSITORY} ({cause:.80})"
        ) from None
