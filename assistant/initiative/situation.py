"""What has lately happened at the desk. Every decision to speak rests on it."""

import math
from dataclasses import dataclass, field

from perception.percepts import Label

_TYPING = 8.0  # seconds after a key press in which the user is taken to be composing
_TOUCH = 120.0  # seconds for which a click or a key shows that they are here, whatever the camera says
_MOST_STRETCHES = 500
_BREATH = 3.0  # seconds between two turns that are still one stretch of talk


@dataclass
class Situation:
    """Times are on the loop's clock."""

    now: float = 0.0
    audience: bool = False
    audience_since: float = 0.0
    panel: bool = False
    company: bool = False  # a second face is in view
    in_meeting: bool = False  # by their calendar
    focusing: bool = False
    rehearsing: bool = False
    subdued: bool = False  # its mood is low, as it is after their unhappy words
    face: Label | None = None
    face_since: float = 0.0
    present_since: float = 0.0
    absent_since: float = 0.0
    absence: float = math.inf  # how long they were gone before they last arrived
    greeted: bool = False  # since then
    welcomed_at: float = -math.inf  # when it last spoke first, other than to say hello
    talking: bool = False
    talking_since: float = 0.0  # across short breaks
    stopped_at: float = -math.inf  # when their voice last did
    stretches: list[tuple[float, float]] = field(default_factory=list)  # of voice, in their latest turn
    touched_at: float | None = None  # when they last clicked or pressed a key, while that counts
    typed_at: float = -math.inf
    heard_at: float = -math.inf
    talked_at: float = 0.0  # when the last line of either side ended
    remarked_at: float = -math.inf
    thought_at: float = 0.0
    ignored: int = 0  # unprompted lines since the user last said anything
    ignored_chat: int = 0  # of those, the small talk

    @property
    def present(self) -> bool:
        """Whatever the camera makes of it, someone who is talking or typing is here."""
        active = self.talking or self.typing or self.now - self.heard_at < _BREATH
        return self._there or (self.audience and active)

    @property
    def typing(self) -> bool:
        return self.now - self.typed_at < _TYPING

    @property
    def silence(self) -> float:
        return self.now - self.talked_at

    def see(self, face: Label | None) -> None:
        was_there = self._there
        if face == "away" and self.face:  # it saw them go
            self.touched_at = None
        self.face, self.face_since = face, self.now
        self._moved(was_there)

    def touch(self) -> None:
        was_there, self.touched_at = self._there, self.now
        self._moved(was_there)

    def tick(self) -> None:
        if self.touched_at is not None and self.now - self.touched_at > _TOUCH:
            was_there, self.touched_at = self._there, None
            self._moved(was_there)

    def attend(self, audience: bool) -> None:
        was_there, self.audience = self._there, audience
        self.audience_since = self.now
        self._moved(was_there)

    def reappear(self, absence: float) -> None:
        """The computer was asleep, which the loop's own clock does not show."""
        self.absence, self.present_since, self.greeted = absence, self.now, False
        self.remarked_at, self.audience_since = self.remarked_at - absence, self.now

    def voice(self, talking: bool) -> None:
        if talking and not self.talking and self.now - self.stopped_at > _BREATH:
            self.talking_since = self.now
        if self.talking and not talking:
            self.stopped_at = self.now
        self.talking = talking

    def sound(self, on: bool) -> None:
        """Their voice began or went on, or paused."""
        if on and not self.talking:
            self.stretches = []
        if on and len(self.stretches) < _MOST_STRETCHES:
            self.stretches.append((self.now, self.now))
        elif self.stretches:
            self.stretches[-1] = self.stretches[-1][0], self.now

    def hear(self, spoken: bool) -> None:
        self.stretches = self.stretches if spoken else []
        self.talked_at = self.heard_at = self.absent_since = self.now
        self.ignored, self.ignored_chat, self.greeted, self.typed_at = 0, 0, True, -math.inf

    @property
    def _there(self) -> bool:
        return self.audience and (self.face != "away" or self.touched_at is not None)

    def _moved(self, was_there: bool) -> None:
        if was_there and not self._there:
            self.absent_since = self.now
        elif self._there and not was_there:
            self.present_since = self.now
            if self.greeted or self.absence < math.inf:
                self.absence, self.greeted = self.now - self.absent_since, False
