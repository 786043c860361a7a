"""Replies from templates: a sentence or two for each act."""

from askback.domain.domain import Domain
from askback.generate.content import Content
from askback.generate.message import Message
from askback.generate.sentence import text_of


class Templates:
    """Words a message in one language. Raises DomainError if the domain's prompts are wrong."""

    def __init__(self, domain: Domain, language_code: str) -> None:
        self._content = Content(domain, language_code)

    def say(self, message: Message) -> str:
        return text_of(self._content.of(message))
