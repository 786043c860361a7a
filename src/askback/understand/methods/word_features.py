"""Kernels that count the roles of words and phrases, recall them, and hash features."""

from collections.abc import Callable
from typing import Any

import numpy as np

from askback.numerics.kernel import Flags, Ints, kernel, subkernel

_wide: Callable[[Any], int] = np.int64  # type: ignore[assignment]

# What spelling says of a word, and then what the memory adds.
N_TRAITS, N_NOTES = 9, 13
WORD, _HEAD, _STEM, _ENDING, _SUFFIX, _SHAPE, _GRAM = range(7)
N_GRAMS = N_TRAITS - _GRAM  # Runs of four letters, from the first letter on.
_ROLE, _TRUST, _PHRASE, _RIVAL = range(N_TRAITS, N_NOTES)
TAG_WIDTH, ACT_WIDTH = 44, 13
_LONGEST_PHRASE = 12
# A row of the table. Its two commonest roles are kept, each followed by its count.
_KEY, _TOTAL, _FIRST, _SECOND, _ROW = 0, 1, 2, 4, 6
_ALONE = 1  # Starts the key of a word; that of a phrase starts from 0.
_CARRIER = 3  # The trust from which a word that fills no slot is a landmark.
_REACH = 10


@subkernel
def _hash(first: int, second: int, third: int, fourth: int) -> int:
    """Positive, and fits 32 bits."""
    mixed = ((_wide(first) * 1000003 + second) * 998244353 + third) * 2147483629 + fourth
    mixed = (mixed ^ (mixed >> 29)) * 6364136223846793005
    return ((mixed >> 33) & 0x7FFFFFFF) or 1


@subkernel
def _find(table: Ints, key: int) -> int:
    """The key's row, or the empty one where it belongs."""
    row = key & (len(table) - 1)
    while table[row, _KEY] != key and table[row, _KEY] != 0:
        row = (row + 1) & (len(table) - 1)
    return row


