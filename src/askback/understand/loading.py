"""Make a decoder from the arrays that training wrote."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

from askback.domain.domain import Domain
from askback.errors import TrainingError
from askback.language.language import load_language
from askback.understand.decoder import Decoder
from askback.understand.detector import LogisticDetector
from askback.understand.features import N_FEATURES
from askback.understand.labels import LabelReader
from askback.understand.reader import StatisticalDecoder
from askback.understand.sentences import Vocabulary, tag_meanings
from askback.understand.spotting import Spotter
from askback.understand.tagger import CrfTagger
from askback.understand.values import ValueReader

_UNFIT = "the trained decoder does not fit this agent; run `askback train` again"


def load_decoder(domain: Domain, language_code: str, arrays: Mapping[str, NDArray[Any]]) -> Decoder:
    language = load_language(language_code)
    try:
        words, labels, cues = arrays["words"].tolist(), arrays["labels"].tolist(), arrays["cues"]
        tagger, detector = CrfTagger.load(arrays), LogisticDetector.load(arrays)
        spotter = Spotter(domain, language, Vocabulary(words), arrays["pairs"].tolist())
    except KeyError as error:
        raise TrainingError(_UNFIT) from error
    # Kernels do not check their indices.
    n_tags = 1 + len(tag_meanings(domain))
    moves, parts = tagger.moves, tagger.parts
    if (
        cues.shape != (len(words),)
        or not detector.weights.has_shape(N_FEATURES, len(labels))
        or (moves.shape, len(parts)) != ((n_tags, n_tags), n_tags)
        or not tagger.weights.has_shape(N_FEATURES, parts.max() + 1)
        or parts.min() < 0
    ):
        raise TrainingError(_UNFIT)
    values = ValueReader(domain, language, spotter.classes, cues)
    return StatisticalDecoder(
        domain, spotter, tagger, detector, values, LabelReader(domain, labels)
    )
