"""Single answers to the agent's question, with voices and wordings apart for study and report."""

import random
import zipfile
from collections.abc import Iterator
from functools import cache
from itertools import cycle, product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from askback import Agent
from askback.agent.state import State
from askback.domain.scaffold import create_agent
from askback.speech.audio import read_audio, resample
from askback.speech.interface import Clip, Samples
from askback.speech.telephone import down_the_line
from askback.speech.voices import open_voice

SNR = 10.0
VOICES = {
    "study": {
        "en": ("en_US-ljspeech-medium", "espeak:en-us"),
        "es": ("espeak:es", "espeak:es+f4", "espeak:es+m2"),
    },
    "report": {
        "en": ("en_US-john-medium", "en_GB-cori-high", "espeak:en-gb"),
        "es": ("espeak:es-419", "espeak:es+m3", "espeak:es+f2"),
    },
}
# Model-labelled, as are the answers that name no station.
WORDINGS = {
    "study": {
        "en": "{}|to {}|I want to go to {}|{}, please|I'm heading for {} today",
        "es": "{}|a {}|quiero ir a {}|{}, por favor|mi destino es {}|tengo que llegar a {}",
    },
    "report": {
        "en": "I need to get to {}|it's {}|going to {}|{} station|I'd like a train to {}|oh, {}",
        "es": "voy a {}|hasta {}|necesito un tren a {}|pues a {}|me gustaría viajar a {}|para {}",
    },
}
ASIDES = {
    "study": "I am not sure yet|hold on a moment|what did you say|my sister will know|to Chicago|"
    "I need a taxi|no thank you|Oakland|is it going to rain|Santa Barbara|let me think|Los Gatos",
    "report": "give me a second|I didn't hear that|could you speak more slowly|my son bought the "
    "ticket|I have forgotten the name|are you a real person|wait, the kettle is boiling|to Denver|"
    "I'm going to Seattle|Boston please|Berkeley|Fresno|to the dentist|who am I speaking to|"
    "that's a good question|I'll ask my husband|sorry, wrong number|what are the options|"
    "is there a lift|can I bring a bicycle|it's very noisy here|I lost my umbrella|never mind|"
    "somewhere by the sea|tomorrow afternoon|two adults|thank you very much|one moment please|"
    "turn the radio down|I don't know the area|where can I park|to my office|good morning|"
    "to Las Vegas",
}
_FEEDS = {"en": "caltrain-2017-07-24.zip", "es": "renfe-2022-07-01.zip"}
_ORIGINS = {"en": "Gilroy Caltrain", "es": "Zamora"}
_COUNTER = """\
tasks: {count: {function: "count.py:count", ask: [number]}}
slots: {number: {type: number, min: 0, max: 9}}
"""


class Utterance(NamedTuple):
    right: str | None
    voice: str
    samples: Samples


class Test(NamedTuple):
    agent: Agent
    state: State  # In which the agent has asked for the slot.
    slot: str
    utterances: list[Utterance]


def tests(data: Path, root: Path, split: str, count: int) -> dict[str, Test]:
    rail = {language: _asking(data, root, language) for language in _FEEDS}
    line, (agent, state) = np.random.default_rng(0), rail["en"]
    spoken = {code: list(_stations(rail[code][0], code, split, count)) for code in rail}
    asides = list(product(ASIDES[split].split("|"), VOICES[split]["en"]))
    said = [(voice, _say("en", voice, text)) for text, voice in asides]
    return {
        "clean": Test(agent, state, "destination", _clean(spoken["en"])),
        "noisy": Test(
            agent,
            state,
            "destination",
            [
                Utterance(v, voice, down_the_line(clip, SNR, line))
                for v, voice, clip in spoken["en"]
            ],
        ),
        "renfe": Test(*rail["es"], "destination", _clean(spoken["es"])),
        "none": Test(
            agent,
            state,
            "destination",
            [
                Utterance(None, voice, samples)
                for voice, clip in said
                for samples in (resample(clip), down_the_line(clip, SNR, line))
            ],
        ),
        "digits": Test(*_counting(root), "number", _digits(data, split, count)),
    }


def _asking(data: Path, root: Path, language: str) -> tuple[Agent, State]:
    create_agent(root / language, str(data / "gtfs" / _FEEDS[language]), language)
    agent = Agent.train(root / language)
    given = [{"acts": f"inform(origin={_ORIGINS[language]})", "confidence": 1.0}]
    return agent, agent.respond(agent.start()[0], given)[0]


def _counting(root: Path) -> tuple[Agent, State]:
    (folder := root / "count").mkdir()
    (folder / "agent.yaml").write_text(_COUNTER)
    (folder / "count.py").write_text("def count(effect): ...\n")
    agent = Agent.train(folder)
    return agent, agent.respond(agent.start()[0], [{"acts": "inform(task=count)"}])[0]


def _stations(agent: Agent, code: str, split: str, count: int) -> Iterator[tuple[str, str, Clip]]:
    draw, wordings = random.Random(split), WORDINGS[split][code].split("|")
    entries = [e for e in agent.domain.catalog("origin").entries if e.value != _ORIGINS[code]]
    draw.shuffle(entries)
    for _, entry in zip(range(count), cycle(entries)):
        voice = draw.choice(VOICES[split][code])
        yield entry.value, voice, _say(code, voice, draw.choice(wordings).format(entry.say(code)))


def _clean(spoken: list[tuple[str, str, Clip]]) -> list[Utterance]:
    return [Utterance(value, voice, resample(clip)) for value, voice, clip in spoken]


def _say(language: str, voice: str, text: str) -> Clip:
    clips = list(_voice(language, voice).speak(text))
    return Clip(np.concatenate([clip.samples for clip in clips]), clips[0].rate)


_voice = cache(open_voice)


def _digits(data: Path, split: str, count: int) -> list[Utterance]:
    """Takes 0 to 4 are the corpus's own test set."""
    with zipfile.ZipFile(data / "fsdd" / "recordings.zip") as archive:
        named = {name: Path(name).stem.split("_") for name in sorted(archive.namelist())}
        takes = [
            n for n, p in named.items() if len(p) == 3 and (int(p[2]) < 5) == (split != "study")
        ]
        chosen = random.Random(0).sample(takes, min(count, len(takes)))
        return [Utterance(*named[name][:2], read_audio(archive.read(name))) for name in chosen]
