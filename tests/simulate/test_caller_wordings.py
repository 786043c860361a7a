"""Simulated callers must not speak in the sentences that the decoder trains on."""

import re
from functools import cache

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
    tables = (table for name, table in data.items() if name not in ("values", "errors"))
    return sorted({text for table in tables for texts in table.values() for text in texts})


def can_draw(grammar, wording):
    """Whether some turn of the grammar is the wording, with any few words in each hole."""
    units = []
    for text in HOLE.split(wording):
        units += [grammar.vocabulary.numbers.get(t.word, UNKNOWN) for t in tokenize(text)]
        units += [ANYTHING] * LONGEST_VALUE
    del units[-LONGEST_VALUE:]
    if UNKNOWN in units:
        return False
    rules, choices, symbols = (part.tolist() for part in grammar[:3])

    @cache
    def skipping(at):
        return {at} | (skipping(at + 1) if units[at : at + 1] == [ANYTHING] else set())

    @cache
    def ends(symbol, at):
        if symbol >= 0:
            word = grammar.terminals[symbol].word
            if word == EDGE:
                return {at}
            return {n + 1 for n in skipping(at) if n < len(units) and units[n] in (word, ANYTHING)}
        found = set()
        for start, stop in set(map(tuple, choices[rules[~symbol] : rules[~symbol + 1]])):
            places = {at}
            for part in symbols[start:stop]:
                if not (places := {end for place in places for end in ends(part, place)}):
                    break
            found |= places
        return found

    return any(len(units) in skipping(end) for end in ends(~(len(rules) - 2), 0))


def test_the_check_finds_trained_sentences(embedded):
    grammar = build_grammar(embedded.domain, load_language("en"))
    for trained in "yes", "how much is it?", "I want to go from {origin} to {destination} {when}":
        assert can_draw(grammar, trained)
    assert not can_draw(grammar, "much it how is")


@pytest.mark.parametrize("code", language_codes())
@pytest.mark.parametrize("name", ["embedded", "restaurant"])
def test_no_wording_is_a_training_sentence(request, name, code):
    grammar = build_grammar(request.getfixturevalue(name).domain, load_language(code))
    assert [text for text in wordings(code) if can_draw(grammar, text)] == []


@pytest.mark.parametrize("code", language_codes())
def test_every_language_has_every_kind_of_wording(code):
    model, data = (load_language(each).data("callers") for each in ("en", code))
    assert {(n, key) for n in model for key in model[n]} <= {(n, k) for n in data for k in data[n]}
