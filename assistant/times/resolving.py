"""Works out the moment that the parts of a phrase name."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta, timezone

from dateutil.relativedelta import relativedelta

from assistant.times.clocks import PARTS, Clock
from assistant.times.cycles import Cycle
from assistant.times.days import LAST, Day
from assistant.times.moments import DAY, later, wall
from assistant.times.said import Said
from assistant.times.schedules import Schedule, Unclear, next_on

_WHEN = "When should that be?"
WHAT_TIME = "At what time?"
_NO_SUCH_REPEAT = "I can't repeat it like that, so when should it be?"
_PASSED = "That time has passed, so when should it be?"
_SHORTEST = 10  # seconds between repeats: it takes nearly that long to say one
_MORNING = 7  # "Friday at 7" is in the morning, and "Friday at 6" in the evening
_ASLEEP, _DAYTIME = range(1, 5), range(5, 21)  # hours
_A_LITTLE = 1.5  # hours
_DAY_STARTS = 9  # "until Monday" ends at this hour


def resolve(said: Said, now: datetime, *, waking: bool = False, near: datetime | None = None) -> Schedule:
    if said.stray:
        odd = said.by_date or said.cycle == Cycle()  # "the last working day of every month"
        question = _NO_SUCH_REPEAT if odd else _WHEN
        raise Unclear("Which time zone is that?" if said.unknown_zone else question)
    if said.day and said.day.doubt:
        raise Unclear(said.day.doubt)
    said = _settled(said, now)
    if said.cycle:
        return _repeating(said, said.cycle, now, waking, near)
    if said.until and not _names_start(said):  # "put it off until 5"
        return resolve(said.until, now, waking=waking, near=near)
    if said.until:
        raise Unclear(_WHEN)
    return Schedule(_once(said, now, waking, near))


def ending(said: Said, now: datetime) -> datetime:
    """When a stretch that runs until this ends."""
    if said.day and said.day.doubt:
        raise Unclear(said.day.doubt)
    if said.clock or said.length or said.same_time:
        return _once(_settled(replace(said, as_length=None), now), now, False, None)
    if not (said.day or said.part):
        raise Unclear("Until when?")
    day = said.day or Day(now.date())
    if said.to_the_end:
        return wall(day.first, 24 * (day.count - 1) + (PARTS[said.part].ends if said.part else 24), now)
    hours = PARTS[said.part].usual if said.part else _DAY_STARTS
    if _ahead(start := wall(day.first, hours, now), now):
        return start
    if day.weekly or (said.part == "morning" and not said.day):
        return wall(day.first + timedelta(7 if day.weekly else 1), hours, now)
    if _ahead(close := wall(day.first, PARTS[said.part].ends if said.part else 24 * day.count, now), now):
        return close
    if said.day:
        raise Unclear(_PASSED)
    return wall(day.first + timedelta(1), hours, now)


def _names_start(said: Said) -> bool:
    return bool(said.clock or said.day or said.part or said.length or said.as_length)


def _ahead(time: datetime, now: datetime) -> bool:
    return time.timestamp() > now.timestamp()


def _settled(said: Said, now: datetime) -> Said:
    """With "20" and "1h30" taken as either a length or a clock time, and "in 2 days at 9" given its day."""
    clock = said.clock
    if said.as_length and not (said.day or said.part or said.cycle or said.zone or said.shift or said.length):
        in_hours = clock is not None and said.as_length >= 3600 * (clock.hour or 0) > 0
        hour = (clock.hour or 0) if clock else 0
        if clock is None or ((hour < 5 and not clock.certain) if in_hours else said.as_length > 12 * 60):
            return replace(said, clock=None, length=said.as_length)
    if said.as_length and not clock:
        raise Unclear(WHAT_TIME)
    if said.length and not said.length % DAY and (clock or said.part or said.same_time):
        return replace(said, length=None, day=Day(now.date() + timedelta(seconds=said.length)))
    if said.shift and not said.shift % DAY and said.day and not said.by_date:
        return replace(said, shift=None, day=Day(said.day.first + timedelta(seconds=said.shift)))
    return said


def _once(said: Said, now: datetime, waking: bool, near: datetime | None) -> datetime:
    near = near and later(now, near.timestamp() - now.timestamp())  # in the user's zone
    shift = said.shift or 0.0
    if said.same_time or (near and said.day and not (said.clock or said.part)):
        kept = near or now
        said = replace(said, clock=Clock(kept.hour, kept.minute, certain=True))
    if said.day and said.day.count > 1 and not (near and said.day.count == 7):
        raise Unclear("On which day?")
    if said.day and near and said.day.count == 7:  # "next week" keeps the weekday too
        said = replace(said, day=Day(said.day.first + timedelta(near.weekday())))
    if said.clock:
        at = later(_by_clock(said, said.clock, later(now, -max(shift, 0)), waking, near), shift)
    elif said.part and not shift:
        at = _by_part(said, now, near)
    elif said.day or said.part or said.zone:
        raise Unclear(WHAT_TIME if not said.day or said.day.first >= now.date() else _PASSED)
    else:
        at = _by_length(said, now, near)
    if not _ahead(at, now):
        raise Unclear(_PASSED)
    return at


def _by_length(said: Said, now: datetime, near: datetime | None) -> datetime:
    seconds = said.shift or said.length or said.lasting
    if not seconds or (seconds < 0 and not near):
        raise Unclear(WHAT_TIME if seconds else _WHEN)
    if not near or not (said.shift or said.lead in ("more", "of")):
        return later(now, seconds)
    start = near if _ahead(near, now) else now
    if seconds % DAY:
        return later(start, seconds)
    return wall(start.date() + timedelta(seconds=seconds), start.hour + start.minute / 60, now)


def _by_part(said: Said, now: datetime, near: datetime | None) -> datetime:
    part, there = PARTS[said.part], now.astimezone(said.zone) if said.zone else now
    day = said.day or Day(near.date() if near and _ahead(near, now) else there.date())
    at = wall(day.first, part.usual, there)
    if not _ahead(at, now):
        under_way = _ahead(wall(day.first, part.ends, there), now)
        if under_way and (said.day or part.usual >= 12):  # but "in the morning" is then tomorrow's
            raise Unclear(WHAT_TIME)
        if day.weekly or not said.day:
            at = wall(day.first + timedelta(7 if day.weekly else 1), part.usual, there)
    return later(now, at.timestamp() - now.timestamp()) if said.zone else at


def _by_clock(said: Said, clock: Clock, now: datetime, waking: bool, near: datetime | None) -> datetime:
    if clock.hour is None:
        return _within_hour(said, clock, now, near)
    there = now.astimezone(said.zone) if said.zone else now
    choices, day, today = clock.choices(said.part), said.day, there.date()

    def times(dates: list[date], hours: list[float]) -> list[datetime]:
        every = (wall(date, each, there) for date in dates for each in hours)
        return sorted((time for time in every if _ahead(time, now)), key=datetime.timestamp)

    if near:
        usual = near.astimezone(there.tzinfo) if said.zone else near
        for hours in _closest(choices, usual, waking):
            if kept := times([day.first if day else usual.date()], [hours]):
                return kept[0]
    if day is None:
        dates = [today + timedelta(n) for n in (-1, 0, 1, 2)]
        found = times(dates, choices)
        if waking and len(choices) > 1 and not _is_nap(found[0], now):
            found = times(dates, choices[:1])
        elif not waking and found[0].hour in _ASLEEP and now.hour in _DAYTIME:  # "at three", said at five
            found = times(dates, choices[-1:])
    else:
        dates = [day.first, day.first + timedelta(7)] if day.weekly else [day.first]
        last_night = choices[0] >= 24 and said.part and day.first == today and not day.weekly
        not_yet_slept = waking and day.first == today + timedelta(1) and not day.weekly and choices[0] < 12
        if now.hour < 4 and (last_night or not_yet_slept):  # the day has not turned for the speaker
            dates.append(day.first - timedelta(1))
        found = times(dates, choices if dates == [today] else [_likely(choices, waking)])
    if not found:
        raise Unclear(_PASSED)
    return found[0]


def _closest(choices: list[float], old: datetime, waking: bool) -> list[float]:
    """The readings of a new time, best first. Moving "9 am" to "4" does not put it in the night."""

    def distance(hours: float) -> tuple[bool, float]:
        away = abs(hours - old.hour - old.minute / 60)
        return hours < _MORNING <= old.hour and away > _A_LITTLE and not waking, away

    return sorted(choices, key=distance)


def _likely(choices: list[float], waking: bool) -> float:
    """The reading of a clock time on some later day."""
    return choices[-1] if choices[0] < (1 if waking else _MORNING) else choices[0]


def _is_nap(time: datetime, now: datetime) -> bool:
    """Whether an alarm means this next showing of its time. The later in the day, the closer it must be."""
    hours_away = (time.timestamp() - now.timestamp()) / 3600
    return time.hour < 17 or hours_away <= (4 if time.hour < 19 else 1)


def _within_hour(said: Said, clock: Clock, now: datetime, near: datetime | None) -> datetime:
    """The time for "half past" or "quarter to" with no hour."""
    if said.part or said.zone or (said.day and not near):
        raise Unclear(WHAT_TIME)
    start = near or now
    hour = start.hour + bool(near and clock.minutes < 0 and near.minute > 15)  # 3:30 moves on to 3:45
    day = said.day.first if said.day else start.date()
    times = (wall(day, hour + n + clock.minutes / 60, now) for n in range(1 if near else 3))
    if (at := next((time for time in times if _ahead(time, now)), None)) is None:
        raise Unclear(_PASSED)
    return at


def _repeating(said: Said, cycle: Cycle, now: datetime, waking: bool, near: datetime | None) -> Schedule:
    if cycle.every == 7 * DAY:
        cycle = Cycle(days=((said.day.first if said.day else near or now).weekday(),))
    if cycle.days:
        first = _on_days(said, cycle.days, now, waking, near)
    elif cycle.unit:
        first = _on_dates(said, cycle.unit == "year", now, waking, near)
    elif cycle.every >= _SHORTEST and not (said.day and said.day.count == 2):
        first = _at_intervals(said, cycle.every, now, waking)
    else:
        raise Unclear(_NO_SUCH_REPEAT)
    start = first.at if cycle.every and _names_start(said) else now
    until = first.until
    if said.until:
        whole_days = not cycle.every and not (said.until.clock or said.until.part)
        until = ending(replace(said.until, to_the_end=said.until.to_the_end or whole_days), start)
    elif said.lasting:
        until = later(start, said.lasting)
    if until and _ahead(first.at, until):
        raise Unclear("That ends before it starts, so until when?")
    return replace(first, until=until)


def _at_intervals(said: Said, every: float, now: datetime, waking: bool) -> Schedule:
    if said.starts and said.falls_on and said.falls_on.weekly:  # "every other Friday, starting next week"
        said = replace(
            said, day=Day(said.starts.first + relativedelta(weekday=said.falls_on.first.weekday()))
        )
    if every >= DAY and said.clock and said.clock.hour and len(hours := said.clock.choices(said.part)) > 1:
        said = replace(said, clock=Clock(0, round(60 * _likely(hours, waking)), certain=True))
    if said.clock or said.length or (every >= DAY and _names_start(said)):
        return Schedule(_once(said, now, waking, None), every)
    day = said.day or Day(now.date())
    if not said.part and day.first > now.date():
        raise Unclear(WHAT_TIME)
    at = later(now, every)
    if said.part:  # "every hour this afternoon"
        begins = wall(day.first, PARTS[said.part].usual, now)
        return Schedule(max(at, begins), every, until=wall(day.first, PARTS[said.part].ends, now))
    return Schedule(at, every, until=wall(day.first, 24 * day.count, now) if said.day else None)


def _on_days(
    said: Said, days: tuple[int, ...], now: datetime, waking: bool, near: datetime | None
) -> Schedule:
    days_on, minutes = _time_of_day(said, now, waking, near)
    days = tuple(sorted((day + days_on) % 7 for day in days))
    run = said.falls_on  # "every day this week"
    until = wall(run.first, 24 * run.count, now) if run and run.count > 1 else None
    return _first(Schedule(now, days=days, until=until), minutes, said.day, now)


def _on_dates(said: Said, yearly: bool, now: datetime, waking: bool, near: datetime | None) -> Schedule:
    day = _date_of_repeat(said, yearly, now.date(), near)
    days_on, minutes = _time_of_day(said, now, waking, near)
    month, nth = day.first.month if yearly else 0, day.nth or day.first.day
    if days_on:
        moved = date(2001, 1, 1) + relativedelta(month=month or 1, day=nth) + timedelta(days_on)
        in_every_month = (moved.month == 1 and max(nth, moved.day) <= 28) or {nth, moved.day} == {1, LAST}
        if not (yearly or in_every_month):  # three days before the 1st has no one number
            raise Unclear(_NO_SUCH_REPEAT)
        month, nth = month and moved.month, moved.day
    recurs = said.day and (said.day.yearly if yearly else said.day.nth)  # or else it is the first one
    start = said.starts or (None if recurs else said.day)
    return _first(Schedule(now, month_day=nth, month=month), minutes, start, now)


def _date_of_repeat(said: Said, yearly: bool, today: date, near: datetime | None) -> Day:
    """With no date, a monthly repeat takes today's, as a weekly one does."""
    named, day = said.falls_on, said.falls_on or said.day
    if named and not (named.nth or named.yearly or named.count > 7):  # a whole month gets the question
        soon = named.first in (today, today + timedelta(1)) and named.count == 1
        if named.weekly or said.revised or not soon:  # "the first Monday of every month", "yearly at Easter"
            raise Unclear(_NO_SUCH_REPEAT)
    if not (day or said.revised) and (near or not yearly):  # "monthly 15 at 9" reads as two hours
        return Day(near.date() if near else today)
    if not day or day.doubt or day.count > 1 or (yearly and day.nth):
        raise Unclear((day and day.doubt) or "On which date?")
    return day


