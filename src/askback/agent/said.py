"""What a turn's readings agree on."""

from collections.abc import Sequence

from askback.acts import Act, Item, Kind, Reading

_MOST = 0.5
_FAINT = 0.3  # A list this unsure of everything in it agrees on nothing.


class Said:
    def __init__(self, readings: Sequence[Reading]) -> None:
        kinds: dict[Kind, float] = {}
        acts: dict[Act, float] = {}
        for found, confidence in readings:
            for kind in {act.kind for act in found}:
                kinds[kind] = kinds.get(kind, 0.0) + confidence
            for act in found:
                acts[act] = acts.get(act, 0.0) + confidence
        needed = max(_MOST * sum(reading.confidence for reading in readings), _FAINT)
        self.kinds = {kind for kind, support in kinds.items() if support > needed}
        self._acts = [act for act, support in acts.items() if support > needed]

    def items(self, kind: Kind) -> list[Item]:
        return [item for act in self._acts if act.kind is kind for item in act.items]
