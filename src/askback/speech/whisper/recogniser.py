"""Whisper, gated by voice activity and prompted with what the state expects."""

import math
from pathlib import Path

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from tokenizers import Tokenizer

from askback.acts import Hypothesis
from askback.agent.expecting import Expectation
from askback.speech.activity import speech_in
from askback.speech.interface import RATE, Samples
from askback.speech.whisper.fetching import converted_model


class WhisperRecogniser:
    def __init__(self, model: str | None = None, beside: Path = Path(), threads: int = 0) -> None:
        folder = converted_model(model or "base", beside)
        self._model = ctranslate2.models.Whisper(
            str(folder), compute_type="int8", intra_threads=threads
        )
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._features = FeatureExtractor(self._model.n_mels)

    def recognise(self, samples: Samples, expected: Expectation) -> list[Hypothesis]:
        if (speech := speech_in(samples)) is None:
            return []
        padded = np.pad(speech[: 30 * RATE], (0, max(8 * RATE - len(speech), 0)))
        mel = np.ascontiguousarray(self._features(padded, padding=0)[None])
        prompt = " " + ", ".join((*expected.phrases, *expected.names)) + "."
        names = self._tokenizer.encode(prompt, add_special_tokens=False).ids[:130]
        marks = (
            "startofprev",
            "startoftranscript",
            expected.language,
            "transcribe",
            "notimestamps",
        )
        first, *rest = (self._tokenizer.token_to_id(f"<|{mark}|>") for mark in marks)
        start = [first, *names, *rest]
        (result,) = self._model.generate(
            ctranslate2.StorageView.from_array(mel),
            [start],
            beam_size=1,
            max_length=max(len(start) + 40, 80),
            return_scores=True,
        )
        text = self._tokenizer.decode(result.sequences_ids[0]).strip()
        return [Hypothesis(text, math.exp(result.scores[0]))]
