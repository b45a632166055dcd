"""When something is due, and how it repeats."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from assistant.times.cycles import GROUPS
from assistant.times.moments import DAY, later, wall
from assistant.times.words import WEEKDAYS

_UNITS = {"week": 7 * DAY, "day": DAY, "hour": 3600, "minute": 60, "second": 1}


class Unclear(Exception):
    """The words name no one time. The text is the question to ask."""


@dataclass(frozen=True)
class Schedule:
    at: datetime
    every: float = 0.0  # seconds between repeats
    days: tuple[int, ...] = ()  # or the weekdays on which it repeats, from Monday as 0
    until: datetime | None = None


def following(schedule: Schedule, now: datetime) -> datetime | None:
    """The first time after `now` that a repeating schedule is due."""
    if not (schedule.every or schedule.days):
        return None
    elapsed = now.timestamp() - schedule.at.timestamp()
    if elapsed < 0 or schedule.every:
        rounds = 0 if elapsed < 0 else elapsed // schedule.every + 1
        due = later(now, rounds * schedule.every - elapsed)
    else:
        due = next_on(schedule.days, schedule.at.hour + schedule.at.minute / 60, now)
    return None if schedule.until and due.timestamp() > schedule.until.timestamp() + 1 else due


def next_on(days: tuple[int, ...], hours: float, after: datetime) -> datetime:
    """When the clock next shows this on such a day. An hour that the clocks repeat counts once."""
    dates = (after.date() + timedelta(n) for n in range(8))
    times = (wall(date, hours, after.replace(fold=0)) for date in dates if date.weekday() in days)
    return next(time for time in times if time.timestamp() > after.timestamp())


def repeats(schedule: Schedule) -> str:
    """How often, as in "every weekday"; empty if only once."""
    if schedule.every:
        unit = next((unit for unit, seconds in _UNITS.items() if not schedule.every % seconds), "second")
        count = schedule.every / _UNITS[unit]
        return f"every {unit}" if count == 1 else f"every {count:g} {unit}s"
    days = tuple(sorted(schedule.days))
    names = [name for name, group in GROUPS.items() if group == days] or [WEEKDAYS[n].title() for n in days]
    return f"every {' and '.join(filter(None, (', '.join(names[:-1]), names[-1])))}" if days else ""


def exactly(seconds: float) -> str:
    """A length to the second, as in "2 minutes 30 seconds"."""
    left, pieces = max(0, round(seconds)), []
    for unit in ("day", "hour", "minute", "second"):
        count, left = divmod(left, _UNITS[unit])
        if count:
            pieces.append(f"{count} {unit}{'s' * (count != 1)}")
    return " ".join(pieces) or "0 seconds"
