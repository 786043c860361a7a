"""Train the policy `corpus`: count the transitions of the agent's labelled dialogues."""

from collections import Counter
from typing import Any

from numpy.typing import NDArray

from askback.decide.corpus.labels import steps_of
from askback.decide.corpus.policy import corpus_parts
from askback.domain.dialogues import agent_dialogues
from askback.domain.domain import Domain
from askback.errors import DataError
from askback.track.layout import Layout
from askback.understand.subjects import find_subjects


def learn_corpus(domain: Domain) -> dict[str, NDArray[Any]]:
    """The agent does as the dialogues do, so those that are marked as failures are left out."""
    layout = Layout.of(domain)
    subjects = find_subjects(domain, domain.languages[0], {})
    askable = [subject.name for subject in subjects if subject.sections[0] == "field"]
    steps = Counter(
        step
        for dialogue in agent_dialogues(domain, "the policy corpus", askable)
        if dialogue.success is not False
        for step in steps_of(dialogue, layout.tasks[0])
    )
    if not steps:
        raise DataError(
            f"{', '.join(map(str, domain.dialogues))}: the policy corpus has nothing to learn "
            "from; it needs a dialogue of two turns or more that is not marked as a failure"
        )
    return corpus_parts(steps, layout.slots, layout.tasks)
