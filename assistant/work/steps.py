"""What tools and jobs have in common.

A job is a generator. It yields a step, is sent that step's result, and returns its outcome. It never waits
and never reads a clock, so the assistant thread can set it aside between any two steps.
"""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from assistant.models.request import Request

Fields = dict[str, Any]  # ready for JSON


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


@dataclass(frozen=True)
class Show:
    """A step that tells the page how far the job has got. It is sent None."""

    phase: str
    text: str
    state: Fields  # all that the page draws, and all that is needed to take a goal up again


Step = Request | Call | Show  # a Request is sent a Result with the whole reply, or the reason there is none
Job = Generator[Step, Any, Result]  # the outcome's text is spoken as it is


@dataclass(frozen=True)
class Means:
    """What a job has to work with."""

    tools: Mapping[str, Tool]
    clock: Callable[[], float]  # seconds
    recall: Callable[[str], list[str]]  # what the user has said that bears on a text
    reflects: bool = True
