"""Calls as the model writes them, and the check of their arguments against what the user really said."""

import ast
import json
import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from assistant.requests.table import UNSURE, Action, Call, Parameter, When, Which, in_order
from assistant.requests.timing import as_said
from assistant.text.wording import folded

LABEL = "do:"
MOST_CALLS = 6  # in one turn
_MOST_ITEMS = 20
_LONGEST = 500  # characters of an argument
_EDGES = "\"'“”‘’«».,;:!?¿¡()[]…"
_PRONOUNS = ("it", "that", "this", "them", "those", "these")
_OBJECTS = ("it", "that", "her", "him", "them")
_SAME_START = 4  # letters by which "call" is the user's "calling"

Table = Mapping[str, Action]


def written(table: Table, call: Call) -> str:
    row = table[call.name]
    values, usual = in_order(row, call), in_order(row, Call(call.name))
    while values and usual[len(values) - 1 : len(values)] == values[-1:]:
        values.pop()
    return f"{LABEL} {call.name}({', '.join(json.dumps(each, ensure_ascii=False) for each in values)})"


def parsed(table: Table, text: str) -> list[Call]:
    """The calls on these lines, written or native. What is not on the menu, or is cut short, is dropped."""
    found = (_native(table, line) if line[:1] == "{" else _line(table, line) for line in text.splitlines())
    calls = [call for call in found if call and table[call.name].about]
    return [call for n, call in enumerate(calls) if call not in calls[:n]][:MOST_CALLS]


def merged(made: list[Call]) -> list[Call]:
    """Calls in a row that differ only in their items become one, and so get one read-back."""
    calls: list[Call] = []
    for call in made:
        if calls and "items" in call.arguments and _with(calls[-1], ()) == _with(call, ()):
            calls[-1] = _with(call, (*calls[-1].arguments.get("items", ()), *call.arguments["items"]))
        else:
            calls.append(call)
    return calls


def points_back(call: Call) -> bool:
    """Whether what it is to keep is only a word such as "that", "a box of those" or "ask her"."""
    kept = (*call.arguments.get("items", ()), call.arguments.get("about", ""), call.arguments.get("text", ""))
    short = len((about := call.arguments.get("about", "").lower().removeprefix("to ")).split()) == 2
    return any(each.lower().rpartition(" of ")[2] in _PRONOUNS for each in kept) or (
        short and about.split()[1] in _OBJECTS
    )


def words_of(text: str) -> list[str]:
    """As they were written, less the punctuation around them."""
    return [word for each in text.split() if (word := each.strip(_EDGES))]


def grounded(row: Action, call: Call, said: str) -> Call:
    """The call without whatever the model made up, so that the action asks for it."""
    theirs = {*words_of(_plain(said))}

    def is_theirs(word: str) -> bool:
        if word in theirs or (not word.isascii() and word in _plain(said)):  # some scripts have no spaces
            return True
        return word.isalpha() and any(word[:_SAME_START] == each[:_SAME_START] for each in theirs)

    def checked(parameter: Parameter, value: str) -> str:
        if parameter.theirs and value:
            kept = [word for word in value.split() if all(map(is_theirs, words_of(_plain(word))))]
            return (
                " ".join(kept) if 2 * len(kept) > len(value.split()) else UNSURE * (parameter.type is Which)
            )
        return as_said(value, words_of(said.lower())) if parameter.type is When and value else value

    arguments: dict[str, Any] = {}
    for each in row.parameters:
        given = call.arguments.get(each.name, "")
        if each.many:
            given = tuple(filter(None, (checked(each, item) for item in given)))
        if kept := given if each.many else checked(each, given):
            arguments[each.name] = kept
    return Call(call.name, arguments)


def _with(call: Call, items: tuple[str, ...]) -> Call:
    return replace(call, arguments={**call.arguments, "items": items})


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", folded(text)).replace("-", " ")


def _line(table: Table, line: str) -> Call | None:
    try:
        tree = ast.parse(line.strip(" *`").removeprefix(LABEL).strip(" *`."), mode="eval").body
        if not (isinstance(tree, ast.Call) and isinstance(tree.func, ast.Name) and tree.func.id in table):
            return None
        row, values = table[tree.func.id], [ast.literal_eval(each) for each in tree.args]
        given = {str(each.arg): ast.literal_eval(each.value) for each in tree.keywords}
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        return None
    for place, each in enumerate(row.parameters[: len(values)]):
        given[each.name] = values[place:] if each.many else values[place]
    return _typed(row, given)


def _native(table: Table, line: str) -> Call | None:
    try:
        made = json.loads(line)
        return _typed(table[made["tool"]], dict(made["arguments"]))
    except (ValueError, KeyError, TypeError):
        return None


def _typed(row: Action, given: Mapping[str, Any]) -> Call:
    arguments: dict[str, Any] = {}
    for each in row.parameters:
        value = given.get(each.name)
        if each.many and (items := tuple(filter(None, map(_text, _flat(value))))[:_MOST_ITEMS]):
            arguments[each.name] = items
        elif not each.many and (text := _text(value)) and (not each.choices or text in each.choices):
            arguments[each.name] = text
    return Call(row.name, arguments)


def _flat(value: object) -> list[object]:
    return [each for item in value for each in _flat(item)] if isinstance(value, list | tuple) else [value]


def _text(value: object) -> str:
    text = str(value) if isinstance(value, str | int | float) else ""
    return " ".join(text[:_LONGEST].encode(errors="replace").decode().split())
