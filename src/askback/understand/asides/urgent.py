"""Find an urgent phrase anywhere in a sentence. A doubt counts as a find."""

from collections.abc import Iterable, Mapping, Sequence

from rapidfuzz.distance import Levenshtein

from askback.language.language import Language
from askback.language.tokens import Token, tokenize
from askback.understand.asides.terms import Term, listed, terms_for

_SLACK = 3  # Other terms that may stand among a phrase's: "pain on the left side of my chest".
_SHORTEST_MISHEARD = 4  # Letters of a stem, beside another that was heard right;
_SHORTEST_ALONE = 7  # and on its own.


class UrgentFinder:
    def __init__(self, phrases: Mapping[str, Iterable[str]], language: Language) -> None:
        self._terms = terms_for(language)
        self._denials = listed([language], "denial.words")
        self._between = listed([language], "denial.between")
        self._no = listed([language], "words.no")
        self._negation = {
            term.stem
            for (word,) in self._denials.phrases
            for term in self._terms.of([Token(word, word, pause=False)])
        }
        self._phrases: list[tuple[str, frozenset[str]]] = []
        self._verbatim: list[tuple[str, str]] = []  # Those with no word that stands out.
        for name, ways in phrases.items():
            for tokens in map(tokenize, ways):
                terms = self._terms.of(tokens)
                stems = frozenset(term.stem for term in terms if not term.light)
                if stems - self._negation:
                    self._phrases.append((name, stems))
                else:
                    self._verbatim.append((name, _spaced(tokens)))

    def find(self, text: str, yes_or_no: bool, misheard: bool = True) -> str | None:
        """The first exit that is called for. `yes_or_no` says that the agent awaits one."""
        tokens = tokenize(text)
        terms = self._terms.of(tokens)
        # A recogniser that writes no commas makes "no, chest pain" look like a denial.
        may_answer = yes_or_no and not any(mark in text for mark in ",.!?")
        for name, stems in self._phrases:
            for found in _occurrences(stems, terms, misheard):
                is_negative = not stems.isdisjoint(self._negation)
                if is_negative or not self._is_denied(tokens, found, may_answer):
                    return name
        spaced = _spaced(tokens)
        return next((name for name, phrase in self._verbatim if phrase in spaced), None)

    def _is_denied(self, tokens: Sequence[Token], found: Sequence[Term], may_answer: bool) -> bool:
        """Only by a denial that leads straight up to it."""
        for at in range(found[0].start - 1, -1, -1):
            word = tokens[at].word
            if tokens[at + 1].pause:
                break
            if word in self._denials:
                opens = all(token.word in self._no for token in tokens[: at + 1])
                return not (opens and (may_answer or at > 0))
            if word not in self._between:
                break
        return False


def _occurrences(
    stems: frozenset[str], terms: Sequence[Term], misheard: bool
) -> Iterable[list[Term]]:
    """The stems close together, in any order. One of them may be a letter out."""
    absent = stems.difference([term.stem for term in terms])
    if len(absent) > misheard:
        return
    if absent:
        [wanted] = absent
        if len(wanted) < (_SHORTEST_MISHEARD if len(stems) > 1 else _SHORTEST_ALONE):
            return
        terms = [
            term._replace(stem=wanted) if Levenshtein.distance(term.stem, wanted) == 1 else term
            for term in terms
        ]
    terms = [term for term in terms if not term.light]
    for start, first in enumerate(terms):
        if first.stem in stems:
            near = [one for one in terms[start : start + len(stems) + _SLACK] if one.stem in stems]
            if {term.stem for term in near} == stems:
                yield near


def _spaced(tokens: Iterable[Token]) -> str:
    return f" {' '.join(token.word for token in tokens)} "
