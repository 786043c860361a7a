"""One PocketSphinx decoder, for an n-gram some of whose words stand for lists."""

import math
import tempfile
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pocketsphinx

from askback.errors import SpeechError
from askback.numerics.ngram import NGram
from askback.speech.interface import RATE, Samples
from askback.speech.sphinx.arpa import arpa_lines
from askback.speech.sphinx.lattice import Words, read_htk, sentences_in
from askback.speech.sphinx.model import Model
from askback.speech.sphinx.sentences import OTHER

_ACOUSTIC_SCALE = 1 / 22  # Frames are not independent, so their likelihoods overstate the evidence.
_HISS = 8e-4
_QUIET = RATE // 10  # Added at each end, where the decoder insists on a pause.
_WORD_COST = 0.7  # Short words fit noise too easily.
_LOOSE = 0.1  # The general words' share in the search. The lattice is then scored exactly.
_SETTINGS = {
    "loglevel": "FATAL",
    "samprate": RATE,
    "bestpath": False,
    "lw": 10.0,  # Trust the n-gram more than usual, and pay more for each word.
    "wip": 1e-3,
    # Noise makes every word fit, and a lattice takes quadratic time to build.
    "maxwpf": 8,
    "maxhmmpf": 3000,
    "fwdflat": False,
}


class Search:
    def __init__(
        self,
        model: Model,
        ngram: NGram,
        words: Sequence[str],
        lists: Mapping[str, Mapping[str, float]],
        pronunciations: Mapping[str, Sequence[str]],
    ) -> None:
        """`lists` has the weighted texts of each of the `words` that stands for several."""
        # The decoder sees only numbered tokens, so no name can break one of its files.
        self._texts: dict[str, str] = {}
        self._members: dict[str, tuple[str, float]] = {}  # Its list, and its log share of it.
        tokens, classes, names = [], [], []
        loose: dict[str, float] = {}
        for word in words:
            members = {t: w for t, w in lists.get(word, {}).items() if pronunciations[t]}
            if not members:
                tokens.append(self._token(word))
                continue
            tokens.append(name := f"[list{len(tokens)}]")
            total = sum(members.values())
            shares = {self._token(text): weight / total for text, weight in members.items()}
            self._members |= {token: (name, math.log(share)) for token, share in shares.items()}
            if word == OTHER:
                # The search hardly weighs a word's share of its class. That keeps names in the
                # running, but thousands of general words would flood it.
                loose = {token: _LOOSE * share for token, share in shares.items()}
            else:
                lines = [f"{token} {share:.6g}" for token, share in shares.items()]
                classes += [f"LMCLASS {name}", *lines, f"END {name}"]
                names.append(name)
        dictionary = [
            f"{token}({way + 1}) {phones}" if way else f"{token} {phones}"
            for token, text in self._texts.items()
            for way, phones in enumerate(pronunciations.get(text, ()))
        ]
        files = {
            "words": dictionary,
            "classes": classes,
            "ngram": arpa_lines(ngram, tokens, loose),
            "control": ["{ classes }", f"ngram state {{ {' '.join(names)} }}"]
            if names
            else ["ngram state"],
        }
        with tempfile.TemporaryDirectory() as scratch:
            for name, content in files.items():
                Path(scratch, name).write_text("\n".join(content) + "\n", encoding="utf-8")
            paths = {"dict": str(Path(scratch, "words")), "lmctl": str(Path(scratch, "control"))}
            try:
                self._decoder = pocketsphinx.Decoder(
                    hmm=str(model.acoustic), lm=None, lmname="state", **paths, **_SETTINGS
                )
            except RuntimeError:
                raise SpeechError(f"PocketSphinx cannot load the model in {model.folder}") from None
            self._logs = self._decoder.logmath
            self._ngram = pocketsphinx.NGramModel(
                pocketsphinx.Config(), self._logs, str(Path(scratch, "ngram"))
            )

    def sentences(self, samples: Samples) -> dict[str, float]:
        """With their posterior probabilities. One thread at a time."""
        decoder = self._decoder
        decoder.reinit_feat()  # Forget the last caller's noise.
        decoder.start_utt()
        samples = np.pad(samples, _QUIET)
        # The model has never heard the perfect silence of a synthesiser or a noise gate.
        samples = samples + _HISS * np.random.default_rng(0).standard_normal(
            len(samples), np.float32
        )
        decoder.process_raw((samples.clip(-1, 1) * 32767).astype(np.int16).tobytes(), full_utt=True)
        decoder.end_utt()
        found: dict[str, float] = {}
        if (lattice := decoder.get_lattice()) is None:
            return found
        with tempfile.TemporaryDirectory() as scratch:
            lattice.write_htk(str(path := Path(scratch, "lattice")))
            graph = read_htk(path.read_text(encoding="utf-8"))

        @cache
        def log_chance(words: Words) -> float:
            listed = [self._members.get(word, (word, 0.0)) for word in reversed(words)]
            chance = self._logs.log_to_ln(self._ngram.prob([word for word, _ in listed]))
            return float(chance + listed[0][1] - _WORD_COST)

        for tokens, chance in sentences_in(graph, log_chance, _ACOUSTIC_SCALE).items():
            text = " ".join(self._texts[token] for token in tokens)
            found[text] = found.get(text, 0.0) + chance
        return found

    def _token(self, text: str) -> str:
        token = f"w{len(self._texts)}"
        self._texts[token] = text
        return token
