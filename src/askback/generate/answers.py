"""What the agent found, did not find, or did."""

from askback.acts import DONTCARE, TASK, Item
from askback.domain.effect import REFERENCE, Done, Outcome, Rejected
from askback.domain.model import SlotType, TaskKind
from askback.domain.source import Gap, Row
from askback.generate.journeys import journey_fact, offer_journey
from askback.generate.message import Message, Step
from askback.generate.phrases import Phrases, read_date
from askback.generate.prompts import end_sentence

MAX_DETAILS = 3  # Of a row that the caller asked for by name.


def offer(phrases: Phrases, message: Message, items: tuple[Item, ...]) -> str:
    task = phrases.row_task(message)
    given = {slot: value for slot, value in items if value is not None}
    row = message.row or given
    values = phrases.assumed(message) or {
        slot: value for slot, value in given.items() if slot in task.slots and slot != task.key
    }
    values.pop(TASK, None)
    if task.kind is TaskKind.TIMETABLE and message.row and "departs" in row:
        return offer_journey(phrases, message, row, values)
    if task.key not in row or task.key is None:
        return phrases.prompts.built_in("offer", (), {"values": phrases.items(items, message)})
    wanted = {s: v for s, v in values.items() if v != DONTCARE and s != task.key}
    count = len(message.found.matching) if message.found else 0
    variant: str = message.step
    # What the caller left open is worth hearing about this row.
    details = [slot for slot, value in values.items() if value == DONTCARE]
    if message.step is Step.BEST:
        variant = "several" if count > 1 else "only" if count else "named"
        if values.get(task.key, DONTCARE) != DONTCARE and count <= 1:
            choices = [s for s in task.slots if phrases.label(s).type is SlotType.CHOICE]
            variant, details = "named", choices[:MAX_DETAILS]
        if variant == "named":
            details = [*wanted, *details]
    one, many = phrases.nouns(task)
    return phrases.sentence(
        message,
        "offer",
        variant,
        name=phrases.cell(task.key, row, message),
        noun=one,
        nouns=many,
        count=phrases.sayer.number(count),
        values=phrases.qualities(wanted, message),
        details=phrases.qualities({s: str(row[s]) for s in details if s in row}, message),
    )


def inform(phrases: Phrases, message: Message, item: Item) -> str:
    field, label = item.slot, phrases.label(item.slot)
    row: Row = message.row or {}
    if field == REFERENCE and item.value and field not in row:
        return _reference(phrases, message, item.value)
    if row.get(field) is None and item.value is not None and not message.row:
        row = {field: item.value}
    fact = None
    if phrases.row_task(message).kind is TaskKind.TIMETABLE and "departs" in row:
        fact = journey_fact(phrases, message, row, field)
    is_known = row.get(field) is not None
    if fact is None and not is_known and item.value is None:
        variant = "plural" if label.singular else None
        if label.is_adjective:
            variant = "adjective"
        return phrases.sentence(message, "missing", variant, about=field, field=label.text)
    value = phrases.cell(field, row, message) if is_known else item.value or ""
    verdict = {True: "yes", False: "no", None: None}[message.checked.get(field)]
    own = phrases.own(message, "inform", field, {"field": label.text, "value": value})
    if own is not None:
        return f"{phrases.prompts.built_in('verdict', (verdict,), {})} {own}".strip()
    if fact is None:
        variants = (*label.variants, "plural" if label.singular else "")
        if truth := phrases.truth(value):
            verdict = truth
            variants = phrases.truth_variants(label, truth)
        fact = phrases.part("fact", *variants, field=label.text, value=value)
    return phrases.prompts.built_in("inform", (verdict,), {"fact": fact})


def nomatch(phrases: Phrases, message: Message, items: tuple[Item, ...]) -> str:
    gap = message.gap or (message.found.gap if message.found else None) or Gap.NO_ROWS
    if gap is Gap.UNKNOWN_VALUE and items:
        return " ".join(_unlisted(phrases, message, item) for item in items)
    task = phrases.row_task(message)
    failed = {slot: value for slot, value in items if value is not None}
    is_timetable = task.kind is TaskKind.TIMETABLE
    values = {**phrases.assumed(message), **failed} if is_timetable or not failed else failed
    values = {slot: value for slot, value in values.items() if value != DONTCARE and slot != TASK}
    one, many = phrases.nouns(task)
    parts = {"noun": one, "nouns": many}
    if not is_timetable:
        variant = f"table_{gap}" if gap in (Gap.NO_LATER, Gap.NO_EARLIER) else None
        said = phrases.qualities(values, message)
        return phrases.sentence(message, "nomatch", variant, values=said, **parts)

    def said_of(*slots: str) -> str:
        return phrases.items([(slot, values[slot]) for slot in slots if slot in values], message)

    covers = message.found.covers if message.found else None
    first, last = (phrases.bare_day(day) for day in covers or ("", ""))
    return phrases.sentence(
        message,
        "nomatch",
        "uncovered" if gap is Gap.NOT_COVERED and not covers else gap,
        values=phrases.items(values.items(), message),
        places=said_of("origin", "destination", "route"),
        day=said_of("date"),
        place=phrases.value("origin", values.get("origin", ""), message),
        first=first,
        last=last,
        **parts,
    )


def report(phrases: Phrases, message: Message, outcome: Outcome) -> str:
    if isinstance(outcome, Rejected):
        reason = end_sentence(outcome.reason)
        return phrases.sentence(message, "rejected", None if reason else "bare", reason=reason)
    if not isinstance(outcome, Done):
        return phrases.sentence(message, "unknown")
    reference = (outcome.reference or "").strip()
    verb = f"={phrases.purpose(message.task).partition(' ')[0]}"
    done = phrases.sentence(
        message, "done", verb, **({"reference": reference} if reference else {})
    )
    prompts = phrases.prompts.own("done", (message.task,))
    if not reference or (reference in done and any("reference" in t[1::2] for t in prompts)):
        return done
    return f"{done} {_reference(phrases, message, reference)}"


def _reference(phrases: Phrases, message: Message, reference: str) -> str:
    signs = phrases.words["signs"]
    spelling = ", ".join(signs.get(sign, sign) for sign in reference if not sign.isspace())
    variant = "short" if len(reference) == 1 else None
    return phrases.sentence(message, "reference", variant, reference=reference, spelling=spelling)


def _unlisted(phrases: Phrases, message: Message, item: Item) -> str:
    """The value is the caller's own words, so it is said as it is."""
    label = phrases.label(item.slot)
    parts = {"slot": label.text, "value": item.value or label.text}
    variant: str | None = label.type
    if label.type is SlotType.DATE and read_date(item.value or ""):  # A real day, so a past one.
        parts["value"], variant = phrases.bare_day(parts["value"], message.now.date()), "past"
    if label.type is SlotType.NUMBER:
        slot = phrases.domain.slots[item.slot]
        parts["minimum"], parts["maximum"] = map(phrases.sayer.number, (slot.minimum, slot.maximum))
        variant = "counted" if label.singular else variant
    return phrases.sentence(message, "unlisted", variant, about=item.slot, **parts)
