import random
import re
from datetime import datetime
from functools import cache
from pathlib import Path

import pytest
import yaml

import askback
from askback.acts import parse_acts
from askback.domain.load import load_domain
from askback.errors import LanguageError
from askback.generate import planning, trees
from askback.generate.content import Content
from askback.generate.faithful import Checker
from askback.generate.filling import fill
from askback.generate.message import Message, Step
from askback.generate.prompts import Prompts
from askback.generate.sentence import Turn, verbatim
from askback.generate.trees.grammar import Grammar, load_grammar
from askback.generate.trees.joining import realise
from askback.generate.trees.notation import read_tree
from askback.generate.trees.shape import shape_of

CASES = yaml.safe_load(Path(__file__).with_name("plans.yaml").read_text(encoding="utf-8"))
NAMES = ["noun", "nouns", "slot", "field", "values", "leaves", "arrives", "details", "name"]
WORDS = {
    "en": "train/trains/passengers/fare/from Leeds to York/at 9 am/at 10 am/in town/the nurse",
    "es": "tren/trenes/pasajeros/precio/de Soria a Vigo/a las 9:00/a las 10:00/en Vigo/médico",
}
OTHERS = dict.fromkeys(
    ["value", "fact", "reference", "spelling", "places", "day", "first", "last"], "x"
)
BEST = ("earliest", "soonest", "latest", "only", "only_plain", "uncounted")


@cache
def domain():
    return load_domain(Path(askback.__file__).parent / "embedded")


@cache
def prompts(language):
    return Prompts(domain(), language)


@cache
def planner(language):
    return planning.load(domain(), language, planning.train(domain(), language, 0))


def sentence(language, key, variant, changed=None):
    holes = dict(zip(NAMES, WORDS[language].split("/"), strict=True))
    holes |= OTHERS | {"count": "3", "route": ""} | (changed or {})
    manner = ("scheduled" if variant in BEST else "plain") + ("" if holes["arrives"] else "_board")
    times = prompts(language).template("times", manner)
    route = (", ", "route", ",") if holes["route"] else ("",)
    (made,) = prompts(language).built_in(key, (variant,), holes, times=times, route=route)
    assert made.variant == variant
    return made


def drafts(language, sentences, seed):
    return [plan.draft for plan in planning.plans(domain(), language, sentences, seed)]


@pytest.mark.parametrize("language", CASES)
def test_what_is_said_and_never_said(language):
    for case in CASES[language]:
        sentences = [sentence(language, *said) for said in case["says"]]
        texts = set()
        for seed in range(64):
            texts |= {fill(draft, sentences) for draft in drafts(language, sentences, seed)}
            if texts.issuperset(case.get("can", ())):
                break
        assert set(case.get("can", ())) <= texts, case
        assert not [text for text in texts if re.search(case.get("never", "$^"), text)]


@pytest.mark.parametrize("language", CASES)
def test_the_ranker_picks_the_merged_plan_whatever_the_seed(language):
    for case in (case for case in CASES[language] if "best" in case):
        sentences = [sentence(language, *said) for said in case["says"]]
        for seed in range(8):
            best = planner(language).draft(sentences, Turn(seed))[0]
            assert re.search(case["best"], fill(best, sentences))


@pytest.mark.parametrize("language", CASES)
def test_every_listed_sentence_is_realised_and_may_be_spoken(language):
    grammar, checker = load_grammar(language), Checker(domain(), language)
    for (key, variant), clauses in grammar.clauses.items():
        boards = [{"arrives": "", "route": "towards X"}] * (key == "journey" and "_" not in variant)
        for changed in ({}, *boards):
            sentences = [sentence(language, key, variant, changed)]
            plain = realise(grammar, shape_of(grammar, sentences), lambda _: (), random.Random(0))
            assert plain.steps[0].predicate == clauses[0].predicate, (key, variant)
            for draft in drafts(language, sentences, 1):
                text = fill(draft, sentences)
                assert checker.fault(draft, sentences) is None, text
                assert text.count("¿") == text.count("?") * (language == "es")


def test_one_o_clock_is_singular():
    trip = {"origin": "Madrid", "destination": "Toledo", "date": "2027-03-11"}
    row = trip | {"departs": "01:00", "arrives": "02:00"}
    message = Message(
        parse_acts("offer()"), "enquire", datetime(2027, 3, 10), trip, row, step=Step.NEXT
    )
    sentences = Content(domain(), "es").of(message)
    best = next(trees.load(domain(), "es", {}).draft(sentences, Turn()))
    assert fill(best, sentences).endswith(" sale a la 1:00 y llega a las 2:00.")


def test_fixed_and_uncovered_sentences_keep_their_words():
    sentences = [*verbatim("done", "all set!"), sentence("en", "handover", "any")]
    texts = {fill(draft, sentences) for draft in drafts("en", sentences, 2)}
    assert texts == {"all set! Of course. I'll put you through to someone."}


@pytest.mark.parametrize("tree", ["(S @hi)", "(S @hi {values} {values})", "(S @hi {other})"])
def test_trees_that_do_not_say_exactly_the_holes_give_way_to_the_template(tree):
    grammar = Grammar({"sentences": {"confirm": {"any": ["t"]}}, "trees": {"t": [tree]}})
    sentences = [sentence("en", "confirm", "any")]
    assert fill(next(trees.Trees(grammar).draft(sentences, Turn())), sentences) == sentences[0].text


def test_trees_and_adjuncts_are_drawn_by_their_weights():
    grammar = Grammar(
        {
            "sentences": {"bye": {"any": ["t"]}},
            "adjuncts": {"well": 0.2},
            "trees": {"t": ["3 (S+well @bye)", "(S+well @ciao)"], "well": ["(S @well , *)"]},
        }
    )
    shape, draw = shape_of(grammar, [sentence("en", "bye", "any")]), random.Random(0)
    said = [realise(grammar, shape, lambda _: (), draw).draft for _ in range(1000)]
    assert sum("bye" in draft for draft in said) == pytest.approx(750, abs=45)
    assert sum("well" in draft for draft in said) == pytest.approx(200, abs=45)


def test_the_seed_decides_the_words():
    sentences = [sentence("en", "journey", "earliest")]
    one, other = (
        [next(drafter.draft(sentences, Turn(seed))) for seed in range(8)]
        for drafter in (trees.load(domain(), "en", {}) for _ in range(2))
    )
    assert one == other and len(set(one)) > 2


@pytest.mark.parametrize(
    ("tree", "cause"),
    [
        ("hello", "no brackets"),
        ("(S hello)", "one anchor"),
        ("(S @hello", "not closed"),
        ("0 (S @hello)", "above 0"),
        ("(S @hello <who>)", "nothing defines trees.who"),
        ("(S @~be)", "nothing defines forms.be"),
        ("(S @hello <t>)", "t holds itself"),
    ],
)
def test_a_faulty_grammar_is_refused_with_the_cause(tree, cause):
    with pytest.raises(LanguageError, match=cause):
        Grammar({"trees": {"t": [tree]}})


def test_any_text_is_refused_or_read_as_an_anchored_tree():
    draw, read = random.Random(0), 0
    pieces = ["(S", "(NP^noun+x", ")", ")", "@a", "b", "{c}?", "<d>", "~e", "*", "(", "{", "2", "@"]
    for _ in range(3000):
        text = " ".join(["(S", *draw.choices(pieces, k=draw.randrange(5)), ")"])
        try:
            tree = read_tree(text)
        except ValueError:
            continue
        read += 1
        assert tree.anchor == "a" and tree.is_auxiliary == ("*" in text)
    assert read > 20
