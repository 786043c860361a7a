"""The requests and responses of OpenAI's protocol."""

import json
import time
import uuid
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field

TOOL = "askback_commit"
MAX_MESSAGES = 1000


class Part(BaseModel):
    text: str | None = None  # Images and audio have none.


class Function(BaseModel):
    name: str | None = None
    arguments: str | None = None


class Tool(BaseModel):
    """One that the client offers, or a call to one."""

    function: Function | None = None

    @property
    def commits(self) -> bool:
        return self.function is not None and self.function.name == TOOL


class ChatMessage(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: str | list[Part] | None = None
    tool_calls: list[Tool] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return " ".join(part.text for part in self.content if part.text)
        return self.content or ""


class StreamOptions(BaseModel):
    include_usage: bool | None = None


class ChatRequest(BaseModel):
    """Other parameters are accepted and ignored."""

    model: str = "askback"
    messages: list[ChatMessage] = Field(max_length=MAX_MESSAGES)
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    tools: list[Tool] | None = None
    tool_choice: Any = None

    @property
    def can_commit(self) -> bool:
        return self.tool_choice != "none" and any(tool.commits for tool in self.tools or ())


class Completion(NamedTuple):
    text: str
    ticket: str | None  # For the client to commit.
    details: dict[str, Any]  # The agent's acts, and whether the conversation has ended.


def whole(request: ChatRequest, completion: Completion) -> dict[str, Any]:
    message: dict[str, Any] = {"role": "assistant", "content": completion.text, "refusal": None}
    if completion.ticket:
        message["tool_calls"] = [_tool_call(completion.ticket)]
    return _heading(request, "chat.completion") | {
        "choices": [_choice(_reason(completion), message=message)],
        "usage": _usage(request, completion),
        "askback": completion.details,
    }


def events(request: ChatRequest, completion: Completion) -> Iterator[str]:
    """The reply is ready at once, so its text is one chunk."""
    counts = bool(request.stream_options and request.stream_options.include_usage)
    heading = _heading(request, "chat.completion.chunk") | ({"usage": None} if counts else {})
    deltas: list[dict[str, Any]] = [
        {"role": "assistant", "content": ""},
        {"content": completion.text},
    ]
    if completion.ticket:  # Apart, since Pipecat drops any text in a chunk that has a call.
        deltas.append({"tool_calls": [{"index": 0} | _tool_call(completion.ticket)]})
    chunks: list[dict[str, Any]] = [{"choices": [_choice(None, delta=d)]} for d in deltas]
    last = _choice(_reason(completion), delta={})
    chunks.append({"choices": [last], "askback": completion.details})
    if counts:
        chunks.append({"choices": [], "usage": _usage(request, completion)})
    yield from (f"data: {json.dumps(heading | chunk)}\n\n" for chunk in chunks)
    yield "data: [DONE]\n\n"


def _heading(request: ChatRequest, kind: str) -> dict[str, Any]:
    name = f"chatcmpl-{uuid.uuid4().hex}"
    return {"id": name, "object": kind, "created": int(time.time()), "model": request.model}


def _choice(reason: str | None, **body: object) -> dict[str, Any]:
    return {"index": 0, **body, "logprobs": None, "finish_reason": reason}


def _reason(completion: Completion) -> str:
    return "tool_calls" if completion.ticket else "stop"


def _tool_call(ticket: str) -> dict[str, Any]:
    function = {"name": TOOL, "arguments": json.dumps({"ticket": ticket})}
    return {"id": f"call_{uuid.uuid4().hex[:24]}", "type": "function", "function": function}


def _usage(request: ChatRequest, completion: Completion) -> dict[str, int]:
    """There are no tokens, so these are words."""
    read = sum(len(message.text.split()) for message in request.messages)
    said = len(completion.text.split())
    return {"prompt_tokens": read, "completion_tokens": said, "total_tokens": read + said}
