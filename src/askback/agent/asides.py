"""What a caller may say at any point, outside the task: these come ahead of the policy."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from askback.acts import Hypothesis
from askback.agent.state import State
from askback.domain.domain import Domain
from askback.language.tokens import tokenize


class Aside(NamedTuple):
    kind: Literal["urgent", "answer", "language"]
    name: str  # Its key in the domain file, or the code of the language.
    text: str  # To say first. A change of language has none.
    language: str  # To speak from now on.
    rest: list[Hypothesis]  # What else the caller said.


class Asides:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain

    def hear(self, hypotheses: Sequence[Hypothesis], state: State, now: datetime) -> Aside | None:
        said = [_plain(hypothesis.text) for hypothesis in hypotheses]
        language = state.language
        for name, urgent in self._domain.urgent.items():
            if any(_plain(phrase) in text for phrase in urgent.when[language] for text in said):
                return Aside("urgent", name, urgent.say[language], language, [])
        for name, answer in self._domain.answers.items():
            if any(_plain(phrase) in said[:1] for phrase in answer.when[language]):
                return Aside("answer", name, answer.say[language], language, [])
        return None


def _plain(text: str) -> str:
    return f" {' '.join(token.word for token in tokenize(text))} "
