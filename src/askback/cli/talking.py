"""`talk`: through a microphone and a speaker, or from audio files."""

import json
import sys
from collections.abc import Iterable, Sequence
from contextlib import closing, redirect_stdout, suppress
from pathlib import Path
from typing import NamedTuple

from askback.acts import Hypothesis
from askback.agent.reply import Reply
from askback.agent.state import State
from askback.agent.switchboard import answer_of, take_turn
from askback.cli.chatting import explanation
from askback.cli.output import make_folder
from askback.cli.preparing import open_domain_at, trained_agent
from askback.cli.progress import note
from askback.drafting import drafted
from askback.errors import AskbackError
from askback.speech.extra import require_extra
from askback.speech.interface import Clip
from askback.speech.opening import Voices, open_recogniser
from askback.speech.spoken import SpokenAgent


class Parts(NamedTuple):
    folder: Path | None
    policy: str | None
    recogniser: str | None
    model: str | None
    voice: str | None


class Session(NamedTuple):
    language: str | None
    now: str | None
    as_json: bool
    explain: bool
    save: Path | None


def talk_from_files(parts: Parts, session: Session, files: Sequence[str]) -> bool:
    """Whether every file was answered."""
    transcript, answered = _Transcript(session), True
    # What the user's code prints must not break the stream of objects.
    with redirect_stdout(sys.stderr):
        spoken = _open(parts, session, speaks=session.save is not None)
        state, reply = spoken.agent.start(session.language, now=session.now)
        if not session.as_json:
            transcript.show(state, reply, None)
        for number, file in enumerate(files, 1):
            try:
                heard = spoken.hear(state, file)
                state, reply = take_turn(spoken.agent, state, heard, session.now)
            except AskbackError as error:
                transcript.fail(error)
                answered = False
                continue
            transcript.show(state, reply, heard)
            if session.save:
                _save(session.save, number, spoken.speak(reply.text, state.language))
    return answered


def talk_live(
    parts: Parts, session: Session, microphone: str | None, speaker: str | None, interrupt: bool
) -> None:
    require_extra("sounddevice")
    from askback.speech.live.call import Manners, converse
    from askback.speech.live.sound import SoundDevice

    device, transcript = SoundDevice(microphone, speaker), _Transcript(session)
    with redirect_stdout(sys.stderr):
        spoken = _open(parts, session, speaks=True)
        turns = converse(
            spoken, device, session.language, session.now, Manners(interrupt=interrupt)
        )
        note("Speak after the greeting. Ctrl-C ends the call.")
        with suppress(KeyboardInterrupt), device, closing(turns):
            for number, turn in enumerate(turns):
                transcript.show(turn.state, turn.reply, turn.heard if number else None)
                if session.save:
                    _save(session.save, number, turn.clips)


def _open(parts: Parts, session: Session, speaks: bool) -> SpokenAgent:
    """Whatever is missing is found before any training."""
    require_extra()
    domain = open_domain_at(parts.folder, session.now)
    recogniser = open_recogniser(domain, parts.recogniser, parts.model)
    voices = Voices(domain, parts.voice)
    if (language := session.language or domain.languages[0]) in domain.languages:
        recogniser.of(language)
        if speaks:
            voices.of(language)
    if session.save:
        make_folder(session.save)
    return SpokenAgent(trained_agent(domain, parts.policy), recogniser=recogniser, voice=voices)


def _save(folder: Path, number: int, clips: Iterable[Clip]) -> None:
    from askback.speech.audio import joined, wav_bytes

    with drafted(folder / f"reply-{number:03}.wav") as file:
        file.write(wav_bytes(joined(clips)))


class _Transcript:
    def __init__(self, session: Session) -> None:
        self._session, self._out = session, sys.stdout

    def show(self, state: State, reply: Reply, heard: Sequence[Hypothesis] | None) -> None:
        """`heard` is None for the greeting."""
        if self._session.as_json:
            answer = answer_of(state, reply, self._session.explain)
            self._write(json.dumps(answer | {"heard": [_scored(*h) for h in heard or ()]}))
            return
        if heard is not None:
            self._write(f"> {heard[0].text if heard else '(silence)'}")
            if self._session.explain:
                words = (f"  words   {p or 0:4.0%}  {text}" for text, p in heard[:3])
                self._write(*words, *explanation(state, reply))
        self._write(reply.text)

    def fail(self, error: AskbackError) -> None:
        note(f"askback: {error}")
        if self._session.as_json:
            self._write(json.dumps({"error": str(error)}))

    def _write(self, *lines: str) -> None:
        print(*lines, sep="\n", file=self._out, flush=True)


def _scored(text: str, confidence: float | None) -> dict[str, object]:
    return {"text": text, "confidence": None if confidence is None else float(confidence)}
