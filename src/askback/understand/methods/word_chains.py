"""Kernels for a family of chain CRFs, one for each frame, that share their weights.

The tags of all frames stand in one table, those of frame `f` from `bounds[f]` up to the next.
A frame's first tag is for words outside every value. A concept's tags for the first, a middle and
the last word follow each other. The moves of all frames stand in one flat array, frame by frame.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from askback.numerics.kernel import Doubles, Flags, Floats, Ints, kernel, subkernel
from askback.numerics.linear import NO_PART, add_up, learn_chain, softmax
from askback.numerics.trellis import rank_paths, sweep
from askback.understand.methods.word_company import Longs, score_company
from askback.understand.methods.word_features import (
    ACT_WIDTH,
    N_NOTES,
    TAG_WIDTH,
    act_features,
    recall,
    tag_features,
)

_PLACE_BITS, _CONCEPT_BITS = 23, 16
_CONTENDERS = 4  # The paths of a frame that are weighed again if the best is in doubt.
CONCEPT, OPENS, CLOSES = range(3)  # The columns of the table of tags. Outside, the concept is -1.


@kernel
def _square(flat: Doubles, bounds: Ints, frame: int) -> Doubles:
    first = 0
    for earlier in range(frame):
        first += (bounds[earlier + 1] - bounds[earlier]) ** 2
    size = bounds[frame + 1] - bounds[frame]
    return flat[first : first + size * size].reshape(size, size)


@subkernel
def _score(sums: NDArray[Any], scale: float, tags: Ints, parts: Ints, scores: Doubles) -> None:
    """Adds each tag's parts to its score. No value may be cut off by an end of the sentence."""
    for tag in range(len(tags) if len(scores) else 0):
        for part in range(parts.shape[1]):
            column = parts[tag, part]
            for at in range(len(scores) if column != NO_PART else 0):
                scores[at, tag] += scale * sums[at, np.uint32(column)]
        if not tags[tag, OPENS]:
            scores[0, tag] = -np.inf
        if not tags[tag, CLOSES]:
            scores[-1, tag] = -np.inf


@subkernel
def _add_codes(codes: NDArray[np.int8], features: Ints, sums: NDArray[np.int16]) -> None:
    """Four rows at a time, so that the waits for memory overlap."""
    for at in range(len(features)):
        for place in range(0, TAG_WIDTH, 4):
            a, b = np.uint32(features[at, place]), np.uint32(features[at, place + 1])
            c, d = np.uint32(features[at, place + 2]), np.uint32(features[at, place + 3])
            for k in range(codes.shape[1]):
                sums[at, k] += codes[a, k] + codes[b, k] + codes[c, k] + codes[d, k]


@subkernel
def _prune(scores: Doubles, beam: float, right: Ints) -> None:
    """Drops tags that score `beam` below a word's best, but never the first or the right one."""
    for at in range(len(scores)):
        peak = -np.inf
        for tag in range(scores.shape[1]):
            peak = max(peak, scores[at, tag])
        spared = right[at] if len(right) else 0
        for tag in range(1, scores.shape[1]):
            hopeless = (scores[at, tag] < peak - beam) & (tag != spared)
            scores[at, tag] = -np.inf if hopeless else scores[at, tag]


@subkernel
def _drop_dead_ends(scores: Doubles, tags: Ints) -> None:
    """Drops pieces of values that can no longer open or close. No path is lost."""
    for inside in range(len(tags)):
        if not tags[inside, OPENS] and not tags[inside, CLOSES]:
            opening, closing = inside - 1, inside + 1
            for at in range(1, len(scores)):
                if max(scores[at - 1, opening], scores[at - 1, inside]) == -np.inf:
                    scores[at, inside] = scores[at, closing] = -np.inf
            for at in range(len(scores) - 2, -1, -1):
                if max(scores[at + 1, closing], scores[at + 1, inside]) == -np.inf:
                    scores[at, inside] = scores[at, opening] = -np.inf


