"""Members of a list that are only another member with stray words around it.

Lists drawn from people's labels hold slips such as "the weather" or "tomorrow ?". Being longer,
each would win over "weather" or "tomorrow" in every sentence that has it.
"""

from collections import Counter
from collections.abc import Sequence

from askback.understand.methods.interface import Utterance
from askback.understand.methods.lexical_classes import LexicalClasses, Members, longest

Words = tuple[str, ...]
Edge = tuple[str, int, str]  # A slot, a side of its values, and a word there.
_LEFT, _RIGHT = 0, -1
_OFTEN = 3  # A member said less often is more likely to be meant, and does little harm if not.


def without_padded(members: Members, utterances: Sequence[Utterance]) -> Members:
    """Less the members that are another member, padded with words that usually stay outside.

    It reads the utterances' words and concepts, and no alignments.
    """
    if not members:
        return members
    classes = LexicalClasses(members)
    said, outside = _sightings(classes, utterances)
    inside = Counter(
        (slot, side, member[side])
        for slot, listed in classes.members.items()
        for member in filter(None, listed)
        for side in (_LEFT, _RIGHT)
    )

    nested = [
        (slot, member, member[start:end], _around(slot, member, start, end))
        for (slot, member), times in said.items()
        for start, end, _ in (classes.find(member) if times >= _OFTEN else ())
        if end - start < len(member)
    ]

    def find_padded() -> set[tuple[str, Words]]:
        """Each extra word must be left beside values as often as members take it in.

        A core that is said less than the member needs more proof.
        """
        padded = set()
        for slot, member, core, extra in nested:
            trust = min(said[slot, core] / said[slot, member], 1) ** 0.5
            if all(trust * outside[edge] >= max(inside[edge], 1) for edge in extra):
                padded.add((slot, member))
        return padded

    # If "the reminders" is padded, then "all the reminders" shows that "all" stays outside too.
    padded = find_padded()
    for slot, member, core, extra in nested:
        if (slot, core) in padded:
            outside.update(dict.fromkeys(extra, said[slot, member]))
    padded = find_padded()
    return {
        slot: [member for member in listed if (slot, member) not in padded]
        for slot, listed in classes.members.items()
    }


def _around(slot: str, member: Words, start: int, end: int) -> list[Edge]:
    sides = (_LEFT, member[:start]), (_RIGHT, member[end:])
    return [(slot, side, word) for side, words in sides for word in words]


def _sightings(
    classes: LexicalClasses, utterances: Sequence[Utterance]
) -> tuple[Counter[tuple[str, Words]], Counter[Edge]]:
    """How often each member is the longest of a named slot, and each word is left beside one."""
    said, outside = Counter[tuple[str, Words]](), Counter[Edge]()
    for one in utterances:
        matches = classes.find(one.words)
        spans = [
            (slot, start, end)
            for slot in {concept[-1] for concept in one.concepts}
            for start, end, _ in longest(match for match in matches if slot in match.slots)
        ]
        free = set(range(len(one.words))).difference(*(range(*span[1:]) for span in spans))
        for slot, start, end in spans:
            said[slot, one.words[start:end]] += 1
            for side, at in ((_LEFT, start - 1), (_RIGHT, end)):
                if at in free:
                    outside[slot, side, one.words[at]] += 1
    return said, outside
