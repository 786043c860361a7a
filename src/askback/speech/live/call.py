"""One live call: who speaks when."""

import time
from collections.abc import Generator
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from askback.acts import Hypothesis
from askback.agent.expecting import expect
from askback.agent.reply import Reply
from askback.agent.state import State
from askback.agent.switchboard import settle
from askback.speech.interface import RATE, Clip
from askback.speech.live.device import Device, Frame, frames_in
from askback.speech.live.drafting import Answer, Draft, Speech, answer_to, speech_of
from askback.speech.live.echo import EchoGate
from askback.speech.live.endpoint import Endpointer, Event
from askback.speech.spoken import SpokenAgent

_WORD = 2  # Frames of speech below which a sound is not worth recognising,
_INTERRUPTION = frames_in(0.25)  # and from which it stops the agent.
_LAG = RATE // 4  # Sound is played, and speech noticed, some samples late.


@dataclass(frozen=True, slots=True)
class Manners:
    end_after: float = 0.7  # Seconds of quiet that end an utterance,
    silence_after: float = 6.0  # and that make a turn of silence.
    interrupt: bool = True
    speculate: bool = True  # Prepare the reply as soon as the caller pauses.
    dictation_end_after: float = 1.6  # Callers pause between the groups of a number.


class Turn(NamedTuple):
    state: State
    reply: Reply
    heard: list[Hypothesis]
    clips: list[Clip]  # The reply's audio.
    latency: float | None  # Seconds from the detected end of speech to the first audio.


def converse(
    spoken: SpokenAgent,
    device: Device,
    language: str | None = None,
    now: datetime | str | None = None,
    manners: Manners | None = None,
) -> Generator[Turn, None, None]:
    """The greeting and then each turn, as it starts to play, until one side ends the call."""
    worker = ThreadPoolExecutor(1)
    try:
        yield from _Call(spoken, device, worker, language, now, manners or Manners()).turns()
    finally:
        worker.shutdown(wait=False, cancel_futures=True)


class _Call:
    """Positions count the samples that the device has played."""

    def __init__(
        self,
        spoken: SpokenAgent,
        device: Device,
        worker: Executor,
        language: str | None,
        now: datetime | str | None,
        manners: Manners,
    ) -> None:
        self._spoken, self._device, self._worker = spoken, device, worker
        self._now, self._manners = now, manners
        self._state, self._reply = spoken.agent.start(language, now=now)
        self._gate, self._endpointer = EchoGate(), Endpointer(manners.end_after)
        self._draft: Draft | None = None
        self._values_end = self._end = 0  # Of the reply: where its values end, and all of it.
        self._deaf_until = 1  # Nothing counts before the greeting starts.
        self._early = False  # The caller began before the reply's values had been played.
        self._cut = False  # The reply was stopped.
        self._idle = 0  # Frames since it ended.
        self._first_audio = 0.0

    def turns(self) -> Generator[Turn, None, None]:
        # Load now what the first turn would wait for.
        self._spoken.recognisers.of(self._state.language)
        self._spoken.agent.respond(self._state, [Hypothesis("hello", 0.5)], now=self._now)
        greeting = self._play(speech_of(self._spoken, self._state))
        yield Turn(self._state, self._reply, [], greeting, None)
        while frame := self._device.read():
            if not self._state.ended:
                if turn := self._listen(frame):
                    yield turn
            elif frame.position >= self._end:
                return

    def _listen(self, frame: Frame) -> Turn | None:
        heard = self._gate(frame.heard, frame.played)
        event = self._endpointer(0 * heard if frame.position < self._deaf_until else heard)
        is_playing = frame.position < self._end and not self._cut
        self._idle = 0 if is_playing else self._idle + 1
        if event is Event.START:
            self._early = frame.position < min(self._values_end + _LAG, self._end)
        if self._endpointer.is_open and is_playing and self._endpointer.voiced >= _INTERRUPTION:
            self._device.hush()
            self._cut = True
        has_words = self._endpointer.voiced >= (_INTERRUPTION if is_playing else _WORD)
        if event is Event.PAUSE and has_words and self._manners.speculate:
            self._draft = self._new_draft()
        elif event is Event.RESUME and self._draft:
            self._draft.drop()
            self._draft = None
        elif event is Event.END and has_words and (turn := self._end_of_speech(frame)):
            return turn
        if self._idle >= frames_in(self._manners.silence_after) and not self._endpointer.is_open:
            return self._take(answer_to(self._spoken, self._state, [], self._now), None)
        return None

    def _new_draft(self) -> Draft:
        utterance = self._endpointer.utterance
        return Draft(self._worker, self._spoken, self._state, utterance, self._now)

    def _end_of_speech(self, frame: Frame) -> Turn | None:
        answer, self._draft = (self._draft or self._new_draft()).result(), None
        if self._cut:
            self._gate.relearn()
        if answer is None:
            if self._cut:  # By a noise.
                self._say_again()
            return None
        if answer.reply.effect and self._early:
            # A yes to values that the caller has not heard is no consent.
            clips = self._say_again()
            latency = self._first_audio - frame.time
            return Turn(self._state, self._reply, answer.heard, clips, latency)
        return self._take(answer, frame.time)

    def _say_again(self) -> list[Clip]:
        """This time it cannot be interrupted, so that the call moves on."""
        clips = self._play(speech_of(self._spoken, self._state))
        self._deaf_until = max(self._deaf_until, self._values_end)
        return clips

    def _take(self, answer: Answer, ended: float | None) -> Turn:
        self._state, self._reply = answer.state, answer.reply
        clips = self._play(answer.speech)
        latency = None if ended is None else self._first_audio - ended
        if self._reply.effect:  # "One moment" is playing.
            waited = self._end
            self._state, self._reply = settle(
                self._spoken.agent, self._state, self._reply, self._now
            )
            clips += self._play(speech_of(self._spoken, self._state))
            # What was said during the wait must not cut the outcome short.
            self._deaf_until = max(self._deaf_until, waited + 1)
        return Turn(self._state, self._reply, answer.heard, clips, latency)

    def _play(self, speech: Speech) -> list[Clip]:
        clips: list[Clip] = []
        for part in speech:
            self._values_end = self._end  # Last set where the question begins.
            for clip in part:
                self._end = self._device.play(clip)
                if not clips:
                    self._first_audio = time.perf_counter()
                clips.append(clip)
        self._cut, self._idle = False, 0
        manners = self._manners
        dictates = expect(self._spoken.agent.domain, self._state).takes_dictation
        self._endpointer.end_after = max(manners.end_after, dictates * manners.dictation_end_after)
        if not self._manners.interrupt:
            self._deaf_until = self._end
        return clips
