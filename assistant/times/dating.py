"""Finds the days that a sentence names, such as "last Friday", and turns them into dates.

It looks for English words only, since a time word of one language is often an ordinary word of another.
"""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from assistant.text.numerals import numbers
from assistant.times.days import MONTHS, Day
from assistant.times.moments import DAY
from assistant.times.said import read
from assistant.times.words import WEEKDAYS

_LONGEST = 6  # words of a phrase
_MOST_WORDS = 400  # of a text that are looked through
_MARKS = ".,;:!?\"“”()'’"
_UNITS = ("day", "days", "week", "weeks", "fortnight", "weekend", "month", "months", "year", "years")
_ANCHORS = {"yesterday", "today", "tomorrow", "tonight", "night", "morning", "afternoon", "evening"}
_ANCHORS |= {*WEEKDAYS, *_UNITS, *MONTHS, "tmrw", "tmr", "tommorow", "tomorow", "tommorrow"}
_EVERY_WEEK = ("mornings", "afternoons", "evenings", "nights")  # after a weekday
_OPENERS = {"the", "a", "in", "this", "last", "next"}
_JOINERS = {"on", "from", "of", "after", "before", "past", "coming", "couple", "ago"}
_LEADS = {"on", "for", "by", "from", "of", "to", "since", "until", "till"}  # a date needs no "on" after these


@dataclass(frozen=True)
class Named:
    """Some days, and the words of the text that name them."""

    start: int
    end: int
    first: date
    count: int
    open: bool  # the words alone do not say whether it is ahead or behind, as with "Friday"
    by_month: bool  # as with "9 March", which may well be every year

    @property
    def last(self) -> date:
        return self.first + timedelta(self.count - 1)


def days_in(text: str, today: date, *, behind: bool = False) -> list[Named]:
    """With `behind`, a bare "Friday" or "the 5th" is the latest one, and not the next."""
    row = [word.strip(_MARKS).lower() for word in text.split()[:_MOST_WORDS]]
    found: list[Named] = []
    at = 0
    while at < len(row):
        ends = range(min(at + _LONGEST, len(row)), at, -1)
        readings = (_named(row, at, end, today, behind) for end in ends)
        if named := next(filter(None, readings), None):
            found.append(named)
        at = named.end if named else at + 1
    return found


def dated(text: str, today: date, *, behind: bool | None = None, keep: bool = False) -> str:
    """The text with dates in place of its words for days or, with `keep`, after them.

    Where it is not known whether the text looks `behind`, a bare "Friday" is left as it is.
    """
    words = text.split()
    for named in reversed(days_in(text, today, behind=bool(behind))):
        if named.by_month or (named.open and behind is None):
            continue
        said = " ".join(words[named.start : named.end])
        bare = said.rstrip(_MARKS)
        led = named.start and words[named.start - 1].lower() in _LEADS
        lead = "" if led else "on " if named.count == 1 else "in "
        new = f"{bare} ({written(named)})" if keep else lead + written(named)
        words[named.start : named.end] = [new + said[len(bare) :]]
    return " ".join(words)


def written(named: Named) -> str:
    if named.count == 1:
        return in_full(named.first)
    if named.count <= 7:
        return f"the {'week' if named.count == 7 else 'weekend'} of {in_full(named.first).partition(' ')[2]}"
    return f"{named.first:%B %Y}" if named.count <= 31 else str(named.first.year)


def without_year(text: str, year: int) -> str:
    """As dates are said within that year."""
    row = text.split()
    for at in reversed(range(1, len(row))):
        after_a_date = {word.strip(_MARKS).lower() for word in row[max(at - 2, 0) : at]} & {*MONTHS}
        if after_a_date and row[at].rstrip(_MARKS) == str(year):
            row[at - 1 : at + 1] = [row[at - 1].rstrip(",") + row[at].removeprefix(str(year))]
    return " ".join(row)


def in_full(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B %Y}"


def _named(row: list[str], start: int, end: int, today: date, behind: bool) -> Named | None:
    words = row[start:end]
    ordinal = any(word[:-2].isdigit() and word[-2:] in ("st", "nd", "rd", "th") for word in words)
    known = all(word in _ANCHORS | _OPENERS | _JOINERS or numbers(word)[:1].isdigit() for word in words)
    if not known or words[0] in _JOINERS or words[-1] in _OPENERS | _JOINERS - {"ago"}:
        return None
    if not (_ANCHORS.intersection(words) or (ordinal and _ends_a_clause(row, start, end))):
        return None  # "the 3rd floor"
    if (words[-1] in _UNITS and words[0] == "the") or row[start - 1 : start + 1] == ["the", "last"]:
        return None  # "the last day of school"
    if _is_a_habit(row, start, end):
        return None
    if not (day := _looking_back(words, today) or _day(" ".join(words), today)):
        return None
    by_month, year = bool({*MONTHS} & {*words}), any(len(word) == 4 and word.isdigit() for word in words)
    open = (day.weekly or ordinal or by_month) and not year and "next" not in words
    if open and behind and day.first > today:
        back = 7 if day.weekly else 365 if by_month else 28
        day = _day(" ".join(words), today - timedelta(back - day.weekly)) or day
    return Named(start, end, day.first, day.count, open, by_month)


def _is_a_habit(row: list[str], start: int, end: int) -> bool:
    before, after = "".join(row[:start][-1:]), "".join(row[end : end + 1])
    around = " ".join(row[max(start - 3, 0) : end + 2])
    all_week = "monday to friday" in around and "from monday" not in around  # which may be a change of day
    return before in ("every", "each", "other") or after in _EVERY_WEEK or all_week


def _ends_a_clause(row: list[str], start: int, end: int) -> bool:
    return row[start] == "the" and row[end : end + 1] in ([], ["at"], ["and"], ["so"], ["but"], ["i"])


def _looking_back(words: list[str], today: date) -> Day | None:
    """The phrases that a reminder never needs."""
    if words[-3:] == ["day", "before", "yesterday"] and words[:-3] in ([], ["the"]):
        return Day(today - timedelta(2))
    if words in (["last", "year"], ["next", "year"]):
        return Day(date(today.year + (1 if words[0] == "next" else -1), 1, 1), 365)
    if words[:2] == ["this", "past"]:
        return _day(" ".join(["last", *words[2:]]), today)
    if words[-1] != "ago" or words[-2] not in _UNITS:
        return None
    if not (ahead := _day(" ".join(["in", *words[:-1]]), today)):
        return None
    then = today - (ahead.first - today)
    if words[-2].startswith("year"):
        return Day(date(2 * today.year - ahead.first.year, 1, 1), 365)
    return Day(then.replace(day=1), 28) if words[-2].startswith("month") else Day(then)


def _day(phrase: str, today: date) -> Day | None:
    said = read(phrase, today)
    if said.stray or said.cycle or said.clock or said.until or said.lasting or said.as_length or said.revised:
        return None
    seconds = said.shift if said.day else said.length if phrase.startswith("in ") else None
    if not (said.day or seconds) or (seconds or 0) % DAY or (said.day and said.day.doubt):
        return None
    if said.day and said.length:
        return None
    if said.day and phrase.split()[-1] in _UNITS and not phrase.startswith(("in ", "last", "next", "this")):
        return None  # "three years" is a length, and no date
    day = said.day or Day(today)
    return replace(day, first=day.first + timedelta(seconds=seconds or 0), weekly=day.weekly and not seconds)
