"""The word CRF beside CRFsuite and a linear SVM, on SNIPS and on Spanish: accuracy and speed."""

import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean

import pycrfsuite
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from askback.understand.methods.interface import Filled, Utterance
from askback.understand.methods.word_crf import WordCrf
from benchmarks.common import markdown, note
from benchmarks.corpora.tagged import intent_accuracy, iob_spans, slot_f1, snips, spanish

Words = Sequence[str]
Answer = tuple[str, tuple[Filled, ...]]

_DRAWS = 5
_TIMINGS = 5


class Askback:
    def __init__(self, utterances: list[Utterance]) -> None:
        self._model = WordCrf.train(utterances, 0)

    def read(self, sentences: list[Words]) -> list[Answer]:
        return [best[:2] for (best,) in self._model.read_many(sentences, [""] * len(sentences))]


class Peer:
    """An SVM over words and word pairs picks the intent, and that intent's CRF tags the words."""

    def __init__(self, utterances: list[Utterance]) -> None:
        self._grams = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
        counts = self._grams.fit_transform([" ".join(one.words) for one in utterances])
        self._svm = LinearSVC(random_state=0).fit(counts, [one.acts[0] for one in utterances])
        self._weights = self._svm.coef_.T.copy()  # `predict` spends most of its time on checks.
        self._taggers, self._models = {}, {}  # A tagger reads its model's bytes in place.
        # Chosen on the validation splits: an L1 penalty helps only with many examples.
        penalties = {"c1": 0.05, "c2": 0.05} if len(utterances) > 1000 else {"c2": 0.02}
        settings = penalties | {"max_iterations": 60, "feature.possible_transitions": True}
        for intent, own in _by_intent(utterances).items():
            trainer = pycrfsuite.Trainer("lbfgs", settings, verbose=False)
            for one in own:
                trainer.append(_features(one.words), _tags(one))
            with tempfile.TemporaryDirectory() as scratch:
                trainer.train(f"{scratch}/model")
                self._models[intent] = Path(scratch, "model").read_bytes()
            self._taggers[intent] = pycrfsuite.Tagger()
            self._taggers[intent].open_inmemory(self._models[intent])

    def read(self, sentences: list[Words]) -> list[Answer]:
        scores = self._grams.transform([" ".join(words) for words in sentences]) @ self._weights
        intents = self._svm.classes_[(scores + self._svm.intercept_).argmax(axis=1)].tolist()
        answers = []
        for intent, words in zip(intents, sentences, strict=True):
            spans = iob_spans(self._taggers[intent].tag(_features(words)))
            answers.append((intent, tuple(Filled(*span, (intent, slot)) for *span, slot in spans)))
        return answers


_SYSTEMS = {"word-crf": Askback, "CRFsuite and SVM": Peer}


def measure(data: Path, split: str = "test") -> dict:
    english = snips(data, "train"), snips(data, split)
    corpora = {"SNIPS": english, "Spanish": (spanish(data, "train"), spanish(data, split))}
    figures: dict = defaultdict(dict)
    for name, system in _SYSTEMS.items():
        note(f"training {name}")
        system(_draw(english[0], 2, 0)).read([("compile",)])
        for corpus, (train, test) in corpora.items():
            started = time.process_time()
            model = system(train)
            seconds = time.process_time() - started
            figures[corpus][name] = {
                **_scores(model.read, test),
                "training_seconds": seconds,
                **_speeds(model.read, [one.words for one in test[:700]]),
            }
        for size in (10, 70):
            models = (system(_draw(english[0], size, seed)) for seed in range(_DRAWS))
            draws = [_scores(model.read, english[1]) for model in models]
            figures[f"SNIPS, {size} examples an intent"][name] = {
                key: mean(draw[key] for draw in draws) for key in draws[0]
            }
    return dict(figures)


def table(figures: dict) -> str:
    columns = {
        "slot_f1": ("Slot F1", ".1f"),
        "intent": ("Intent", ".1f"),
        "training_seconds": ("Training, s", ".1f"),
        "batched": ("Sentences a second, batched", ",.0f"),
        "singly": ("One at a time", ",.0f"),
    }
    rows = (
        (corpus, name, *(format(own[k], f) if k in own else "" for k, (_, f) in columns.items()))
        for corpus, systems in figures.items()
        for name, own in systems.items()
    )
    return markdown(("Data", "System", *(title for title, _ in columns.values())), rows)


def _scores(read: Callable[[list[Words]], list[Answer]], test: list[Utterance]) -> dict:
    intents, values = zip(*read([one.words for one in test]), strict=True)
    return {
        "slot_f1": slot_f1([one.values or () for one in test], values),
        "intent": intent_accuracy([one.acts for one in test], [(one,) for one in intents]),
    }


def _speeds(read: Callable[[list[Words]], list[Answer]], sentences: list[Words]) -> dict:
    """Sentences a CPU-second, from words to intent and slots, in the best of several runs."""

    def rate(batches: list[list[Words]]) -> float:
        started = time.process_time()
        for batch in batches:
            read(batch)
        return len(sentences) / (time.process_time() - started)

    ways = {"batched": [sentences], "singly": [[words] for words in sentences]}
    return {way: max(rate(batches) for _ in range(_TIMINGS)) for way, batches in ways.items()}


def _by_intent(utterances: list[Utterance]) -> dict[str, list[Utterance]]:
    groups = defaultdict(list)
    for one in utterances:
        groups[one.acts[0]].append(one)
    return groups


def _draw(utterances: list[Utterance], size: int, seed: int) -> list[Utterance]:
    generator = random.Random(seed)
    return [one for own in _by_intent(utterances).values() for one in generator.sample(own, size)]


def _features(words: Words) -> list[list[str]]:
    padded = ["<s>", "<s>", *words, "</s>", "</s>"]
    return [
        [
            "bias",
            f"word={word}",
            f"start={word[:2]}",
            f"prefix={word[:3]}",
            f"stem={word[:4]}",
            f"ending={word[-2:]}",
            f"suffix={word[-3:]}",
            f"shape={word.isdigit()}{word.isalpha()}",
            f"-2={left2}",
            f"-1={left}",
            f"+1={right}",
            f"+2={right2}",
            f"-1,0={left} {word}",
            f"0,+1={word} {right}",
        ]
        for left2, left, word, right, right2 in zip(*(padded[k:] for k in range(5)), strict=False)
    ]


def _tags(utterance: Utterance) -> list[str]:
    tags = ["O"] * len(utterance.words)
    for start, end, concept in utterance.values or ():
        tags[start:end] = [f"B-{concept[-1]}"] + [f"I-{concept[-1]}"] * (end - start - 1)
    return tags