def fill_table(traits: Ints, starts: Ints, aligned: Flags, roles: Ints) -> Ints:
    """How often each word, and each phrase that was ever a value, had which role."""
    seen = np.zeros((1 << (2 * len(traits) + 1).bit_length(), 1), np.int32)
    events = np.empty((len(traits) * (_LONGEST_PHRASE + 1), 2), np.int32)
    events = events[: _list_roles(traits, starts, aligned, roles, seen, events)]
    pairs, counts = np.unique(
        events[:, 0].astype(np.int64) << 32 | events[:, 1], return_counts=True
    )
    tallies = np.column_stack((pairs >> 32, pairs & 0xFFFFFFFF, counts)).astype(np.int32)
    table = np.zeros((1 << (len(pairs) * 3 // 2 + 1).bit_length(), _ROW), np.int32)
    _tally(tallies[np.argsort(-counts, kind="stable")], table)
    return table


@kernel
def _list_roles(
    traits: Ints, starts: Ints, aligned: Flags, roles: Ints, seen: Ints, events: Ints
) -> int:
    """Lists keys with roles. The openings of values are listed too: they lead a search on."""
    for at in range(len(traits)):
        key = 0
        for last in range(at, at + min(roles[at, 1], _LONGEST_PHRASE)):
            key = _hash(key, traits[last, WORD], 0, 0)
            seen[_find(seen, key), _KEY] = key
    count = 0
    for sentence in range(len(aligned)):
        end = starts[sentence + 1]
        for at in range(starts[sentence], end if aligned[sentence] else 0):
            events[count, 0], events[count, 1] = _hash(_ALONE, traits[at, WORD], 0, 0), roles[at, 0]
            count, key = count + 1, 0
            for last in range(at, min(end, at + _LONGEST_PHRASE)):
                key = _hash(key, traits[last, WORD], 0, 0)
                if not seen[_find(seen, key), _KEY]:
                    break
                events[count, 0] = key
                events[count, 1] = roles[at, 0] if roles[at, 1] == last + 1 - at else 0
                count += 1
    return count


@kernel
def _tally(tallies: Ints, table: Ints) -> None:
    """Takes keys, roles and counts, commonest first."""
    for at in range(len(tallies)):
        row = _find(table, _wide(tallies[at, 0]))
        place = _SECOND if table[row, _TOTAL] else _FIRST
        if not table[row, place + 1]:
            table[row, place], table[row, place + 1] = tallies[at, 1], tallies[at, 2]
        table[row, _KEY] = tallies[at, 0]
        table[row, _TOTAL] += tallies[at, 2]


@subkernel
def _ranked(table: Ints, row: int, own: int) -> tuple[int, int, int, int, int]:
    """Two roles with their counts, and the total, less one use in the role `own` (-1: none)."""
    first, second = _wide(table[row, _FIRST]), _wide(table[row, _SECOND])
    most = _wide(table[row, _FIRST + 1]) - (first == own)
    fewer = _wide(table[row, _SECOND + 1]) - (second == own)
    total = _wide(table[row, _TOTAL]) - (own >= 0)
    if fewer > most:
        return second, fewer, first, most, total
    return first, most, second, fewer, total


@subkernel
def _trust(count: int, total: int) -> int:
    """From 0, never seen, to 4, nearly always so."""
    share = count / (total + 1.0)
    return _wide(count > 0) + _wide(share > 0.3) + _wide(share > 0.6) + _wide(share > 0.85)


@kernel
def recall(table: Ints, traits: Ints, roles: Ints, notes: Ints) -> None:
    """Notes on one sentence's words. If the table counted it, `roles` are its own; else empty."""
    n_words, counted = len(traits), len(roles) > 0
    for at in range(n_words):
        for trait in range(N_TRAITS):
            notes[at, trait] = traits[at, trait]
        row = _find(table, _hash(_ALONE, traits[at, WORD], 0, 0))
        role, most, _, _, total = _ranked(table, row, _wide(roles[at, 0]) if counted else -1)
        notes[at, _ROLE], notes[at, _TRUST] = role if most > 0 else -1, _trust(most, total)
        notes[at, _PHRASE] = notes[at, _RIVAL] = 0
    for at in range(n_words):
        key = 0
        for last in range(at, min(n_words, at + _LONGEST_PHRASE)):
            key = _hash(key, traits[last, WORD], 0, 0)
            row, length = _find(table, key), last + 1 - at
            if not table[row, _KEY]:
                break
            own = (_wide(roles[at, 0]) if roles[at, 1] == length else 0) if counted else -1
            role, most, other, fewer, total = _ranked(table, row, own)
            if role == 0:
                role, most, fewer = other, fewer, 0
            for inside in range(at, last + 1 if most > 0 and role else 0):
                # The length leads, so that the longest phrase over a word is the greatest note.
                place = 2 * _wide(inside == at) + _wide(inside == last)
                note = length << 24 | _trust(most, total) << 20 | role << 2 | place
                rival = other << 2 | place if fewer > 0 and other else 0
                if note > notes[inside, _PHRASE]:
                    notes[inside, _RIVAL] = rival or notes[inside, _PHRASE] & 0xFFFFF
                    notes[inside, _PHRASE] = note


@kernel
def recall_all(
    table: Ints, traits: Ints, starts: Ints, aligned: Flags, roles: Ints, notes: Ints
) -> None:
    for sentence in range(len(aligned)):
        start, end = starts[sentence], starts[sentence + 1]
        own = roles[start : end if aligned[sentence] else start]
        recall(table, traits[start:end], own, notes[start:end])


@subkernel
def _note(notes: Ints, at: int, column: int) -> int:
    return _wide(notes[at, column]) if 0 <= at < len(notes) else -2


@subkernel
def _is_landmark(notes: Ints, at: int) -> bool:
    return bool(notes[at, _ROLE] == 0 and notes[at, _TRUST] >= _CARRIER)


@subkernel
def _gist(notes: Ints, at: int) -> int:
    """The word if it is seldom part of a value, and otherwise its usual role."""
    return _note(notes, at, WORD if _note(notes, at, _ROLE) == 0 else _ROLE)


@kernel
def tag_features(notes: Ints, frame: int, state: int, n_rows: int, out: Ints) -> None:
    """For one sentence. Features that hold `frame` are its own, and all frames share the rest."""
    n_words, frame, state = len(notes), _wide(frame) + 1, _wide(state)
    for at in range(n_words):
        word, shape, role = (
            _note(notes, at, WORD),
            _note(notes, at, _SHAPE),
            _note(notes, at, _ROLE),
        )
        left, right = _note(notes, at - 1, WORD), _note(notes, at + 1, WORD)
        left2, right2 = _note(notes, at - 2, WORD), _note(notes, at + 2, WORD)
        gist_left, gist_right = _gist(notes, at - 1), _gist(notes, at + 1)
        shape_left, shape_right = _note(notes, at - 1, _SHAPE), _note(notes, at + 1, _SHAPE)
        phrase, trust = _note(notes, at, _PHRASE), _note(notes, at, _TRUST)
        match, length = phrase & 0xFFFFF, min(phrase >> 24, 3)
        before, after = at - 1, at + 1
        while before >= max(0, at - _REACH) and not _is_landmark(notes, before):
            before -= 1
        while after < min(n_words, at + _REACH) and not _is_landmark(notes, after):
            after += 1
        opener, closer = _note(notes, before, WORD), _note(notes, after, WORD)
        features = (
            (0, frame, state),
            (0, word, 0),
            (frame, word, state),
            (0, _note(notes, at, _HEAD), 0),
            (0, _note(notes, at, _STEM), 0),
            (0, _note(notes, at, _ENDING), 0),
            (0, _note(notes, at, _SUFFIX), 0),
            (0, shape, _wide(trust > 0)),
            (0, left, 0),
            (0, right, 0),
            (frame, left, state),
            (frame, right, 0),
            (frame, left2, 0),
            (frame, right2, 0),
            (0, left, word),
            (0, word, right),
            (0, left2, left),
            (0, right, right2),
            (0, left, shape),
            (0, shape, right),
            (shape_left, shape, 0),
            (0, shape, shape_right),
            (0, role, trust),
            (0, gist_left, role),
            (0, role, gist_right),
            (frame, gist_left, gist_right),
            (frame, _gist(notes, at - 2), gist_left),
            (frame, gist_right, _gist(notes, at + 2)),
            (0, match, length),
            (0, match, phrase >> 20 & 7),
            (phrase & 3, length, phrase >> 20 & 7),
            (0, _note(notes, at, _RIVAL), 0),
            (0, _note(notes, at - 1, _PHRASE) & 0xFFFFF, 0),
            (0, _note(notes, at + 1, _PHRASE) & 0xFFFFF, 0),
            (frame, opener, _note(notes, before - 1, WORD)),
            (frame, opener, closer),
            (frame, min(at - before, 4), min(after - at, 4)),
            (frame, _note(notes, 0, WORD), min(at, 3)),
        )
        for place in range(len(features)):
            first, second, third = features[place]
            out[at, place] = _hash(place, first, second, third) & (n_rows - 1)
        # Words further off count wherever they stand on their side.
        for far in range(TAG_WIDTH - len(features)):
            side = 1 if far & 1 else -1
            gist = _gist(notes, at + side * (2 + far // 2))
            row = _hash(TAG_WIDTH + side, frame, gist, far if gist == -2 else 0)
            out[at, len(features) + far] = row & (n_rows - 1)


@kernel
def act_features(notes: Ints, state: int, n_rows: int, out: Ints) -> None:
    """For one sentence: a row for each word, and one for its end."""
    for at in range(len(notes) + 1):
        word, left = _note(notes, at, WORD), _note(notes, at - 1, WORD)
        phrase = _note(notes, at, _PHRASE)
        features = (
            (word, 0),
            (word, _wide(state)),
            (left, word),
            (_note(notes, at - 2, WORD), word),
            (_note(notes, at, _HEAD), 0),
            (_note(notes, at, _STEM), 0),
            (_note(notes, at, _SUFFIX), 0),
            (_gist(notes, at - 1), _gist(notes, at)),
            (phrase & 0xFFFFC, min(phrase >> 24, 3)) if phrase else (word, -1),
            (_note(notes, 0, WORD), word),
        )
        for place in range(len(features)):
            first, second = features[place]
            out[at, place] = _hash(place, first, second, 0) & (n_rows - 1)
        # A run of letters counts wherever it stands in its word.
        for gram in range(N_GRAMS):
            row = _hash(len(features), _note(notes, at, _GRAM + gram), 0, 0)
            out[at, len(features) + gram] = row & (n_rows - 1)


@subkernel
def concept_features(concept: int, state: int, n_rows: int, out: Ints) -> None:
    """A row as wide as a word's: half for the concept alone, and half for it in this state."""
    for place in range(ACT_WIDTH):
        out[place] = _hash(ACT_WIDTH + place, concept, state * (place & 1), 0) & (n_rows - 1)
