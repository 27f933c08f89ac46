"""Chat Completions, in the dialects of OpenAI, Gemini, OpenRouter, DeepSeek and local servers."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..records.errors import ProviderBusy, ProviderError
from ..records.messages import (
    CallDelta,
    Json,
    Part,
    ReasoningDelta,
    Reply,
    TextDelta,
    ToolTurn,
    Usage,
    UserTurn,
)
from ..settings.endpoints import Endpoint
from .wire import FILTERED, Ending, Prompt, Wire, bearer, sendable_arguments, tool_call

PATH = "/chat/completions"
headers = bearer


def body(endpoint: Endpoint, prompt: Prompt) -> Json:
    request: Json = {
        "model": endpoint.model,
        "stream": True,
        "stream_options": {"include_usage": True},
    }
    if prompt.tools:
        request["tools"] = [{"type": "function", "function": t.model_dump()} for t in prompt.tools]
    if endpoint.max_output_tokens:
        name = "max_completion_tokens" if "api.openai.com" in endpoint.base_url else "max_tokens"
        request[name] = endpoint.max_output_tokens
    if prompt.effort:
        request["reasoning_effort"] = prompt.effort
    if prompt.schema:
        schema = {"name": "reply", "schema": prompt.schema}
        request["response_format"] = {"type": "json_schema", "json_schema": schema}
    if endpoint.provider == "openrouter" and endpoint.model.startswith("anthropic/"):
        request["cache_control"] = {"type": "ephemeral"}
    return request | {"messages": list(_messages(prompt))}


def _messages(prompt: Prompt) -> Iterator[Json]:
    yield {"role": "system", "content": prompt.system}
    # A tool result takes no picture here, so pictures follow the last result of their batch.
    pictured: list[ToolTurn] = []
    for turn in (*prompt.turns, None):
        if pictured and not isinstance(turn, ToolTurn):
            whose = ", ".join(f"{len(each.images)} from {each.call}" for each in pictured)
            pictures = tuple(image for each in pictured for image in each.images)
            yield _user(prompt, UserTurn(f"Pictures from the tool calls above: {whose}.", pictures))
            pictured = []
        match turn:
            case UserTurn():
                yield _user(prompt, turn)
            case ToolTurn():
                yield {"role": "tool", "tool_call_id": turn.call, "content": turn.text}
                pictured += [turn] * bool(turn.images)
            case Reply():
                yield _assistant(turn)


def _user(prompt: Prompt, turn: UserTurn) -> Json:
    pictures = [
        {"type": "image_url", "image_url": {"url": prompt.data_url(i)}} for i in turn.images
    ]
    text = {"type": "text", "text": turn.text}
    return {"role": "user", "content": [text, *pictures] if pictures else turn.text}


def _assistant(reply: Reply) -> Json:
    reasoning, *extras = reply.replay or ({}, *({} for _ in reply.calls))
    message: Json = {"role": "assistant", "content": reply.text, **reasoning}
    if reply.calls:
        message["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": sendable_arguments(call)},
                **extra,
            }
            for call, extra in zip(reply.calls, extras, strict=True)
        ]
    return message


class _Function(Wire):
    name: str = ""
    arguments: str | Json = ""


class _CallDelta(Wire):
    index: int | None = None
    id: str = ""
    function: _Function | None = None
    extra_content: Json | None = None


class _Delta(Wire):
    content: str = ""
    refusal: str = ""
    reasoning_content: str | None = None
    reasoning: str | None = None
    reasoning_details: list[Json] = []
    tool_calls: list[_CallDelta] = []


class _Choice(Wire):
    delta: _Delta | None = None
    message: _Delta | None = None
    finish_reason: str = ""


class _Usage(Wire):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    prompt_cache_hit_tokens: int = 0
    prompt_tokens_details: Json = {}


class _Chunk(Wire):
    choices: list[_Choice] = []
    usage: _Usage | None = None


@dataclass
class _Call:
    index: int | None
    id: str
    name: str = ""
    arguments: str = ""
    extra: Json = field(default_factory=dict)


class ChatDecoder:
    def __init__(self) -> None:
        self._text = ""
        self._reasoning: dict[str, Any] = {}
        self._calls: list[_Call] = []
        self._usage: Usage | None = None
        self._ending: Ending = "cut-off"

    def feed(self, data: Json) -> Iterator[Part]:
        if data.get("type") == "[DONE]" and self._ending == "cut-off":
            self._ending = "complete"
        chunk = _Chunk.model_validate(data)
        if usage := chunk.usage:
            cached = usage.prompt_tokens_details.get("cached_tokens")
            self._usage = Usage(
                input=usage.prompt_tokens,
                cached=cached or usage.prompt_cache_hit_tokens,
                output=usage.completion_tokens,
            )
        for choice in chunk.choices[:1]:
            if delta := choice.delta or choice.message:
                yield from self._take(delta)
            if choice.finish_reason == "content_filter":
                raise ProviderError(FILTERED)
            if choice.finish_reason in ("error", "insufficient_system_resource"):
                raise ProviderBusy("The provider broke off its reply.")
            if choice.finish_reason:
                self._ending = "length" if choice.finish_reason == "length" else "complete"

    def _take(self, delta: _Delta) -> Iterator[Part]:
        for name in ("reasoning_content", "reasoning"):
            if (text := getattr(delta, name)) is not None:
                self._reasoning[name] = self._reasoning.get(name, "") + text
        if thought := delta.reasoning_content or delta.reasoning:
            yield ReasoningDelta(thought)
        for detail in delta.reasoning_details:
            _merge_detail(self._reasoning.setdefault("reasoning_details", []), detail)
        if text := delta.content or delta.refusal:
            self._text += text
            yield TextDelta(text)
        for piece in delta.tool_calls:
            function = piece.function or _Function()
            call = self._call_for(piece, function)
            call.name = call.name or function.name
            arguments = function.arguments
            call.arguments += arguments if isinstance(arguments, str) else json.dumps(arguments)
            if piece.extra_content:
                call.extra["extra_content"] = piece.extra_content
            yield CallDelta(call.name, len(call.arguments))

    def _call_for(self, piece: _CallDelta, function: _Function) -> _Call:
        """`index` may be missing or always 0, and `id` may be missing or repeated."""
        for call in reversed(self._calls):
            if piece.index not in (None, call.index) or piece.id not in ("", call.id):
                continue
            begins_another = function.name and call.name and call.arguments.endswith("}")
            if not (begins_another and piece.index is None and not piece.id):
                return call
            break
        self._calls.append(_Call(piece.index, piece.id))
        return self._calls[-1]

    def reply(self) -> Reply:
        cut = self._ending != "complete"
        replay = (self._reasoning, *(call.extra for call in self._calls))
        return Reply(
            text=self._text,
            reasoning=self._reasoning.get("reasoning_content")
            or self._reasoning.get("reasoning", ""),
            calls=tuple(
                tool_call(call.id, call.name, call.arguments, cut=cut and call is self._calls[-1])
                for call in self._calls
            ),
            replay=replay if any(replay) else (),
            usage=self._usage,
            ending=self._ending,
        )


def _merge_detail(details: list[Json], piece: Json) -> None:
    """OpenRouter streams a reasoning block in pieces, and wants it back whole."""
    key = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(piece.get("type", ""))
    last = details[-1] if details else {}
    if key and all(last.get(name) == piece.get(name) for name in ("type", "index")):
        joined = (last.get(key) or "") + (piece.get(key) or "")
        last |= {name: value for name, value in piece.items() if value} | {key: joined}
    else:
        details.append(dict(piece))


decoder = ChatDecoder
