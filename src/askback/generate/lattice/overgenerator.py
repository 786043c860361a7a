"""Overgenerate and filter, from example sentences: for an agent and for a public corpus alike."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from askback.generate.lattice.concepts import ConceptModel
from askback.generate.lattice.consensus import agreement
from askback.generate.lattice.fluency import Fluency, Vocabulary
from askback.generate.lattice.meaning import Example, Meaning, Wording, concepts_of
from askback.generate.lattice.polarity import Polarity
from askback.generate.lattice.search import search


class Overgenerator:
    def __init__(self, examples: Sequence[Example], negations: Collection[str] = ()) -> None:
        """An example that adds or omits a concept has a say in the choice, but is not imitated."""
        faithful = [e for e in examples if concepts_of(e.wording) == e.meaning.concepts]
        if not faithful:
            raise ValueError("no example states exactly the concepts of its meaning")
        wordings = [example.wording for example in faithful]
        vocabulary = Vocabulary(wordings)
        self._concepts = ConceptModel(vocabulary, faithful)
        self._fluency = Fluency(vocabulary, wordings)
        self._polarity = Polarity(faithful, negations)
        self._said: defaultdict[Meaning, list[Wording]] = defaultdict(list)
        for meaning, wording in examples:
            self._said[meaning].append(wording)

    def paths(self, meaning: Meaning, gamma: float, beam: int = 100) -> dict[Wording, float]:
        """Wordings that state exactly the meaning's concepts, with their scores by eq. 79.

        There are none if no example states one of the concepts.
        """
        return search(self._concepts, self._fluency, meaning, gamma, beam)

    def wordings(self, meaning: Meaning, gamma: float, beam: int = 100) -> list[Wording]:
        """The paths, best first."""
        return self.rank(meaning, self.paths(meaning, gamma, beam))

    def rank(self, meaning: Meaning, paths: Mapping[Wording, float]) -> list[Wording]:
        """The paths, in order of their agreement with the examples and with each other.

        Those that negate more or less than the meaning does come last.
        """
        gains = agreement(paths, self._said.get(meaning, [])) if paths else {}
        misfit = self._polarity.misfit
        return sorted(gains, key=lambda wording: (misfit(meaning, wording), -gains[wording]))
