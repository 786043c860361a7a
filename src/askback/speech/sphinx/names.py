"""The names that a catalog's values may be called by, and how often."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from heapq import nlargest

from askback.domain.catalog import Catalog, Entry
from askback.language.language import Language
from askback.language.names import Lexicon, load_lexicon
from askback.language.tokens import fold
from askback.speech.sphinx.pronouncing import words_of

MAX_VALUES = 2000  # Of one catalog.
_FLATTENING = 0.3  # Callers ask for rare values more often than their rows suggest.
_AS_IN_DATA, _SHORTENED = 0.05, 0.1  # Beside the name that replies use.
_LONGEST_SHORT = 4  # Words.


@lru_cache(32)
def commonest(catalog: Catalog) -> dict[str, Entry]:
    entries = nlargest(MAX_VALUES, catalog.entries, key=lambda entry: entry.weight)
    return {entry.value: entry for entry in entries}


def left_out(catalog: Catalog, names: Iterable[str]) -> frozenset[str]:
    """The values with these names that are not among the commonest."""
    if len(catalog.entries) <= MAX_VALUES:
        return frozenset()
    kept = commonest(catalog)
    return frozenset(e.value for e in map(catalog.find, names) if e and e.value not in kept)


def spoken_names(catalog: Catalog, believed: Iterable[str], language: Language) -> dict[str, float]:
    """Of the commonest values and the `believed` ones, which count as much as any."""
    weighted = [(entry, max(entry.weight, 1.0)) for entry in commonest(catalog).values()]
    weighted += [(entry, weighted[0][1]) for entry in map(catalog.find, sorted(believed)) if entry]
    names: dict[str, float] = defaultdict(float)
    for entry, weight in weighted:
        for name, share in _forms(entry, language.code, load_lexicon(language)):
            names[name] += share * weight**_FLATTENING
    return names


def _forms(entry: Entry, language: str, lexicon: Lexicon) -> Iterator[tuple[str, float]]:
    usual = entry.say(language)
    for name in entry.names(language):
        yield " ".join(name.split()), _AS_IN_DATA if name == entry.value != usual else 1.0
    words = words_of(usual)
    folded = tuple(map(fold, words))
    yield from ((" ".join(other), _SHORTENED) for other in lexicon.nicknames.get(folded, ()))
    for end in range(1, min(len(words), _LONGEST_SHORT + 1)):
        dangles = folded[end - 1] in lexicon.bound or folded[end - 1] in lexicon.function
        if not dangles and not all(map(lexicon.is_common, folded[:end])):
            yield " ".join(words[:end]), _SHORTENED
