"""Thoughts that are worth speaking: two events that clash, or a task that is running out of time.

Code finds and words these, since they must be true. Each is shown as a thought, and then competes as an urge.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from itertools import combinations

from assistant.day import tasks
from assistant.day.diary import Diary, Entry
from assistant.day.lists import Lists
from assistant.initiative.commitment_kinds import ListItem
from assistant.initiative.commitments import Kept
from assistant.initiative.mind import Mind
from assistant.initiative.musing import Source
from assistant.initiative.urges import Urge
from assistant.text.person import yours
from assistant.text.wording import names
from assistant.times.moments import spoken, wall

_AHEAD = timedelta(days=7)  # for a clash with a plan; between two meetings, only today's is news
_TIME_TO_PREPARE = timedelta(minutes=20), timedelta(hours=2)  # the least and the most before an event
_AFTERNOON, _EVENING = 15, 20  # hours between which it may bring up what is left
_LEFT_ALONE, _A_GAP = timedelta(hours=3), timedelta(minutes=30)
_A_LULL = 600.0  # seconds since either of them spoke
_SAME_EVENT = 0.35  # likeness of two names, from which one time means one event
_MOST_EVENTS, _MOST_KEPT = 60, 200


@dataclass(frozen=True)
class Insight:
    source: Source
    thought: str
    line: str
    aim: str
    value: float
    optional: bool = False


class Noticing:
    def __init__(self, mind: Mind, diary: Diary, lists: Lists) -> None:
        self._mind, self._diary, self._lists = mind, diary, lists
        self._thought: deque[str] = deque(maxlen=_MOST_KEPT)  # the keys of those that have been shown
        self.clear()

    def clear(self) -> None:
        self._found: list[Insight] = []
        self._as_of: tuple[datetime, int, float] | None = None

    def fresh(self) -> Insight | None:
        """One that has not been thought yet, and now counts as thought."""
        if insight := next((each for each in self._holding() if each.source.key not in self._thought), None):
            self._thought.append(insight.source.key)
        return insight

    def urges(self) -> Iterator[Urge]:
        for insight in (each for each in self._holding() if each.source.key in self._thought):
            source = insight.source
            yield Urge(
                "thought",
                source.key,
                insight.aim,
                (f"it thought “{insight.thought}”", source.text),
                insight.value,
                self._mind.state.now + 1,
                "helpfulness",
                line=insight.line,
                moment=source.moment,
                outside=source.outside,
                optional=insight.optional,
                done=partial(self._mind.raise_once, source.key),
            )

    def _holding(self) -> list[Insight]:
        mind = self._mind
        if mind.plans.reading:  # a plan may be about to move
            return []
        as_of = mind.time.replace(second=0, microsecond=0), mind.commitments.changes, mind.state.heard_at
        if self._as_of != as_of:
            events = self._diary.between(mind.time, mind.time + _AHEAD)
            timed = [each for each in events if each.timed][:_MOST_EVENTS]
            self._as_of, self._found = (
                as_of,
                [*self._clashes(timed), *self._unready(timed), *self._left(timed)],
            )
        return [each for each in self._found if each.source.key not in mind.preferences.raised]

    def _clashes(self, events: list[Entry]) -> Iterator[Insight]:
        now = self._mind.time
        for first, second in combinations((each for each in events if each.busy and each.start > now), 2):
            news = first.plan or second.plan or first.start.date() == now.date()
            if news and second.start < first.end and not self._same(first, second):
                one, other = first.told(now, with_day=True), second.told(now)
                # Only a calendar says when something ends.
                verb = "may run into" if first.plan else "runs into"
                verb = "may clash with" if first.start == second.start else verb
                sentence = f"{one[0].upper()}{one[1:]} {verb} {other}."
                key, text = f"clash {first.key} {second.key}", f"Coming up: {one}, and {other}"
                source = Source(
                    key, text, second.moment or first.moment, outside=not (first.plan and second.plan)
                )
                yield Insight(
                    source, sentence, f"{sentence} You may want to move one.", "to point out a clash", 1.1
                )

    def _same(self, first: Entry, second: Entry) -> bool:
        """They may have spoken of a meeting in other words than the calendar's."""
        some, others = {*names(first.title)}, {*names(second.title)}
        if some and others and some.isdisjoint(others) and first.start != second.start:
            return False  # a call with Dana is not the call with Sam
        told_twice = first.plan or second.plan
        return bool(told_twice) and self._mind.meaning.likeness(first.title, second.title) >= _SAME_EVENT

    def _unready(self, events: list[Entry]) -> Iterator[Insight]:
        now, (least, most) = self._mind.time, _TIME_TO_PREPARE
        for event in (each for each in events if least <= each.start - now <= most):
            if task := tasks.meant(event.title, self._untouched(least), self._mind.meaning):
                text = f"Coming up: {event.told(now)}. Still to do: {task.value.text}"
                source = Source(f"unready {event.key}", text, task.moment, outside=not event.plan)
                what = f"“{yours(task.value.text)}”"
                line = f"You have {event.told(now)}, and {what} is still on your list."
                yield Insight(
                    source, f"{what} may need doing before {event.name}.", line, "to get you ready", 1.0
                )

    def _untouched(self, lately: timedelta) -> list[Kept[ListItem]]:
        """They need no telling of a task that they have just spoken of, or asked it to drop."""
        now, spoken_of = self._mind.time, self._lists.spoken_of
        since = (now - lately).timestamp()
        left = (each for each in tasks.of_today(self._lists, now) if spoken_of.get(each.id, each.at) < since)
        return [each for each in left if not self._mind.avoids(each.value.text)]

    def _left(self, events: list[Entry]) -> Iterator[Insight]:
        """Once a day, in a free stretch of the afternoon."""
        now = self._mind.time
        left = self._untouched(_LEFT_ALONE)
        later = [each.start for each in events if each.start < wall(now.date(), 24, now)]
        free_now = self._mind.state.silence >= _A_LULL and all(start - now >= _A_GAP for start in later)
        if left and free_now and _AFTERNOON <= now.hour < _EVENING:
            what = tasks.named(left)
            free = f" I know of nothing else until {spoken(later[0])}." if later else ""
            source = Source(f"left {now.date()}", f"Still to do: {what}", left[0].moment)
            thought = f"The day is getting on, and this is still open: {what}."
            line = f"Still on today's list: {what}.{free}"
            yield Insight(source, thought, line, "to say what is left", 0.75, optional=True)
