"""Asks once how a calendar event went, if they spoke of it beforehand or their face has fallen since."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial

from assistant.day import tasks
from assistant.day.diary import Diary, Entry
from assistant.initiative.commitment_kinds import Limit
from assistant.initiative.faces import LOOKS
from assistant.initiative.mind import Mind, Talked
from assistant.initiative.plans import Plan
from assistant.initiative.urges import Urge
from assistant.text.wording import asks

_WORTH_ASKING, _A_FACE_TELLS = timedelta(hours=3), timedelta(minutes=30)  # after its end
_AHEAD = timedelta(days=2)
_FEELING = 0.3  # the strength of valence from which a mention shows that the event matters to them


class Afterwards:
    def __init__(self, mind: Mind, diary: Diary) -> None:
        self._mind, self._diary = mind, diary
        self._matters: set[str] = set()  # the keys of events
        self._as_of = 0, False, 0
        self.clear()

    def clear(self) -> None:
        self._read: Talked | None = None

    def tick(self) -> None:
        mind, now, talked = self._mind, self._mind.time, self._mind.talked
        if self._as_of != (as_of := (mind.commitments.changes, self._diary.ready, now.hour)):
            self._as_of = as_of
            self._leave_to_plans()
        if not talked or talked is self._read:
            return
        self._read = talked
        for event in self._events(now + _AHEAD):
            about_it = tasks.closeness(talked.text, event.title, mind.meaning) > 0
            just_over = event.end <= now < event.end + _A_FACE_TELLS
            if event.start <= now and (about_it or (just_over and event.key in self._matters)):
                mind.raise_once(_key(event))  # they brought it up first
            elif about_it and abs(talked.valence) >= _FEELING and not asks(talked.text):
                self._matters.add(event.key)

    def urges(self) -> Iterator[Urge]:
        mind, state, now = self._mind, self._mind.state, self._mind.time
        fallen = mind.faces.fallen
        if not (fallen or self._matters) or "follow-ups" in mind.off or Limit("questions") in mind.limits:
            return
        for event in self._events(now):
            if event.end > now or _key(event) in mind.preferences.raised:
                continue
            shows = fallen and now - event.end < _A_FACE_TELLS
            if (shows or event.key in self._matters) and not mind.avoids(event.title):
                why = (
                    f"your face has read as “{state.face}” since then"
                    if shows
                    else "you spoke of it beforehand"
                )
                look = f"You seem {LOOKS[state.face or '']}. " if shows else ""
                yield Urge(
                    "follow_up",
                    _key(event),
                    "to ask how it went",
                    ("something in your calendar is over", why),
                    0.95,
                    state.now + 1,
                    "curiosity",
                    line=f"{look}How did {event.name} go?",
                    outside=True,
                    done=partial(mind.raise_once, _key(event)),
                )

    def _events(self, until: datetime) -> list[Entry]:
        near = self._diary.near(self._mind.time - _WORTH_ASKING, until)
        return [each for each in near if each.busy and not each.plan]

    def _leave_to_plans(self) -> None:
        """A meeting that they told of as a plan has that plan's follow-up, and needs no second."""
        starts = {each.value.starts for each in self._mind.commitments.of(Plan)}
        for event in self._events(self._mind.time + _AHEAD):
            if event.start in starts:
                self._mind.raise_once(_key(event))


def _key(event: Entry) -> str:
    return f"after {event.key}"
