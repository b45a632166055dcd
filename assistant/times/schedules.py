"""When something is due, and how it repeats."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from dateutil.relativedelta import relativedelta

from assistant.times.cycles import GROUPS
from assistant.times.days import LAST, MONTHS
from assistant.times.moments import DAY, later, wall
from assistant.times.words import WEEKDAYS

_UNITS = {"week": 7 * DAY, "day": DAY, "hour": 3600, "minute": 60, "second": 1}
_ENDINGS = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd"}


class Unclear(Exception):
    """The words name no one time. The text is the question to ask."""


@dataclass(frozen=True)
class Schedule:
    at: datetime
    every: float = 0.0  # seconds between repeats
    days: tuple[int, ...] = ()  # or the weekdays on which it repeats, from Monday as 0
    until: datetime | None = None
    month_day: int = 0  # or the day of the month on which it repeats; a shorter month has it on its last
    month: int = 0  # with `month_day`, the one month of a yearly repeat

    @property
    def repeating(self) -> bool:
        return bool(self.every or self.days or self.month_day)


def following(schedule: Schedule, now: datetime) -> datetime | None:
    """The first time after `now` that a repeating schedule is due."""
    if not schedule.repeating:
        return None
    elapsed = now.timestamp() - schedule.at.timestamp()
    if elapsed < 0 or (schedule.every and not _days_apart(schedule)):
        rounds = 0 if elapsed < 0 else elapsed // schedule.every + 1
        due = later(now, rounds * schedule.every - elapsed)
    else:
        due = next_on(schedule, schedule.at.hour + schedule.at.minute / 60, now)
    return None if schedule.until and due.timestamp() > schedule.until.timestamp() + 1 else due


def next_on(schedule: Schedule, hours: float, after: datetime) -> datetime:
    """When the clock next shows this on one of its days. An hour that the clocks repeat counts once."""
    times = (wall(day, hours, after.replace(fold=0)) for day in _days_around(schedule, after.date()))
    return next(time for time in times if time.timestamp() > after.timestamp())


def _days_apart(schedule: Schedule) -> int:
    """0 for an interval that counts elapsed time, as "every 24 hours" does, unlike "every day"."""
    return int(schedule.every // DAY) if schedule.every > DAY and not schedule.every % DAY else 0


def _days_around(schedule: Schedule, today: date) -> Iterable[date]:
    """In order, and as far as one that is after today. `relativedelta` stops at the end of a short month."""
    if apart := _days_apart(schedule):
        latest = today - timedelta((today - schedule.at.date()).days % apart)
        return latest, latest + timedelta(apart)
    if schedule.month:
        return (today + relativedelta(years=n, month=schedule.month, day=schedule.month_day) for n in (0, 1))
    if schedule.month_day:
        return (today + relativedelta(months=n, day=schedule.month_day) for n in (0, 1))
    return (day for n in range(8) if (day := today + timedelta(n)).weekday() in schedule.days)


def repeats(schedule: Schedule) -> str:
    """How often, as in "every weekday"; empty if only once."""
    if schedule.month:
        return f"every year on {schedule.month_day} {MONTHS[schedule.month - 1].title()}"
    if nth := schedule.month_day:
        return "every month on the " + ("last day" if nth == LAST else f"{nth}{_ENDINGS.get(nth, 'th')}")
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