def _time_of_day(said: Said, now: datetime, waking: bool, near: datetime | None) -> tuple[int, int]:
    """Of a repeat: the days that it is off from the named day, and the minutes after midnight."""
    if said.clock and said.clock.hour is not None:
        choices = said.clock.choices(said.part)
        hours = _closest(choices, near, waking)[0] if near else _likely(choices, waking)
    elif said.part and not (said.shift or said.clock):
        hours = PARTS[said.part].usual
    elif (near or said.same_time) and not (said.clock or said.length):
        hours = (near or now).hour + (near or now).minute / 60
    else:
        raise Unclear(WHAT_TIME)
    minutes = round(hours * 60 + (said.shift or 0) / 60)
    if said.zone:
        noon_there, noon_here = wall(now.date(), 12, now.astimezone(said.zone)), wall(now.date(), 12, now)
        minutes += round((noon_there.timestamp() - noon_here.timestamp()) / 60)
    return divmod(minutes, 24 * 60)  # midnight on Friday falls on Saturday


def _first(schedule: Schedule, minutes: int, start: Day | None, now: datetime) -> Schedule:
    after = max(now, later(wall(start.first, 0, now), -1)) if start else now
    due = next_on(schedule, minutes / 60, after)
    if due.hour != minutes // 60:
        # The clocks skip that time. This offset keeps both the instant and the face of the clock.
        face = due.replace(hour=minutes // 60, minute=minutes % 60, tzinfo=UTC)
        due = face.replace(tzinfo=timezone(face - due))
    return replace(schedule, at=due)
