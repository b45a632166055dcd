"""What it has undertaken: rules, limits, reminders and the like, as typed values that outlive a restart."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import count
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from assistant.initiative.commitment_kinds import Limit, ListItem, Reminder, Rule, Session
from assistant.initiative.plans import Plan
from assistant.life.life import Life

MOST = 100  # of one kind
_MOST_SAID = 1000  # characters of the user's words that are kept beside it

T = TypeVar("T")


@dataclass(frozen=True)
class Subject:
    """Something not to bring up. With no words, it is how the user looks."""

    words: str = ""


@dataclass(frozen=True)
class Sequel:
    """The user said something, and then their face changed to this."""

    face: str


@dataclass(frozen=True)
class Unread:
    """A turn that may make or change a plan, and that the model has yet to read."""

    time: datetime


@dataclass(frozen=True)
class Alarm:
    reminder: Reminder
    due: datetime
    missed: bool = False  # it sounded with nobody in view, and waits for their return


@dataclass(frozen=True)
class Pursuit:
    """A goal or a ponder in progress, or the outcome of any work that has still to be told."""

    kind: str
    asked_at: float | None  # Unix seconds; None for a goal of its own
    state: dict[str, Any] = field(default_factory=dict)  # a goal's; a ponder begins again
    outcome: str = ""
    outside: bool = False


_KINDS: dict[type, str] = {
    Rule: "rule",
    Limit: "limit",
    Plan: "follow_up",
    Unread: "unread",
    Subject: "subject",
    Sequel: "sequel",
    Alarm: "reminder",
    Pursuit: "work",
    ListItem: "item",
    Session: "focus",
}
_CODECS: dict[str, TypeAdapter[Any]] = {kind: TypeAdapter(shape) for shape, kind in _KINDS.items()}


@dataclass(frozen=True)
class Kept(Generic[T]):
    id: int  # negative if it could not be stored, or was said off the record
    kind: str
    said: str
    value: T
    at: float  # Unix seconds
    moment: str | None


class Commitments:
    def __init__(self, life: Life, changed: Callable[[], None] = lambda: None) -> None:
        self._life, self._tell, self._unstored = life, changed, count(-1, -1)
        self.changes = 0  # so far, for whatever is worked out from them
        self.all: list[Kept[Any]] = []

    def clear(self) -> None:
        """What is stored stays, for `load`."""
        self.all = []
        self._changed()

    def load(self) -> None:
        self.clear()
        with self._life.carefully():
            for row in self._life.memory.commitments.all():
                try:
                    value = _CODECS[row.kind].validate_json(row.data)
                    self.all.append(Kept(row.id, row.kind, row.said, value, row.at, row.moment))
                except (KeyError, ValidationError):
                    self._life.problems.append(f"A stored {row.kind} could not be read, and is not in force.")

    def _changed(self) -> None:
        self.changes += 1
        self._tell()

    def of(self, shape: type[T]) -> list[Kept[T]]:
        return [each for each in self.all if type(each.value) is shape]

    def add(self, value: T, said: str, moment: str | None = None, again: bool = False) -> Kept[T]:
        """It takes the place of an equal one. Without a moment, it comes from the latest turn."""
        if type(value) not in (Sequel, Unread):  # these differ by their words
            self.remove(*(each.id for each in self.all if each.value == value))
        kind, said = _KINDS[type(value)], said[:_MOST_SAID].encode(errors="replace").decode()
        moment = moment or self._life.turn
        data = _CODECS[kind].dump_json(value).decode()
        id = self._life.keep(kind, said, data, moment, again) or next(self._unstored)
        self.all.append(kept := Kept(id, kind, said, value, self._life.wall().timestamp(), moment))
        self._changed()
        return kept

    def put_back(self, kept: Kept[T]) -> None:
        self.add(kept.value, kept.said, kept.moment, again=kept.id > 0)

    def change(self, kept: Kept[T], value: T) -> None:
        self.all = [replace(each, value=value) if each.id == kept.id else each for each in self.all]
        self._changed()
        with self._life.carefully():
            self._life.memory.commitments.change(kept.id, _CODECS[kept.kind].dump_json(value).decode())

    def remove(self, *ids: int) -> None:
        self.all = [each for each in self.all if each.id not in ids]
        self._changed()
        with self._life.carefully():
            for id in ids:
                self._life.memory.commitments.remove(id)
