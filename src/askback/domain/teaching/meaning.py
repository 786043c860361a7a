"""Give a written example its meaning in a domain: known slots, canonical values, all its acts."""

from collections.abc import Iterator
from datetime import datetime

from askback.acts import DONTCARE, TASK, Act, Acts, Kind, act, parse_acts
from askback.domain.domain import Domain
from askback.domain.examples import checked_act
from askback.domain.labelled import Labelled, Span
from askback.domain.model import UNLISTED
from askback.domain.teaching.naming import Names
from askback.domain.teaching.values import Values
from askback.domain.teaching.written import Listed, Written, short_text
from askback.domain.text import suggest
from askback.errors import InputError

_KINDS = list(Kind)
_CALLERS = _KINDS[: _KINDS.index(Kind.NULL) + 1]
_WITH_ITEMS = (Kind.INFORM, Kind.DENY, Kind.CHECK, Kind.REQUEST, Kind.PICK)
_NULL = Act(Kind.NULL)

_UNKNOWN_VALUE = "values that the agent lacks; they teach wording only, unless added to `values`"
_UNKNOWN_NAME = "names that the agent will not know, unless added to `aliases` or `values`"
_UNLABELLED = "sentences with no value and no act, which are left out; give them an intent"


class Interpreter:
    def __init__(self, domain: Domain, language: str) -> None:
        self._domain, self._language = domain, language
        self._names, self._values = Names(domain), Values(domain)
        self._listed = [name for name, slot in domain.slots.items() if slot.type not in UNLISTED]
        # With one task the decoder has none to name, so neither has a label.
        sole = list(domain.tasks) if len(domain.tasks) == 1 else []
        self._empty = {_NULL, *(act(Kind.INFORM, TASK, name) for name in sole)}
        self._noted: dict[str, dict[str, str]] = {}  # By complaint, then text: where it first is.

    def labelled(self, written: Written) -> Labelled | None:
        """None if the example is left out."""
        language = written.language or self._language
        if language not in self._domain.languages:
            remedy = suggest(language, self._domain.languages)
            raise InputError(f"the agent does not speak {language!r}; {remedy}")
        if not short_text(written.text).strip() and written.call is None and not written.hypotheses:
            raise InputError("the sentence is empty; write it, or remove the example")
        meant = self._names.acts(written.intent) if written.intent else ()
        if meant is None:
            return None
        now = self._local(written.now)
        stated = [
            single
            for one in (*meant, *parse_acts(written.acts))
            for single in self._singles(one, written.where)
        ]
        marked = list(self._marked(written, language, now, stated))
        spoken = [readings[0] for _, readings in marked]
        acts = tuple(dict.fromkeys(one for one in (*stated, *spoken) if one not in self._empty))
        acts = acts or ((_NULL,) if stated else ())
        if not acts and written.sql is None and written.goal is None:
            if written.intent is None:
                remedy = "mark a value as [words](slot), or give its acts: null() if it has none"
                raise InputError(f"nothing says what the sentence means; {remedy}")
            self._note(_UNLABELLED, written.text, written.where)
            return None
        aligned = acts and all(one in spoken for one in acts if _has_words(one))
        spans = {span[:2]: span for span, readings in marked[::-1] if _has_words(readings[0])}
        return Labelled(
            written.text,
            language,
            acts or None,
            tuple(sorted(spans.values())) if aligned else None,
            None if written.after is None else self._agents(written.after),
            written.sql,
            written.hypotheses,
            None if written.goal is None else dict(map(self._wanted, written.goal.items())),
            written.call,
            written.where,
            now,
            tuple((rival, readings[0]) for _, readings in marked for rival in readings[1:]),
        )

    def compare(self, listed: Listed) -> None:
        """Names come from the agent's data and domain file, so note any that those lack."""
        if not any(self._domain.canonical(slot, listed.name) for slot in self._listed):
            self._note(_UNKNOWN_NAME, listed.name, listed.where)

    def notes(self) -> Iterator[str]:
        for complaint, places in self._noted.items():
            some = ", ".join(f"{text!r:.40}" for text in list(places)[:3])
            yield f"{next(iter(places.values()))}: {complaint} ({len(places):,}, such as {some})"

    def _note(self, complaint: str, text: str, where: str) -> None:
        self._noted.setdefault(complaint, {}).setdefault(text.lower(), where)

    def _local(self, now: datetime) -> datetime:
        return now.astimezone(self._domain.timezone).replace(tzinfo=None) if now.tzinfo else now

    def _marked(
        self, written: Written, language: str, now: datetime, stated: list[Act]
    ) -> Iterator[tuple[Span, list[Act]]]:
        """Each span, with the acts that it may be, likeliest first."""
        for start, end, label in written.marks:
            if (slot := self._names.slot(label)) is None:
                continue
            span, said = Span(start, end, slot, label.kind), written.text[start:end]
            values = self._values.read(written.text, span, label.value, language, now)
            if not values:
                self._note(_UNKNOWN_VALUE, label.value or said, written.where)
            elif slot in self._listed and values != [DONTCARE]:
                self.compare(Listed(written.where, said))
            readings = [act(label.kind, slot, value) for value in values or [label.value or said]]
            yield span, [one for one in readings if one in stated][:1] or readings

    def _singles(self, one: Act, where: str) -> Acts:
        """A decoder's acts have one argument each."""
        if one.kind not in _CALLERS:
            raise InputError(f"{one.kind}() is the agent's act; callers have {', '.join(_CALLERS)}")
        if bool(one.items) != (one.kind in _WITH_ITEMS):
            remedy = "takes no arguments" if one.items else "needs an argument"
            raise InputError(f"{one.kind}() {remedy}; write as in negate()&inform(food=thai)")
        items = checked_act(one, self._domain).items
        for slot, value in items:
            if value is None and one.kind in (Kind.INFORM, Kind.CHECK):
                raise InputError(f"{one.kind}({slot}) needs a value: {one.kind}({slot}=...)")
            if value and slot in self._domain.slots and not self._domain.canonical(slot, value):
                self._note(_UNKNOWN_VALUE, value, where)
        return tuple(Act(one.kind, (item,)) for item in items) or (one,)

    def _agents(self, text: str) -> Acts:
        canonical = self._domain.canonical
        return tuple(
            Act(
                kind,
                tuple(
                    i._replace(value=i.value and (canonical(i.slot, i.value) or i.value))
                    for i in items
                ),
            )
            for kind, items in parse_acts(text)
        )

    def _wanted(self, pair: tuple[str, str]) -> tuple[str, str]:
        [(slot, value)] = checked_act(act(Kind.INFORM, *pair), self._domain).items
        return slot, value or ""


def _has_words(one: Act) -> bool:
    """Whether it gives a value that some of the words name."""
    return any(slot != TASK and value not in (None, DONTCARE) for slot, value in one.items)
