"""The format of a script file."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from askback.acts import Kind, parse_acts
from askback.agent.inputs import Keys, local_time
from askback.domain.yamlfile import Document, Section, read_yaml
from askback.errors import InputError


def _one_or_many(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _passing(check: Any) -> AfterValidator:
    """Report a parser's complaint with the line that it is about."""

    def validate(text: str) -> str:
        try:
            check(text)
        except InputError as error:
            raise ValueError(f"is wrong: {error}") from None
        return text

    return AfterValidator(validate)


Texts = Annotated[list[str], BeforeValidator(_one_or_many)]
Kinds = Annotated[list[Kind], BeforeValidator(_one_or_many)]
Clock = Annotated[str, _passing(lambda text: local_time(text, None))]


class Transcript(Section):
    text: str
    confidence: float | None = Field(None, ge=0, le=1)


class Turn(Section):
    say: str | None = None
    typed: bool = False
    keys: Annotated[str, _passing(Keys)] | None = None
    hear: list[Transcript] | None = None
    after: Annotated[str, _passing(parse_acts)] | None = None
    slots: dict[str, str] = Field(default_factory=dict)
    not_slots: dict[str, str] = Field(default_factory=dict)
    acts: Kinds = Field(default_factory=list)
    not_acts: Kinds = Field(default_factory=list)
    answer: Annotated[dict[str, str] | Literal["none"] | None, Field(union_mode="smart")] = None
    max_confirms: int = Field(default=4, ge=0)
    says: Texts = Field(default_factory=list)
    never_says: Texts = Field(default_factory=list)
    ended: bool | None = None

    @model_validator(mode="after")
    def _has_one_input(self) -> Self:
        if [self.say, self.hear, self.keys].count(None) != 2:
            raise ValueError('needs either `say` or `hear` or `keys` in a turn; silence is say: ""')
        return self


class Case(Section):
    name: str
    now: Clock | None = None
    keypad: bool = False
    turns: list[Turn] = Field(min_length=1)


class Script(Section):
    language: str | None = None
    now: Clock | None = None
    cases: list[Case] = Field(min_length=1)


def read_script(path: Path) -> tuple[Script, Document]:
    document = read_yaml(path, InputError)
    return document.validate(Script), document
