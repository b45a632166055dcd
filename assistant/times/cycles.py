"""Reads how often something repeats from a row of words."""

from dataclasses import dataclass, replace
from datetime import date

from assistant.times.amounts import UNITS, read_length
from assistant.times.clocks import PARTS
from assistant.times.days import read_day
from assistant.times.moments import DAY
from assistant.times.words import WEEKDAYS, Words, number

GROUPS = {"day": (0, 1, 2, 3, 4, 5, 6), "weekday": (0, 1, 2, 3, 4), "weekend": (5, 6)}
_NAMES = {name: (index,) for index, name in enumerate(WEEKDAYS)} | GROUPS
_COUNTED = {unit: UNITS[unit] for unit in ("hour", "day", "week")}
_SHORT = {"sat": "saturday", "sun": "sunday"}  # too common as words for the glossary


@dataclass(frozen=True)
class Cycle:
    """With no field, a repeat that a Schedule cannot hold."""

    every: float = 0.0
    days: tuple[int, ...] = ()
    unit: str = ""  # "month" or "year", which are no fixed number of seconds


def read_cycle(words: Words, today: date) -> Cycle | None:
    start = words.place
    if words.take("irregular"):
        return Cycle()
    if not words.take("every"):
        ranged = words.peek() in WEEKDAYS and words.peek(1) in ("to", "until")  # "Monday to Friday"
        if (ranged and _SHORT.get(words.peek(2), words.peek(2)) in WEEKDAYS) or words.peek() == "weekday":
            return Cycle(days=read_weekdays(words))
        return None
    words.skip("every", "the")
    if words.peek() in PARTS or words.peek() == "noon":
        return Cycle(days=GROUPS["day"])
    if days := read_weekdays(words):
        return Cycle(days=days)
    if unit := words.take("month", "year"):
        return Cycle(unit=unit)
    if apart := _every_nth(words):
        return Cycle(every=apart)
    after_every = words.place
    doubled = words.take("other")
    if doubled and words.peek() in WEEKDAYS and len(read_weekdays(replace(words))) == 1:
        return Cycle(every=14 * DAY)  # the weekday is left to be read as the day of the first one
    if seconds := read_length(words, implied=True):
        if seconds == DAY and not doubled and words.peek(-1) == "day":
            return Cycle(days=GROUPS["day"])
        return Cycle(every=seconds * (2 if doubled else 1))
    if number(words.peek()):
        words.pop()
    words.take("th", "last")
    if not words.ahead("day", "of", "the", "month") and words.take("month", "year", *_NAMES):
        return Cycle()
    words.place = after_every
    # "Every 15th" and "every June 3rd". The date is left to be read as a day.
    if (day := read_day(replace(words), today)) and (day.nth or day.yearly):
        return Cycle(unit="month" if day.nth else "year")
    words.place = start
    return None


def _every_nth(words: Words) -> float:
    """The seconds of "every third day". "Every third day of the month" is a date, and is left unread."""
    count, size = (2, 1) if words.peek() == "second" else (number(words.peek()) or 0, 2)
    ordinal, unit = words.peek(size - 1) in ("second", "th"), _COUNTED.get(words.peek(size), 0)
    if not (ordinal and unit and count > 1) or words.peek(size + 1) == "of":
        return 0
    words.place += size + 1
    return count * unit


def read_weekdays(words: Words) -> tuple[int, ...]:
    """A list of days, which may hold ranges and groups: "Monday to Wednesday and weekends"."""
    days: list[int] = []
    while True:
        start = words.place
        through = bool(days) and words.take("to", *(["until"] if words.peek(-1) in WEEKDAYS else []))
        words.skip(",", "and", "every", "on", "the")
        name = words.pop()
        named = _NAMES.get(_SHORT.get(name, name))
        if not named:
            words.place = start
            return tuple(sorted(set(days)))
        if len(set(days)) == 7:  # "every day, Monday to Friday"
            days = []
        days += (
            [(days[-1] + n) % 7 for n in range((named[0] - days[-1]) % 7 + 1)] if through and days else named
        )
