"""Takes deeds back. It compares what was stored before and after each, so no action needs code for this."""

from collections import deque
from dataclasses import dataclass
from itertools import count
from typing import Any

from assistant.initiative.commitments import Kept, Pursuit
from assistant.initiative.mind import Mind

_MOST = 50  # deeds that can still be undone
_SETTINGS = ("quiet_from", "quiet_until", "pace")  # the preferences that requests change


@dataclass(frozen=True)
class State:
    kept: dict[int, Kept[Any]]
    settings: dict[str, float]


@dataclass(frozen=True)
class Deed:
    id: str
    text: str
    turn: int  # deeds of one turn are undone together
    at: float
    before: State  # these two hold only what differs
    after: State


class Undoing:
    def __init__(self, mind: Mind) -> None:
        self._mind, self._ids = mind, count(1)
        self._deeds: deque[Deed] = deque(maxlen=_MOST)
        self._last_is_final = False

    def clear(self) -> None:
        self._deeds.clear()

    def state(self) -> State:
        mind = self._mind
        kept = {each.id: each for each in mind.commitments.all if not isinstance(each.value, Pursuit)}
        return State(kept, {name: getattr(mind.preferences, name) for name in _SETTINGS})

    def note(self, text: str, before: State, turn: int, meant_to_change: bool = False) -> str | None:
        """The id by which the deed can be undone, or None if it changed nothing."""
        after = self.state()
        if before == after:
            if meant_to_change and not (self._deeds and self._deeds[-1].turn == turn):
                self.note_final()
            return None
        self._last_is_final = False
        id, now = str(next(self._ids)), self._mind.state.now
        self._deeds.append(Deed(id, text, turn, now, _only(before, after), _only(after, before)))
        return id

    def note_final(self) -> None:
        """For a deed that can't be undone, such as a tool's. "Undo that" must not take an older one."""
        self._last_is_final = True

    def chosen(self, id: str = "") -> list[Deed]:
        """That one, or all those of the last turn that had any, newest first."""
        deeds = [] if self._last_is_final and not id else list(reversed(self._deeds))
        return [each for each in deeds if (each.id == id if id else each.turn == deeds[0].turn)]

    def undo(self, deed: Deed) -> bool:
        """It refuses if what the deed left has since changed, as when its reminder has sounded."""
        mind, now = self._mind, self.state()
        self._deeds.remove(deed)
        left = [each.value for each in deed.after.kept.values()]
        present = [each for each in now.kept.values() if each.value in left]
        if len(present) < len(left) or not deed.after.settings.items() <= now.settings.items():
            return False
        mind.commitments.remove(*(each.id for each in present))
        for kept in deed.before.kept.values():
            mind.commitments.put_back(kept)
        for name, value in deed.before.settings.items():
            setattr(mind.preferences, name, value)
        mind.save()
        return True


def _only(state: State, other: State) -> State:
    return State(
        {id: kept for id, kept in state.kept.items() if other.kept.get(id) != kept},
        {name: value for name, value in state.settings.items() if other.settings[name] != value},
    )
