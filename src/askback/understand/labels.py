"""Join the detector's labels to the acts that carry values, as one consistent turn."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from askback.acts import DONTCARE, TASK, Act, Acts, Kind, act, parse_acts
from askback.domain.domain import Domain
from askback.domain.model import TaskKind
from askback.understand.decoder import Context
from askback.understand.sentences import THIS, Mood

_FIRST = (Kind.AFFIRM, Kind.NEGATE, Kind.RESTART, Kind.RETURN, Kind.INFORM, Kind.DENY)
_RANKS = {kind: rank for rank, kind in enumerate(dict.fromkeys((*_FIRST, *Kind)))}
_STEPS = (Kind.NEXT, Kind.PREVIOUS, Kind.PICK)
_INDIFFERENCE, _BACKING_OUT = act(Kind.INFORM, THIS, DONTCARE), act(Kind.DENY, TASK, THIS)


class LabelReader:
    def __init__(self, domain: Domain, labels: Sequence[str]) -> None:
        self._acts = [parse_acts(label)[0] for label in labels]
        self._forms = [name for name, task in domain.tasks.items() if task.kind == TaskKind.FORM]
        self._places = {name: place for place, name in enumerate((TASK, *domain.slots))}
        self._order = lru_cache(4096)(self._order_of)

    def read(
        self, labels: Iterable[int], context: Context, mood: Mood, focus: str | None
    ) -> list[Act] | None:
        """The labels' acts in this context, or None if they contradict each other."""
        acts = [self._acts[label] for label in labels]
        if not acts:
            return acts
        if _INDIFFERENCE in acts:
            acts.remove(_INDIFFERENCE)
            if focus and not any(item.value == DONTCARE for one in acts for item in one.items):
                acts.append(act(Kind.INFORM, focus, DONTCARE))
        if _BACKING_OUT in acts:
            proposed = self._forms[:1] if mood == Mood.PROPOSE else []
            forms = [form for form in self._forms if form == context.task] or proposed
            acts.remove(_BACKING_OUT)
            acts.append(act(Kind.DENY, TASK, forms[0]) if forms else Act(Kind.NEGATE))
        kinds = [one.kind for one in acts]
        refused = [one.items for one in acts if one.kind == Kind.DENY]
        if Kind.AFFIRM in kinds and (Kind.NEGATE in kinds or refused):
            return None
        if sum(kind in _STEPS for kind in kinds) > 1:
            return None
        return [one for one in acts if one.kind != Kind.INFORM or one.items not in refused]

    def join(self, values: Acts, others: Sequence[Act]) -> Acts:
        """In a fixed order, so that equal readings compare equal. A value beats "don't care"."""
        acts = set(values)
        if others:
            informed = {one.items[0].slot for one in values if one.kind == Kind.INFORM}
            acts.update(
                one
                for one in others
                if not (one.kind == Kind.INFORM and one.items and one.items[0].slot in informed)
            )
        return tuple(sorted(acts, key=self._order)) or (Act(Kind.NULL),)

    def _order_of(self, one: Act) -> tuple[int, int, str, str]:
        slot, value = one.items[0] if one.items else ("", None)
        return _RANKS[one.kind], self._places.get(slot, 0), slot, value or ""
