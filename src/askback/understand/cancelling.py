"""Settle what "cancel" means to an agent that has a task of cancelling.

It may ask for that task, agree to it, refuse it, or back out of another. The words are much the
same and a mistake cannot be undone, so rules decide, over whatever the detector heard.
"""

from collections.abc import Sequence
from enum import Enum, auto

from askback.acts import TASK, Act, Kind, act
from askback.domain.domain import Domain
from askback.domain.model import TaskKind
from askback.language.language import Language
from askback.language.tokens import Token
from askback.understand.asides.terms import Words, listed, words_of
from askback.understand.decoder import Context
from askback.understand.sentences import THIS, Mood
from askback.understand.spotting import Unit

_REACH = 3  # Words after the verb that may name what is to be cancelled.
_AFFIRM = Act(Kind.AFFIRM)


class Stance(Enum):
    ASKS = auto()
    AGREES = auto()
    KEEPS = auto()
    BACKS_OUT = auto()


class Cancelling:
    def __init__(self, domain: Domain, language: Language) -> None:
        self._verbs, self._against, self._between, self._keeping, self._owning, self._plain = (
            listed([language], f"cancelling.{name}")
            for name in ("verbs", "against", "between", "keeping", "owning", "plain")
        )
        self._yes, self._no = listed([language], "words.yes"), listed([language], "words.no")
        self._reserving = listed([language], "words.reserving", "words.no", "cancelling.unsure")
        self._tasks, code = domain.tasks, language.code
        named = (
            name
            for name, task in domain.tasks.items()
            if task.kind is TaskKind.FORM
            and any(self._verbs.at(words_of(said), 0) for said in task.words.get(code, ()))
        )
        self._task = next(named, None)
        nouns = (noun for task in domain.tasks.values() for noun in task.noun.get(code, ()))
        self._nouns = {word for noun in nouns for word in words_of(noun)}

    def stance(self, units: Sequence[Unit], context: Context, mood: Mood) -> Stance | None:
        if self._task is None:
            return None
        tokens = [token for unit in units for token in unit.tokens]
        words = tuple([token.word for token in tokens])
        spans = list(self._verbs.spans(words))
        if any(self._is_refused(tokens, words, start) for start, _ in spans):
            return Stance.KEEPS
        put = [item for one in context.last_acts for item in one.items]
        in_hand = context.task == self._task or (TASK, self._task) in put
        if in_hand and self._keeping.found(words):
            return Stance.KEEPS
        if not spans:
            return None
        if in_hand and mood in (Mood.RECAP, Mood.PROPOSE):
            is_plain = self._nouns.issuperset(self._plain.without(self._verbs.without(words)))
            says_yes = self._yes.at(words, 0) and not self._reserving.found(words)
            return Stance.AGREES if is_plain or says_yes else Stance.ASKS
        end = spans[-1][1]
        is_theirs = self.is_theirs(words[: end + _REACH])
        return (
            Stance.ASKS
            if is_theirs or in_hand or not self._is_busy(context, mood)
            else Stance.BACKS_OUT
        )

    def is_theirs(self, words: Words) -> bool:
        """ "My appointment" is one that the caller has already, not the one being made."""
        return self._owning.found(words)

    def is_unopposed(self, words: Words) -> bool:
        """No word in it could turn a task down."""
        opposing = (self._verbs, self._against, self._keeping, self._no)
        return not any(terms.found(words) for terms in opposing)

    def settle(self, acts: list[Act], stance: Stance) -> list[Act]:
        """The detector's acts, made to agree with the stance."""
        assert self._task
        wanted = act(Kind.INFORM, TASK, self._task)
        others = [one for one in acts if one.kind is not Kind.DENY or one.items[0].slot != TASK]
        if stance is Stance.KEEPS:  # Another task may be asked for: "don't cancel it, move it".
            kept = [one for one in others if one not in (wanted, _AFFIRM)]
            return [*kept, act(Kind.DENY, TASK, self._task)]
        if stance is Stance.AGREES:
            return [_AFFIRM, wanted]
        rest = [one for one in others if one != _AFFIRM and all(i.slot != TASK for i in one.items)]
        return [*rest, wanted if stance is Stance.ASKS else act(Kind.DENY, TASK, THIS)]

    def _is_refused(self, tokens: Sequence[Token], words: Words, verb: int) -> bool:
        """ "I don't want to cancel", but not "I can't come, so cancel"."""
        for at in range(verb, 0, -1):
            if tokens[at].pause:
                break
            if self._against.before(words, at):
                return True
            if words[at - 1] not in self._between:
                break
        return False

    def _is_busy(self, context: Context, mood: Mood) -> bool:
        """Whether something is under way that "cancel that" could back out of."""
        task = self._tasks.get(context.task or "")
        if task is None or mood is Mood.MORE:
            return False
        if task.kind is TaskKind.LOOKUP and mood in (Mood.OFFER, Mood.PROPOSE):
            return False  # "That" is the row that was found.
        return mood is not Mood.OPEN or bool(context.values.keys() - {TASK})
