"""Torres's manager: bigram models of labelled dialogues, held to the history register."""

from askback.decide.corpus.generalising import Devices
from askback.decide.corpus.model import Route
from askback.decide.corpus.policy import CorpusPolicy, load_corpus

__all__ = ["CorpusPolicy", "Devices", "Route", "load_corpus"]
