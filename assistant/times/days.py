"""Reads a day, or a run of days such as "next week", from a row of words."""

from calendar import monthrange
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import pairwise

from dateutil.easter import easter
from dateutil.relativedelta import TH, relativedelta

from assistant.times.words import WEEKDAYS, Words, whole

MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october",
    "november", "december",
)  # fmt: skip
LAST = 31  # as a day of the month, since a shorter month ends sooner
_FROM_TODAY = {"yesterday": -1, "today": 0, "tomorrow": 1, "overmorrow": 2}
_STEPS = {"last": -1, "this": 0, "coming": 0, "next": 1}
_HOLIDAYS = {  # month and day
    "newyear": (1, 1), "valentine": (2, 14), "patrick": (3, 17), "aprilfools": (4, 1), "halloween": (10, 31),
    "bonfirenight": (11, 5), "christmaseve": (12, 24), "christmas": (12, 25), "boxingday": (12, 26),
    "newyearseve": (12, 31),
}  # fmt: skip
_FROM_EASTER = {"goodfriday": -2, "easter": 0, "eastermonday": 1}
_NO_DATE = ("am", "pm", "oclock", "h", "hour", "minute", "second")  # after a number


@dataclass(frozen=True)
class Day:
    first: date
    count: int = 1
    weekly: bool = False  # named only by its weekday, so it may as well be a week later
    doubt: str = ""  # the question to ask, if the words name no one day
    nth: int = 0  # named only by this place in its month, so it may be in any month
    yearly: bool = False  # named by a date with no year


def read_day(words: Words, today: date) -> Day | None:
    start = words.place
    for reader in (_named, _month_end, _by_weekday, _calendar_date, _numeric_date, _run_of_days):
        if day := reader(words, today):
            return day
        words.place = start
    return None


def _named(words: Words, today: date) -> Day | None:
    if name := words.take_from(_FROM_TODAY):
        return Day(today + timedelta(_FROM_TODAY[name]))
    words.take("this", "next")
    name, years = words.pop(), (today.year, today.year + 1)
    if name in _HOLIDAYS:
        dates = [date(year, *_HOLIDAYS[name]) for year in years]
    elif name in _FROM_EASTER:
        dates = [easter(year) + timedelta(_FROM_EASTER[name]) for year in years]
    elif name == "thanksgiving":
        dates = [date(year, 11, 1) + relativedelta(weekday=TH(4)) for year in years]
    else:
        return None
    return Day(next(each for each in dates if each >= today), yearly=name in _HOLIDAYS)


def _month_end(words: Words, today: date) -> Day | None:
    """As in "the last day of the month". A monthly repeat may have only "the last day" or "the end"."""
    if not (words.take("last") or (_is_monthly(words) and words.take("end"))):
        return None
    a_day = words.take("day")
    if words.ahead("of", "the", "month"):
        words.place += 3
    elif not (_is_monthly(words) and (words.ahead("of", "every") or (a_day and words.peek() != "of"))):
        return None
    return Day(today + relativedelta(day=LAST), nth=LAST)


def _is_monthly(words: Words) -> bool:
    return ("every", "month") in pairwise(words.row)


def _by_weekday(words: Words, today: date) -> Day | None:
    step = words.take_from(_STEPS)
    in_week = bool(step and words.take("week"))
    words.skip(*((",", "on", "the") if in_week else ()))
    if not (name := words.take_from(WEEKDAYS)):
        return None
    weekday, after_name = WEEKDAYS.index(name), words.place
    words.skip(",", "the", "on", "of")
    if dated := _calendar_date(words, today) or _numeric_date(words, today, start=after_name):
        if dated.doubt or dated.first.weekday() == weekday:
            return dated
        return replace(dated, doubt=f"Do you mean {name.title()} or {_spoken(dated.first)}?")
    words.place = after_name
    words.skip("of", "the")
    if words.peek() in _STEPS and words.peek(1) == "week":
        step, in_week = words.pop(), bool(words.pop())
    else:
        words.place = after_name
    if in_week or step == "next":
        return Day(today + timedelta(weekday - today.weekday() + 7 * _STEPS[step]))
    ahead = (weekday - today.weekday()) % 7
    if step == "last":
        return Day(today + timedelta(ahead - 7))
    return Day(today + timedelta(ahead or 7 * (step == "coming")), weekly=not step)


