"""What pages and workers post to the assistant thread, and the events it sends out."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypeVar

from perception.percepts import Message

Event = dict[str, Any]
Emit = Callable[[Event], None]
_T = TypeVar("_T")


class Elsewhere(Protocol):
    """Runs slow work on another thread, and later calls `then` on the assistant thread."""

    def __call__(
        self, work: Callable[[], _T], then: Callable[[Future[_T]], None], quick: bool = False
    ) -> None: ...


class Problem(Exception):
    """Something the user can mend. Its text is one line with the cause and the mend."""


@dataclass(frozen=True)
class Audience(Message):
    """Whether a line would reach anyone: a page is connected, or the system's speaker is on."""

    present: bool


@dataclass(frozen=True)
class Panel(Message):
    """Whether any page shows the thoughts."""

    open: bool


@dataclass(frozen=True)
class Typing(Message):
    """A key was pressed in the text box."""


@dataclass(frozen=True)
class Touched(Message):
    """The user clicked or pressed a key on the page."""


@dataclass(frozen=True)
class ByName(Message):
    """Whether speech counts only when it names the companion or continues an exchange."""

    on: bool


@dataclass(frozen=True)
class OffRecord(Message):
    """Whether content is kept out of the record and the memory."""

    on: bool


@dataclass(frozen=True)
class Forgetting(Message):
    """The owner is about to erase something, or has `done` so."""

    done: bool


@dataclass(frozen=True)
class Steer(Message):
    """The user used one of the mind's controls on a page."""

    name: Literal[
        "initiative", "quiet_hours", "not_now", "resume", "mood", "remove", "unfocus",
        "allow", "refuse", "cancel", "web", "examine", "undo",
    ]  # fmt: skip
    value: float | str = ""


@dataclass(frozen=True)
class Noticed(Message):
    """A percept from a plugin."""

    source: str
    text: str
    urgency: float = 0.0  # from 0 to 1


@dataclass(frozen=True)
class Relayed(Message):
    """Another program's exchange with the model passed through the proxy."""


@dataclass(frozen=True)
class Played(Message):
    """How much of an utterance has sounded so far."""

    utterance: int
    seconds: float


@dataclass(frozen=True)
class Wrote(Message):
    """The next piece of a model's reply."""

    call: int
    text: str


@dataclass(frozen=True)
class Finished(Message):
    """A model call ended."""

    call: int
    error: str | None = None
    too_long: bool = False


@dataclass(frozen=True)
class Done(Message):
    """Some slow work has ended. `then` takes up its result."""

    then: Callable[[], None]


@dataclass(frozen=True)
class Voiced(Message):
    """The next piece of an utterance as 16-bit mono PCM, which is empty if the voice failed."""

    utterance: int
    pcm: bytes
    rate: int
    error: str | None = None
