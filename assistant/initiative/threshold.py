"""Whether to speak or think unprompted: pure functions of an urge, the situation and the time."""

import math
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from assistant.initiative.drives import Drives
from assistant.initiative.preferences import Preferences
from assistant.initiative.situation import Situation
from assistant.initiative.urges import Urge

AWAY, BUSY = "you are away", "you are talking or typing"
COMPANY = "someone else is in view"

_RESERVED, _CHATTY = 0.8, 0.2  # the threshold at the two ends of the slider
_COST = 0.6  # of cutting in, and at first of following a line or an ignored remark
# The rest are in seconds.
_SETTLE = 1.0  # after someone arrives, in case they speak first
_AFTER_TALK = 30.0  # over which the cost of following a line falls to nothing
_AFTER_IGNORED = (60.0, 450.0, 1800.0, 3600.0)  # likewise, by remarks ignored in a row; it always runs out
_LIVELY = 6.0  # between thoughts while someone is reading them
_THINK_LEAST, _THINK_AFTER_CHANGE, _THINK_MOST = 15.0, 150.0, 3600.0


@dataclass(frozen=True)
class Verdict:
    urge: Urge
    score: float
    base: float  # the threshold that the slider sets
    costs: dict[str, float]
    bar: str | None  # what forbids it, whatever its score

    @property
    def margin(self) -> float:
        return self.score - self.base - sum(self.costs.values())

    @property
    def passes(self) -> bool:
        return not self.bar and self.margin >= 0

    @property
    def against(self) -> str:
        """The main thing in its way."""
        return self.bar or max(
            self.costs, key=self.costs.__getitem__, default="it is not worth breaking the silence for"
        )

    def because(self) -> dict[str, Any]:
        """As the page shows it."""
        return {
            "percepts": list(self.urge.percepts),
            "urge": self.urge.aim,
            "drive": self.urge.drive or None,
            "score": round(self.score, 2),
            "threshold": None if self.bar else round(self.score - self.margin, 2),
            "costs": [{"why": why, "cost": round(cost, 2)} for why, cost in self.costs.items()],
        }


def weigh(urge: Urge, state: Situation, preferences: Preferences, drives: Drives, time: datetime) -> Verdict:
    now, asked = state.now, urge.asked_at is not None
    costs = {"you are talking": _COST * state.talking}
    if not urge.cuts_in:
        recent = state.talked_at > 0 and state.talked_at >= state.present_since
        costs["we have only just talked"] = _COST * (1 - state.silence / _AFTER_TALK) * recent
    if not asked:
        wait = _AFTER_IGNORED[min(state.ignored, len(_AFTER_IGNORED)) - 1]
        fresh = max(1 - (now - state.remarked_at) / wait, 0)
        costs["the last remark went unanswered"] = _COST * fresh * bool(state.ignored)
        costs["you seem to be having a hard time"] = _COST * (urge.optional and state.subdued)
        costs["it wants a rest"] = drives.weariness(now)
    sway = 1.0 if asked else drives.pull(urge.drive, now) * preferences.welcome(urge.reason, time.timestamp())
    base = _RESERVED + (_CHATTY - _RESERVED) * preferences.initiative
    costs = {why: cost for why, cost in costs.items() if cost > 0}
    return Verdict(urge, urge.value * sway, base, costs, _bar(urge, state, preferences, time))


def _bar(urge: Urge, state: Situation, preferences: Preferences, time: datetime) -> str | None:
    if urge.ignores_bars and state.audience:
        return None
    if not state.present:
        return AWAY
    settling = state.now - state.present_since < _SETTLE
    if (state.talking or state.typing or settling) and not urge.cuts_in:
        return BUSY
    if state.in_meeting:
        return "your calendar has you in a meeting"
    if (state.focusing or state.rehearsing) and not urge.pressing:
        return "you are rehearsing" if state.rehearsing else "you are in a focus session"
    if state.company and urge.personal:
        return COMPANY
    # Of a rule and a request for quiet, the later one holds.
    if (
        time.timestamp() < preferences.quiet_until
        and (urge.asked_at or -math.inf) < preferences.quiet_from - 1
    ):
        return "you asked for quiet"
    if urge.asked_at is not None and urge.cuts_in:
        return None
    if preferences.in_quiet_hours(time):
        return "it is in your quiet hours"
    return (
        "it is set to speak only when asked" if not preferences.initiative and urge.asked_at is None else None
    )


def time_to_think(state: Situation, always: bool = False) -> bool:
    """The gap between thoughts triples for as long as nothing happens."""
    if not state.audience:
        return False
    if state.panel or always:
        return state.now - max(state.thought_at, state.talked_at) >= _LIVELY
    gap = min(max(_THINK_LEAST, 2 * (state.thought_at - state.talked_at)), _THINK_MOST)
    if state.face_since > state.thought_at:
        gap = min(gap, _THINK_AFTER_CHANGE)
    return state.present and state.now - max(state.thought_at, state.talked_at, state.present_since) >= gap
