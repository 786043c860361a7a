"""The dialogue model (Torres §3, §6): a specific bigram model that backs off to a general one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from enum import StrEnum
from functools import cache, lru_cache
from typing import TypeVar

from askback.decide.corpus.generalising import Devices, complete, generalise, integrate
from askback.decide.corpus.labels import Label, Step, general
from askback.numerics.ngram import NGram

KEPT = 0.01  # What a form of the caller's turn is worth, for each piece that it has lost.
CACHED = 1 << 15

Reply = TypeVar("Reply", bound=Hashable)
Forms = Mapping[Label, int]  # Forms of a caller's turn, and how many pieces each differs by.
Paths = list[tuple[Label, float, bool]]  # A state, its weight, and whether no piece was lost.


class Route(StrEnum):
    """How a move was found."""

    SPECIFIC = "specific"  # The specific model knew the caller's turn as it stood.
    GENERALISED = "generalised"  # It knew a part of the turn.
    GENERAL = "general"  # Only the general model knew a way on.
    DOUBT = "doubt"  # A doubtful value had to be checked first, as no dialogue showed.
    RULED = "ruled"  # Nothing was understood, or the call had to end.
    LOCKOUT = "lock-out"  # Neither model had a transition that the register allows.


class Bigram:
    """One level's transitions. The caller's are smoothed; the agent makes only those seen."""

    def __init__(self, steps: Mapping[Step, int]) -> None:
        self._numbers: dict[Label, int] = {}
        self.replies: dict[Label, Counter[Label]] = {}  # By the caller's state.
        for step, count in steps.items():
            self.replies.setdefault(step.caller, Counter())[step.after] += count
            for label in step:
                self._numbers.setdefault(label, len(self._numbers))
        before, caller = ([self._numbers[step[at]] for step in steps] for at in (0, 1))
        callers = NGram.fit([before], caller, list(steps.values()), len(self._numbers))
        self._chances = cache(lambda state: callers.distribution([state]).tolist())

    def paths(self, before: Label, forms: Forms) -> Paths:
        """The agent's states that can follow, summed over the forms that lead to them."""
        chances = self._chances(self._numbers.get(before, len(self._numbers)))
        weights: dict[Label, float] = defaultdict(float)
        exact: set[Label] = set()
        for form, lost in forms.items():
            if replies := self.replies.get(form):
                weight = chances[self._numbers[form]] * KEPT**lost / replies.total()
                for reply, count in replies.items():
                    weights[reply] += weight * count
                exact.update(() if lost else replies)
        return [(reply, weight, reply in exact) for reply, weight in weights.items()]


class DialogueModel:
    def __init__(self, steps: Mapping[Step, int], devices: Devices) -> None:
        self._devices = devices
        specific: Counter[Step] = Counter()
        broad: Counter[Step] = Counter()
        states: Counter[Label] = Counter()
        for (before, caller, after), count in steps.items():
            step = Step(*map(self._state, (before, self._completed(caller, before), after)))
            specific[step] += count
            broad[Step(*map(general, step))] += count
            states[step.after] += count
        self._specific, self._general = Bigram(specific), Bigram(broad)
        self.states = [label for label, _ in states.most_common()]  # The agent's, likeliest first.
        self._having: dict[Label, list[Label]] = defaultdict(list)
        for label in self.states:
            self._having[general(label)].append(label)
        self._forms = lru_cache(CACHED)(lambda caller: generalise(caller, devices))
        self._specific_paths = lru_cache(CACHED)(self._find_specific_paths)
        self._general_paths = lru_cache(CACHED)(self._find_general_paths)

    def follow(
        self, before: Label, caller: Label, fit: Callable[[Label], Reply | None]
    ) -> tuple[dict[Reply, float], Route]:
        """The chance of each reply. `fit` is the register: what a state comes to now, if anything.

        In the last resort it is given acts without attributes, and may supply its own.
        """
        replies: dict[Reply, float] = defaultdict(float)
        route = Route.GENERALISED
        for state, weight, exact in self._specific_paths(before, caller):
            if (reply := fit(state)) is not None:
                replies[reply] += weight
                route = Route.SPECIFIC if exact else route
        if not replies and self._devices.back_off:
            route = Route.GENERAL
            for acts, weight, _ in self._general_paths(general(before), general(caller)):
                if (reply := next(fitting([*self._having[acts], acts], fit), None)) is not None:
                    replies[reply] += weight
        total = sum(replies.values())
        return {r: w / total for r, w in replies.items()}, route if replies else Route.LOCKOUT

    def _find_specific_paths(self, before: Label, caller: Label) -> Paths:
        forms = self._forms(self._completed(caller, before))
        return self._specific.paths(self._state(before), forms)

    def _find_general_paths(self, before: Label, caller: Label) -> Paths:
        """A relaxed match: "bye" may pass for "thanks, bye", and chatter for anything."""
        acts = {*caller}
        fuller = {s: len({*s} - acts) for s in self._general.replies if acts < {*s}}
        return self._general.paths(self._state(before), fuller | self._forms(caller))

    def _completed(self, caller: Label, before: Label) -> Label:
        return complete(caller, before) if self._devices.ellipsis else caller

    def _state(self, label: Label) -> Label:
        return integrate(label) if self._devices.integration else label


def fitting(states: Iterable[Label], fit: Callable[[Label], Reply | None]) -> Iterator[Reply]:
    return (reply for state in states if (reply := fit(state)) is not None)