def _calendar_date(words: Words, today: date) -> Day | None:
    """As in "March 3rd", "3 March 2027" and "the 3rd"."""
    if month := words.take_from(MONTHS):
        words.take("the")
    nth = whole(words.pop(), 1, 31)
    ordinal = words.take("th")
    if nth == 20 and words.peek() == "second" and (month or {words.peek(1), words.peek(2)} & set(MONTHS)):
        nth, ordinal = 22, words.pop()  # "twenty second" is a length anywhere else
    if nth is None or (not ordinal and words.peek() in _NO_DATE):
        return None
    if ordinal and (_is_monthly(words) or words.ahead("day", "of", "the", "month")):
        words.take("day")
    # French, Spanish and German have no "th", as in "le 15 de chaque mois".
    plain = _is_monthly(words) and (words.peek(-2) in ("the", "on") or words.ahead("of", "every"))
    after_number = words.place
    words.skip("of", "the")
    if not month and not (month := words.take_from(MONTHS)):
        step = words.take("this", "next")
        if not (ordinal or plain):
            return None
        if not words.take("month"):
            words.place, step = after_number, ""
        months = [today + relativedelta(months=n) for n in ([_STEPS[step]] if step else range(3))]
        day = _first_ahead([(each.year, each.month, nth) for each in months], today)
        return day if step else replace(day, nth=nth)
    if words.peek(-1) != month:
        words.place = after_number
    if whole(words.peek(1), 2000, 2099):
        words.take(",", "of")
    year = int(words.pop()) if whole(words.peek(), 2000, 2099) else None
    return _on(year, MONTHS.index(month) + 1, nth, today)


def _numeric_date(words: Words, today: date, start: int | None = None) -> Day | None:
    """As in "25/12", "3.1.2027" and "2027-01-03"."""
    if start is not None:
        words.place = start
        words.skip(",", "the", "on")
    figure = words.pop()
    ordinal = words.take("th")  # the other three glossaries put this, and their day always comes first
    fields = [whole(field, 0, 2099) for field in figure.replace("-", "/").replace(".", "/").split("/")]
    values = [field for field in fields if field is not None]
    if len(values) != len(fields) or len(values) not in (2, 3):
        return None
    if "-" in figure:
        return _on(values[0], values[1], values[2], today)
    first, second, *years = values
    if not ordinal and not years and ("." in figure and first <= 24):
        return None  # "5.30" is a clock time
    if not ordinal and (words.peek() in _NO_DATE or {words.peek(), words.peek(1)} & {"a", "hour"}):
        return None  # "1/2 an hour"
    year = 2000 + years[0] % 100 if years else None
    day_first, month_first = _on(year, second, first, today), _on(year, first, second, today)
    if ordinal or "." in figure or month_first.doubt or day_first == month_first:
        return day_first
    if day_first.doubt:
        return month_first
    doubt = f"Do you mean {_spoken(month_first.first)} or {_spoken(day_first.first)}?"
    return replace(day_first, doubt=doubt)


def _run_of_days(words: Words, today: date) -> Day | None:
    """As in "this weekend", "next month" and "the rest of the day"."""
    if words.peek(-1) == "in" and (name := words.take_from(MONTHS)):
        return _month(date(today.year + (MONTHS.index(name) + 1 < today.month), MONTHS.index(name) + 1, 1))
    if whole_of := words.take("rest", "end") or words.peek(-2) + words.peek(-1) == "forthe":
        words.skip("of", "the", "my")
    step = words.take_from(_STEPS)
    unit, steps = words.pop(), _STEPS.get(step, 0)
    monday = today + timedelta(7 * steps - today.weekday())
    if unit == "weekend":
        return Day(monday + timedelta(5), 2)
    if not (whole_of or step):
        return None
    if unit == "day":
        return Day(today + timedelta(steps))
    if unit == "week":
        return Day(monday, 7)
    return _month(today + relativedelta(months=steps, day=1)) if unit == "month" else None


def _month(first: date) -> Day:
    return Day(first, monthrange(first.year, first.month)[1])


def _on(year: int | None, month: int, nth: int, today: date) -> Day:
    years = [year] if year else range(today.year, today.year + 9)  # far enough for a 29 February
    return replace(_first_ahead([(each, month, nth) for each in years], today), yearly=not year)


def _first_ahead(choices: list[tuple[int, int, int]], today: date) -> Day:
    """The first that is not over, or else the last that exists."""
    dates = [
        date(year, month, nth)
        for year, month, nth in choices
        if 1 <= month <= 12 and year >= 2000 and 1 <= nth <= monthrange(year, month)[1]
    ]
    if not dates:
        return Day(today, doubt="Which date do you mean?")
    return Day(next((each for each in dates if each >= today), dates[-1]))


def _spoken(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1].title()}"
