"""Derived trees, and their words in order."""

from collections.abc import Iterator
from typing import NamedTuple

from askback.generate.sentence import Hole
from askback.generate.trees.grammar import Grammar


class Node(NamedTuple):
    label: str
    children: tuple["Node | Hole | str", ...]

    def leaves(self) -> list[str | Hole]:
        found: list[str | Hole] = []
        for child in self.children:
            found += child.leaves() if isinstance(child, Node) else (child,)
        return found

    def right_edge(self) -> Iterator["Node"]:
        """The nodes that end where this one does, outermost first."""
        yield self
        if self.children and isinstance(last := self.children[-1], Node):
            yield from last.right_edge()

    def ending(self, label: str) -> "Node | None":
        return next((node for node in self.right_edge() if node.label == label), None)

    def replaced(self, old: "Node", new: "Node") -> "Node":
        """With another node in the place of one on the right edge."""
        if self is old:
            return new
        *rest, last = self.children
        assert isinstance(last, Node)
        return Node(self.label, (*rest, last.replaced(old, new)))


def sentence_of(grammar: Grammar, root: Node) -> list[str | Hole]:
    """Between the marks of its mood, with "de el" as "del". Filling does that before a hole."""
    opening, closing = grammar.marks.get(root.label, ("", "."))
    words: list[str | Hole] = [opening] if opening else []
    for word in (*root.leaves(), closing):
        if words and (joined := grammar.contractions.get(f"{words[-1]} {word}")):
            words[-1] = joined
        elif words and words[-1] == "," and word in (",", closing):
            words[-1] = word  # An aside's second comma gives way.
        else:
            words.append(word)
    return words
