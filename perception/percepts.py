"""What the senses report. Every `at` is in seconds since the start, on the injected clock."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]  # mono, -1 to 1
Clock = Callable[[], float]
Label = Literal["angry", "disgust", "fear", "happy", "sad", "surprise", "neutral", "away"]


@dataclass(frozen=True)
class Message:
    """Anything that goes through the assistant thread's queue."""

    at: float


Post = Callable[[Message], None]


@dataclass(frozen=True)
class Tick(Message):
    """Time has passed."""


@dataclass(frozen=True)
class Speaking(Message):
    """A voice began, or went on after a pause. `Turn` or `NoWords` always follows."""


@dataclass(frozen=True)
class Partial(Message):
    """The words so far of a turn that is still going."""

    text: str


@dataclass(frozen=True)
class Paused(Message):
    """The voice stopped after these words, which may turn out to be the whole turn."""

    text: str


@dataclass(frozen=True)
class NoWords(Message):
    """The sound is over and was not speech."""


@dataclass(frozen=True)
class Turn(Message):
    """A finished turn of the user's."""

    text: str
    spoken: bool = False


@dataclass(frozen=True)
class Expression(Message):
    """The steady guess about the nearest face changed. None: the camera is no longer looking."""

    label: Label | None


@dataclass(frozen=True)
class Company(Message):
    """Whether a second face is in view changed."""

    present: bool
