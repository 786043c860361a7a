"""Find a catalog's names in a caller's words."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz, process

from askback.domain.catalog import Catalog
from askback.domain.model import SlotType
from askback.language.language import Language
from askback.language.tokens import Mention, Token, tokenize


class NameSpotter:
    def __init__(self, catalog: Catalog, language: Language, slot_type: SlotType) -> None:
        self._kind = catalog.name
        self._values = [entry.value for entry in catalog.entries]
        self._forms: dict[str, str] = {}
        for split in (False, True):
            for entry in catalog.entries:
                for name in entry.names(language.code):
                    for part in re.split("[-/]", name) if split else [name]:
                        key = "".join(token.word for token in tokenize(part))
                        self._forms.setdefault(key, entry.value)

    def find(self, tokens: Sequence[Token], typed: bool, expected: bool = False) -> list[Mention]:
        """Every span that may be one of the names."""
        mentions, covered = [], 0
        for start in range(len(tokens)):
            for end in range(min(len(tokens), start + 7), max(start, covered), -1):
                if value := self._forms.get("".join(token.word for token in tokens[start:end])):
                    mentions.append(Mention(start, end, self._kind, ((value, 1.0),)))
                    covered = end
                    break
        return mentions

    def sound_alikes(self, value: str, count: int) -> list[tuple[str, float]]:
        """The closest other values by sound, with similarities."""
        found = process.extract(value, self._values, scorer=fuzz.ratio, limit=count + 1)
        return [(other, score / 100) for other, score, _ in found if other != value][:count]
