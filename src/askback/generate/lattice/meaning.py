"""Meanings, and wordings with holes where their values go. Nothing here knows a domain."""

from typing import NamedTuple, TypeAlias


class Token(NamedTuple):
    """A plain word, a hole (a concept and no word), or a word that states a concept ("pets")."""

    word: str
    concept: str = ""


Wording: TypeAlias = tuple[Token, ...]


class Meaning(NamedTuple):
    act: str
    concepts: tuple[str, ...] = ()  # Sorted. A wording states each as often as it stands here.
    detail: str = ""  # Whatever else shapes the wording, such as the slot that is asked for.


class Example(NamedTuple):
    meaning: Meaning
    wording: Wording


def concepts_of(wording: Wording) -> tuple[str, ...]:
    return tuple(sorted(token.concept for token in wording if token.concept))
