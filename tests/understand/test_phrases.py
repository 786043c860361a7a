"""What every language's phrases must hold."""

import re

import pytest

from askback.language.language import language_codes, load_language
from askback.understand.grammar import read_sections

pytestmark = pytest.mark.parametrize("code", language_codes())


def test_every_rule_that_is_used_is_defined(code):
    sections = read_sections(load_language(code))
    defined = {name for rules in sections.values() for name in rules}
    text = " ".join(" ".join(rule) for rules in sections.values() for rule in rules.values())
    used = re.findall(r"<(?:([\w.]+):)?(\w+)[!?~]?>", text)
    assert {name for _, name in used} <= defined
    assert {section for section, _ in used if section} <= sections.keys()


def test_no_rule_of_a_subject_is_hidden_by_a_general_one(code):
    sections = read_sections(load_language(code))
    general = sections.pop("talk")
    del sections["cues"], sections["vehicles"]
    assert not general.keys() & {name for rules in sections.values() for name in rules}


def test_brackets_match(code):
    for rules in read_sections(load_language(code)).values():
        for template in (template for rule in rules.values() for template in rule):
            brackets = re.sub(r"[^()\[\]]", "", template)
            while (fewer := re.sub(r"\(\)|\[\]", "", brackets)) != brackets:
                brackets = fewer
            assert not brackets, template


def test_it_covers_what_english_covers(code):
    assert read_sections(load_language(code)).keys() == read_sections(load_language("en")).keys()
