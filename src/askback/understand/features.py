"""Hashed features of delexicalised sentences, for the tagger and for the act detector."""

import numpy as np

from askback.numerics.kernel import Ints, kernel, subkernel
from askback.understand.sentences import EDGE, NEGATION, REPAIR, Doubt, Sentences

N_FEATURES = 1 << 16
_UNIT_WIDTH, _WORD_WIDTH = 42, 9
_STRANGE = int(Doubt.COMMON)
_REACH = 10  # How many units away a cue or another value still counts.
_SCOPE = 4  # How many words a negation covers.


def unit_features(sentences: Sentences, cues: Ints) -> Ints:
    """A row for each marked unit."""
    features = np.empty((np.count_nonzero(sentences.marks), _UNIT_WIDTH), np.int32)
    _unit_features(*sentences, cues, features)
    return features


def word_features(sentences: Sentences, cues: Ints) -> Ints:
    """A row for each unit."""
    words, _, _, pauses, starts, moods, focuses = sentences
    features = np.empty((len(words), _WORD_WIDTH), np.int32)
    _word_features(words, pauses, starts, moods, focuses, cues, features)
    return features


@subkernel
def _hash(template: int, first: int, second: int, third: int) -> int:
    mixed = ((template * 1000003 + first) * 998244353 + second) * 2147483629 + third
    mixed = (mixed ^ (mixed >> 29)) * 6364136223846793005
    return (mixed >> 40) & (N_FEATURES - 1)


@kernel
def _unit_features(
    words: Ints,
    marks: Ints,
    doubts: Ints,
    pauses: Ints,
    starts: Ints,
    moods: Ints,
    focuses: Ints,
    cues: Ints,
    out: Ints,
) -> None:
    row = 0
    for sentence in range(len(moods)):
        start, end = starts[sentence], starts[sentence + 1]
        mood, focus = np.int64(moods[sentence]), np.int64(focuses[sentence])
        for at in range(start, end):
            if marks[at] == EDGE:
                continue
            mark = np.int64(marks[at])
            look = mark * 8 + doubts[at]
            word1 = np.int64(words[at - 1] if at > start else EDGE)
            word2 = np.int64(words[at - 2] if at - 1 > start else EDGE)
            left1, left2 = np.int64(cues[word1]), np.int64(cues[word2])
            left3 = np.int64(cues[words[at - 3]] if at - 2 > start else EDGE)
            right1 = np.int64(cues[words[at + 1]] if at + 1 < end else EDGE)
            right2 = np.int64(cues[words[at + 2]] if at + 2 < end else EDGE)
            right3 = np.int64(cues[words[at + 3]] if at + 3 < end else EDGE)
            before = np.int64(pauses[at] + 2 * (at > start and pauses[at - 1] > 0))
            after = np.int64(at + 1 == end or pauses[at + 1] > 0)
            after += 2 * (at + 2 >= end or pauses[at + 2] > 0)

            # Looking back: the nearest two cues, and the last value with the word that led to it.
            cue = older = verb = negation = last = lead = gap = 0
            phrase = former = former_phrase = 0
            for other in range(at - 1, max(start, at - _REACH) - 1, -1):
                its = np.int64(cues[words[other]])
                if its != words[other]:
                    if not cue:
                        cue, gap = its, np.int64(last > 0)
                    elif not older:
                        older = its
                    if its == NEGATION and not negation and not last:
                        negation = 2 * (at - other) + pauses[other + 1]
                    if its > REPAIR and not verb:
                        verb = its
                elif not former and marks[other] != EDGE and doubts[other] < _STRANGE:
                    near = np.int64(cues[words[other - 1]] if other > start else EDGE)
                    far = np.int64(cues[words[other - 2]] if other - 1 > start else EDGE)
                    if last:
                        former, former_phrase = np.int64(marks[other]), near * N_FEATURES + far
                    else:
                        last, lead, phrase = np.int64(marks[other]), near, near * N_FEATURES + far
            ahead = coming = link = 0
            for other in range(at + 1, min(end, at + _REACH)):
                if not ahead and cues[words[other]] != words[other]:
                    ahead = 2 * cues[words[other]] + (coming > 0)
                if not coming and marks[other] != EDGE and doubts[other] < _STRANGE:
                    coming, link = np.int64(marks[other]), np.int64(cues[words[other - 1]])

            own = np.int64(words[at])
            parts = (
                (look, 0, 0),
                (look, own, 0),
                (own, left1, right1),
                (word1, 0, 0),
                (left1, 0, 0),
                (left1, look, 0),
                (left1, before, 0),
                (left2, 0, 0),
                (left3, 0, 0),
                (word1, word2, 0),
                (left1, left2, 0),
                (left1, left2, look),
                (left1, left2, left3),
                (right1, after & 1, 0),
                (right1, look, 0),
                (right1, after, right2),
                (right2, 0, 0),
                (right1, right2, right3),
                (left1, right1, look),
                (cue, gap, 0),
                (cue, left1, gap),
                (cue, older, left1),
                (verb, mark, 0),
                (verb, left1, gap),
                (negation, 0, 0),
                (negation, left1, np.int64(last == mark)),
                (np.int64(last == mark), lead, left1),
                (np.int64(last == mark), lead, 2 * cue + gap),
                (last, phrase, mark),
                (former, former_phrase, mark),
                (verb, mark, focus),
                (ahead, left1, 0),
                (ahead, right1, after),
                (np.int64(coming == mark), link, left1),
                (np.int64(coming == mark), np.int64(negation > 0), mood),
                (focus, 0, 0),
                (focus, look, 0),
                (focus, own, 0),
                (focus, left1, verb),
                (np.int64(focus > 0), look, np.int64(min(end - start, 4))),
                (mood, left1, left2),
                (mood, look, 0),
            )
            for template in range(_UNIT_WIDTH):
                first, second, third = parts[template]
                out[row, template] = _hash(template, first, second, third)
            row += 1


@kernel
def _word_features(
    words: Ints, pauses: Ints, starts: Ints, moods: Ints, focuses: Ints, cues: Ints, out: Ints
) -> None:
    for sentence in range(len(moods)):
        start, end = starts[sentence], starts[sentence + 1]
        mood, negated = np.int64(moods[sentence]), 0
        for at in range(start, end):
            word = np.int64(words[at])
            left1 = np.int64(words[at - 1] if at > start else EDGE)
            left2 = np.int64(words[at - 2] if at - 1 > start else EDGE)
            left3 = np.int64(words[at - 3] if at - 2 > start else EDGE)
            right = np.int64(words[at + 1] if at + 1 < end else EDGE)
            closes = np.int64(at + 1 == end or pauses[at + 1] > 0)
            negated = 0 if pauses[at] else negated
            parts = (
                (word, np.int64(negated > 0), 0),
                (word, left1, 0),
                (word, left1, right),
                (np.int64(cues[word]), np.int64(cues[left1]), np.int64(negated > 0)),
                (word, left2, 0),
                (word, left3, 0),
                (word, closes, np.int64(at == start or pauses[at] > 0)),
                (word, mood, 0),
                # The first word carries the bias.
                (word, 0, 0) if at > start else (0, mood, np.int64(focuses[sentence] > 0)),
            )
            for template in range(_WORD_WIDTH):
                first, second, third = parts[template]
                out[at, template] = _hash(template, first, second, third)
            negated = _SCOPE if cues[word] == NEGATION else max(negated - 1, 0)
