"""What the user has on: the meetings in their calendars, and the plans that they have mentioned."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import combinations

from assistant.day.calendars import Calendar, Meeting
from assistant.initiative.commitments import Kept
from assistant.initiative.mind import Mind
from assistant.initiative.plans import Plan
from assistant.text.wording import stems
from assistant.times.moments import day_of, spoken, wall, when

_FILE_EVERY, _ADDRESS_EVERY = 60.0, 900.0  # seconds between readings
ANY_EVENT = stems("thing one appointment meeting call talk")  # these words do not tell one event from another
Reading = Callable[[Callable[[], None], Callable[[Future[None]], None]], None]


@dataclass(frozen=True)
class Entry:
    start: datetime
    end: datetime
    title: str
    timed: bool  # else only its day is known
    plan: Kept[Plan] | None = None  # with none, it is from a calendar, and so outside content
    busy: bool = False  # it takes up their time
    place: str = ""

    @property
    def key(self) -> str:
        """It tells one event from another, without their words."""
        return f"{self.start.timestamp():.0f} {self.plan.id if self.plan else self.end.timestamp():.0f}"

    @property
    def moment(self) -> str | None:
        return self.plan.moment if self.plan else None

    @property
    def name(self) -> str:
        return self.title if self.plan else f"“{self.title}”"

    def told(self, now: datetime, with_day: bool = False) -> str:
        if self.timed:
            return f"{self.name} at {when(self.start, now) if with_day else spoken(self.start)}"
        return f"{self.name} {day_of(max(self.start, now), now) or 'today'}" if with_day else self.name


class Diary:
    def __init__(self, mind: Mind, places: Sequence[str], elsewhere: Reading) -> None:
        self._mind, self._elsewhere = mind, elsewhere
        self._calendars = [Calendar(place) for place in dict.fromkeys(places)]
        self.read_again()
        self._near: list[Meeting] = []  # today's and tomorrow's, since these are looked at on every tick
        self._minute: datetime | None = None

    def read_again(self) -> None:
        """At the start, and when the computer has slept."""
        self._read_at = dict.fromkeys(self._calendars, 0.0)  # when each is next due
        self._unread = set(self._calendars)

    @property
    def ready(self) -> bool:
        return not self._unread

    @property
    def has_calendars(self) -> bool:
        return bool(self._calendars)

    @property
    def troubles(self) -> list[str]:
        return [each.trouble for each in self._calendars if each.trouble]

    def tick(self) -> None:
        mind, now = self._mind, self._mind.time
        for calendar in [each for each, due in self._read_at.items() if due <= mind.state.now]:
            self._read_at[calendar] = float("inf")
            self._elsewhere(partial(calendar.read, now), partial(self._was_read, calendar, calendar.trouble))
        if self._minute != (minute := now.replace(second=0, microsecond=0)):
            self._minute = minute
            self._near = self._meetings(wall(now.date(), 0, now), wall(now.date(), 48, now))
            mind.changed("agenda")
        mind.state.in_meeting = any(each.busy and each.start <= now < each.end for each in self._near)

    def between(self, start: datetime, end: datetime) -> list[Entry]:
        return merged(self._entries(self._meetings(start, end), start, end))

    def soon(self, end: datetime) -> list[Entry]:
        """From now until tomorrow at the latest. It is quick, and may have one event from both sources."""
        return self.near(self._mind.time, end)

    def near(self, start: datetime, end: datetime) -> list[Entry]:
        """The same, from earlier today."""
        return self._entries(self._near, start, end)

    @property
    def midnight(self) -> datetime:
        return wall(self._mind.time.date(), 24, self._mind.time)

    def rest_of_today(self) -> list[Entry]:
        return merged(self.soon(self.midnight))

    def shown(self) -> dict[str, object]:
        """Its share of the `agenda` event."""
        today = [
            {
                "text": each.title.removeprefix("your "),
                "start": each.start.isoformat() if each.timed else None,
                "source": "talk" if each.plan else "calendar",
            }
            for each in self.rest_of_today()
        ]
        return {"today": today, "troubles": self.troubles}

    def _meetings(self, start: datetime, end: datetime) -> list[Meeting]:
        return [*{m for each in self._calendars for m in each.meetings if m.end >= start and m.start < end}]

    def _entries(self, meetings: list[Meeting], start: datetime, end: datetime) -> list[Entry]:
        told = [_of_plan(each) for each in self._mind.commitments.of(Plan)]
        listed = [Entry(m.start, m.end, m.title, not m.all_day, busy=m.busy, place=m.place) for m in meetings]
        within = (e for e in (*told, *listed) if (e.end > start or e.start >= start) and e.start < end)
        return sorted(within, key=lambda each: (each.start, each.name))

    def _was_read(self, calendar: Calendar, trouble_before: str, _: Future[None]) -> None:
        seldom = calendar.is_remote and (calendar.meetings or not calendar.trouble)  # else it may be offline
        self._read_at[calendar] = self._mind.state.now + (_ADDRESS_EVERY if seldom else _FILE_EVERY)
        self._unread.discard(calendar)
        self._minute = None
        if calendar.trouble and calendar.trouble != trouble_before:
            self._mind.life.problems.append(calendar.trouble)


def _of_plan(kept: Kept[Plan]) -> Entry:
    plan = kept.value
    return Entry(plan.starts, plan.ask_from, plan.subject, plan.is_timed, kept, busy=plan.is_timed)


def merged(entries: list[Entry]) -> list[Entry]:
    """A meeting that they have also spoken of is there once: in their own words, if they gave its time."""
    listed = [each for each in entries if not each.plan]
    entries = [e for e in entries if e.timed or not e.plan or not any(_is_about(e, each) for each in listed)]
    told = {(each.start, stem) for each in entries if each.plan for stem in stems(each.title)}
    return [e for e in entries if e.plan or told.isdisjoint((e.start, stem) for stem in stems(e.title))]


def overlaps(entries: list[Entry]) -> list[str]:
    """A sentence for each two that overlap. Plans are left out, since their ends are guessed."""
    pairs = combinations((each for each in entries if each.busy and not each.plan), 2)
    return [f"{first.name} overlaps {second.name}." for first, second in pairs if second.start < first.end]


def _is_about(plan: Entry, meeting: Entry) -> bool:
    named = stems(plan.title) - ANY_EVENT
    return plan.start.date() == meeting.start.date() and set() < named <= stems(meeting.title)
