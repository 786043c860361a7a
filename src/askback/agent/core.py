"""A trained agent: understand, track, decide, generate."""

import uuid
from dataclasses import replace
from datetime import datetime

from askback.acts import Act, Acts, Kind, Reading
from askback.agent.asides import Asides
from askback.agent.choosing import PolicyLike, open_policy
from askback.agent.handing import handover_of, note_handover
from askback.agent.inputs import Heard, Keys, as_acts, local_time, normalise
from askback.agent.pending import pending, task_in_hand
from askback.agent.reply import Reply, slot_values
from askback.agent.rereading import as_pointing, as_values
from askback.agent.said import Said
from askback.agent.state import State
from askback.agent.trained import Trained
from askback.agent.turn import Decision, Manager
from askback.domain.asides import HANDOVER
from askback.domain.domain import Domain
from askback.domain.effect import Effect, Outcome, Unknown
from askback.errors import InputError, LanguageError
from askback.generate.message import Generator, Message
from askback.generate.templates import Templates
from askback.track.layout import Layout
from askback.track.records import Line, Move
from askback.understand.decoder import Context, Decoder
from askback.understand.lists.decoder import ListDecoder
from askback.understand.loading import load_decoder

_MAX_READINGS = 24
_NEGLIGIBLE = 0.001  # Of the best reading's confidence.
_UNHEARD = Reading((Act(Kind.NULL),))


