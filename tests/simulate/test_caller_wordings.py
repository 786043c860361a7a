"""Simulated callers must not speak in the sentences that the decoder trains on."""

import re
from functools import cache
from itertools import pairwise

import pytest

from askback.language.language import language_codes, load_language
from askback.language.tokens import tokenize
from askback.understand.grammar import build_grammar
from askback.understand.sentences import EDGE, UNKNOWN

HOLE = re.compile(r"\{\w+\}")
ANYTHING = -1
LONGEST_VALUE = 3  # In the grammar's words: "at" and a time, or "part of town".


def wordings(code):
    data = load_language(code).data("callers")
    apart = ("values", "errors", "dictation")  # Dictation does not go through the decoder.
    tables = (table for name, table in data.items() if name not in apart)
    return sorted({text for table in tables for texts in table.values() for text in texts})


def drawable(grammar, texts):
    """Those that some turn of the grammar is, with any few words in each hole."""
    starts, choices, symbols = (part.tolist() for part in grammar[:3])
    rules = [
        {tuple(symbols[a:b]) for a, b in choices[first:end]} for first, end in pairwise(starts)
    ]
    words = [terminal.word for terminal in grammar.terminals]
    return [text for text in texts if can_draw(grammar.vocabulary, rules, words, text)]


def can_draw(vocabulary, rules, words, wording):
    units = []
    for text in HOLE.split(wording):
        units += [vocabulary.numbers.get(t.word, UNKNOWN) for t in tokenize(text)]
        units += [ANYTHING] * LONGEST_VALUE
    del units[-LONGEST_VALUE:]
    if UNKNOWN in units:
        return False

    @cache
    def skipping(at):
        return {at} | (skipping(at + 1) if units[at : at + 1] == [ANYTHING] else set())

    @cache
    def ends(symbol, at):
        if symbol >= 0:
            word = words[symbol]
            if word == EDGE:
                return {at}
            return {n + 1 for n in skipping(at) if n < len(units) and units[n] in (word, ANYTHING)}
        found = set()
        for choice in rules[~symbol]:
            places = {at}
            for part in choice:
                if not (places := {end for place in places for end in ends(part, place)}):
                    break
            found |= places
        return found

    return any(len(units) in skipping(end) for end in ends(~(len(rules) - 1), 0))


def test_the_check_finds_trained_sentences(embedded):
    grammar = build_grammar(embedded.domain, load_language("en"))
    trained = ["yes", "how much is it?", "I want to go from {origin} to {destination} {when}"]
    assert drawable(grammar, [*trained, "much it how is"]) == trained


@pytest.mark.parametrize("code", language_codes())
@pytest.mark.parametrize("name", ["embedded", "restaurant"])
def test_no_wording_is_a_training_sentence(request, name, code):
    grammar = build_grammar(request.getfixturevalue(name).domain, load_language(code))
    assert drawable(grammar, wordings(code)) == []


@pytest.mark.parametrize("code", language_codes())
def test_every_language_has_every_kind_of_wording(code):
    model, data = (load_language(each).data("callers") for each in ("en", code))
    assert {(n, key) for n in model for key in model[n]} <= {(n, k) for n in data for k in data[n]}
