"""A plugin's function as a row of the table."""

import inspect
from collections.abc import Callable
from functools import partial

from assistant.requests.actions import BUILT_IN
from assistant.requests.context import Context
from assistant.requests.table import Action, Did, Slow, first_line, parameters_of
from assistant.requests.templates import Templates

_LONGEST_LINE = 500  # characters of its read-back


def row_of(name: str, function: Callable[..., object]) -> Action:
    """Raises if it cannot be one. It runs on a worker, and what it returns is the read-back."""
    if not (name.isidentifier() and name.isascii()) or name in BUILT_IN:
        raise ValueError("an action's name must be an identifier that no built-in action has")
    if not inspect.isfunction(function) or inspect.iscoroutinefunction(function) or not first_line(function):
        raise TypeError("an action must be a plain function with a docstring")

    def run(context: Context, *arguments: str) -> Slow:
        return Slow(partial(function, *arguments), _read_back)

    row = Action(
        name,
        first_line(function),
        parameters_of(function),
        run,
        event=name,
        examples=dict(getattr(function, "examples", {})),
        templates={each: {} for each in getattr(function, "templates", ())},
        needs="tools",
        plugin=True,
    )
    Templates([row]).read("try them now")  # so that a bad one fails here, and not in the midst of a turn
    return row


def _read_back(result: object) -> Did:
    """A plugin may pass on what it read elsewhere, so its words count as outside content."""
    line = str(result or "Done.")[:_LONGEST_LINE]
    return Did("done", line, line, outside=True)
