"""A language's prompts as meanings, and its grammar of wordings for them."""

import re
from collections.abc import Collection, Iterator

from askback.domain.domain import Domain
from askback.generate.lattice.meaning import Example, Meaning, Wording, concepts_of
from askback.generate.lattice.patterns import expand
from askback.generate.prompts import Prompts
from askback.generate.sentence import NOUNS, Draft, Hole, Sentence
from askback.language.language import load_language

ANY = "any"
_JOURNEY = "journey"
_JOURNEY_HOLES = ("leaves", "arrives")
_UNSCHEDULED = ("next", "previous", "first", "last", "picked")
_SOMETIMES_EMPTY = {
    "offer": {"values", "details"},
    "nomatch": {"values", "day"},
    _JOURNEY: {"route", "arrives"},
}


def act_of(key: str, variant: str) -> str:
    return key if variant == ANY else f"{key}.{variant}"


def values_in(holes: Collection[str]) -> tuple[str, ...]:
    """The holes that a wording must have, sorted."""
    return tuple(sorted(name for name in holes if name not in NOUNS))


def example_of(act: str, wording: Wording) -> Example:
    return Example(Meaning(act, concepts_of(wording)), wording)


def draft_of(wording: Wording, index: int) -> Draft:
    return tuple(token.word or Hole(index, token.concept) for token in wording)


def grammar_paths(language: str) -> Iterator[tuple[Example, float]]:
    """Every path of wordings.toml, with its log probability."""
    data = load_language(language).data("wordings")
    for key, entry in data["say"].items():
        for variants, patterns in (entry if isinstance(entry, dict) else {ANY: entry}).items():
            for wording, score in expand("|".join(patterns), data["rules"]).items():
                for variant in variants.split("|"):
                    yield example_of(act_of(key, variant), wording), score


class Repertoire:
    """The prompts that may be reworded, by the name of their act: `request.origin`, `more`."""

    def __init__(self, domain: Domain, language: str) -> None:
        self._prompts = Prompts(domain, language)
        self.holes: dict[str, tuple[str, ...]] = {}
        for key, entry in load_language(language).data("prompts")["say"].items():
            for variants, text in (entry if isinstance(entry, dict) else {ANY: entry}).items():
                names = re.findall(r"\{(\w+)\}", text)
                if key == _JOURNEY:
                    names = [*(name for name in names if name != "times"), *_JOURNEY_HOLES]
                if text:
                    acts = (act_of(key, variant) for variant in variants.split("|"))
                    holes = tuple(dict.fromkeys(names))
                    self.holes |= dict.fromkeys(acts, holes)

    def sentence(self, act: str, holes: Collection[str]) -> Sentence:
        """The template's sentence, without those values that may be empty and are not named."""
        key, _, variant = act.partition(".")
        absent = _SOMETIMES_EMPTY.get(key, set()).difference(holes)
        values = {name: "" if name in absent else name for name in self.holes[act]}
        parts = {}
        if key == _JOURNEY:
            values |= {noun: noun for noun in NOUNS}
            manner = "plain" if variant in _UNSCHEDULED else "scheduled"
            parts["times"] = self._prompts.template(
                "times", manner + "_board" * ("arrives" in absent)
            )
            parts["route"] = ("",) if "route" in absent else (", ", "route", ",")
        return self._prompts.built_in(key, (variant,), values, **parts)[0]
