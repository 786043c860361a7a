"""Find what a language's files lack, by the shared code and by a complete language."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from askback.language.background import CUES
from askback.language.chart import GRAMMAR
from askback.language.language import Language

Table = Mapping[str, Any]

# By file, the tables whose keys are a language's own choice. All other keys must be there.
_OWN_KEYS = {
    "calendar": r"words|values|numerals\.\w+|say\.(near_days|clock|currencies)",
    "columns": r"(known|nouns)\.\w+",
    "names": r"(?!(words|generic|numbers|spelling|sounds)$).*",
}
_CALENDAR_NEEDS = (
    *("values.weekday", "values.month", "values.relative_day"),
    *("say.clock.whole", "say.clock.other"),
)
_RULES_OF_DOMAIN = frozenset({"words", "noun", "nouns"})
_NOT_RULES = ("lists", "cues", "vehicles")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_REFERENCE = re.compile(r"<(?:[\w.]+:)?(\w+)[!?]?>")
_INNERMOST = re.compile(r"\([^()\[\]]*\)|\[[^()\[\]]*\]")
# Classes of words that act only as neighbours, and so are in no pattern.
_NEIGHBOURS = frozenset(
    {*CUES, "at", "for", "moved", "filler", "counted", "count_cue", "label", "ranked", "pointer"}
    | {"needs_article", "vague", "idiom", "amount"}
)


def find_gaps(language: Language, model: Language, turns: Table | None) -> Iterator[str]:
    for name in ("calendar", "columns", "names", "phrases", "prompts"):
        own, wanted = language.data(name), model.data(name)
        if name == "phrases":
            faults = _phrase_gaps(own, wanted, turns or {})
        elif name == "prompts":
            faults = _prompt_gaps(own, wanted)
        else:
            faults = _missing(own, wanted, _OWN_KEYS[name])
        yield from (f"{name}.toml: {fault}" for fault in faults)
    yield from (f"calendar.toml: {fault}" for fault in _calendar_gaps(language.data("calendar")))


def _missing(own: Table, wanted: Table, free: str = "", path: str = "") -> Iterator[str]:
    for key, entry in wanted.items():
        if key not in own:
            yield f"{path}{key} is missing"
        elif isinstance(entry, dict) != isinstance(own[key], dict):
            yield f"{path}{key} must {'' if isinstance(entry, dict) else 'not '}be a table"
        elif isinstance(entry, dict) and not re.fullmatch(free, path + key):
            yield from _missing(own[key], entry, free, f"{path}{key}.")


def _leaves(table: Table, path: str = "") -> Iterator[tuple[str, Any]]:
    for key, entry in table.items():
        if isinstance(entry, dict):
            yield from _leaves(entry, f"{path}{key}.")
        else:
            yield path + key, entry


def _calendar_gaps(calendar: Table) -> Iterator[str]:
    leaves = dict(_leaves(calendar))
    for path in _CALENDAR_NEEDS:
        if not any(f"{leaf}.".startswith(f"{path}.") for leaf in leaves):
            yield f"{path} is missing"
    for path, count in ("say.weekdays", 7), ("say.months", 12), ("say.halves", 2):
        if path in leaves and len(leaves[path]) != count:
            yield f"{path} needs {count} entries"
    for part in calendar.get("parts", ()):
        for key in sorted({"window", "hours", "words"} - part.keys()):
            yield f"a part of the day has no {key}"
    for table in ("words", "values"):
        for name in sorted(calendar.get(table, {}).keys() - GRAMMAR.symbols - _NEIGHBOURS):
            yield f"{table}.{name} is no class that the grammar knows"


def _prompt_gaps(own: Table, wanted: Table) -> Iterator[str]:
    """A variant may be left to `any` or `a_b` to `a`, and use the placeholders of any other."""
    yield from _missing(own, wanted, "say|part|words")
    for key in sorted(wanted["words"].keys() - own.get("words", {}).keys()):
        yield f"words.{key} is missing"
    for table in ("say", "part"):
        for key, entry in wanted[table].items():
            if key not in own.get(table, {}):
                yield f"{table}.{key} is missing"
                continue
            given, needed = _variants(own[table][key]), _variants(entry)
            basic = {name for name in needed if name.rpartition("_")[0] not in needed}
            for variant in sorted(({"any"} if "any" in needed else basic) - given.keys()):
                yield f"{table}.{key}.{variant} is missing"
            known = set(_PLACEHOLDER.findall(" ".join(needed.values())))
            used = set(_PLACEHOLDER.findall(" ".join(given.values())))
            for name in sorted(used - known) if needed else ():
                yield f"{table}.{key} has no placeholder {{{name}}}"


def _variants(entry: str | Mapping[str, str]) -> dict[str, str]:
    """Those that start with "=" are for one word of the language."""
    table = {"any": entry} if isinstance(entry, str) else entry
    return {
        name: text for names, text in table.items() for name in names.split("|") if name[0] != "="
    }


def _phrase_gaps(own: Table, wanted: Table, turns: Table) -> Iterator[str]:
    yield from _missing(own, wanted, rf"(?!({'|'.join(_NOT_RULES)}|journey)$).*")
    for topics in ("column", "action"):
        for topic, table in own.get(topics, {}).items():
            if "keys" not in table:
                yield f"{topics}.{topic}.keys is missing"
    rules = [*_leaves({key: own[key] for key in own if key not in _NOT_RULES}), *_leaves(turns)]
    defined = {path.rpartition(".")[2] for path, _ in rules} | _RULES_OF_DOMAIN
    talk = {path.removeprefix("talk.") for path, _ in rules}
    for path, templates in rules:
        for template in templates:
            if not _is_balanced(template):
                yield f"{path}: the brackets do not match in {template!r}"
            for reference in _REFERENCE.finditer(template) if turns else ():
                in_talk = path.startswith("talk.") and ":" not in reference[0]
                if reference[1] not in (talk if in_talk else defined):
                    yield f"the rule {'talk.' * in_talk}{reference[1]} is missing"


def _is_balanced(template: str) -> bool:
    count = 1
    while count:
        template, count = _INNERMOST.subn("", template)
    return not any(bracket in template for bracket in "()[]")
