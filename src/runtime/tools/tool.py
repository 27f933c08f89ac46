"""A tool: its function, and its arguments as a model is told of them and as it sends them."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar, get_type_hints

from pydantic import ValidationError

from ..records.arguments import Arguments, Effect
from ..records.errors import ToolError
from ..records.messages import Image, ToolSpec
from ..records.text import well_formed

A = TypeVar("A", bound=Arguments)
MAX_STATED_LENGTH = 1000
MANY_ITEMS = 20


@dataclass(frozen=True)
class Result:
    text: str
    ok: bool = True
    images: tuple[Image, ...] = ()


@dataclass(frozen=True)
class Tool:
    name: str
    arguments: type[Arguments]
    effect: Effect
    run: Callable[[Any, Any], Awaitable[Result | str]]

    def spec(self) -> ToolSpec:
        spec = describe_arguments(self.name, self.arguments)
        return spec.model_copy(update={"parameters": _terse(spec.parameters)})

    def parse(self, text: str) -> Arguments:
        return parse_arguments(self.name, self.arguments, text)


F = TypeVar("F", bound=Callable[..., Awaitable[Result | str]])


def tool(effect: Effect) -> Callable[[F], Tool]:
    """Makes a tool of `async def name(context, arguments: SomeArguments)`."""

    def make(run: F) -> Tool:
        return Tool(run.__name__, get_type_hints(run)["arguments"], effect, run)

    return make


def describe_arguments(name: str, arguments: type[Arguments]) -> ToolSpec:
    schema = arguments.model_json_schema()
    description = " ".join(schema.pop("description").split())
    parameters = _plain(schema, schema.pop("$defs", {}))
    return ToolSpec(name=name, description=description, parameters=parameters)


def parse_arguments(name: str, arguments: type[A], text: str) -> A:
    try:
        given = json.dumps(json.loads(text, strict=False), ensure_ascii=False)
        return arguments.model_validate(json.loads(well_formed(given)))
    except json.JSONDecodeError as error:
        near = text[max(error.pos - 30, 0) : error.pos + 30]
        problems = f"they are not valid JSON ({error.msg}, near `{near}`)"
    except ValidationError as error:
        problems = list_problems(error)
    schema = arguments.model_json_schema()
    required = schema.get("required", ())
    fields = ", ".join(each if each in required else f"{each}?" for each in schema["properties"])
    raise ToolError(f"Not run. Wrong arguments: {problems}. Call it as {name}({fields}).")


def list_problems(error: ValidationError) -> str:
    return "; ".join(
        f"`{'.'.join(map(str, problem['loc'])) or 'arguments'}`: {problem['msg']}"
        for problem in error.errors()[:8]
    )


def _terse(schema: dict[str, Any]) -> dict[str, Any]:
    """Without the limits that go without saying, since every request pays for each of them.

    `parse_arguments` still checks them, and names the one that a call breaks.
    """
    terse = {key: value for key, value in schema.items() if not _is_obvious(key, value)}
    if "items" in terse:
        terse["items"] = _terse(terse["items"])
    if "properties" in terse:
        terse["properties"] = {name: _terse(each) for name, each in terse["properties"].items()}
    return terse


def _is_obvious(key: str, value: Any) -> bool:
    match key:
        case "additionalProperties":
            return value is False
        case "minLength" | "minItems" | "minimum":
            return value in (0, 1)
        case "maxItems":
            return bool(value >= MANY_ITEMS)
        case "default":
            return value is not True and value in (1, ".", "*")
    return False


def _plain(schema: Any, definitions: dict[str, Any]) -> Any:
    """Without references, titles or nullable unions, which cost tokens and upset some gateways."""
    if isinstance(schema, list):
        return [_plain(item, definitions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    schema = dict(schema)
    if "$ref" in schema:
        schema = definitions[schema.pop("$ref").rpartition("/")[2]] | schema
    choices = [choice for choice in schema.pop("anyOf", ()) if choice != {"type": "null"}]
    if len(choices) == 1:
        return _plain(choices[0] | schema, definitions)
    if choices:
        schema["anyOf"] = choices
    # llama.cpp compiles these into a grammar. A pattern there replaces JSON's rules for the string,
    # and a long limit gets the request refused. `parse_arguments` checks both.
    schema.pop("pattern", None)
    if schema.get("maxLength", 0) > MAX_STATED_LENGTH:
        del schema["maxLength"]
    return {
        key: {name: _plain(field, definitions) for name, field in value.items()}
        if key == "properties"
        else _plain(value, definitions)
        for key, value in schema.items()
        if key != "title" and not (key == "default" and not value)
    }
