"""Reads a time of day from a row of words, and knows the parts of a day."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from assistant.times.amounts import UNITS
from assistant.times.days import MONTHS
from assistant.times.words import Words, whole


class Part(NamedTuple):
    """Hours after midnight."""

    begins: int
    usual: int  # when a reminder for this part sounds
    ends: int
    middle: int  # a clock time in this part takes the am or pm that is closest to this


PARTS = {
    "morning": Part(0, 9, 12, 6), "firstthing": Part(0, 8, 10, 6), "breakfast": Part(7, 8, 9, 8),
    "lunch": Part(12, 12, 14, 13), "afternoon": Part(12, 14, 18, 16), "afterlunch": Part(13, 14, 17, 15),
    "closing": Part(16, 17, 24, 18), "afterwork": Part(17, 18, 22, 19), "dinner": Part(18, 18, 21, 19),
    "evening": Part(17, 18, 24, 19), "afterdinner": Part(19, 20, 24, 21), "night": Part(17, 20, 24, 23),
    "bedtime": Part(21, 22, 24, 23),
}  # fmt: skip
_MINUTES = {"half": 30, "quarter": 15}
_WAYS = {"past": 1, "after": 1, "to": -1, "before": -1, "until": -1}
_COUNTED = {*UNITS, *MONTHS, "th", "month", "year", "more"}  # a number before one of these is no clock time


@dataclass(frozen=True)
class Clock:
    hour: int | None  # None in "half past" alone
    minutes: int = 0  # negative in "ten to five"
    certain: bool = False  # the hour is on the 24-hour clock

    def choices(self, part: str = "") -> list[float]:
        """The hours after midnight that this may mean. 1 at night is 25, as it belongs to the evening."""
        hours = (self.hour or 0) + self.minutes / 60
        if self.certain:
            return [hours + 24 * (hours < 5 and part in ("evening", "night", "bedtime"))]
        early = hours % 12
        if part:
            return [min((early, early + 12, early + 24), key=lambda each: abs(each - PARTS[part].middle))]
        return [early, early + 12]


def read_clock(words: Words, *, led: bool) -> Clock | None:
    """`led` says that a word such as "at" came first, so "17 hours" is no length."""
    start = words.place
    if words.peek(-1) != "from":  # "from 10 to 6" is a range
        if clock := _offset_from_hour(words):
            return clock
        words.place = start
    if clock := _face(words, led=led):
        return clock
    words.place = start
    return None


def _offset_from_hour(words: Words) -> Clock | None:
    """As in "ten to five", "half twelve" and "quarter past"."""
    if words.peek(1) == "quarter":
        words.take("a", "1")
    amount = words.pop()
    minutes = _MINUTES.get(amount, whole(amount, 0, 59))
    if minutes is None:
        return None
    if words.peek(1) in ("past", "to"):
        words.take("minute")
    way = words.take_from(_WAYS)
    if not way and amount != "half":
        return None
    if way in ("to", "until") and amount.isdecimal() and words.peek(-2) != "minute" and minutes % 5:
        return None  # "9 to 5" is a range
    minutes *= _WAYS.get(way, 1)
    if words.peek() == "half" and words.peek(1) == "to":  # "fünf vor halb drei"
        words.place += 2
        minutes -= 30
    if clock := _face(words, led=False):
        return replace(clock, minutes=clock.minutes + minutes)
    return Clock(None, minutes) if way in ("past", "to") and not words.peek(-1)[-1:].isdecimal() else None


def _face(words: Words, *, led: bool) -> Clock | None:
    """The hour, with whatever minutes and am or pm follow it."""
    if named := words.take("noon", "midnight"):
        return Clock(12 if named == "noon" else 24, _minutes_after(words), certain=True)
    if not words.peek()[:1].isdecimal():
        return None
    figure = words.pop()
    hours, _, minutes = figure.replace(".", ":").removesuffix(":00" * (figure.count(":") == 2)).partition(":")
    compact = figure.isdecimal() and len(figure) in (3, 4)
    if compact:
        hours, minutes = figure[:-2], figure[-2:]
    hour, minute = whole(hours, 0, 24), whole(minutes or "0", 0, 59)
    if hour is None or minute is None or len(minutes) == 1:
        return None
    if words.take("oclock", "h") or ((led or len(figure) == 4) and words.take("hour")):
        if words.peek(-1) == "h" and minutes:  # "1.25h"
            return None
    elif words.peek() in _COUNTED and words.peek() not in MONTHS:
        return None
    if not minutes:
        minute = _minutes_after(words)
    words.take("oclock")
    if (meridiem := words.take("am", "pm")) and hour <= 12:
        return Clock(hour % 12 + 12 * (meridiem == "pm"), minute, certain=True)
    if meridiem == "am":
        return None
    return Clock(hour, minute, certain=hour > 12 or int(hours[0]) == 0)


def _minutes_after(words: Words) -> int:
    """As in "8 30", and the "8 and half" or "8 minus 10" of French and Spanish."""
    start = words.place
    link = words.take("and", "plus", "minus")
    if link and words.peek(1) in _MINUTES:
        words.take("a", "1")
    word = words.pop()
    sign = -1 if link == "minus" else 1
    if link and word in _MINUTES:
        return sign * _MINUTES[word]
    minutes = whole(word, 0, 59)
    plain = link or len(word) == 2 or words.peek(-2) in ("h", "oclock")
    # "At 9 and 5" is two times. The Spanish glossary gives "las 9 y 5" a "plus" instead.
    if minutes is not None and plain and link != "and" and words.peek() not in _COUNTED:
        return sign * minutes
    words.place = start
    return 0
