"""Clauses made into sentences. Each join but the full stop is an adjunction."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
from random import Random
from typing import NamedTuple, TypeAlias

from askback.generate.sentence import NOUNS, Hole, as_written
from askback.generate.trees.derivation import Choice, Derivation, Setting
from askback.generate.trees.derived import Node, sentence_of
from askback.generate.trees.grammar import Clause, Grammar
from askback.generate.trees.shape import Shape, setting_of

_PRONOUN = "pronoun"
_PREDICATE, _REFERENT, _STATEMENT = "VP", "REF", "S"


class Join(StrEnum):
    MERGE = "merge"  # "It leaves at nine and arrives at ten."
    REDUCE = "reduce"  # "It leaves at nine, arriving at ten."
    RELATIVE = "relative"  # "There's one train, which leaves at nine."
    CONJOIN = "conjoin"  # "There are two trains, and the first leaves at nine."
    STOP = "stop"


class Step(NamedTuple):
    """How a clause was joined to what came before."""

    join: Join
    predicate: str  # Or the key of a sentence that keeps its template.
    is_pronoun: bool = False


class Realised(NamedTuple):
    sentences: list[list[str | Hole]]
    steps: list[Step]
    choices: list[Choice]

    @property
    def draft(self) -> tuple[str | Hole, ...]:
        return tuple(word for sentence in self.sentences for word in sentence)


# The joins to try for a clause, in order. A full stop is the last resort in any case.
Strategy: TypeAlias = Callable[[Random], Iterable[Join]]


class _Open(NamedTuple):
    """The sentence being built, and its last clause."""

    root: Node
    clause: Clause
    position: int
    predicate: Node | None
    joins: tuple[Join, ...] = ()


def realise(grammar: Grammar, shape: Shape, strategy: Strategy, random: Random) -> Realised:
    """A sentence keeps its template unless its trees say exactly its holes."""
    uncovered: set[int] = set()
    while True:
        builder = _Builder(grammar, strategy, random)
        failed = next(builder.failures(shape, uncovered), None)
        if failed is None:
            return Realised(builder.sentences, builder.steps, builder.derivation.choices)
        uncovered.add(failed)


class _Builder:
    def __init__(self, grammar: Grammar, strategy: Strategy, random: Random) -> None:
        self._grammar, self._strategy, self._random = grammar, strategy, random
        self._open: _Open | None = None
        self.derivation = Derivation(grammar, random)
        self.sentences: list[list[str | Hole]] = []
        self.steps: list[Step] = []

    def failures(self, shape: Shape, uncovered: set[int]) -> Iterator[int]:
        """Builds the reply, and gives the position of any sentence that the trees cannot say."""
        for position, outline in enumerate(shape):
            clauses = self._grammar.clauses.get((outline.key, outline.variant))
            if outline.fixed or not clauses or position in uncovered:
                self._close()
                self.sentences.append(list(as_written(outline.blank(), position)))
                self.steps.append(Step(Join.STOP, outline.key))
                continue
            setting = setting_of(shape, position)
            if not all(self._add(clause, setting) or clause.is_optional for clause in clauses):
                yield position
        self._close()
        said = [word for sentence in self.sentences for word in sentence]
        for position, outline in enumerate(shape):
            if _stated(said, position) != sorted(set(outline.holes) - NOUNS):
                yield from {position} - uncovered

    def _add(self, clause: Clause, setting: Setting) -> bool:
        last, choices = self._open, self.derivation.choices
        is_pronoun = last is not None and _shares_subject(last, clause, setting)
        # Some families have no tree that can stand alone.
        joins = [*self._strategy(self._random), Join.STOP, Join.REDUCE] if last else [Join.STOP]
        if last and last.root.label != _STATEMENT and last.position == setting.position:
            joins.sort(key=lambda join: join is Join.STOP)  # A question stays last.
        for join in dict.fromkeys(joins):
            made = len(choices)
            if join is Join.STOP or last is None:
                root = self._clause(clause, setting, is_pronoun)
                if root is None:
                    continue
                self._close()
                self._open = _Open(root, clause, setting.position, root.ending(_PREDICATE))
            elif joined := self._join(join, last, clause, setting):
                self._open = _Open(
                    joined[0], clause, setting.position, joined[1], (*last.joins, join)
                )
            else:
                del choices[made:]
                continue
            is_said = is_pronoun and join in (Join.STOP, Join.CONJOIN)
            self.steps.append(Step(join, clause.predicate, is_said))
            return True
        return False

    def _clause(self, clause: Clause, setting: Setting, is_pronoun: bool) -> Node | None:
        if not clause.subject:
            return self.derivation.initial(clause.predicate, setting)
        made = len(self.derivation.choices)
        subject = self.derivation.initial(_PRONOUN if is_pronoun else clause.subject, setting)
        root = subject and self.derivation.initial(clause.predicate, setting, subject=subject)
        if root is None:
            del self.derivation.choices[made:]
        return root

    def _join(
        self, join: Join, last: _Open, clause: Clause, setting: Setting
    ) -> tuple[Node, Node | None] | None:
        """The longer sentence and its last predicate, if the grammar allows the join."""
        adjoin, is_same = self.derivation.adjoin, _shares_subject(last, clause, setting)
        if join in last.joins:
            return None  # A listener loses the thread of "and ... and".
        if join is Join.REDUCE:
            root = adjoin(clause.predicate, last.root, setting)
            return (root, None) if root else None
        if join is Join.CONJOIN:
            family = self._grammar.connectives.get((last.clause.predicate, clause.predicate))
            second = self._clause(clause, setting, is_same) if family else None
            root = second and adjoin(family or "", last.root, setting, second=second)
            return (root, second.ending(_PREDICATE)) if root and second else None
        host = last.root.ending(_REFERENT) if join is Join.RELATIVE else last.predicate
        is_about = is_same or (join is Join.RELATIVE and last.position == setting.position)
        if not (host and clause.subject and is_about):
            return None
        second = self._clause(clause, setting, is_same)
        predicate = second and second.ending(_PREDICATE)
        if not (second and predicate) or _stated(second.leaves()) != _stated(predicate.leaves()):
            return None  # Dropping the subject would drop a value.
        if join is Join.MERGE:
            host, predicate = _unshared(host, predicate)
        grown = adjoin(join, host, setting, second=predicate)
        return (last.root.replaced(host, grown), predicate) if grown else None

    def _close(self) -> None:
        if self._open:
            self.sentences.append(sentence_of(self._grammar, self._open.root))
        self._open = None


def _shares_subject(last: _Open, clause: Clause, setting: Setting) -> bool:
    is_same = (last.clause.subject, last.position) == (clause.subject, setting.position)
    return is_same and bool(clause.subject)


def _unshared(first: Node, second: Node) -> tuple[Node, Node]:
    """Below the words that two phrases share, which a merge says once: "is scheduled to"."""
    one, other = first.children[-1], second.children[-1]
    if (
        isinstance(one, Node)
        and isinstance(other, Node)
        and (one.label, first.children[:-1]) == (other.label, second.children[:-1])
    ):
        return _unshared(one, other)
    return first, second


def _stated(words: Sequence[str | Hole], position: int | None = None) -> list[str]:
    holes = [word for word in words if isinstance(word, Hole) and word.name not in NOUNS]
    return sorted(hole.name for hole in holes if position in (None, hole.sentence_index))
