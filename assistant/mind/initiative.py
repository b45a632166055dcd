"""Whether to speak or think unprompted: pure functions of what has happened and the time."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher

from perception.percepts import Label
from perception.words import words

# All in seconds.
_SETTLE = 1.0  # after someone arrives, in case they speak first
_LONG_ABSENCE = 300.0  # shorter is a trip to the kitchen, and needs no greeting
_SUSTAINED = 20.0  # an expression that lasts this long is not a passing one
_BREATH = 15.0  # of silence before any remark on a face
_BETWEEN_FACE_REMARKS = 900.0
_AFTER_IGNORED = (0.0, 45.0, 300.0, 1200.0, 2700.0)  # by remarks ignored in a row; capped, so never for good
_IDLE = (180.0, 720.0)  # of silence before small talk, by remarks ignored; after two there is no more
_OFFERED = 60.0  # of silence before a line that the model offers of its own accord is let through
_LIVELY = 6.0  # between thoughts while someone is reading them
_THINK_LEAST, _THINK_AFTER_CHANGE, _THINK_MOST = 15.0, 150.0, 3600.0

_FILLER = frozenset(
    words(
        "a an the you you're your i i'm it it's is are am be do to of and so just really quite very bit "
        "little kind rather look looks looking seem seems appear like today now right there that"
    )
)
_SAME_SHARE = 0.75  # of two lines' telling words that make one a repeat of the other


@dataclass
class Situation:
    """What the decisions rest on. The loop keeps it up to date."""

    audience: bool = False
    panel: bool = False
    face: Label | None = None
    face_since: float = 0.0
    present_since: float = 0.0
    absent_since: float = 0.0
    absence: float = math.inf  # how long they were gone before they last arrived; 0 once greeted
    talked_at: float = 0.0  # when the last line of either side ended
    remarked_at: float = -math.inf
    face_remarked_at: float = -math.inf
    idle_tried_at: float = -math.inf
    thought_at: float = 0.0
    ignored: int = 0  # unprompted lines since the user last said anything

    @property
    def present(self) -> bool:
        return self.audience and self.face != "away"

    def see(self, face: Label | None, now: float) -> None:
        was_present, self.face, self.face_since = self.present, face, now
        self._moved(was_present, now)

    def attend(self, audience: bool, now: float) -> None:
        was_present, self.audience = self.present, audience
        self._moved(was_present, now)

    def reappear(self, absence: float, now: float) -> None:
        """The computer was asleep, which the loop's own clock does not show."""
        self.absence, self.present_since = max(self.absence, absence), now
        self.remarked_at -= absence

    def hear(self, now: float) -> None:
        self.talked_at, self.ignored, self.absence = now, 0, 0.0
        self.absent_since = now  # whatever the camera makes of it, they are here

    def act(self, reason: str, now: float) -> None:
        """An urge is spent once the model has had its say, even if it declined or was held back."""
        self.thought_at = now
        if reason == "greeting":
            self.absence = 0.0
        elif reason == "expression":
            self.face_remarked_at = now
        elif reason == "idle":
            self.idle_tried_at = now

    def remark(self, now: float) -> None:
        self.remarked_at = now
        self.ignored += 1

    def _moved(self, was_present: bool, now: float) -> None:
        if was_present and not self.present:
            self.absent_since = now
        elif self.present and not was_present:
            self.present_since = now
            self.absence = math.inf if self.absence == math.inf else now - self.absent_since


@dataclass(frozen=True)
class Urge:
    reason: str
    why: str  # for the page


def urge(state: Situation, now: float) -> Urge | None:
    """The reason to speak now, if there is one. Asked only while nobody has the floor."""
    if not state.present or now - state.present_since < _SETTLE:
        return None
    if state.absence == math.inf:
        return Urge("greeting", "you arrived")
    if now - state.remarked_at < _AFTER_IGNORED[min(state.ignored, len(_AFTER_IGNORED) - 1)]:
        return None
    if state.absence >= _LONG_ABSENCE and now - state.present_since < _LONG_ABSENCE:
        return Urge("greeting", f"you came back after {span(state.absence)}")
    silence = now - state.talked_at
    if (
        state.face not in (None, "neutral")
        and now - state.face_since >= _SUSTAINED
        and silence >= _BREATH
        and state.face_since > state.face_remarked_at
        and now - state.face_remarked_at >= _BETWEEN_FACE_REMARKS
    ):
        return Urge("expression", f"your face has read as “{state.face}” for {span(now - state.face_since)}")
    waited = now - max(state.talked_at, state.idle_tried_at, state.present_since)
    if (
        state.ignored < len(_IDLE)
        and waited >= _IDLE[state.ignored]
        and state.idle_tried_at < state.talked_at
    ):
        return Urge("idle", f"it has been quiet for {span(silence)}")
    return None


def objection(state: Situation, now: float, reason: str, line: str, earlier: Iterable[str]) -> str | None:
    """Why an unprompted line should not be spoken after all. One offered in a thought has most against it."""
    if not state.present:
        return "you are away"
    if any(repeats(line, remark) for remark in earlier):
        return "it repeats an earlier remark"
    if reason != "thought":
        return None
    if state.ignored:
        return "the last remark went unanswered"
    if now - state.talked_at < _OFFERED:
        return "we have only just talked"
    return None


def time_to_think(state: Situation, now: float, always: bool = False) -> bool:
    """The gap between thoughts triples for as long as nothing happens."""
    if not state.audience:
        return False
    if state.panel or always:
        return now - max(state.thought_at, state.talked_at) >= _LIVELY
    gap = min(max(_THINK_LEAST, 2 * (state.thought_at - state.talked_at)), _THINK_MOST)
    if state.face_since > state.thought_at:
        gap = min(gap, _THINK_AFTER_CHANGE)
    return state.present and now - max(state.thought_at, state.talked_at, state.present_since) >= gap


def repeats(line: str, earlier: str) -> bool:
    new, old = (
        [word for word in words(text) if word not in _FILLER] or words(text) for text in (line, earlier)
    )
    return SequenceMatcher(None, sorted(new), sorted(old)).ratio() >= _SAME_SHARE


def span(seconds: float) -> str:
    for unit, size in ("day", 86_400), ("hour", 3600), ("minute", 60):
        if seconds >= 2 * size:
            return f"{round(seconds / size)} {unit}s"
    return f"{round(seconds)} seconds"
