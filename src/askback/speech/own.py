"""The user's own recogniser: one turn at a time, and its answers checked."""

from threading import Lock
from typing import Any

from askback.acts import Hypothesis
from askback.agent.expecting import Expectation
from askback.agent.inputs import MAX_HYPOTHESES, as_entry
from askback.domain.plugins import require_method, run_theirs
from askback.errors import InputError, SpeechError
from askback.speech.interface import Samples


class OwnRecogniser:
    def __init__(self, theirs: Any, model: str | None = None) -> None:
        """A class is called with the model, if one is named, and otherwise with nothing."""
        require_method(theirs, "recognise")
        if isinstance(theirs, type):
            arguments = (model,) if model else ()
            call = f"{theirs.__name__}({', '.join(map(repr, arguments))})"
            theirs = run_theirs(call, theirs, *arguments)
        self._theirs, self._name = theirs, f"{type(theirs).__name__}.recognise"
        self._lock = Lock()

    def recognise(self, samples: Samples, expected: Expectation) -> list[Hypothesis]:
        with self._lock:
            answer = run_theirs(self._name, self._theirs.recognise, samples, expected)
        entries = [answer] if isinstance(answer, str | Hypothesis) else answer
        try:
            if not isinstance(entries, list | tuple):
                raise InputError(f"it returned {answer!r:.80}")
            parsed = [as_entry(entry) for entry in entries[:MAX_HYPOTHESES]]
            hypotheses = [entry for entry in parsed if isinstance(entry, Hypothesis)]
            if len(hypotheses) < len(parsed):
                raise InputError("it returned acts")
        except InputError as error:
            raise SpeechError(f"{self._name} must return a list of hypotheses: {error}") from None
        return [hypothesis for hypothesis in hypotheses if hypothesis.text.strip()]
