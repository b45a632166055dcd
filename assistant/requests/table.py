"""How an action is declared. The menu, the grammar, the schemas and the manual are made from these rows."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NewType, get_args, get_origin, get_type_hints

from assistant.memory.recollection import Recollection
from assistant.models.request import Request

# An argument's type says how code checks it. A plain `str` is not checked.
Words = NewType("Words", str)  # must be the user's own
When = NewType("When", str)  # a time or a length as it was said; its numbers must be the user's
Which = NewType("Which", str)  # their words for something that is set
_TYPES = (Words, When, Which, str)
IT = ("", "it", "that")  # as a `Which`
UNSURE = "?"  # takes the place of a `Which` that they did not say, since an empty one means "it"

Arguments = Mapping[str, Any]  # a string for each, or a tuple of them for `*items`


@dataclass(frozen=True)
class Parameter:
    name: str
    type: object = str
    choices: tuple[str, ...] = ()
    default: str = ""
    many: bool = False

    @property
    def theirs(self) -> bool:
        return self.type in (Words, Which)


@dataclass(frozen=True)
class Call:
    """An action that a turn asks for. An argument that was not given is left out."""

    name: str
    arguments: Arguments = field(default_factory=dict)


@dataclass(frozen=True)
class Question:
    """What an action waits for: the argument that is `missing`, or else a yes to `call`."""

    call: Call
    missing: str = ""
    on_page: str = ""  # the page asks too, in these words


@dataclass(frozen=True)
class Did:
    outcome: Literal["done", "asked", "failed"]
    text: str  # for the card on the page
    line: str  # the read-back
    question: Question | None = None
    must_be_heard: bool = False  # the line is owed until it has been heard whole
    outside: bool = False  # the line may hold outside content
    undid: tuple[str, ...] = ()
    sources: tuple[Recollection, ...] = ()  # the memories that the line rests on


@dataclass(frozen=True)
class Slow:
    """An action that would hold up the loop. `work` runs elsewhere, and `then` takes its result."""

    work: Callable[[], Any]
    then: Callable[[Any], Did]


@dataclass(frozen=True, eq=False)
class Consult:
    """An action that needs a model call of its own. `then` takes the reply, which is empty on a failure."""

    request: Request
    then: Callable[[str], "Did | Consult | Hint | None"]  # None: the turn was only talk
    stands: bool = False  # it is a deed, which a newer question does not take the place of


@dataclass(frozen=True)
class Hint:
    """The model is to answer, with this note."""

    text: str


Outcome = Did | Slow | Consult | Hint | None  # None: the model, or a job, is to answer


def done(text: str, line: str = "") -> Did:
    return Did("done", text, line or text)


def failed(line: str) -> Did:
    return Did("failed", line, line)


def asked(line: str, question: Question) -> Did:
    return Did("asked", line, line, question)


@dataclass(frozen=True)
class Action:
    name: str
    about: str  # one line; with none, the model is not offered it
    parameters: tuple[Parameter, ...]
    run: Callable[..., Outcome]  # takes a Context, and then the arguments in order
    event: str  # its name in `did` events; with none it only talks, and emits none
    examples: Mapping[str, str] = field(default_factory=dict)  # what was said, and the arguments as written
    templates: Mapping[str, Arguments] = field(default_factory=dict)  # each with the arguments it fixes
    needs: str = ""  # a mechanism that `--off` can switch off
    tools: tuple[str, ...] = ()  # it is on the menu only while one of these is usable
    plugin: bool = False


def action(
    *,
    event: str | None = None,
    examples: Mapping[str, str] | None = None,
    templates: Sequence[str | tuple[str, Arguments]] = (),
    needs: str = "",
    tools: tuple[str, ...] = (),
) -> Callable[[Callable[..., Outcome]], Action]:
    """Makes a row of a function, whose name, signature and first line of docstring the model is shown."""

    def declare(function: Callable[..., Outcome]) -> Action:
        name = function.__name__
        return Action(
            name,
            first_line(function),
            parameters_of(function, skip=1),
            function,
            name if event is None else event,
            examples or {},
            dict((each, {}) if isinstance(each, str) else each for each in templates),
            needs,
            tools,
        )

    return declare


def first_line(function: Callable[..., object]) -> str:
    return (inspect.getdoc(function) or "").partition("\n")[0]


def parameters_of(function: Callable[..., object], skip: int = 0) -> tuple[Parameter, ...]:
    hints, found = get_type_hints(function), []
    for each in list(inspect.signature(function).parameters.values())[skip:]:
        hint = hints.get(each.name)
        choices = get_args(hint) if get_origin(hint) is Literal else ()
        positional = each.kind not in (each.KEYWORD_ONLY, each.VAR_KEYWORD)
        if not positional or not (hint in _TYPES or {*map(type, choices)} == {str}):
            raise TypeError(f"the argument {each.name} must be positional, and a str or a Literal of them")
        default = each.default if isinstance(each.default, str) else ""
        found.append(
            Parameter(each.name, str if choices else hint, choices, default, each.kind is each.VAR_POSITIONAL)
        )
    return tuple(found)


def in_order(row: Action, call: Call) -> list[str]:
    """The call's arguments as its function takes them."""
    values: list[str] = []
    for each in row.parameters:
        given = call.arguments.get(each.name)
        values += (given or ()) if each.many else [given or each.default]
    return values
