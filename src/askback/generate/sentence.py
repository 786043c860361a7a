"""What a reply has to say, and the drafts that a method makes of it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol, TypeAlias

WHOLE = "text"  # The one hole of a fixed sentence.
NOUNS = frozenset({"noun", "nouns"})  # These state nothing, so a draft may repeat or omit them.


class Sentence(NamedTuple):
    """One prompt, which may hold a full stop or two."""

    key: str  # Of the prompt, under `say` in prompts.toml.
    variant: str  # The one that was chosen: `any`, or a single name out of `a|b`.
    holes: Mapping[str, str]  # Its values, in words. None is empty.
    text: str  # As the template words it.
    fixed: bool = False  # It may not be reworded: a draft says its hole WHOLE.
    wording: tuple[str, ...] = ()  # The template: words at even positions, holes' names at odd.


Sentences: TypeAlias = tuple[Sentence, ...]


class Hole(NamedTuple):
    sentence_index: int
    name: str


# A literal is a word, a mark, or a run of them. Spaces and opening capitals are added in filling.
Draft: TypeAlias = Sequence[str | Hole]


class Turn(NamedTuple):
    seed: int = 0
    attempt: int = 0  # How often this question was asked before without success.
    previous_text: str = ""


class Drafter(Protocol):
    def draft(self, sentences: Sequence[Sentence], turn: Turn) -> Iterable[Draft]:
        """Wordings of the whole reply, best first. None holds a value: only holes for them."""


def verbatim(key: str, text: str) -> Sentences:
    """Words that are spoken as written."""
    return (Sentence(key, "", {WHOLE: text}, text, True, ("", WHOLE, "")),) if text else ()


def text_of(sentences: Iterable[Sentence]) -> str:
    return " ".join([sentence.text for sentence in sentences])


def as_written(sentence: Sentence, index: int) -> tuple[str | Hole, ...]:
    """The template's own draft of the sentence at this index."""
    return tuple(
        Hole(index, piece) if position % 2 else piece.strip()
        for position, piece in enumerate(sentence.wording)
        if piece.strip()
    )
