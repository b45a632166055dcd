"""The bounded past that a page gets on connecting."""

import itertools
from collections import deque
from collections.abc import Iterable

from assistant.messages import Event

_TALK_EVENTS = 600  # a few hours of conversation
_THOUGHT_EVENTS = 100  # counted apart, so that a quiet afternoon does not push the talk out
_CHARACTERS = 200_000  # of each of the two, so that long pastes do not make connecting slow


class Transcript:
    def __init__(self) -> None:
        self._order = itertools.count()
        self._talk: deque[tuple[int, Event]] = deque(maxlen=_TALK_EVENTS)
        self._thoughts: deque[tuple[int, Event]] = deque(maxlen=_THOUGHT_EVENTS)
        self._latest: dict[str, tuple[int, Event]] = {}
        self._unkept: int | None = None  # the latest utterance that was begun off the record

    def add(self, event: Event, seen: bool) -> None:
        """An error is kept only if no page was there to see it."""
        kind, entry = event["type"], (next(self._order), event)
        if kind in ("say", "cut") and event["utterance"] == self._unkept:
            return
        if kind in ("heard", "did", "say", "cut") or (kind == "error" and not seen):
            _append(self._talk, entry)
        elif kind in ("thought", "held"):
            _append(self._thoughts, entry)
        elif kind in ("expression", "state"):
            self._latest[kind] = entry

    def pass_over(self, event: Event) -> None:
        """Off the record, it keeps nothing that can hold words."""
        if event["type"] in ("expression", "state"):
            self.add(event, seen=True)
        elif event["type"] == "say":
            self._unkept = event["utterance"]

    def replace(self, events: Iterable[Event]) -> None:
        self._talk.clear()
        self._thoughts.clear()
        for event in events:
            self.add(event, seen=True)

    def events(self) -> list[Event]:
        return [event for _, event in sorted([*self._talk, *self._thoughts, *self._latest.values()])]


def _append(entries: deque[tuple[int, Event]], entry: tuple[int, Event]) -> None:
    entries.append(entry)
    excess = sum(len(event.get("text", "")) for _, event in entries) - _CHARACTERS
    while excess > 0:
        excess -= len(entries.popleft()[1].get("text", ""))
