"""The questions of an exchange in which a value is dictated."""

from askback.acts import Item
from askback.acts.dictation import Ask, Question
from askback.domain.model import Slot, SlotType
from askback.generate.dictated import is_whole
from askback.generate.message import Cue, Message
from askback.generate.phrases import Phrases
from askback.generate.sentence import Sentences, text_of, verbatim

_KEYS = {Ask.PART: "part", Ask.SPELL: "spell", Ask.ALPHABET: "alphabet", Ask.KEYPAD: "keypad"}


def ask(phrases: Phrases, message: Message, item: Item) -> Sentences:
    slot, question = phrases.domain.slots[item.slot], message.dictation or Question(Ask.WHOLE)
    words, label = phrases.dictated, phrases.label(item.slot).text
    is_stretch = question.ask not in (Ask.WHOLE, Ask.REST) and slot.type is not SlotType.TEXT
    values = {
        "slot": label,
        "owned": words.owned(label),
        "part": words.place(slot, label, question) if is_stretch else words.owned(label),
        "shape": words.shape(slot),
    }

    def say(key: str, *variants: str | None, **more: str) -> Sentences:
        return phrases.sentence(message, key, *variants, about=slot.name, **values, **more)

    again = "again" if message.attempt and message.cue is not Cue.NEEDED else None
    resumed = "resumed" if message.resumed else None
    said = [say(cue) for cue in (Cue.PATIENT, Cue.NEEDED) if cue is message.cue]
    if message.misfit:
        said.append(say("misfit", f"{message.misfit}_{slot.type}", message.misfit))
    if question.ask is Ask.READ_BACK:
        variant, heard = _heard(phrases, message, slot, question, item.value or "")
        said.append(
            say(
                "read_back",
                again and f"{variant}_again",
                resumed and f"{variant}_resumed",
                variant,
                **heard,
            )
        )
    elif question.ask is Ask.REST:
        so_far = words.span(slot, question.symbols, 0, question.start)
        if slot.type is SlotType.PERSON:
            so_far = question.symbols[: question.start].strip().title()
        said.append(
            say(
                "rest",
                "bare" * (not so_far),
                resumed,
                "again" if message.cue else again,
                slot.type,
                values=so_far,
            )
        )
    elif question.ask in _KEYS:
        whole = f"whole_{slot.type}" if is_whole(question) else None
        said.append(say(_KEYS[question.ask], again, whole, slot.type))
    else:
        own = phrases.own(message, "request", slot.name, values)
        anew = "anew" if question.symbols and slot.patterns else None
        variants = (anew, f"again_{slot.type}", again) if again else (str(slot.type),)
        said.append(own or phrases.prompts.built_in("dictate", variants, values))
    said.append(_hint(phrases, message, slot, question, values))
    # Callers answer these to the letter, so their words do not vary.
    return verbatim("dictation", text_of(sum(said, ())))


def _heard(
    phrases: Phrases, message: Message, slot: Slot, question: Question, value: str
) -> tuple[str, dict[str, str]]:
    """The variant of a read-back, and what it says of the value."""
    if slot.type is SlotType.TEXT:
        return "text", {"values": value}
    _, symbols, start, end, _ = question
    said = phrases.dictated.span(slot, symbols, start, end or len(symbols), message.attempt > 0)
    if not is_whole(question):
        return "spelt_part" if slot.type is SlotType.PERSON else "part", {"values": said}
    if slot.type is SlotType.PERSON:
        return "person", {"values": phrases.part("spelt", name=value, spelling=said)}
    return "whole", {"values": said}


def _hint(
    phrases: Phrases, message: Message, slot: Slot, question: Question, values: dict[str, str]
) -> Sentences:
    wants_help = message.cue is Cue.HELP
    if question.ask is Ask.READ_BACK:
        is_needed, variant = wants_help or message.attempt > 0, "read_back"
    else:
        is_told = message.misfit or message.cue is Cue.NEEDED
        is_lost = question.ask is Ask.WHOLE and message.attempt > 1 and not is_told
        is_needed, variant = wants_help or is_lost, str(slot.type)
        if is_needed and (own := phrases.own(message, "hint", slot.name, values)) is not None:
            return own
    return phrases.prompts.built_in("dictation_hint", (variant,), values) if is_needed else ()
