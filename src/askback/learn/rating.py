"""Alternative wordings of an agent's typical replies, for people to rate."""

import hashlib
from collections.abc import Iterator
from copy import copy
from itertools import chain, islice, zip_longest
from random import Random

from askback.agent.core import TrainedAgent
from askback.generate.content import Content
from askback.generate.faithful import Checker
from askback.generate.filling import fill
from askback.generate.message import Message
from askback.generate.planning import plans
from askback.generate.ranking import with_holes
from askback.generate.ranking.sheet import Entry
from askback.generate.sentence import Sentences, text_of
from askback.simulate.conditions import Reference
from askback.simulate.worded.calls import run_in_words

WORDINGS = 5  # Of a reply, at most: more are hard to hold in mind together.
_NOISE = 0.25  # So that confirmations and repairs come up.
_LEAST_CALLS = 60
_OF_A_KIND = 3


class _Listener:
    """Stands in for the generator, and keeps what each reply had to say."""

    def __init__(self, content: Content) -> None:
        self._content = content
        self.heard: list[Sentences] = []

    def say(self, message: Message) -> str:
        self.heard.append(self._content.of(message))
        return text_of(self.heard[-1])


def entries_to_rate(agent: TrainedAgent, language: str, replies: int, seed: int) -> list[Entry]:
    """For at most this many replies out of simulated calls, the commonest kinds first."""
    kinds = _by_kind(_overhear(agent, language, max(_LEAST_CALLS, replies), seed))
    in_turn = chain.from_iterable(zip_longest(*(kind[:_OF_A_KIND] for kind in kinds)))
    offered = _alternatives(agent, language, filter(None, in_turn), Random(seed))
    return list(chain.from_iterable(islice(offered, replies)))


def _overhear(agent: TrainedAgent, language: str, calls: int, seed: int) -> list[Sentences]:
    listener, overheard = _Listener(Content(agent.domain, language)), copy(agent)
    overheard.generators = {**agent.generators, language: listener}
    run_in_words(overheard, language, Reference(_NOISE), calls, seed)
    return listener.heard


def _by_kind(replies: list[Sentences]) -> list[list[Sentences]]:
    kinds: dict[object, list[Sentences]] = {}
    for sentences in replies:
        kinds.setdefault(tuple((s.key, s.variant) for s in sentences), []).append(sentences)
    commonest = sorted(kinds.values(), key=len, reverse=True)
    return [list({text_of(reply): reply for reply in kind}.values()) for kind in commonest]


def _alternatives(
    agent: TrainedAgent, language: str, replies: Iterator[Sentences], random: Random
) -> Iterator[list[Entry]]:
    """Only wordings that the agent could speak, in no telling order, and not all seen before."""
    checker = Checker(agent.domain, language)
    seen: set[str] = set()
    for sentences in replies:
        # Named for what it says, so that files made at different times can be joined.
        name = "reply-" + hashlib.sha256(text_of(sentences).encode()).hexdigest()[:8]
        drawn = {
            fill(draft, sentences): (with_holes(draft), features)
            for draft, features in plans(agent.domain, language, sentences, random.getrandbits(32))
            if checker.fault(draft, sentences) is None
        }
        chosen = random.sample(list(drawn), min(WORDINGS, len(drawn)))
        shapes = {drawn[wording][0] for wording in chosen}
        if len(shapes) > 1 and not shapes <= seen:
            seen |= shapes
            yield [Entry(language, name, wording, None, *drawn[wording]) for wording in chosen]