@kernel
def learn(
    weights: Floats,
    squares: Floats,
    moves: Doubles,
    links: Doubles,
    tags: Ints,
    parts: Ints,
    bounds: Ints,
    notes: Ints,
    starts: Ints,
    states: Ints,
    frames: Ints,
    right: Ints,
    rates: Doubles,
    kept: Flags,
    margin: float,
    beam: float,
) -> None:
    """One pass. Wrong tags get a head start of `margin`, and only `kept` features are seen."""
    for sentence in range(len(states)):
        start, end, frame = starts[sentence], starts[sentence + 1], frames[sentence]
        first, last = bounds[frame], bounds[frame + 1]
        n_words, n_tags, own = end - start, last - first, right[start:end]
        features = np.empty((n_words, TAG_WIDTH), np.int32)
        tag_features(notes[start:end], frame, states[sentence], len(weights), features)
        sums = np.empty((n_words + 1, weights.shape[1]), np.float32)
        work = np.empty((4, n_words, n_tags))
        for at in range(n_words):
            for place in range(TAG_WIDTH):
                if not kept[start + at, place]:
                    features[at, place] = 0
            add_up(weights, features[at : at + 1], sums[at])
            for tag in range(n_tags):
                work[2, at, tag] = 0.0 if tag == own[at] else margin
        _score(sums, 1.0, tags[first:last], parts[first:last], work[2])
        _prune(work[2], beam, own)
        learn_chain(
            weights,
            _square(moves, bounds, frame),
            parts[first:last],
            features,
            own,
            rates[sentence],
            _square(links, bounds, frame),
            np.zeros((n_tags, n_tags)),
            work,
            sums[n_words],
            squares,
        )
        weights[0] = 0


@kernel
def decode(
    table: Ints,
    frame_weights: Floats,
    codes: NDArray[np.int8],
    scale: float,
    moves: Doubles,
    links: Doubles,
    tags: Ints,
    parts: Ints,
    bounds: Ints,
    marks: Longs,
    bags: Longs,
    bonuses: Doubles,
    repeats: Doubles,
    sure: float,
    traits: Ints,
    starts: Ints,
    states: Ints,
    count: int,
    beam: float,
) -> tuple[Longs, Doubles]:
    """The `count` likeliest paths of each sentence, as a flat list and their probabilities.

    The list holds for each sentence its number of paths, for each path its frame and number of
    values, and for each value one number, which `unpack` reads. Where a frame's best path is less
    than `sure`, its first few share out their probability anew, by the company of their concepts.
    """
    out = np.empty(len(states) * (1 + 2 * count) + count * len(traits), np.int64)
    likely = np.empty(len(states) * count)
    odds = np.empty(len(bounds) - 1, np.float32)
    written = n_paths = 0
    for sentence in range(len(states)):
        own = traits[starts[sentence] : starts[sentence + 1]]
        n_words, state = len(own), states[sentence]
        notes = np.empty((n_words, N_NOTES), np.int32)
        recall(table, own, own[:0], notes)
        features = np.empty((n_words + 1, ACT_WIDTH), np.int32)
        act_features(notes, state, len(frame_weights), features)
        add_up(frame_weights, features, odds)
        softmax(odds)
        best = likely[n_paths : n_paths + count]
        best[:] = -1
        chosen = np.empty((count, n_words + 1), np.int32)
        for _ in range(len(odds)):
            frame = int(odds.argmax())
            if odds[frame] <= best[-1]:  # No path of this frame or a later one can get in.
                break
            first, last = bounds[frame], bounds[frame + 1]
            n_tags = last - first
            features = np.empty((n_words, TAG_WIDTH), np.int32)
            tag_features(notes, np.int32(frame), state, len(codes), features)  # type: ignore[arg-type]
            sums = np.zeros((n_words, codes.shape[1]), np.int16)
            _add_codes(codes, features, sums)
            scores = np.zeros((n_words, n_tags))
            _score(sums, scale, tags[first:last], parts[first:last], scores)
            _prune(scores, beam, starts[:0])
            _drop_dead_ends(scores, tags[first:last])
            own_moves, own_links = _square(moves, bounds, frame), _square(links, bounds, frame)
            paths, shares = _paths(scores, own_moves, own_links, count)
            if shares[0] < sure:
                paths, shares = _paths(scores, own_moves, own_links, count + _CONTENDERS - 1)
                before = after = 0.0
                for path in range(min(len(shares), _CONTENDERS)):
                    named = _concepts(paths[path], tags[first:last])
                    before += shares[path]
                    shares[path] *= np.exp(score_company(marks, bags, bonuses, repeats, named))
                    after += shares[path]
                for path in range(min(len(shares), _CONTENDERS) if after > 0 else 0):
                    shares[path] = shares[path] / after * before
            for path in range(len(shares)):
                _insert(best, chosen, odds[frame] * shares[path], frame, first, paths[path])
            odds[frame] = -1
        head, out[written], written = written, 0, written + 1
        for rank in range(count):
            if best[rank] >= 0:
                written = _write(chosen[rank], tags, out, written)
                out[head] += 1
        n_paths += out[head]
    return out[:written], likely[:n_paths]


