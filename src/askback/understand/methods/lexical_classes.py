"""Lists of the values that slots take, as a database supplies them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

# From the innermost name of a concept to its members, each a sequence of words.
Members: TypeAlias = Mapping[str, Iterable[Sequence[str]]]


class Match(NamedTuple):
    start: int
    end: int
    slots: tuple[str, ...]


def is_class(word: str) -> bool:
    """In an agent, values have been replaced by words such as `<date>`."""
    return len(word) > 2 and word[0] == "<" and word[-1] == ">"


class LexicalClasses:
    def __init__(self, members: Members) -> None:
        self.members = {slot: sorted(set(map(tuple, members[slot]))) for slot in sorted(members)}
        self._slots: dict[tuple[str, ...], tuple[str, ...]] = {}  # Empty for a mere beginning.
        for slot, listed in self.members.items():
            for member in listed:
                for end in range(1, len(member)):
                    self._slots.setdefault(member[:end], ())
                self._slots[member] = (*self._slots.get(member, ()), slot)

    def find(self, words: Sequence[str]) -> list[Match]:
        """Every member among the words. They may overlap."""
        matches = []
        for start in range(len(words) if self._slots else 0):
            for end in range(start + 1, len(words) + 1):
                slots = self._slots.get(tuple(words[start:end]))
                if slots is None:
                    break
                if slots:
                    matches.append(Match(start, end, slots))
        return matches


def longest(matches: Iterable[Match]) -> list[Match]:
    """Where members overlap the longer wins, or else the earlier."""
    kept, taken = [], set[int]()
    for match in sorted(matches, key=lambda match: match.start - match.end):
        if taken.isdisjoint(places := range(match.start, match.end)):
            taken.update(places)
            kept.append(match)
    return kept


def marks(matches: Iterable[Match], n_words: int) -> list[str]:
    """For each word, its place in a member and that member's classes."""
    marked = [""] * n_words
    for start, end, slots in longest(matches):
        places = "B" + "I" * (end - start - 2) + "E" if end - start > 1 else "S"
        marked[start:end] = [" ".join((place, *slots)) for place in places]
    return marked