class TrainedAgent:
    """Holds no conversation, so one agent serves any number of them, from any thread."""

    def __init__(self, domain: Domain, trained: Trained, policy: PolicyLike | None = None) -> None:
        self.domain, self.trained = domain, trained
        chosen = open_policy(policy or domain.policy, Layout.of(domain), trained)
        self._manager = Manager(domain, chosen)
        self._asides = Asides(domain)
        self._generators: dict[str, Generator] = {
            language: Templates(domain, language) for language in domain.languages
        }
        self.decoders: dict[str, Decoder] = {}
        self._list_decoders: dict[str, ListDecoder | None] = {}

    def start(
        self,
        language: str | None = None,
        *,
        now: datetime | str | None = None,
        keypad: bool = False,
    ) -> tuple[State, Reply]:
        """Begin a conversation with the greeting."""
        language = self._spoken(language or self.domain.languages[0])
        state = State(uuid.uuid4().hex, language, keypad=keypad)
        acts, task = (Act(Kind.GREET), Act(Kind.ASK)), next(iter(self.domain.tasks))
        message = Message(acts, task, local_time(now, self.domain.timezone))
        return self._say(Decision(state, message))

    def respond(
        self,
        state: State,
        heard: Heard,
        *,
        now: datetime | str | None = None,
        typed: bool = False,
        after: Acts | str | None = None,
        language: str | None = None,
        keypad: bool | None = None,
    ) -> tuple[State, Reply]:
        """Answer one turn: a transcript, an N-best list, a network, keys, or scored acts.

        `""` is silence. `typed` says that no recogniser was involved. `after` replaces the agent's
        last acts as the context. A turn after the end of a conversation begins a new one, unless
        it has `after`. `keypad` says whether the caller has one, and holds for later turns.
        """
        if state.effect is not None:
            raise InputError("the last reply has an effect; pass its outcome to resolve() first")
        moment = local_time(now, self.domain.timezone)
        context = None if after is None else as_acts(after)
        language = self._spoken(language or state.language)
        if state.ended and context is None:
            state, _ = self.start(language, now=moment, keypad=state.keypad)
        if switched := language != state.language:
            state = replace(state, language=language)
        if keypad is None:
            keypad = state.keypad or isinstance(heard, Keys)
        if keypad != state.keypad:
            state = replace(state, keypad=keypad)
        belief, first, typed = state.belief, "", typed or isinstance(heard, Keys)
        hypotheses, readings, line = normalise(heard, typed, belief.counters.get("doubt", 0.0))
        if hypotheses and (aside := self._asides.hear(hypotheses, state, moment)):
            language, first, hypotheses = aside.language, aside.text, aside.rest
            state, switched = replace(state, language=language), language != state.language
            if aside.kind == "urgent":
                belief = replace(belief, move=Move.HANDOVER.name)
                state = replace(state, belief=belief, ended=True, handover=aside.name)
                message = Message((Act(Kind.HANDOVER),), task_in_hand(self.domain, state), moment)
                return self._say(Decision(state, message), first, alone=True)
            if not hypotheses:
                return self._say(Decision(state, pending(self.domain, state, moment)), first)
        last_acts = state.acts if context is None else context
        if hypotheses:
            known = Context(moment, last_acts, belief.held(), belief.task, typed)
            if line is Line.SCORED and (lists := self._list_decoder(language)):
                chances = {name: dict(slot.values) for name, slot in belief.slots.items()}
                readings = lists.read(hypotheses, known, chances)
            else:
                readings = self.decoder(language).read(hypotheses, known) or [_UNHEARD]
        row = state.offer.row if state.offer and belief.counters.get("offered") else None
        meant = as_pointing(
            self.domain, last_acts, row, as_values(self.domain, last_acts, readings)
        )
        likely = [r for r in meant if r.confidence > _NEGLIGIBLE * meant[0].confidence]
        del likely[_MAX_READINGS:]
        said = Said(likely)
        repeats = said.kinds - {Kind.NEGATE, Kind.NULL, Kind.THANK} == {Kind.REPEAT}
        if repeats and context is None:
            if switched or first:
                return self._say(Decision(state, pending(self.domain, state, moment)), first)
            return state, self._reply(state, task_in_hand(self.domain, state))
        return self._say(self._manager.decide(state, likely, said, line, moment, context), first)

    def run(self, effect: Effect) -> Outcome:
        """Call the user's function for an effect. A failure or a delay is the outcome Unknown."""
        if effect.task == HANDOVER and self.domain.hand_over is not None:
            return self.domain.hand_over(effect)
        task = self.domain.tasks.get(effect.task)
        if task is None or task.run is None:
            return Unknown(f"the agent no longer has a form called {effect.task!r}")
        return task.run(effect)

    def resolve(
        self, state: State, outcome: Outcome, *, now: datetime | str | None = None
    ) -> tuple[State, Reply]:
        """Tell the caller what came of the last reply's effect."""
        if state.effect is None:
            raise InputError("the last reply has no effect to resolve")
        if not isinstance(outcome, Outcome):
            raise InputError(f"an outcome is Done, Rejected or Unknown, not {outcome!r:.80}")
        if state.handover is not None:  # The caller has been told, whatever came of it.
            state = replace(state, effect=None)
            return state, self._reply(state, task_in_hand(self.domain, state))
        moment = local_time(now, self.domain.timezone)
        return self._say(self._manager.resolve(state, state.effect.task, outcome, moment))

    def _spoken(self, language: str) -> str:
        if language not in self.domain.languages:
            raise LanguageError(
                f"this agent speaks {', '.join(self.domain.languages)}, not {language!r}; "
                "the languages are listed in agent.yaml"
            )
        return language

    def decoder(self, language: str) -> Decoder:
        if language not in self.decoders:
            arrays = dict(self.trained.decoders[language])
            self.decoders[language] = load_decoder(self.domain, language, arrays)
        return self.decoders[language]

    def _list_decoder(self, language: str) -> ListDecoder | None:
        """Only an agent that was trained on recorded calls has one."""
        if language not in self._list_decoders:
            arrays, sentences = self.trained.decoders[language], self.decoder(language)
            self._list_decoders[language] = ListDecoder.load(
                self.domain, language, sentences, arrays
            )
        return self._list_decoders[language]

    def _say(self, decision: Decision, first: str = "", alone: bool = False) -> tuple[State, Reply]:
        """`first` is approved text, said before the message or, if `alone`, in its place."""
        message, generator = decision.message, self._generators[decision.state.language]
        state = replace(
            note_handover(self.domain, decision.state, message),
            acts=message.acts,
            text=first if alone else f"{first} {generator.say(message)}".lstrip(),
            results=() if message.row is None else (message.row,),
        )
        return state, self._reply(state, message.task, decision.readings)

    @staticmethod
    def _reply(state: State, task: str, readings: tuple[Reading, ...] = ()) -> Reply:
        slots = slot_values(state.belief)
        return Reply(
            state.text,
            state.acts,
            task,
            state.ended,
            slots,
            state.results,
            state.effect,
            readings,
            handover_of(state),
            state.language,
        )
