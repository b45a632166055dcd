"""Chooses among the urges, holds back what should not be said, and learns from how a remark was taken."""

import math
from collections import deque
from collections.abc import Callable, Iterable
from datetime import datetime

from assistant.initiative import threshold
from assistant.initiative.drives import Drives
from assistant.initiative.meaning import Meaning
from assistant.initiative.preferences import Preferences
from assistant.initiative.situation import Situation
from assistant.initiative.threshold import Verdict
from assistant.initiative.urges import Urge

ANSWERED, IGNORED, BRUSHED_OFF = 0.05, -0.04, -0.45  # what each does to a reason's welcome
_RECENT = 12  # earlier remarks that a new one must not repeat
_MOST_PENDING, _MOST_SPENT = 50, 200
# The rest are in seconds.
_ANSWER_WITHIN = 90.0
_BETWEEN = {"expression": 1800.0, "correction": 600.0, "follow_up": 600.0}  # two remarks for the same reason
_REPEAT_WITHIN = {"greeting": 600.0, "expression": 3000.0, "idle": math.inf}


class Chooser:
    def __init__(
        self,
        state: Situation,
        preferences: Preferences,
        drives: Drives,
        meaning: Meaning,
        send: Callable[..., None],
    ) -> None:
        self.last: Urge | None = None  # the latest one spoken, until it is answered or ignored
        self._only_told = False
        self._state, self._preferences, self._drives, self._meaning, self._send = (
            state,
            preferences,
            drives,
            meaning,
            send,
        )
        self._acted_at: dict[str, float] = {}
        self._spent: deque[str] = deque(maxlen=_MOST_SPENT)
        self._shown: deque[str] = deque(maxlen=_MOST_SPENT)
        self.clear()

    def clear(self) -> None:
        self.pending: deque[Urge] = deque(maxlen=_MOST_PENDING)
        self._waiting: dict[str, Verdict] = {}  # the latest on each urge that has not been acted on
        self._remarks: deque[tuple[float, str]] = deque(maxlen=_RECENT)
        self.last = None

    def weigh(self, arising: Iterable[Urge], time: datetime) -> list[Verdict]:
        """Every live urge, the strongest first."""
        now = self._state.now
        for urge in [urge for urge in self.pending if urge.expires < now or urge.key in self._spent]:
            self.pending.remove(urge)
        live = (
            urge
            for urge in (*self.pending, *arising)
            if now <= urge.expires and urge.key not in self._spent
            if now - self._acted_at.get(urge.reason, -math.inf) >= _BETWEEN.get(urge.reason, 0)
        )
        return sorted((self.verdict(urge, time) for urge in live), key=lambda each: -each.score)

    def verdict(self, urge: Urge, time: datetime) -> Verdict:
        return threshold.weigh(urge, self._state, self._preferences, self._drives, time)

    def choose(self, arising: Iterable[Urge], time: datetime) -> Verdict | None:
        """A follow-up that only has to wait a moment is not beaten to it by small talk."""
        verdicts = self.weigh(arising, time)
        self._note_lapsed(verdicts)
        for verdict in verdicts:
            urge = verdict.urge
            if verdict.passes:
                return verdict
            if verdict.bar not in (None, threshold.AWAY, threshold.BUSY):
                if urge.reason != "idle" and urge.key not in self._shown:
                    self._shown.append(urge.key)
                    own_words = "" if urge.outside else urge.line  # what is held is recorded
                    self.hold(own_words or f"(It wanted {urge.aim}.)", verdict.against, verdict)
            elif verdict.score >= verdict.base and urge.reason == "follow_up" and not verdict.bar:
                return None
        return None

    def _note_lapsed(self, verdicts: list[Verdict]) -> None:
        self._waiting |= {each.urge.key: each for each in verdicts if each.urge.reason != "idle"}
        for key, last in list(self._waiting.items()):
            if key in self._spent or key in self._shown:
                del self._waiting[key]
            elif last.urge.expires < self._state.now:
                del self._waiting[key]
                self._send("lapsed", reason=last.urge.reason, why=last.against)

    def hold(self, line: str, why: str, verdict: Verdict | None = None) -> None:
        self._send("held", text=line, why=why, **({"because": verdict.because()} if verdict else {}))

    def objection(self, urge: Urge, line: str) -> str | None:
        """Why these words should not be spoken after all."""
        state, within = self._state, _REPEAT_WITHIN.get(urge.reason, 0)
        if any(state.now - at < within and self._meaning.repeats(line, said) for at, said in self._remarks):
            return "it repeats an earlier remark"
        return None

    def spend(self, urge: Urge) -> None:
        """An urge is spent once the model has had its say, even if it declined or was held back."""
        now = self._state.now
        self._spent.append(urge.key)
        self._acted_at[urge.reason] = self._state.thought_at = now
        if urge.drive:
            self._drives.sate(urge.drive, now)

    def spoke(self, urge: Urge, line: str) -> None:
        state = self._state
        state.greeted = True
        if urge.reason != "greeting" or state.absence < math.inf or urge.done:
            state.welcomed_at = state.now
        if urge.asked_at is None:
            self.last, state.remarked_at = urge, state.now
            self._only_told = bool(urge.done) and "?" not in line  # a warning calls for no answer
            state.ignored += not self._only_told
            state.ignored_chat += urge.reason == "idle"
            self._remarks.append((state.now, line))
            self._drives.tire(state.now)

    def taken(self, how: float, time: datetime) -> bool:
        """Learns from how the last remark was taken, and says whether there was one."""
        if last := self.last:
            self._preferences.learn(last.reason, how, time.timestamp())
            self.last = None
        return bool(last)

    @property
    def unanswered(self) -> bool:
        state = self._state
        waits = bool(self.last) and not self._only_told
        return waits and state.now - state.remarked_at > _ANSWER_WITHIN and not state.talking
