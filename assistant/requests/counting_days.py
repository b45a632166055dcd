"""Sums with dates, which a model miscounts."""

import re
from datetime import date, timedelta
from itertools import pairwise

from assistant.requests.context import Context
from assistant.requests.table import Did, done
from assistant.text.numerals import in_digits
from assistant.text.wording import folded
from assistant.times.dating import days_in, in_full, without_year
from perception.words import words

_ASKS_HOW_FAR = ("how many days", "how many more days", "how long till", "how long until")
_FROM, _UNTIL = {"from", "between"}, {"till", "til", "until", "to", "before"}
_ASKS_THE_DATE = {("what", "date"), ("what", "day"), ("which", "date"), ("which", "day"), ("the", "date")}
_COUNT_OF_DAYS = re.compile(r"\b(\d{1,3}) (day|week)s?\b")
_BACKWARDS = {"before", "ago", "earlier"}  # "back" counts only in "10 days back", since one may "come back"
_OTHER_UNITS = {
    "week",
    "weeks",
    "fortnight",
    "month",
    "months",
    "year",
    "years",
    "half",
    "working",
    "business",
}
_MOST_READ = 60  # words


def counted(context: Context) -> Did | None:
    """None unless the turn is such a sum."""
    said, today = folded(context.said), context.now.date()
    return _days_until(said, today) or _day_after(said, today)


def _days_until(said: str, today: date) -> Did | None:
    """For "how many days till March 18th", counted from today unless they name another day."""
    row = (said := said.replace("between now and", "between today and")).split()
    days = [each for each in days_in(said, today) if each.count == 1]
    if len(days) == 2 and days[0].first > days[1].first:  # "from January 1st", which has just passed
        days[0] = next(each for each in days_in(said, today, behind=True) if each.count == 1)
    spanned = len(days) == 2 and _FROM.intersection(row[max(days[0].start - 2, 0) : days[0].start + 1])
    if spanned and "how many days" in said and days[0].first < days[1].first:
        first, last = (without_year(in_full(each.first), today.year) for each in days)
        count = (days[1].first - days[0].first).days
        return done("Counted the days", f"From {first} to {last} is {count} day{'s' * (count != 1)}.")
    named = [each for each in days if each.first > today]
    ahead = [each.first for each in named if _UNTIL & {*row[max(each.start - 2, 0) : each.start + 1]}]
    if len(ahead) != 1 or not any(asks in said for asks in _ASKS_HOW_FAR):
        return None
    day, count = ahead[0], (ahead[0] - today).days
    return done("Counted the days", f"{day:%A} {day.day} {day:%B} is {days_away(count)}.")


def _day_after(said: str, today: date) -> Did | None:
    """For "what date is 19 days after May 18th". Counting from today is left to `clock`."""
    row = words(said)[:_MOST_READ]
    plain = in_digits(" ".join(row))
    counts = _COUNT_OF_DAYS.findall(plain)
    if len(counts) != 1 or not _ASKS_THE_DATE.intersection(pairwise(row)):
        return None
    (count, unit), back = counts[0], not _BACKWARDS.isdisjoint(row) or f"{' '.join(counts[0])}s back" in plain
    rest = _COUNT_OF_DAYS.sub("", plain)
    starts = {each.first for each in days_in(rest, today) if each.count == 1}
    if len(starts) != 1 or _OTHER_UNITS.intersection(words(rest)):
        return None
    start, days = starts.pop(), int(count) * (7 if unit == "week" else 1)
    end = start + timedelta(-days if back else days)
    first, last = (without_year(in_full(each), today.year) for each in (start, end))
    length = f"{count} {unit}{'s' * (count != '1')} {'before' if back else 'after'}"
    return done("Counted the days", f"{length} {first} is {last}.")


def days_away(count: int) -> str:
    return "tomorrow" if count == 1 else f"{count} days away"