def unpack(value: int) -> tuple[int, int, int]:
    """Its start, end and concept."""
    places, concept = divmod(value, 1 << _CONCEPT_BITS)
    return *divmod(places, 1 << _PLACE_BITS), concept


@kernel
def _paths(scores: Doubles, moves: Doubles, links: Doubles, count: int) -> tuple[Ints, Doubles]:
    """The likeliest, with their probabilities. Tags that no word may have are left out first."""
    n_words, n_tags = scores.shape
    paths = np.zeros((count, n_words), np.int32)
    if n_words == 0:
        return paths, np.ones(1)
    live, size = np.empty(n_tags, np.int32), 0
    for tag in range(n_tags):
        for at in range(n_words):
            if scores[at, tag] > -np.inf:
                live[size], size = tag, size + 1
                break
    work, square = np.empty((3, n_words, size)), np.empty((2, size, size))
    for tag in range(size):
        for at in range(n_words):
            work[2, at, tag] = scores[at, live[tag]]
        for other in range(size):
            square[0, tag, other] = moves[live[tag], live[other]]
            square[1, tag, other] = links[live[tag], live[other]]
    totals = np.full((n_words + 1, size, count), -np.inf)
    found = rank_paths(work[2], square[0], totals, np.empty(totals.shape, np.int32), paths)
    log_total = sweep(work[2], square[1], work, scores[:0], scores[:0])
    shares = np.empty(found)
    for path in range(found):
        shares[path] = min(np.exp(totals[n_words, 0, path] - log_total), 1.0)
        for at in range(n_words):
            paths[path, at] = live[paths[path, at]]
    return paths, shares


@kernel
def _concepts(path: Ints, tags: Ints) -> Ints:
    named, count = np.empty(len(path), np.int32), 0
    for tag in path:
        if tags[tag, OPENS] and tags[tag, CONCEPT] >= 0:
            named[count], count = tags[tag, CONCEPT], count + 1
    return named[:count]


@subkernel
def _insert(best: Doubles, chosen: Ints, likely: float, frame: int, first: int, path: Ints) -> None:
    """Into a sorted list, whose rows are a frame and then its tags."""
    place = len(best) - 1
    if likely > best[place]:
        while place > 0 and best[place - 1] < likely:
            best[place] = best[place - 1]
            for at in range(chosen.shape[1]):
                chosen[place, at] = chosen[place - 1, at]
            place -= 1
        best[place], chosen[place, 0] = likely, frame
        for at in range(len(path)):
            chosen[place, at + 1] = first + path[at]


@subkernel
def _write(row: Ints, tags: Ints, out: Longs, head: int) -> int:
    out[head], out[head + 1], written, start = row[0], 0, head + 2, 0
    for at in range(len(row) - 1):
        tag = row[at + 1]
        if tags[tag, OPENS]:
            start = at
        if tags[tag, CLOSES] and tags[tag, CONCEPT] >= 0:
            out[written] = (start << _PLACE_BITS | at + 1) << _CONCEPT_BITS | tags[tag, CONCEPT]
            out[head + 1] += 1
            written += 1
    return written
