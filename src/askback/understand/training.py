"""Train a decoder on sentences made from a language's phrases and a domain's words."""

from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askback.domain.domain import Domain
from askback.language.language import load_language
from askback.understand.corpus import draw_corpus
from askback.understand.decoder import Context
from askback.understand.detector import LogisticDetector
from askback.understand.grammar import Grammar, build_grammar
from askback.understand.sentences import Corpus
from askback.understand.spotting import Spotter
from askback.understand.tagger import CrfTagger

_SYMBOLS = 3_000_000  # Each sentence is seen once: a fresh one teaches more than a second pass.
_ANY_DAY = Context(datetime(2000, 1, 3, 9, 7))


def generate(domain: Domain, language_code: str, seed: int) -> tuple[Grammar, Corpus]:
    language = load_language(language_code)
    grammar = build_grammar(domain, language)
    decoys = Spotter(domain, language, grammar.vocabulary).decoys(_ANY_DAY)
    return grammar, draw_corpus(domain, grammar, decoys, _SYMBOLS, seed)


def train_decoder(domain: Domain, language_code: str, seed: int) -> dict[str, NDArray[Any]]:
    """Plain arrays for `load_decoder`. New rows in the data do not outdate them."""
    grammar, corpus = generate(domain, language_code, seed)
    return {
        "words": np.array(list(grammar.vocabulary.numbers)),
        "labels": np.array(grammar.labels),
        "cues": grammar.cues,
        "pairs": corpus.pairs,
        **CrfTagger.train(corpus, grammar.cues).arrays(),
        **LogisticDetector.train(corpus, grammar.cues).arrays(),
    }
