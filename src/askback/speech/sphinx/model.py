"""Find the files of a PocketSphinx model, and read its words."""

from collections import defaultdict
from functools import cached_property, lru_cache
from heapq import nlargest
from pathlib import Path

import pocketsphinx

from askback.errors import SpeechError
from askback.language.language import Language
from askback.language.tokens import fold

BACKGROUND = 5000  # The commonest words of the language, which compete with the agent's own.
_BUNDLED = "en"
_ACOUSTIC = ("mdef", "means", "variances", "transition_matrices")


class Model:
    """A folder with an acoustic model, a dictionary and, optionally, a general n-gram."""

    def __init__(self, folder: Path) -> None:
        acoustic = _first(folder, "mdef", "*/mdef", "*/*/mdef")
        dictionary = _first(folder, "*.dict", "*.dic", "*/*.dict", "*/*.dic")
        if not acoustic or not all(acoustic.with_name(name).is_file() for name in _ACOUSTIC):
            raise SpeechError(f"{folder} has no acoustic model: a folder of {', '.join(_ACOUSTIC)}")
        if not dictionary:
            raise SpeechError(f"{folder} has no pronouncing dictionary: a .dict or .dic file")
        self.folder, self.acoustic, self._dictionary = folder, acoustic.parent, dictionary
        self._general = _first(folder, "*.lm.bin", "*.lm", "*/*.lm.bin", "*/*.lm")

    @cached_property
    def pronunciations(self) -> dict[str, list[str]]:
        """By folded word, so that "id" has the sounds of "I'd" too."""
        found = defaultdict(list)
        for word, phones in self._entries():
            is_folded = word.isascii() and word.isalpha() and word.islower()
            found[word if is_folded else fold(word)].append(phones)
        if not found:
            raise SpeechError(f"{self._dictionary} has no lines of a word and its phones")
        return dict(found)

    @cached_property
    def phones(self) -> frozenset[str]:
        return frozenset(" ".join(ways[0] for ways in self.pronunciations.values()).split())

    @cached_property
    def common(self) -> dict[str, float]:
        """The commonest words as they are spelt, with their frequencies; commonest first."""
        if self._general is None:
            return {}
        logs = pocketsphinx.LogMath()
        try:
            general = pocketsphinx.NGramModel(pocketsphinx.Config(), logs, str(self._general))
        except ValueError:
            raise SpeechError(f"{self._general} is not an n-gram model") from None
        words = {word for word, _ in self._entries() if word[0].isalpha() and "." not in word}
        scores = nlargest(BACKGROUND, ((general.prob([word]), word) for word in words))
        return {word: logs.exp(score) for score, word in scores if score > logs.get_zero()}

    def background(self, language: Language) -> dict[str, float]:
        if self.common:
            return self.common
        listed = (language.folder / "words.txt").read_text(encoding="utf-8").split()
        return dict.fromkeys(listed, 1.0)

    def _entries(self) -> list[tuple[str, str]]:
        try:
            lines = self._dictionary.read_text(encoding="utf-8").splitlines()
        except (OSError, UnicodeError) as error:
            raise SpeechError(f"cannot read {self._dictionary} as UTF-8: {error}") from None
        pairs = (line.split(None, 1) for line in lines if not line.startswith((";;", "##")))
        return [(pair[0].partition("(")[0] or "(", pair[1]) for pair in pairs if len(pair) == 2]


def find_model(name: str | None, language: str, beside: Path) -> Model:
    if name is None:
        if language != _BUNDLED:
            raise SpeechError(
                f"PocketSphinx comes with a model for English only. For {language!r}, name a "
                "folder with an acoustic model and a dictionary, or use the Whisper recogniser"
            )
        return _bundled()
    path = Path(name).expanduser()
    for folder in (beside / path, path):
        if folder.is_dir():
            return Model(folder)
    raise SpeechError(f"there is no folder {name!r} to read a PocketSphinx model from")


@lru_cache(1)
def _bundled() -> Model:
    return Model(Path(pocketsphinx.get_model_path("en-us")))


def _first(folder: Path, *patterns: str) -> Path | None:
    found = (path for pattern in patterns for path in sorted(folder.glob(pattern)))
    return next((path for path in found if path.is_file() and "phone" not in path.name), None)
