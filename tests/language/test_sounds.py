import pytest

from askback.language.language import language_codes, load_language
from askback.language.names import load_lexicon


def lexicon(code):
    return load_lexicon(load_language(code))


@pytest.mark.parametrize(
    ("code", "one", "other", "distance"),
    [
        ("en", "leeds", "leads", 0),
        ("en", "leicester", "laster", 0.5),
        ("en", "thai", "tie", 0),
        ("en", "derby", "darby", 0.5),
        ("en", "boston", "bolton", 1),
        ("es", "valladolid", "bayadolid", 0),
        ("es", "huelva", "uelba", 0),
        ("es", "valencia", "palencia", 0.5),
    ],
)
def test_distance_by_sound(code, one, other, distance):
    sounds = lexicon(code).sounds
    assert sounds.distance(sounds.of(one), sounds.of(other)) == distance


@pytest.mark.parametrize("code", language_codes())
def test_no_sound_rule_reaches_across_words(code):
    words = (load_language(code).folder / "words.txt").read_text(encoding="utf-8").split()
    sounds = lexicon(code).sounds
    assert sounds.of_each(words) == {word: sounds.of(word) for word in words}


def test_common_words_include_their_inflections():
    assert lexicon("en").is_common("carried")
    assert lexicon("es").is_common("comprando")
    assert not lexicon("en").is_common("ely")


def test_numbers_are_said_in_words():
    assert lexicon("en").variants("22nd") == ("twenty second", "22")
    assert "one hundred and twenty fifth" in lexicon("en").variants("125th")
    assert lexicon("es").variants("42") == ("cuarenta y dos", "cuatro dos")
