"""One and several, by the endings that each language lists."""

from askback.language.language import load_language


def singular(text: str, language: str) -> str | None:
    """None unless the noun phrase is a plural."""
    rules = load_language(language).data("prompts")["words"]
    words, head = text.split(" "), rules["head"]
    for plural, one in rules["plurals"]:
        if words[head].endswith(plural):
            words[head] = words[head].removesuffix(plural) + one
            return " ".join(words) if plural != one else None
    return None
