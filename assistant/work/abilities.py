"""A tool together with what runs it, and how one is made from a typed function."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, cast

from charset_normalizer import from_bytes
from pydantic import TypeAdapter
from pydantic_core import to_json

from assistant.messages import Problem
from assistant.work.quarantine import shape
from assistant.work.steps import Fields, Tool

SECONDS = 30.0  # for one call: longer than a slow site takes, and short enough to wait for
CUT_SHORT = "(cut short)"  # ends a result that was too long
# Without a list, a few accents in a short Western text are taken for another alphabet.
_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
# The tools that may be off, each with how to turn it on.
_NO_FOLDER = "I have no folder to work in. Turn one on in the settings, or start me with --folder."
NO_WEB = "The web is switched off. Turn it on with the switch on the page, or start me with --web."
BUILT_IN = dict.fromkeys(("list_files", "read_file", "write_file", "append_file"), _NO_FOLDER) | {
    "search": NO_WEB,
    "fetch": NO_WEB,
    "shell": "Shell commands are switched off. To allow them, put shell = true in my config file.",
    "look": "This model cannot see. Start me with one that takes pictures.",
}


@dataclass(frozen=True)
class Ability:
    """`run` and `asks` may raise Problem, with a sentence fit to be spoken and no outside content in it."""

    tool: Tool
    run: Callable[[Fields, bool], str]  # given the arguments, and whether the user agreed to `asks`
    asks: Callable[[Fields], str | None] = lambda _: None  # what needs the user's yes, if anything does
    seconds: float = SECONDS
    online: bool = False  # it needs the web to be on
    why_not: Callable[[], str] = str  # what else keeps it from being used just now


def missing(tool: str) -> str:
    return BUILT_IN.get(tool, "I have no such tool.")


def texts(*required: str, **optional: Fields) -> Fields:
    """The schema of a built-in tool's arguments."""
    return shape(**{name: {"type": "string"} for name in required}, **optional) | {"required": [*required]}


def decode(data: bytes) -> tuple[str, str]:
    """Text as people save it, and its encoding."""
    with suppress(UnicodeDecodeError):  # a guess would take a short "£20" for "Â£20"
        if b"\0" not in data:
            return data.decode("utf-8-sig").replace("\r\n", "\n"), "utf_8"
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

    return Ability(Tool(name, about, schema, trusted=True), run)
