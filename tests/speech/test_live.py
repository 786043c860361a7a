"""Calls in real time, through the scripted device. Voice activity is real throughout."""

import shutil
from dataclasses import replace
from functools import cache

import numpy as np
import onnxruntime
import pytest
from scipy.signal import butter, lfilter

from askback import Agent, Done, Hypothesis, SpokenAgent
from askback.speech.activity import FRAME
from askback.speech.audio import joined, resample
from askback.speech.interface import RATE
from askback.speech.live.call import Manners, Turn, converse
from askback.speech.live.endpoint import MAX_SECONDS, Endpointer, Event
from askback.speech.live.scripted import Cue, ScriptedDevice
from askback.speech.voices import open_voice

pytestmark = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")

NOW = "2027-03-10T09:00"
ENQUIRY = "from Madrid to Barcelona tomorrow"
TO_THE_RECAP = (ENQUIRY, "book two tickets in first class")


@cache
def voice(name):
    return open_voice("en", name)


def said(text):
    samples = resample(joined(voice("espeak:en-us").speak(text)))
    return np.trim_zeros(np.where(np.abs(samples) > 1e-4, samples, 0))


def quiet(seconds):
    return np.zeros(int(seconds * RATE), np.float32)


def cough():
    burst = np.random.default_rng(0).normal(0, 0.6, RATE // 3) * np.exp(
        -np.arange(RATE // 3) / 1500
    )
    return lfilter(*butter(2, [300, 3000], "band", fs=RATE), burst).astype(np.float32)


def room(gain, delay=0.15, louder_after=np.inf):
    """A small loudspeaker in a room that rings for 0.4 s, and a little noise."""
    random, times = np.random.default_rng(1), np.arange(int(0.4 * RATE)) / RATE
    response = random.normal(0, 0.04, len(times)) * 10 ** (-3 * times / 0.4)
    response[0] = 1
    response = lfilter(*butter(1, 300, "high", fs=RATE), np.r_[quiet(delay), response])
    size, heard = 1 << 15, 0
    spectrum, pending = np.fft.rfft(response * gain, size), np.zeros(size)

    def echo(played):
        nonlocal pending, heard
        heard += FRAME / RATE
        if played.any():
            volume = 10 if heard > louder_after else 1
            pending += volume * np.fft.irfft(np.fft.rfft(played, size) * spectrum)
        now, pending = pending[:FRAME], np.r_[pending[FRAME:], np.zeros(FRAME)]
        return (now + random.normal(0, 0.001, FRAME)).astype(np.float32)

    return echo


class Caller:
    """Its recogniser knows the words of the current cue, so that only turn-taking is tested."""

    def __init__(self, agent, *script, real_time=False, room=None, **manners):
        self.words, self.recognised = "", []
        self.device = ScriptedDevice(self.cues(script), real_time, room)
        spoken = SpokenAgent(agent, recogniser=self, voice=voice("espeak"))
        self.turns = list(converse(spoken, self.device, now=NOW, manners=Manners(**manners)))
        self.heard = [turn.heard[0].text if turn.heard else "" for turn in self.turns[1:]]
        self.kinds = [str(turn.reply.acts[0].kind) for turn in self.turns]

    def cues(self, script):
        for line in script:
            self.words, cue = (line, Cue(said(line))) if isinstance(line, str) else line
            yield cue

    def recognise(self, samples, expected):
        self.recognised.append(samples)
        return [Hypothesis(self.words, 0.99)]

    @property
    def unplayed(self):
        """The share of the replies' energy that never reached the speaker."""
        made = sum((resample(clip) ** 2).sum() for turn in self.turns for clip in turn.clips)
        return pytest.approx(1 - (self.device.recording.samples**2).sum() / made, abs=0.001)


def over(text, after):
    return text, Cue(said(text), after, interrupts=True)


@pytest.fixture
def booking(embedded):
    agent = Agent(embedded.domain, embedded.trained)
    agent.effects = []
    agent.run = lambda effect: agent.effects.append(effect) or Done("AB12")
    return agent


def test_a_call_runs_to_its_goodbye(embedded):
    call = Caller(embedded, ENQUIRY, "goodbye", "never said")
    assert call.heard == [ENQUIRY, "goodbye"]
    assert call.turns[1].reply.results[0]["date"] == "2027-03-11"
    assert call.turns[-1].reply.ended
    assert call.unplayed == 0
    assert [turn.latency is None for turn in call.turns] == [True, False, False]


def test_the_recogniser_gets_the_whole_utterance_with_or_without_speculation(embedded):
    early, late = (Caller(embedded, ENQUIRY, speculate=on).recognised for on in (True, False))
    assert np.array_equal(early[-1], late[-1])
    assert np.array_equal(np.trim_zeros(late[-1]), said(ENQUIRY))


def test_a_draft_is_dropped_when_the_caller_goes_on(booking):
    class Hesitant(Caller):
        def recognise(self, samples, expected):
            if self.words != "yes":
                return super().recognise(samples, expected)
            return [Hypothesis("yes" if len(samples) < 1.5 * RATE else "no", 0.99)]

    cue = Cue(np.concatenate([said("yes"), quiet(0.55), said("no, wait a moment")]))
    call = Hesitant(booking, *TO_THE_RECAP, ("yes", cue))
    assert call.kinds[2] == "recap"
    assert call.heard == [*TO_THE_RECAP, "no"]
    assert not booking.effects


@pytest.mark.parametrize("speculate", [True, False])
def test_speculation_starts_before_the_end_is_detected(embedded, monkeypatch, speculate):
    from askback.speech.live import call as loop

    moments, draft, read = [], loop.Draft, ScriptedDevice.read
    monkeypatch.setattr(loop, "Draft", lambda *given: moments.append("draft") or draft(*given))
    monkeypatch.setattr(ScriptedDevice, "read", lambda self: moments.append("read") or read(self))
    monkeypatch.setattr(loop, "Turn", lambda *given: moments.append("turn") or Turn(*given))
    Caller(embedded, "goodbye", speculate=speculate)
    after = moments[moments.index("draft") :]
    assert after.index("turn") - 1 == (17 if speculate else 0)


def test_three_silences_end_the_call(embedded):
    call = Caller(embedded, *[("", Cue(quiet(0.1)))] * 5, silence_after=1)
    assert call.heard == [""] * 3
    assert call.turns[-1].reply.ended
    assert not call.recognised


def test_endless_speech_is_cut(embedded):
    endless = np.tile(said("and then we went on and on"), 16)
    call = Caller(embedded, ("hello", Cue(endless)), speculate=False)
    assert len(call.recognised[0]) == MAX_SECONDS * RATE


@pytest.mark.parametrize("gain", [0, 0.1])
def test_speech_interrupts(embedded, gain):
    call = Caller(embedded, over(ENQUIRY, 2.5), room=room(gain))
    assert call.heard == [ENQUIRY]
    assert call.unplayed.expected > 0.1


def test_interruption_can_be_switched_off(embedded):
    call = Caller(embedded, over("hello there", 2), interrupt=False, silence_after=1)
    assert (call.heard, call.unplayed) == ([""], 0)


def test_a_cough_does_not_interrupt(embedded):
    call = Caller(embedded, ("hm", Cue(cough(), 2.5, interrupts=True)), silence_after=1)
    assert (call.heard, call.unplayed) == ([""], 0)


def test_a_reply_that_a_wordless_sound_stopped_is_said_again(embedded):
    call = Caller(embedded, ("", over("ah ah ah ah", 2.5)[1]), ENQUIRY)
    assert call.heard == [ENQUIRY]
    assert call.unplayed.expected < 0  # More than the replies, once each.


@pytest.mark.parametrize(("gain", "delay"), [(0.05, 0.03), (0.5, 0.15), (2, 0.4)])
def test_the_agent_does_not_hear_itself(embedded, gain, delay):
    call = Caller(embedded, ENQUIRY, "how much is it", "goodbye", room=room(gain, delay))
    assert call.heard == [ENQUIRY, "how much is it", "goodbye"]
    assert call.unplayed == 0


def test_a_louder_speaker_is_learned_anew(embedded):
    silent = [("", Cue(quiet(0.1)))] * 5
    call = Caller(embedded, *silent, room=room(0.1, louder_after=2.5), silence_after=1)
    assert len(call.recognised) <= 2
    assert call.turns[-1].reply.ended


def test_a_booking_runs_once_after_one_moment(booking):
    call = Caller(booking, *TO_THE_RECAP, "yes")
    assert len(booking.effects) == 1
    assert call.kinds[-2:] == ["recap", "commit"]
    assert call.turns[-1].state.receipt.reference == "AB12"
    assert call.turns[-1].clips[0] is next(voice("espeak").speak("One moment, please."))


def test_a_yes_before_the_values_have_been_played_commits_nothing(booking):
    call = Caller(booking, *TO_THE_RECAP, over("yes please", 2))
    assert call.heard[-1] == "yes please"
    assert call.kinds[-2:] == ["recap", "recap"]
    assert not booking.effects
    Caller(booking, *TO_THE_RECAP, over("yes please", 2), "yes")
    assert len(booking.effects) == 1


def test_a_yes_may_interrupt_the_closing_question_unless_the_user_wrote_the_recap(booking):
    def recap_seconds(agent):
        return len(resample(joined(Caller(agent, *TO_THE_RECAP).turns[-1].clips))) / RATE

    Caller(booking, *TO_THE_RECAP, over("yes please", recap_seconds(booking) - 1))
    assert len(booking.effects) == 1
    prompts = {"en": {"recap": "Nearly done. Shall I book {values}?"}}
    own = Agent(replace(booking.domain, prompts=prompts), booking.trained)
    call = Caller(own, *TO_THE_RECAP, over("yes please", recap_seconds(own) - 1))
    assert call.kinds[-2:] == ["recap", "recap"]


def test_a_real_spoken_conversation(rail):
    onnxruntime.set_seed(0)  # Piper draws noise.
    caller = open_voice("en", "en_US-ljspeech-medium", threads=1)
    lines = ["I want to go from Leeds to York tomorrow.", "Thank you, goodbye."]
    device = ScriptedDevice([resample(joined(caller.speak(line))) for line in lines], False)
    spoken = SpokenAgent(rail["en"], model="tiny", voice="espeak", threads=1)
    _, answer, goodbye = converse(spoken, device, now=NOW)
    slots = {name: slot.value for name, slot in answer.reply.slots.items()}
    assert slots == {"origin": "Leeds", "destination": "York", "date": "2027-03-11"}
    assert goodbye.reply.ended
    assert np.abs(device.recording.samples).max() > 0.1


@pytest.mark.parametrize(
    ("end_after", "utterances"), [(0.7, 2), (Manners().dictation_end_after, 1)]
)
def test_a_pause_between_groups_does_not_end_a_dictated_turn(end_after, utterances):
    audio = np.concatenate([said("four one five"), quiet(1.1), said("two six seven"), quiet(2)])
    frames = audio[: len(audio) // FRAME * FRAME].reshape(-1, FRAME).astype(np.float32)
    assert list(map(Endpointer(end_after), frames)).count(Event.END) == utterances
