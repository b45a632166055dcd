"""How forward to be with this user: what they have chosen, and what their reactions have taught."""

from collections.abc import Callable
from datetime import date, datetime, time

from pydantic import BaseModel, ValidationError

from assistant.life.life import Life

_LEAST_WELCOME, _MOST_WELCOME = 0.5, 1.15
_FORGIVES = 6 * 3600.0  # seconds in which a lesson halves, so that no reason is muted for good


class Try(BaseModel):
    """The figures of one rehearsal."""

    words: int  # an answer
    fillers: int  # in 100 words
    pace: int | None  # words a minute, if it was spoken


class Preferences(BaseModel):
    """Kept across restarts. Times are Unix seconds."""

    initiative: float = 0.5
    quiet_hours: str = ""
    quiet_from: float = 0.0
    quiet_until: float = 0.0
    pace: float = 1.0  # of the voice, as the user asked for it
    rehearsing_from: float = 0.0
    last_try: Try | None = None
    mood: str = ""  # the preset chosen on the page
    lessons: dict[str, tuple[float, float]] = {}  # for each reason, its welcome and when that was
    faces: dict[str, float] = {}  # seconds for which each label has lately been seen
    acted: list[float] = []  # when it lately did something unasked
    briefed_on: date | None = None  # the last day whose events it has told them of
    warned: list[float] = []  # when each of its latest warnings of an event was due
    raised: list[str] = []  # the latest occasions that it has spoken of, or is not to
    prepared: int = 0  # the id of the last follow-up that it set itself a goal for

    def welcome(self, reason: str, when: float) -> float:
        """What an urge's value is multiplied by."""
        level, then = self.lessons.get(reason, (1.0, when))
        return 1 + (level - 1) * float(0.5 ** (max(when - then, 0) / _FORGIVES))

    def learn(self, reason: str, change: float, when: float) -> None:
        level = self.welcome(reason, when) + change
        self.lessons[reason] = min(max(level, _LEAST_WELCOME), _MOST_WELCOME), when

    def in_quiet_hours(self, now: datetime) -> bool:
        if not self.quiet_hours:
            return False
        start, end = (time.fromisoformat(each.zfill(5)) for each in self.quiet_hours.split("-"))
        return start <= now.time() < end if start <= end else not end <= now.time() < start


def kept(life: Life) -> tuple[Preferences, Callable[[], None]]:
    """The stored preferences, and a function that stores them again."""
    preferences = Preferences()
    with life.carefully():
        try:
            preferences = Preferences.model_validate_json(life.memory.preferences or "{}")
        except ValidationError:
            life.problems.append("The initiative settings could not be read, and are back at their defaults.")

    def save() -> None:
        with life.carefully():
            life.memory.preferences = preferences.model_dump_json()

    return preferences, save
