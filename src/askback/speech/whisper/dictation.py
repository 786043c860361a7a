"""Hear a dictated value, with the doubt at each of its positions.

Whisper is always left free to write any words, so a yes, a repair or a plea for help stays one.
"""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from heapq import nlargest
from itertools import groupby
from string import ascii_uppercase, digits

from scipy.special import softmax

from askback.acts import Hypothesis
from askback.acts.dictation import Ask
from askback.agent.expecting import Expectation
from askback.domain.model import SlotType
from askback.language.language import load_language
from askback.speech.interface import RATE, Samples
from askback.speech.stretches import stretches_in
from askback.speech.whisper.model import Utterance, Whisper
from askback.speech.whisper.symbols import Symbols, pooled, symbols_of

N_BEST = 24
_BEAMS = 6
_NEGLIGIBLE = 0.0005
_ONE_WORD, _MAX_WORDS = 1.3 * RATE, 40  # The longest stretch that may be one digit; and how many.
_IN_SENTENCE, _ONE_BY_ONE = 0.9, 0.995  # The chance that each way has the right number of symbols.
_TOPICS = {Ask.SPELL: "spell", Ask.ALPHABET: "alphabet"}
_AMONG = {"digits": digits, "code": digits + ascii_uppercase, "spell": ascii_uppercase}
_LOOP = re.compile(r"(.{2,}?)(.*?)\1.*")

Lattice = Sequence[Mapping[str, float]]  # For each part of a text, the ways to write it.


def hear_dictation(whisper: Whisper, speech: Samples, expected: Expectation) -> list[Hypothesis]:
    assert expected.asked and expected.dictation
    topic = expected.asked.type.value
    if expected.asked.type is SlotType.PERSON or expected.dictation.ask is Ask.ALPHABET:
        topic = _TOPICS.get(expected.dictation.ask, topic)
    listening = load_language(expected.language).data("listening")
    prompts = listening.get("dictation", {})
    prompt = style = prompts.get(topic, "")
    if expected.dictation.ask is Ask.READ_BACK:
        prompt = prompts.get("read_back", "{}").format(style)
    utterance = Utterance(whisper, speech, expected.language)
    if topic not in _AMONG:
        return _merged(_beams(utterance, prompt))
    symbols = symbols_of(whisper, expected.language)
    sentence = _as_sentence(whisper, utterance.steps(prompt, symbols.numbers), symbols, topic)
    (opening,) = sentence[0]
    if opening.strip(" ,.!").lower() in listening.get("sounds_like", {}).get("no", ()):
        sentence = [{f"{listening['invited']['confirm'][1].capitalize()},": 1.0}, *sentence[1:]]
    heard = _wordings(sentence, _IN_SENTENCE)
    if topic == "digits":
        apart, share = _one_by_one(utterance, speech, style, sentence, symbols, expected)
        heard = [*_wordings(apart, share * _ONE_BY_ONE), *((t, p * (1 - share)) for t, p in heard)]
    return _merged(heard)


def _beams(utterance: Utterance, prompt: str) -> list[tuple[str, float]]:
    texts, scores = zip(*utterance.transcribe(prompt, _BEAMS), strict=True)
    trust = 0.98 * math.exp(scores[0] / (len(texts[0].split()) + 2))
    return list(zip(texts, (trust * softmax(scores)).tolist(), strict=True))


def _as_sentence(
    whisper: Whisper, steps: Sequence[tuple[int, Samples]], symbols: Symbols, topic: str
) -> Lattice:
    """The likeliest transcript, with the rivals of each digit or letter that stands alone."""
    among, decode = _AMONG[topic], whisper.tokenizer.decode
    pieces = ["", *(decode([token]) for token, _ in steps), ""]
    lattice: list[Mapping[str, float]] = []
    words: list[int] = []  # An accented letter may take two tokens, so they are decoded together.
    for at, (token, chances) in enumerate(steps):
        before, piece, after = pieces[at : at + 3]
        in_word = re.match(r"[^\W\d]|'", after) or (before + piece[:1])[-2:].isalpha()
        symbol = symbols.of_token.get(token, "?")
        if symbol not in among or (in_word and not piece.strip().isdigit()):
            words.append(token)
            continue
        rivals = symbols.rivals(chances, among)
        gap = "" if before.endswith("-") and not piece.startswith(" ") else " "
        lattice += [{decode(words): 1.0}, {gap + rival: p for rival, p in rivals.items()}]
        words = []
    return [*lattice, {decode(words): 1.0}]


def _one_by_one(
    utterance: Utterance,
    speech: Samples,
    prompt: str,
    sentence: Lattice,
    symbols: Symbols,
    expected: Expectation,
) -> tuple[Lattice, float]:
    """Each stretch between pauses as one digit, and the chance that this is how they were said.

    In a long string Whisper loses its place: it skips digits, repeats them and goes round again.
    """
    stretches, words = (
        stretches_in(speech),
        re.findall(r"\w+", _wordings(sentence, 1)[0][0].lower()),
    )
    verdicts = load_language(expected.language).data("listening")["invited"]["confirm"]
    lead = []
    if words and words[0] in verdicts:
        lead, stretches = [{f"{words.pop(0).capitalize()},": 1.0}], stretches[1:]
    if not 0 < len(stretches) <= _MAX_WORDS or any(b - a > _ONE_WORD for a, b in stretches):
        return [], 0.0
    rivals, sure = zip(*map(symbols.digit, utterance.openings(prompt, stretches)), strict=True)
    doubts = pooled(rivals, [ways for ways in sentence if len(ways) > 1])
    lattice = [*lead, *({f" {digit}": p for digit, p in one.items()} for one in doubts)]
    written = "".join(symbols.digit_words.get(word, "?") for word in words)
    if "?" in written or not written:
        # Other words were said, unless every stretch is plainly a digit.
        return lattice, 0.5 * float(min(sure) > 0.5 and len(stretches) >= len(words))
    wanted = _wanted(expected)
    if len(written) == len(stretches) or len(stretches) in wanted - {len(written)}:
        return lattice, 0.99 if len(written) != len(stretches) else 1.0
    if len(written) < len(stretches):
        return lattice, 0.5 if len(written) in wanted else 0.9
    # Digits that were run together, unless the extra ones are only Whisper's repeats.
    repeats = len(list(groupby(_LOOP.sub(r"\1\2", written)))) <= len(stretches)
    return lattice, 0.35 if repeats and len(written) not in wanted else 0.02


def _wanted(expected: Expectation) -> set[int]:
    """How many digits would answer the question."""
    assert expected.asked and expected.dictation
    question, lengths = expected.dictation, {len(p.choices) for p in expected.asked.patterns}
    if question.ask is Ask.REST:
        return lengths | {length - question.start for length in lengths}
    return lengths | {question.end - question.start}


def _wordings(lattice: Lattice, share: float) -> list[tuple[str, float]]:
    best = [("", share)]
    for ways in lattice:
        longer = ((text + way, p * q) for text, p in best for way, q in ways.items())
        best = nlargest(N_BEST, longer, key=lambda each: each[1])
    return best


def _merged(heard: Iterable[tuple[str, float]]) -> list[Hypothesis]:
    merged: dict[str, tuple[str, float]] = {}
    for text, chance in heard:
        if key := " ".join(re.findall(r"\w+", text.casefold())):
            first, before = merged.get(key, (" ".join(text.split()), 0.0))
            merged[key] = first, before + chance
    best = nlargest(N_BEST, merged.values(), key=lambda each: each[1])
    return [Hypothesis(*each) for n, each in enumerate(best) if not n or each[1] > _NEGLIGIBLE]
