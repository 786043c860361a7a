import math
import random
from dataclasses import replace
from pathlib import Path

import pytest

import askback
from askback.domain.load import load_domain
from askback.domain.wording import Generation
from askback.errors import DomainError
from askback.generate import lattice
from askback.generate.faithful import Checker
from askback.generate.filling import fill
from askback.generate.lattice.grammar import Repertoire, draft_of, example_of, grammar_paths
from askback.generate.lattice.meaning import Example, Meaning, Token, concepts_of
from askback.generate.lattice.overgenerator import Overgenerator
from askback.generate.lattice.patterns import expand, write
from askback.generate.lattice.polarity import Polarity
from askback.generate.sentence import Turn, verbatim


def examples(act, *patterns):
    return [example_of(act, wording) for pattern in patterns for wording in expand(pattern)]


VENUES = examples(
    "inform",
    "{name} serves {food} food",
    "{name} is in {area}",
    "{name} is in {area} and costs {price}",
    "{name} costs {price} and serves {food} food",
)


@pytest.fixture(scope="module")
def domain():
    return load_domain(Path(askback.__file__).parent / "embedded")


@pytest.fixture
def speaker(domain, tmp_path):
    def speaker(replies="more: Anything else?", gamma=1.0):
        (path := tmp_path / "replies.txt").write_text(replies, encoding="utf-8")
        own = replace(domain, generation=Generation("lattice", gamma, {"en": (path,)}))
        drafter = lattice.load(own, "en", lattice.train(own, "en", 0))
        repertoire = Repertoire(own, "en")

        def say(act, turn, holes=()):
            sentences = [repertoire.sentence(act, holes)] if isinstance(act, str) else act
            return fill(next(drafter.draft(sentences, turn)), sentences)

        return say

    return speaker


def test_a_pattern_is_a_lattice_with_even_forks():
    paths = expand("(Hi|<long>), {name} [again].", {"long": "Good (day|evening)"})
    odds = {write(wording): math.exp(score) for wording, score in paths.items()}
    assert len(odds) == 6
    assert sum(odds.values()) == pytest.approx(1)
    assert odds["Hi , {name} ."] == pytest.approx(1 / 4)
    assert odds["Good day , {name} again ."] == pytest.approx(1 / 8)


def test_any_pattern_is_refused_or_its_paths_read_back():
    chance, pieces = random.Random(0), [*"()[]|{}<>., ¿", "a", " b ", " {x} ", "c.d"]
    read = 0
    for _ in range(2000):
        try:
            paths = expand("".join(chance.choices(pieces, k=chance.randint(1, 7))))
        except ValueError:
            continue
        read += 1
        assert all(list(expand(write(wording))) == [wording] for wording in paths)
    assert read > 100


def test_a_combination_that_no_example_has_is_worded():
    meaning = Meaning("inform", ("area", "food", "name"))
    wordings = Overgenerator(VENUES).wordings(meaning, 0.5, beam=20)
    assert write(wordings[0]) == "{name} is in {area} and serves {food} food"
    assert {concepts_of(wording) for wording in wordings} == {meaning.concepts}


def test_a_concept_that_no_example_states_has_no_wording():
    assert Overgenerator(VENUES).wordings(Meaning("inform", ("name", "phone")), 0.5, beam=5) == []


def test_gamma_moves_the_choice_towards_common_words():
    corpus = examples("bye", *["ta ta"] * 3, *["see you"] * 2) + examples("part", *["see you"] * 30)
    generator = Overgenerator(corpus)
    for gamma, expected in ((0, "ta ta"), (10, "see you")):
        paths = generator.paths(Meaning("bye"), gamma, beam=5)
        pair = {text: paths[next(iter(expand(text)))] for text in ("ta ta", "see you")}
        assert max(pair, key=pair.get) == expected


def test_a_dropped_or_added_negation_is_a_misfit():
    def said(value, *words):
        return Example(Meaning("inform", (value,)), (*map(Token, words), Token("pets", value)))

    no, yes = said("no", "takes", "no"), said("yes", "takes")
    polarity = Polarity([no, yes] * 2 + [yes], ["no"])
    misfits = [polarity.misfit(a.meaning, b.wording) for a in (no, yes) for b in (no, yes)]
    assert misfits == [0, 1, 1, 0]


@pytest.mark.parametrize("language", ["en", "es"])
def test_every_path_of_the_grammar_may_be_spoken(domain, language):
    repertoire, checker = Repertoire(domain, language), Checker(domain, language)
    faults = {
        write(wording): checker.fault(draft_of(wording, 0), [repertoire.sentence(*meaning[:2])])
        for (meaning, wording), _ in grammar_paths(language)
    }
    assert len(faults) > 200
    assert {text: fault for text, fault in faults.items() if fault} == {}


def test_the_wording_follows_the_turn_and_is_not_repeated(speaker):
    say = speaker()
    said = [say("request.origin", Turn(seed)) for seed in range(20)]
    assert said == [say("request.origin", Turn(seed)) for seed in range(20)]
    assert len(set(said)) >= 3
    assert all(say("request.origin", Turn(n, 0, text)) != text for n, text in enumerate(said))
    assert say(verbatim("greet", "eBay here"), Turn()) == "eBay here"


def test_example_replies_come_first_and_are_recombined(speaker):
    say = speaker(
        "# Ours\r\n\r\n"
        "confirm: So you said {values}, right?\r\n"
        "Confirm.any : I think you said {values}, correct?\r\n"
    )
    assert {say("confirm", Turn(seed)) for seed in range(60)} == {
        f"{opening} you said values, {tag}?"
        for opening in ("So", "I think")
        for tag in ("right", "correct")
    }


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Anything else?", "write a prompt, a colon and a reply"),
        ("request.orign: Where from?", "no prompt 'request.orign'; choose from .*request.origin"),
        ("confirm: Was that {value}?", r"has no hole \{value\}; choose from \{values\}"),
        ("confirm: Was that right?", "a value left out"),
        ("confirm: Was that {values} in Madrid?", "the value 'madrid'"),
        ("nomatch: I found {nouns} {values}.", "another polarity"),
        ("more: (Anything|Something else?", r"a '\)' is missing"),
        ("nomatch: I can't find {noun}s.", "a space is missing"),
        ("more: " + "(a|b) " * 30, "more than 500 wordings"),
        ("more: " + "(" * 400, "nested more than 10 deep"),
    ],
)
def test_a_bad_reply_is_refused_with_its_line(speaker, line, message):
    with pytest.raises(DomainError, match=f"replies.txt:2: .*{message}"):
        speaker(f"more: Anything else?\n{line}\n")


def test_a_file_with_no_replies_is_refused(speaker):
    with pytest.raises(DomainError, match="holds no example replies"):
        speaker("# To do\n")


def test_a_beam_that_goes_round_in_a_loop_is_made_to_end():
    generator = Overgenerator(examples("inform", "very " * 50 + "{good}"))
    assert generator.paths(Meaning("inform", ("good",)), 0.5, beam=1)
