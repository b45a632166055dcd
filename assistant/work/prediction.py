"""What a call is expected to give, and how its result differs."""

import json
from dataclasses import dataclass
from typing import Literal

from assistant.text.wording import terms
from assistant.work.abilities import CUT_SHORT
from assistant.work.steps import Call, Result, Tool

_SHORTEST, _STEM = 4, 5  # letters: shorter words are in every text, and longer ones change their endings
_MOST_MENTIONS = 8
MALFORMED = _NO_NUMBER, _NO_JSON = "it was not a number", "it was not valid JSON"  # these are no guesses


@dataclass(frozen=True)
class Expectation:
    """Every call is also expected to succeed."""

    tool: str
    gives: Literal["number", "text", "json", "nothing"]
    mentions: tuple[str, ...] = ()  # at least one of these


def expect(tool: Tool, call: Call) -> Expectation:
    given = call.arguments
    if tool.name == "search":
        stems = [word[:_STEM] for word in terms(str(given.get("query", ""))) if len(word) >= _SHORTEST]
        return Expectation(tool.name, "text", tuple(stems[:_MOST_MENTIONS]))
    if tool.name == "shell" or (tool.name == "fetch" and given.get("method", "GET") != "GET"):
        return Expectation(tool.name, "nothing")  # silence is as good as an answer
    if tool.name in ("read_file", "fetch") and str(given.get("path") or given.get("url")).endswith(".json"):
        return Expectation(tool.name, "json")
    return Expectation(tool.name, tool.gives)


def surprise(expectation: Expectation, result: Result) -> str:
    """Nothing if it was met. The phrase never quotes the result."""
    text = result.text.strip()
    if not result.ok:
        return "it failed"
    if expectation.gives == "nothing":
        return ""
    if not text:
        return "it came back empty"
    if text.endswith(CUT_SHORT):
        return "it was too long to read in full"
    if expectation.gives in ("number", "json"):
        try:
            float(text) if expectation.gives == "number" else json.loads(text)
        except (ValueError, RecursionError):
            return _NO_NUMBER if expectation.gives == "number" else _NO_JSON
    if expectation.mentions and not any(stem in text.casefold() for stem in expectation.mentions):
        return "it was about something else"
    return ""
