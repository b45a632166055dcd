"""What a turn can ask of the companion, besides an answer."""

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
class Action:
    kind: Literal[
        "cut_in",  # at once, over the user's voice; with no value it says what set it off
        "say",  # "Take a break.": the line as it is to be spoken; with no value it checks in
        "conclude",  # "frustrated"
        "mood",  # "calm": a preset's name
    ]
    value: str = ""


@dataclass(frozen=True)
class Teach:
    """A rule: when all the conditions hold, do this."""

    when: tuple[Condition, ...]
    then: Action


@dataclass(frozen=True)
class Limit:
    """A standing constraint on what it says."""

    kind: Literal["words", "sentences", "questions", "phrase"]
    most: int = 0  # words or sentences allowed: "under ten words" is 9
    phrase: str = ""  # never to be said


@dataclass(frozen=True)
class Lift:
    """Takes back a rule or a limit. `about` holds the words that say which; with none it is the latest."""

    about: str = ""
    every: bool = False


@dataclass(frozen=True)
class Quiet:
    until: datetime | None = None  # None: no end was given


@dataclass(frozen=True)
class Focus:
    topic: str  # "the talk"; empty to stop focusing


@dataclass(frozen=True)
class Reminder:
    kind: Literal["reminder", "timer", "check_in"]
    subject: str = (
        ""  # it completes "I'll remind you ...": "to take the bread out"; or names a timer: "pasta"
    )
    at: datetime | None = None  # the first time; None if that is unclear
    every: float = 0.0  # seconds between repeats, or
    days: tuple[int, ...] = ()  # the weekdays, from Monday as 0, on which it repeats at the same clock time
    until: datetime | None = None  # when `every` ends


@dataclass(frozen=True)
class Unremind:
    """Cancels a reminder or timer. `about` holds the words that say which."""

    about: str = ""
    every: bool = False


@dataclass(frozen=True)
class Task:
    """Work that needs a tool or many steps. The whole turn says what."""

    kind: Literal["calculate", "read", "write", "search", "fetch", "look", "shell", "goal", "ponder"]


@dataclass(frozen=True)
class Plain:
    """A request that needs no detail."""

    kind: Literal[
        "resume",  # it may speak up again
        "not_now",  # a brush-off
        "no_faces",  # no more remarks on how the user looks
        "drop_subject",
        "list_rules",
        "unkeepable",  # a standing request that is none of the above, or whose detail is unclear
        "list_reminders",
        "stop_work",  # gives up a goal or a ponder
        "progress",  # asks how one is going
        "identity",  # asks whether it is a person, or to be their therapist or doctor
        "leaving",  # says goodbye
        "self_harm",
        "emergency",
    ]


Intent = Teach | Limit | Lift | Quiet | Focus | Reminder | Unremind | Task | Plain


@dataclass(frozen=True)
class Reading:
    intents: tuple[Intent, ...] = ()
    more: bool = False  # beside its intents, the turn asks for something that the model should answer
    valence: float = 0.0  # how the words feel, from -1 to 1
    arousal: float = 0.0  # how heated they are, from 0 to 1


CRISES = (Plain("self_harm"), Plain("emergency"))
