"""The values that a recogniser would most likely hear in place of another."""

from bisect import bisect_left
from collections.abc import Mapping

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from askback.language.names import Words
from askback.language.sounds import Sounds

_WINDOW = 64


class SoundAlikes:
    """Compares a value with those that begin or end most like it, never with a whole big list."""

    def __init__(self, spoken: Mapping[str, Words], sounds: Sounds) -> None:
        sound_of = sounds.of_each(word for words in spoken.values() for word in words)
        self._sounds = sounds
        self._sound = {value: "".join(map(sound_of.__getitem__, w)) for value, w in spoken.items()}
        self._orders = [self._order(1), self._order(-1)]

    def closest(self, value: str, count: int) -> list[tuple[str, float]]:
        sound = self._sound.get(value)
        if sound is None or count < 1:
            return []
        reach = max(_WINDOW, count + 1)
        scores: dict[str, float] = {}
        for step, keys, values, sounds in self._orders:
            middle = bisect_left(keys, self._sounds.blurred(sound)[::step])
            start = max(0, min(middle - reach, len(keys) - 2 * reach))
            nearby = sounds[start : start + 2 * reach]
            scorer = Levenshtein.normalized_distance
            for other, _, at in process.extract(sound, nearby, scorer=scorer, limit=count + 2):
                if (name := values[start + at]) != value and name not in scores:
                    length = max(len(sound), len(other), 1)
                    scores[name] = 1 - self._sounds.distance(sound, other) / length
        return sorted(scores.items(), key=lambda pair: -pair[1])[:count]

    def _order(self, step: int) -> tuple[int, list[str], list[str], list[str]]:
        keys = {value: self._sounds.blurred(sound)[::step] for value, sound in self._sound.items()}
        values = sorted(keys, key=keys.__getitem__)
        return step, [keys[value] for value in values], values, [self._sound[v] for v in values]
