"""Whisper, gated by voice activity, and guided by what the dialogue state expects."""

import math
from pathlib import Path

from askback.acts import Hypothesis
from askback.agent.expecting import Expectation
from askback.domain.model import SlotType
from askback.speech.activity import speech_in
from askback.speech.interface import RATE, Samples
from askback.speech.shortlist import name_sounds
from askback.speech.whisper.drafts import Drafts
from askback.speech.whisper.evidence import chances
from askback.speech.whisper.fetching import converted_model
from askback.speech.whisper.model import MAX_SECONDS, Utterance, Whisper
from askback.speech.whisper.prompting import prompt_for
from askback.speech.whisper.rescoring import Judge, choose_answer, settle_names
from askback.understand.sentences import Mood

DEFAULT_MODEL = "base"
_BEAMS = 8
_SHORT_SECONDS, _SHORT_WORDS = 1.6, 3  # The seconds include the margins around the speech.


class WhisperRecogniser:
    """Safe to share between threads. `threads` is for one utterance; 0 leaves it to the library."""

    def __init__(self, model: str | None = None, beside: Path = Path(), threads: int = 0) -> None:
        self._whisper = Whisper(converted_model(model or DEFAULT_MODEL, beside), threads)
        self.judge: Judge = chances

    def recognise(self, samples: Samples, expected: Expectation) -> list[Hypothesis]:
        if (speech := speech_in(samples)) is None:
            return []
        size = MAX_SECONDS * RATE
        earlier = [self.recognise(speech[:-size], expected)] if len(speech) > size else []
        lead = "".join(f"{heard[0].text} " for heard in earlier if heard)
        heard = self._recognise(speech[-size:], expected)
        return [Hypothesis(lead + text, confidence) for text, confidence in heard]

    def _recognise(self, speech: Samples, expected: Expectation) -> list[Hypothesis]:
        utterance = Utterance(self._whisper, speech, expected.language)
        prompted = utterance.transcribe(prompt_for(expected, self._whisper.tokens), _BEAMS)
        # A prompt puts its words into unclear speech, so "none of these" is heard without one.
        drafts = Drafts(prompted, *utterance.transcribe("", 1))
        if _is_short_answer(utterance, drafts, expected):
            return choose_answer(utterance, drafts, expected.phrases, self.judge)
        names = name_sounds(frozenset(expected.catalogs), expected.language)
        listed = expected.asked is not None and expected.asked.catalog is not None
        asked = listed and expected.mood is not Mood.CONFIRM
        settle_names(utterance, drafts, names, asked, self.judge)
        return drafts.hypotheses(_trust(drafts, asked))


def _is_short_answer(utterance: Utterance, drafts: Drafts, expected: Expectation) -> bool:
    slot = expected.asked
    counts = expected.mood is Mood.REQUEST and slot is not None and slot.type is SlotType.NUMBER
    words = min(len(drafts.words(0)), len(drafts.words(len(drafts) - 1)))
    return counts and utterance.seconds < _SHORT_SECONDS and words <= _SHORT_WORDS


def _trust(drafts: Drafts, asked: bool) -> float:
    """A lone name needs no other word to be right."""
    if asked and len(drafts.names) == 1:
        return 1.0
    text, score = drafts.transcripts[0]
    return 0.98 * math.exp(0.9 * score / (len(text.split()) + 1))
