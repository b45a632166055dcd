"""A tool together with what runs it, and how one is made from a typed function."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

from charset_normalizer import from_bytes
from pydantic import TypeAdapter
from pydantic_core import to_json

from assistant.agency.steps import Fields, Tool
from assistant.messages import Problem

SECONDS = 30.0  # for one call: longer than a slow site takes, and short enough to wait for
CUT_SHORT = "(cut short)"  # ends a result that was too long
# Without a list, a few accents in a short Western text are taken for another alphabet.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


@dataclass(frozen=True)
class Ability:
    """`run` and `asks` may raise Problem, with a sentence fit to be spoken and no outside content in it."""

    tool: Tool
    run: Callable[[Fields, bool], str]  # given the arguments, and whether the user agreed to `asks`
    asks: Callable[[Fields], str | None] = lambda _: None  # what needs the user's yes, if anything does
    seconds: float = SECONDS
    online: bool = False  # it needs the web to be on
    why_not: Callable[[], str] = str  # what else keeps it from being used just now


def texts(*required: str, **optional: Fields) -> Fields:
    """The schema of a built-in tool's arguments."""
    properties = {name: {"type": "string"} for name in required} | optional
    return {
        "type": "object",
        "properties": properties,
        "required": [*required],
        "additionalProperties": False,
    }


def decode(data: bytes) -> tuple[str, str]:
    """Text as people save it, and its encoding."""
    decoded = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False).best()
    if decoded is None or "\0" in str(decoded):
        raise Problem("That is not text, so I cannot read it.")
    return str(decoded).replace("\r\n", "\n"), decoded.encoding


def from_function(name: str, function: Callable[..., Any]) -> Ability:
    """Its signature gives the schema, and its docstring the description."""
    about = " ".join((inspect.getdoc(function) or "").split("\n\n")[0].split())
    if not inspect.isfunction(function) or inspect.iscoroutinefunction(function) or not about:
        raise TypeError("a tool must be a plain function with a docstring")
    adapter: TypeAdapter[Any] = TypeAdapter(cast(Any, function))
    schema = adapter.json_schema()
    if schema.get("type") != "object":
        raise TypeError("a tool must take its arguments by name")

    def run(arguments: Fields, _: bool) -> str:
        given = adapter.validate_python(arguments)  # which converts them, and calls it
        return given if isinstance(given, str) else "" if given is None else to_json(given).decode()

    return Ability(Tool(name, about, schema), run)
