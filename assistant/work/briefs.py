"""Has the model state a plan or a query as JSON, and tells it what was wrong until the checks pass."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from jsonschema import Draft202012Validator

from assistant.work.quarantine import fill, request
from assistant.work.steps import Fields, Steps, Stuck

_T = TypeVar("_T")
_TRIES = 3


@dataclass(frozen=True)
class Brief:
    task: str
    examples: dict[str, Fields]  # requests, each with its reply


class Mismatch(Exception):
    """A reply is not what was asked for. Its text is told to the model, and in the end to the user."""


def state(brief: Brief, text: str, schema: Fields, checked: Callable[[Fields], _T]) -> Steps[_T]:
    """`checked` holds a reply to the user's words. The model is told what was wrong, and tries again."""
    tried: list[str] = []
    shown = [turn for asked, reply in brief.examples.items() for turn in (asked, _written(reply))]
    for _ in range(_TRIES):
        reply = yield from fill(
            replace(request(brief.task, text, 150, shown=shown, tried=tried), schema=schema, temperature=0.0)
        )
        try:
            if not Draft202012Validator(schema).is_valid(reply):  # not every runner enforces it
                raise Mismatch("The reply did not have the right form.")
            return checked(reply)
        except Mismatch as mismatch:
            fault = str(mismatch)
        if _written(reply) in tried:
            break
        tried += [text, _written(reply)]
        text = f"{fault} Correct it."
    raise Stuck(f"I couldn't get that right, so I left it. {fault}")


def one_of(*values: str) -> Fields:
    return {"type": "string", "enum": [*values]}


def row(*items: Fields) -> Fields:
    """The schema of a list with just these items, which takes fewer tokens than an object."""
    return {"type": "array", "prefixItems": [*items], "minItems": len(items), "maxItems": len(items)}


def _written(reply: Fields) -> str:
    return json.dumps(reply, ensure_ascii=False)
