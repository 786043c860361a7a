"""Reduce a sentence to terms, so that two wordings of one thing compare equal."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from askback.language.language import Language
from askback.language.tokens import Token, tokenize

Words = tuple[str, ...]

_SHORTEST_STEM = 3


def words_of(text: str) -> Words:
    return tuple([token.word for token in tokenize(text)])


def text_of(tokens: Iterable[Token]) -> str:
    return "".join(f"{',' * token.pause} {token.raw}" for token in tokens).lstrip(", ")


class Listed:
    """Phrases to look for among a sentence's words."""

    def __init__(self, phrases: Iterable[Words]) -> None:
        self.phrases = frozenset(filter(None, phrases))
        self._first = {phrase[0] for phrase in self.phrases}
        self._sizes = sorted(set(map(len, self.phrases)), reverse=True)

    def __contains__(self, word: str) -> bool:
        return (word,) in self.phrases

    def at(self, words: Words, start: int) -> int:
        """The length of the longest that begins there, or 0."""
        if start >= len(words) or words[start] not in self._first:
            return 0
        fitting = (size for size in self._sizes if start + size <= len(words))
        return next((size for size in fitting if words[start : start + size] in self.phrases), 0)

    def before(self, words: Words, end: int) -> int:
        """The length of the longest that ends there, or 0."""
        fitting = (size for size in self._sizes if size <= end)
        return next((size for size in fitting if words[end - size : end] in self.phrases), 0)

    def spans(self, words: Words) -> Iterator[tuple[int, int]]:
        start = 0
        while start < len(words):
            if size := self.at(words, start):
                yield start, start + size
            start += size or 1

    def found(self, words: Words) -> bool:
        return any(self.spans(words))

    def without(self, words: Words) -> Words:
        covered = {at for span in self.spans(words) for at in range(*span)}
        return tuple(word for at, word in enumerate(words) if at not in covered)


def listed(languages: Iterable[Language], *paths: str) -> Listed:
    """Lists of the languages' asides.toml, as "words.light". A language may lack any."""
    phrases: list[Words] = []
    for language in languages:
        for path in paths:
            *tables, name = path.split(".")
            data = language.optional_data("asides")
            for table in tables:
                data = data.get(table, {})
            phrases += map(words_of, data.get(name, "").split(","))
    return Listed(phrases)


class Term(NamedTuple):
    stem: str
    start: int  # Among the tokens.
    end: int
    light: bool  # It says little of the subject.


class Terms:
    def __init__(self, language: Language) -> None:
        endings = [ending for (ending,) in listed([language], "words.endings").phrases]
        self._endings = sorted(endings, key=len, reverse=True)
        self.stem = lru_cache(8192)(self._stem)
        self._skipped = listed([language], "words.empty", "words.courtesy")
        self._light = listed([language], "words.light", "words.pointing")
        self._meanings: dict[Words, Words] = {}
        for group in language.optional_data("asides").get("alike", {}).get("groups", ()):
            ways = [self._stems(words_of(way)) for way in group.split(",")]
            self._meanings |= dict.fromkeys(ways, ways[0])
        self._alike = Listed(self._meanings)

    def of(self, tokens: Sequence[Token]) -> list[Term]:
        words = tuple([token.word for token in tokens])
        stems = self._stems(words)
        terms: list[Term] = []
        start = 0
        while start < len(words):
            alike, skipped = self._alike.at(stems, start), self._skipped.at(words, start)
            light = self._light.at(words, start)
            end = start + max(alike, skipped, light, 1)
            if alike > max(skipped, light):
                terms += [Term(one, start, end, False) for one in self._meanings[stems[start:end]]]
            elif light > skipped or not skipped:
                terms.append(Term(stems[start], start, end, light > 0))
            start = end
        return terms

    def _stems(self, words: Words) -> Words:
        return tuple(map(self.stem, words))

    def _stem(self, word: str) -> str:
        while not _ends(word, word[-2:-1]):
            if not (ending := next((one for one in self._endings if _ends(word, one)), None)):
                return word
            word = word.removesuffix(ending)
        return word[:-1]  # A doubled letter: "stopped" is "stop".


def _ends(word: str, ending: str) -> bool:
    return bool(ending) and word.endswith(ending) and len(word) - len(ending) >= _SHORTEST_STEM


terms_for = cache(Terms)
