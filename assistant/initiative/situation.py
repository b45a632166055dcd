"""What has lately happened at the desk. Every decision to speak rests on it."""

import math
from dataclasses import dataclass

from perception.percepts import Label

_TYPING = 8.0  # seconds after a key press in which the user is taken to be composing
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
    face: Label | None = None
    face_since: float = 0.0
    present_since: float = 0.0
    absent_since: float = 0.0
    absence: float = math.inf  # how long they were gone before they last arrived
    greeted: bool = False  # since then
    welcomed_at: float = -math.inf  # when it last welcomed them back
    talking: bool = False
    talking_since: float = 0.0  # across short breaks
    stopped_at: float = -math.inf  # when their voice last did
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
        return self.audience and (self.face != "away" or active)

    @property
    def typing(self) -> bool:
        return self.now - self.typed_at < _TYPING

    @property
    def silence(self) -> float:
        return self.now - self.talked_at

    def see(self, face: Label | None) -> None:
        was_there, self.face, self.face_since = self._there, face, self.now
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

    def hear(self) -> None:
        self.talked_at = self.heard_at = self.absent_since = self.now
        self.ignored, self.ignored_chat, self.greeted, self.typed_at = 0, 0, True, -math.inf

    @property
    def _there(self) -> bool:
        return self.audience and self.face != "away"

    def _moved(self, was_there: bool) -> None:
        if was_there and not self._there:
            self.absent_since = self.now
        elif self._there and not was_there:
            self.present_since = self.now
            if self.greeted or self.absence < math.inf:
                self.absence, self.greeted = self.now - self.absent_since, False
