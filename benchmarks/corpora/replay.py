"""Replay recorded dialogues into an agent through `after`, and compare its slots with labels."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from askback import Agent, Hypothesis, Network, Reply, State
from askback.acts import Acts


class Turn(NamedTuple):
    after: Acts
    heard: Sequence[Hypothesis] | Network
    goal: Mapping[str, str]
    scored: bool = True
    transcript: str = ""  # Where `heard` came from a recogniser.
    annotated: Mapping[str, str] | None = None  # The goal by the corpus's own labels of acts.


@dataclass(frozen=True)
class Corpus:
    dialogues: Sequence[Sequence[Turn]]
    now: str
    typed: bool
    as_labelled: Callable[[Reply], dict[str, str]]  # The reply's slots, in the corpus's terms.


class Outcome(NamedTuple):
    dialogue: int
    turn: Turn
    reply: Reply
    goal: dict[str, str]
    state: State


def replay(agent: Agent, corpus: Corpus) -> Iterator[Outcome]:
    for number, dialogue in enumerate(corpus.dialogues):
        state, _ = agent.start(now=corpus.now)
        for turn in dialogue:
            state, reply = agent.respond(
                state, turn.heard, now=corpus.now, typed=corpus.typed, after=turn.after
            )
            yield Outcome(number, turn, reply, corpus.as_labelled(reply), state)
            if reply.effect:
                state, _ = agent.resolve(state, agent.run(reply.effect), now=corpus.now)


def accuracy(outcomes: Sequence[Outcome]) -> float:
    """The share of scored turns after which every slot is right."""
    right = [outcome.goal == outcome.turn.goal for outcome in outcomes if outcome.turn.scored]
    return sum(right) / len(right)
