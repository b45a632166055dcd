"""What a short time phrase means, in English, German, French or Spanish.

A word that is not understood could change the time, so only `length` and `mentions_time` pass over one.
"""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta

from dateutil.relativedelta import relativedelta

from assistant.times.amounts import FRACTIONS, ROUGHLY, UNITS
from assistant.times.clocks import PARTS
from assistant.times.cycles import Cycle
from assistant.times.days import Day
from assistant.times.moments import DAY, later, wall
from assistant.times.resolving import ending, resolve
from assistant.times.said import Said, read
from assistant.times.schedules import Schedule, Unclear, exactly, following, repeats
from assistant.times.words import LANGUAGES, in_english, number

__all__ = [
    "Schedule", "Unclear", "appointment", "end", "exactly", "figures", "following", "is_time", "length",
    "mentions_time", "period", "repeats", "schedule",
]  # fmt: skip

MOST_WORDS = 10  # of a time
_LONGEST_PHRASE = 300  # characters
ANY_DAY = date(2024, 1, 1)  # for questions whose answer does not depend on the date
_EARLIEST = 7  # hour at which an appointment is taken to be in the morning
_MEALS = ("breakfast", "lunch", "dinner", "supper")
_POMODORO = 25 * 60.0
_BETWEEN_FIGURES = str.maketrans(":./,-", "     ")


def schedule(
    said: str,
    now: datetime,
    *,
    waking: bool = False,
    near: datetime | None = None,
    old: Schedule | None = None,
) -> Schedule:
    """When something is due, or else raises Unclear.

    `waking` is for an alarm, which leans to the morning. `near` is the due time of something that is being
    moved, and supplies what the phrase leaves out. `old` is the schedule that it had.
    """
    phrase = _phrase(said, now.date(), moving=near is not None)
    found = resolve(_as_new_date(phrase, old) if old else phrase, now, waking=waking, near=near)
    if found.days or found.month_day:  # these go by the face of the clock
        return found
    return replace(found, at=later(now, found.at.timestamp() - now.timestamp()))


def _as_new_date(said: Said, old: Schedule) -> Said:
    """Moving a monthly repeat to "the 5th", or a yearly one to "5 June", moves every one of them."""
    day = said.falls_on
    if said.cycle or not (old.month_day and day):
        return said
    if old.month and day.nth:  # it stays in its month
        day = Day(day.first + relativedelta(month=old.month, day=day.nth), yearly=True)
    if not (day.yearly if old.month else day.nth):
        return said
    return replace(said, cycle=Cycle(unit="year" if old.month else "month"), day=day, falls_on=day)


def appointment(said: str, now: datetime, *, evening: bool, near: datetime | None = None) -> datetime | None:
    """When something starts, if the phrase says so to the minute. `near` is as for `schedule`.

    A bare "at 3" is never in the small hours, and "at 8" is after noon if it is a thing of the `evening`.
    """
    found = _phrase(said, now.date(), moving=near is not None)
    if near and found.length and found.lead != "in":  # "delayed half an hour"
        found = replace(found, length=None, shift=found.length)
    delay = (found.length or found.shift or 0) % DAY or (near and found.shift)
    if found.cycle or not (found.clock or found.same_time or delay):
        return None
    if found.clock:
        hours, near = found.clock.choices(found.part), None if found.day else near
        if len(hours) > 1 and (evening or hours[0] < _EARLIEST):
            found = replace(found, part="evening" if evening else "afternoon")
        found = replace(found, until=None)  # "at 2 until 4"
    try:
        return resolve(found, now, near=near).at
    except Unclear:
        return None


def length(said: str) -> float | None:
    """Seconds. A bare number is minutes, and a clock time is no length."""
    found = read(said, ANY_DAY)
    shift = None if found.clock else found.shift
    seconds = found.length or found.lasting or (shift and abs(shift)) or found.as_length
    return seconds or (_POMODORO if "pomodoro" in found.stray else None)


