"""A language's trees.toml: its families of trees, and the clauses of each sentence."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from askback.errors import LanguageError
from askback.generate.trees.notation import Branch, Elementary, Kind, Leaf, read_tree
from askback.language.language import load_language

SUBJECT, SECOND = "subject", "second"  # Sites that a plan fills, and no family.


class Clause(NamedTuple):
    subject: str  # A family, or nothing if the predicate's trees have their own.
    predicate: str
    is_optional: bool  # It is left out when the sentence lacks its holes.


class Grammar:
    """Raises LanguageError if a tree is malformed, or names what the file does not hold."""

    def __init__(self, data: Mapping[str, Any], place: str = "trees.toml") -> None:
        self._place = place
        self.families = {
            name: tuple(self._read(name, text) for text in trees)
            for name, trees in data.get("trees", {}).items()
        }
        self.clauses = {
            (key, variant): tuple(map(_clause, clauses))
            for key, variants in data.get("sentences", {}).items()
            for names, clauses in variants.items()
            for variant in names.split("|")
        }
        self.connectives: dict[tuple[str, str], str] = {
            (first, second): family
            for pair, family in data.get("connectives", {}).items()
            for first in pair.partition(" ")[0].split("|")
            for second in pair.partition(" ")[2].split("|")
        }
        self.chances: Mapping[str, float] = data.get("adjuncts", {})
        self.marks: Mapping[str, list[str]] = data.get("marks", {})
        self.contractions: Mapping[str, str] = data.get("contractions", {})
        self._forms = {
            lemma: [(frozenset(needs.split()), form) for needs, form in forms.items()]
            for lemma, forms in data.get("forms", {}).items()
        }
        self._patterns: dict[str, list[tuple[str, re.Pattern[str]]]] = {}
        for holes, features in data.get("features", {}).items():
            for hole in holes.split("|"):
                known = self._patterns.setdefault(hole, [])
                known += [(name, re.compile(text, re.I | re.X)) for name, text in features.items()]
        self._features = lru_cache(maxsize=1024)(self._find_features)
        self._check_names()

    def features(self, holes: Mapping[str, str]) -> tuple[tuple[str, ...], ...]:
        """What the grammar can tell of each hole's words: `noun.feminine`, `noun.vowel`."""
        return tuple([self._features(h, text) for h, text in holes.items() if h in self._patterns])

    def inflect(self, lemma: str, controller: str | None, facts: frozenset[str]) -> str | None:
        """The first form whose features the controller has. None if they are not known."""
        for needs, form in self._forms[lemma]:
            if all(need == "any" or f"{controller}.{need}" in facts for need in needs):
                return str(form)
        return None

    def _find_features(self, hole: str, text: str) -> tuple[str, ...]:
        return tuple(f"{hole}.{name}" for name, rule in self._patterns[hole] if rule.match(text))

    def _read(self, family: str, text: str) -> Elementary:
        try:
            return read_tree(text)
        except ValueError as error:
            raise LanguageError(f"{self._place}: trees.{family}: {text!r}: {error}") from None

    def _check_names(self) -> None:
        held = {name: set(_named(trees)) for name, trees in self.families.items()}
        named = {*self.connectives.values()}.union(*self.connectives, *held.values())
        for clauses in self.clauses.values():
            named.update(name for c in clauses for name in (c.subject, c.predicate) if name)
        lemmas = {
            node.name
            for trees in self.families.values()
            for tree in trees
            for node in tree.root.walk()
            if isinstance(node, Leaf) and node.kind is Kind.LEMMA
        }
        unknown = [f"trees.{name}" for name in named.difference(self.families)]
        unknown += [f"forms.{name}" for name in lemmas.difference(self._forms)]
        if unknown:
            raise LanguageError(f"{self._place}: nothing defines {', '.join(sorted(unknown))}")
        try:
            TopologicalSorter(held).prepare()
        except CycleError as error:  # Its derivations might never end.
            raise LanguageError(f"{self._place}: trees.{error.args[1][0]} holds itself") from None


@cache
def load_grammar(code: str) -> Grammar:
    """A language without the file has an empty grammar, and so keeps its templates."""
    language = load_language(code)
    return Grammar(language.optional_data("trees"), str(language.folder / "trees.toml"))


def _clause(text: str) -> Clause:
    subject, _, predicate = text.removesuffix("?").rpartition(" ")
    return Clause(subject, predicate, text.endswith("?"))


def _named(trees: Iterable[Elementary]) -> Iterator[str]:
    """The families that may be substituted in these trees, or adjoined to them."""
    for node in (node for tree in trees for node in tree.root.walk()):
        if isinstance(node, Branch):
            yield from node.adjuncts
        elif node.kind is Kind.SITE and node.name not in (SUBJECT, SECOND):
            yield node.name
