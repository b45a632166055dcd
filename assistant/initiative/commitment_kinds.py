"""What the companion can be asked to keep to. These are stored: fields stay, and new ones need defaults."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal


@dataclass(frozen=True)
class Condition:
    """What a rule waits for. The comments give an example of `value` or `seconds`."""

    kind: Literal[
        "says",  # "basically": these very words
        "mentions",  # "my ex": a subject, in any words
        "talks",  # 20 s: without a break
        "silent",  # 600 s
        "looks",  # "sad": a label of the camera's
        "is",  # "frustrated": what another rule has concluded about the user
        "mood",  # "anxious" or "low coherence": the companion's own
        "returns",  # the user comes back to the desk
        "judged",  # "ramble": what only the model can tell of a long turn; it completes "if I ..."
    ]
    value: str = ""
    seconds: float = 0.0


@dataclass(frozen=True)
class Reaction:
    kind: Literal[
        "cut_in",  # at once, over the user's voice; with no value it says what set it off
        "say",  # "Take a break.": the line as it is to be spoken; with no value it checks in
        "conclude",  # "frustrated"
        "mood",  # "calm": a preset's name
    ]
    value: str = ""


@dataclass(frozen=True)
class Rule:
    """A rule: when all the conditions hold, do this."""

    when: tuple[Condition, ...]
    then: Reaction


@dataclass(frozen=True)
class Limit:
    """A standing constraint on what it says."""

    kind: Literal["words", "sentences", "questions", "phrase"]
    most: int = 0  # words or sentences allowed: "under ten words" is 9
    phrase: str = ""  # never to be said


@dataclass(frozen=True)
class Reminder:
    kind: Literal["reminder", "timer", "check_in", "alarm"]
    subject: str = (
        ""  # it completes "I'll remind you ...": "to take the bread out"; or names a timer: "pasta"
    )
    at: datetime | None = None  # the first time
    every: float = 0.0  # seconds between repeats, or
    days: tuple[int, ...] = ()  # the weekdays, from Monday as 0, on which it repeats at the same clock time
    until: datetime | None = None  # when the repeats end
    seconds: float = 0.0  # the length of a timer
    month_day: int = 0  # the day of the month on which it repeats; a shorter month has it on its last
    month: int = 0  # with `month_day`, the one month of a yearly repeat


@dataclass(frozen=True)
class Session:
    """A stretch of work on one task."""

    task: str
    starts: datetime
    until: datetime
    every: float = 0.0  # seconds between check-ins, if they want any
    checked: int = 0  # the number of the last one that was spoken


@dataclass(frozen=True)
class ListItem:
    list: str  # "shopping"
    text: str = ""  # with none, it only keeps an empty list in being
