"""What tools and jobs have in common.

A job is a generator. It yields a step, is sent that step's result, and returns its outcome. It never waits
and never reads a clock, so the assistant thread can set it aside between any two steps.
"""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from assistant.models.request import Request

Fields = dict[str, Any]  # ready for JSON
WRITERS = ("write_file", "append_file")
SOURCES = ("read_file", "list_files", "search", "fetch", "look")  # they need no earlier result


@dataclass(frozen=True)
class Tool:
    """As a job or a model sees it."""

    name: str
    about: str  # one sentence
    parameters: Fields  # a JSON Schema of its arguments
    gives: Literal["number", "text", "nothing"] = "text"
    harmless: bool = False  # it changes nothing, and nothing leaves the computer
    outside: bool = True  # what it gives is neither the user's words nor the companion's
    trusted: bool = False  # `about` is from code on this computer, and not from a server


@dataclass(frozen=True)
class Call:
    """A step that uses a tool. It is sent a Result."""

    tool: str
    arguments: Fields = field(default_factory=dict)
    swayed: bool = False  # outside content may have chosen what it acts on, so only the user may allow it


@dataclass(frozen=True)
class Result:
    ok: bool
    text: str  # a failure's is one plain sentence of the companion's own, fit to be spoken
    outside: bool = False
    surprise: str = ""  # how it differs from what was expected
    in_full: str = ""  # of an outcome: the list that `text` reads out


@dataclass(frozen=True)
class Show:
    """A step that tells the page how far the job has got. It is sent None."""

    phase: str
    text: str
    state: Fields  # all that the page draws, and all that is needed to take a goal up again


Step = Request | Call | Show  # a Request is sent a Result with the whole reply, or the reason there is none
_T = TypeVar("_T")
Steps = Generator[Step, Any, _T]  # a job, or part of one for `yield from`


class Stuck(Exception):
    """A job cannot go on. Its text is a sentence fit to be spoken."""


@dataclass(frozen=True)
class JobContext:
    """What a job has to work with."""

    tools: Mapping[str, Tool]
    clock: Callable[[], float]  # seconds
    recall: Callable[[str], list[str]]  # what the user has said that bears on a text
    reflects: bool = True
    last_reply: str = ""  # what "that" is in "save that". It may hold outside content.
    name: str = ""  # the companion's, which names no row
