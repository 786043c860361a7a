"""A draft with its values put in."""

from collections.abc import Sequence

from askback.generate.prompts import capitalise
from askback.generate.sentence import Draft, Sentence

_STOPS = (".", "!", "?", "…")
_CLOSING = (*_STOPS, ",", ";", ":")
_OPENING = ("¿", "¡")
_CONTRACTIONS = {"de": "del", "a": "al"}  # Before a Spanish "el" that is no part of a name.


def fill(draft: Draft, sentences: Sequence[Sentence]) -> str:
    """Adds the spaces and the capitals that open sentences."""
    text, opens, literal = "", True, ""
    for piece in draft:
        if isinstance(piece, str):
            words = piece.strip()
            is_attached = words.startswith(_CLOSING)
            if text.endswith(_STOPS):
                words = words.removeprefix(".")
            words = capitalise(words) if opens else words
            ends, literal = piece.rstrip().endswith(_STOPS), words
        else:
            sentence = sentences[piece.sentence_index]
            words, is_attached = sentence.holes[piece.name], False
            last = literal.rpartition(" ")[2]
            if words.startswith("el ") and last in _CONTRACTIONS:
                text, words = text.removesuffix(last) + _CONTRACTIONS[last], words[3:]
            words = capitalise(words) if opens and not sentence.fixed else words
            ends, literal = sentence.fixed, ""
        if words and text and not is_attached and not text.endswith(_OPENING):
            text += " "
        text += words
        opens = ends or (opens and words in ("", *_OPENING))
    return text
