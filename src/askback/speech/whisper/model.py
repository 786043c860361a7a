"""One utterance in front of a Whisper model: transcribe it, or score a sentence against it."""

import math
from pathlib import Path
from typing import NamedTuple

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from tokenizers import Tokenizer

from askback.errors import SpeechError
from askback.speech.interface import RATE, Samples

MAX_SECONDS = 30  # All that the model can take in.
# Whisper pads to 30 s, and most of its time goes on that. Under this it starts to babble.
_WINDOW, _PADDING = 8 * RATE, 4 * RATE
_TOKENS_A_SECOND, _SPARE_TOKENS = 9, 8
_MAX_TOKENS = 220  # Of a prompt, and of a transcript.


class Transcript(NamedTuple):
    text: str
    score: float  # The log of its probability.


class Whisper:
    """Safe to share between threads."""

    def __init__(self, folder: Path, threads: int) -> None:
        try:
            self.network = ctranslate2.models.Whisper(
                str(folder), compute_type="int8", intra_threads=threads
            )
            self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # The tokenizer raises nothing narrower.
            raise SpeechError(f"the Whisper model in {folder} is damaged: {error}") from None
        self.features = FeatureExtractor(self.network.n_mels)

    def tokens(self, text: str) -> list[int]:
        # The data's names are text, even one that is spelt as a control token.
        return list(self.tokenizer.encode(f" {text}".replace("<|", "<"), None, False, False).ids)

    def marks(self, *names: str) -> list[int]:
        marks = [self.tokenizer.token_to_id(f"<|{name}|>") for name in names]
        if None in marks:
            raise SpeechError(f"this Whisper model does not know {names[marks.index(None)]!r}")
        return [mark for mark in marks if mark is not None]


class Utterance:
    def __init__(self, whisper: Whisper, speech: Samples, language: str) -> None:
        self._whisper, self.seconds = whisper, len(speech) / RATE
        self._task = whisper.marks("startoftranscript")
        if whisper.network.is_multilingual:
            self._task += whisper.marks(language, "transcribe")
        elif language != "en":
            raise SpeechError(f"this Whisper model knows only English, not {language!r}")
        size = min(max(_WINDOW, len(speech) + _PADDING), MAX_SECONDS * RATE)
        mel = whisper.features(np.pad(speech, (0, size - len(speech))), padding=0)
        view = ctranslate2.StorageView.from_array(np.ascontiguousarray(mel[None]))
        self._encoded = whisper.network.encode(view)

    def transcribe(self, prompt: str, count: int) -> list[Transcript]:
        start = self._start(prompt) + self._whisper.marks("notimestamps")
        longest = min(int(_TOKENS_A_SECOND * self.seconds) + _SPARE_TOKENS, _MAX_TOKENS)
        (found,) = self._whisper.network.generate(
            self._encoded,
            [start],
            beam_size=count,
            num_hypotheses=count,
            length_penalty=0,
            # It generates at most half of this, and no more than the prompt leaves.
            max_length=longest + max(longest, len(start)),
            return_scores=True,
        )
        texts = (self._whisper.tokenizer.decode(ids).strip() for ids in found.sequences_ids)
        return list(map(Transcript, texts, found.scores))

    def score(self, prompt: str, sentence: str) -> float:
        """The log of its probability. Its full stop stands for the end of the speech."""
        tokens = self._whisper.tokens(sentence)[:_MAX_TOKENS]
        frames = 4  # Only the probabilities are wanted, so it aligns next to nothing.
        (aligned,) = self._whisper.network.align(
            self._encoded, self._start(prompt), [tokens], frames, median_filter_width=1
        )
        return sum(math.log(max(p, 1e-9)) for p in aligned.text_token_probs)

    def _start(self, prompt: str) -> list[int]:
        if not prompt:
            return self._task
        words = self._whisper.tokens(prompt)[-_MAX_TOKENS:]
        return [*self._whisper.marks("startofprev"), *words, *self._task]
