"""The user's example replies: a text file with one `prompt: wording` a line."""

import difflib
from pathlib import Path

from askback.domain.domain import Domain
from askback.domain.teaching.written import numbered_lines
from askback.errors import DomainError
from askback.generate.faithful import Checker
from askback.generate.lattice.grammar import ANY, Repertoire, draft_of, example_of
from askback.generate.lattice.meaning import Example, Wording, concepts_of
from askback.generate.lattice.patterns import expand
from askback.generate.sentence import NOUNS

MAX_EXAMPLES = 2000
MAX_LINE = 1000


def read_replies(domain: Domain, language: str) -> list[Example]:
    """Raises DomainError, naming the line, for a reply that could never be spoken."""
    paths = domain.generation.replies.get(language, ())
    if not paths:
        return []
    repertoire, checker = Repertoire(domain, language), Checker(domain, language)
    examples: list[Example] = []
    for place, line in (entry for path in paths for entry in _lines(path)):
        try:
            act, pattern = _split(line, repertoire)
            for wording in expand(pattern):
                _check(act, wording, repertoire, checker)
                examples.append(example_of(act, wording))
        except ValueError as error:
            raise DomainError(f"{place}: {error}") from None
        if len(examples) > MAX_EXAMPLES:
            raise DomainError(f"{place}: more than {MAX_EXAMPLES:,} example replies; keep fewer")
    return examples


def _lines(path: Path) -> list[tuple[str, str]]:
    lines = [(place, line) for place, line in numbered_lines(path) if line and line[0] != "#"]
    if not lines:
        raise DomainError(f"{path} holds no example replies; add some, or do not name the file")
    return lines


def _split(line: str, repertoire: Repertoire) -> tuple[str, str]:
    if len(line) > MAX_LINE:
        raise ValueError(f"the line is longer than {MAX_LINE:,} characters")
    name, colon, pattern = (part.strip() for part in line.partition(":"))
    if not (colon and pattern):
        raise ValueError("write a prompt, a colon and a reply, as in `more: Anything else?`")
    act = name.lower().removesuffix(f".{ANY}")
    if act not in repertoire.holes:
        variants = [known for known in repertoire.holes if known.split(".")[0] == act.split(".")[0]]
        near = variants or difflib.get_close_matches(act, repertoire.holes, 5, 0.0)
        raise ValueError(f"no prompt {name!r}; choose from {', '.join(near)}")
    return act, pattern


def _check(act: str, wording: Wording, repertoire: Repertoire, checker: Checker) -> None:
    holes = concepts_of(wording)
    sentence = repertoire.sentence(act, holes)
    allowed = dict.fromkeys([*repertoire.holes[act], *sorted(NOUNS & sentence.holes.keys())])
    for hole in holes:
        if hole not in allowed:
            valid = ", ".join(f"{{{name}}}" for name in allowed)
            remedy = f"choose from {valid}" if valid else "it takes none"
            raise ValueError(f"{act} has no hole {{{hole}}}; {remedy}")
    if fault := checker.fault(draft_of(wording, 0), [sentence]):
        pieces = (f"{{{p}}}" if at % 2 else p for at, p in enumerate(sentence.wording))
        raise ValueError(f"this reply has {fault}; it must mean the same as {''.join(pieces)!r}")