def end(said: str, now: datetime) -> datetime | None:
    """When a stretch of time ends."""
    found = _phrase(said, now.date())
    try:
        if found.stray or found.cycle:
            return None
        if found.until:
            return ending(replace(found.until, day=found.until.day or found.day), now)
        if seconds := found.lasting or (found.lead == "for" and found.as_length):
            return later(resolve(found, now).at if found.lasting and found.clock else now, seconds)
        if found.clock or found.length or found.as_length or found.shift:
            return resolve(found, now).at
    except Unclear:
        return None
    span = _span(found, now)
    return span[1] if span and span[1] > now else None


def period(said: str, now: datetime) -> tuple[datetime, datetime] | None:
    """The start and end of a day, a part of one, or a run of days."""
    found = _phrase(said, now.date())
    if found.stray or found.cycle:
        return None
    if found.until:
        close = end(said, now) if found.until.clock else (_span(found.until, now) or (now, None))[1]
        return ((_span(found, now) or (now,))[0], close) if close else None
    if found.lasting and not found.day:  # "the next three days"
        return now, later(now, found.lasting)
    return _span(found, now)


def is_time(said: str) -> bool:
    """Whether the whole phrase is one time, length, day or repeat."""
    found = _phrase(said, ANY_DAY)
    return bool(found.found or found.as_length) and not (found.stray or found.revised)


def opens_with_a_meal(said: str) -> bool:
    """After other words, such a meal is no part of the time: "pack lunch tomorrow at 7"."""
    first, second, *_ = *said.lower().split(), "", ""
    return first in _MEALS and second != "time"


def corrects_itself(said: str) -> bool:
    """Whether the whole phrase is a time that is given twice, as in "at ten no half ten"."""
    found = _phrase(said, ANY_DAY)
    return found.revised and not found.stray


def times_in(words: list[str]) -> list[str]:
    return [" ".join(words[start:end]) for start, end in spans(words)]


def spans(words: list[str]) -> Iterator[tuple[int, int]]:
    """The longest runs of words that are times, from left to right."""
    start = 0
    while start < len(words):
        ends = range(min(start + MOST_WORDS, len(words)), start, -1)
        if end := next((end for end in ends if is_time(" ".join(words[start:end]))), 0):
            yield start, end
        start = end or start + 1


def same(said: str, other: str) -> bool:
    """Whether two phrases name the same time."""
    return _phrase(said, ANY_DAY) == _phrase(other, ANY_DAY)


def mentions_time(text: str) -> bool:
    """Whether a time, length, day or repeat occurs in the text. A number among other words is none."""
    found = read(text, ANY_DAY)
    return bool(found.found or (found.as_length and not found.stray))


def figures(text: str) -> set[float]:
    """Every number in the text. "6:30" holds 6 and 30, and "an hour" holds 1."""
    found: set[float | None] = set()
    for language in LANGUAGES:
        row = in_english(text, language)
        for word, after in zip(row, [*row[1:], ""], strict=False):
            value = number(word)
            found |= {value, (FRACTIONS | ROUGHLY).get(word)}
            if value is None or "/" in word or word[-3:-2] == ".":  # "5.30" may be a clock time
                found |= {number(piece) for piece in word.translate(_BETWEEN_FIGURES).split()}
            if word in ("a", "another") and (after in UNITS or after in ("month", "year")):
                found.add(1.0)
    return {value for value in found if value is not None}


def _phrase(text: str, today: date, *, moving: bool = False) -> Said:
    return read(text, today, moving=moving) if len(text) <= _LONGEST_PHRASE else Said(stray=[text])


def _span(said: Said, now: datetime) -> tuple[datetime, datetime] | None:
    days_on = timedelta(seconds=said.length or said.shift or 0)
    if not (said.day or said.part or days_on) or days_on.seconds or (said.day and said.day.doubt):
        return None
    day = said.day or Day(now.date())
    begins, ends = (PARTS[said.part].begins, PARTS[said.part].ends) if said.part else (0, 24)
    first = day.first + days_on
    if not said.day and wall(first, ends, now) <= now:  # "in the morning", said at night
        first += timedelta(1)
    return wall(first, begins, now), wall(first, 24 * (day.count - 1) + ends, now)
