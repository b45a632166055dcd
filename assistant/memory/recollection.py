"""What goes into memory, and what comes out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Embed = Callable[[Sequence[str]], NDArray[np.float32]]  # texts to unit vectors
Kind = Literal["episode", "fact"]
Trust = Literal["user", "inference", "outside"]


@dataclass(frozen=True)
class Note:
    text: str
    time: datetime | None = None  # None for the time at which it is added
    sources: tuple[int, ...] = ()  # the memories it was inferred from; it is forgotten with any of them


@dataclass(frozen=True)
class Recollection:
    id: int
    kind: Kind
    text: str
    time: datetime  # always with an offset
    moment: str | None  # its source's momentId in the record
    trust: Trust
    superseded_by: int | None = None  # its own id if what replaced it has been forgotten


@dataclass(frozen=True)
class Description:
    """One version of the companion's short account of how to be with this user."""

    text: str
    time: datetime
