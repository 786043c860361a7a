"""The baseline: Whisper as faster-whisper offers it, knowing nothing of the dialogue."""

from faster_whisper import WhisperModel

from askback.acts import Hypothesis
from askback.agent.expecting import Expectation
from askback.errors import SpeechError
from askback.speech.interface import Samples
from askback.speech.whisper.fetching import converted_model


class PlainWhisper:
    """Default settings but for the language, no prompt, and one transcript with no score."""

    def __init__(self, model: str = "base", threads: int = 0) -> None:
        folder = str(converted_model(model))
        self._model = WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=threads)
        # Taken for an English-only model, it would get the wrong prompt and write nonsense.
        if not self._model.model.is_multilingual:
            raise SpeechError(
                f"{folder} is not read as multilingual; delete it to convert it again"
            )

    def recognise(self, samples: Samples, expected: Expectation) -> list[Hypothesis]:
        segments, _ = self._model.transcribe(samples, language=expected.language)
        text = "".join(segment.text for segment in segments).strip()
        return [Hypothesis(text)] if text else []
