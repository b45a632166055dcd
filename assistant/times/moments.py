"""Points in time, from typed or spoken English.

dateutil reads calendar dates. Clock times are read here, because the date parsers miss "at 3" and
"half past ten", and find dates in "I may sit in the sun".
"""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone

from dateutil import parser
from dateutil.relativedelta import relativedelta

from assistant.times.lengths import DAY, MILITARY, bare_minutes, lengths, plainly

WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?(?:ember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_WAKING = 7  # "Friday at 7" is in the morning, and "Friday at 6" in the evening
_PARTS = {  # the hours at which each begins and ends
    "": (9, 24), "morning": (9, 12), "first thing": (8, 10), "breakfast": (8, 9), "lunch": (12, 14),
    "afternoon": (14, 18), "after lunch": (14, 17), "after work": (18, 22), "dinner": (18, 21),
    "evening": (18, 22), "night": (20, 24), "end": (17, 24),
}  # fmt: skip

_CLOCK = re.compile(
    r"(?P<lead>(?:\b(?:at|by|until|till?|before|after|around|from|for|to)|@) (?:about |around |like )?)??"
    r"(?<![\w:.$£€/])(?:(?:a )?(?P<offset>half|quarter|[12]?[05]|\d\d?(?= min))(?: min(?:ute)?s?)? "
    r"(?P<way>past|after|to) |(?P<half>half ))?(?:(?P<noon>(?:12 )?(?:noon|midday|midnight))"
    rf"|(?P<military>(?={MILITARY}))?(?P<hour>2[0-3]|[01]?\d)(?:(?P<mark>[:. h-]?)(?P<minute>[0-5]\d))?"
    r"(?(military)(?: ?h(?:ou)?rs|h)?|(?<!h\d\d))"
    r"(?: ?(?P<meridiem>[ap])(?:\. ?m\b\.?| ?m\b)|(?P<oclock> ?o'? ?clock|[ -]?ish))?)(?![\w%/]|[.,:]\d)"
    rf"(?! (?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week|month|year|time|percent|dollar"
    rf"|pound|euro|degree|mile|people|point|thing|of|{MONTH})s?\b)"
)
_DATE = re.compile(
    rf"\b(?:on |by |(?P<past>last ))?(?:(?:{WEEKDAY},? )?(?P<date>\d{{4}}-\d\d-\d\d"
    rf"|(?:(?:the )?(?<!at )(?<![:.])\d\d?(?:st|nd|rd|th)? (?:of )?{MONTH}"
    rf"|{MONTH} (?:the )?\d\d?(?:st|nd|rd|th)?(?![:.]\d| ?[ap]m))(?:,? 20\d\d)?)"
    r"|the (?P<nth>\d\d?)(?:st|nd|rd|th)(?= (?:at|in|and|so|but|to|i|is|for|of (?:this|the) month)\b|(?! \w))"
    r"|(?:(?:this )?(?P<next>next (?:week,? (?:on )?)?|a week (?:on|from) )"
    r"|this (?:coming )?|the (?=weekend))?"
    rf"(?P<weekday>{WEEKDAY}|(?<=on )(?:mon|tue|wed|thu|fri|sat|sun)|tues|thurs|weekend)"
    r"(?P<week> next week)?|(?P<after>(?:the )?day after )?(?P<tomorrow>tomm?orr?ow|tmrw?)"
    r"|(?:later )?today|(?P<gone>yesterday)|next (?P<period>week|month)|in (?P<months>a"
    r"|\d\d?) months?)\b(?:'s)?"
)
_PART = re.compile(
    r"\b(?:(?:later )?(?:this |in the |at |to(?=night))|(?<=day )|(?<=row )"
    r"|(?<=until )|(?<=till )|(?<=til )|(?=first thing|after (?:lunch|work)|lunch ?time))(?:early |late )?"
    rf"(?P<part>{'|'.join(part for part in _PARTS if part not in ('', 'end'))})(?: ?time)?\b(?:'s)?"
    r"|\b(?:(?:at|by|before) )?(?:the )?(?:end of (?:the |my )?(?:work(?:ing)? ?)?day|eod"
    r"|close of business)\b"
    r"(?!,? (?:it|i|we|you|they|that|s?he)\b)"  # "at the end of the day it's a job" names no time
)

_EARLY = re.compile(r"\b(?:wake|waking|get(?:ting)? up|alarm|breakfast)\b")
_LATE = re.compile(r"\b(?:dinner|supper|drinks|party|pub|gig|concert|date|film|movie|bed)\b")


@dataclass(frozen=True)
class Moment:
    time: datetime  # never in the past; without a clock time, the start of the day or its part
    exact: bool  # a clock time or a delay was given
    end: datetime  # of the day or its part; `time` if exact
    spans: tuple[tuple[int, int], ...]  # in the text, in order: "*tomorrow* I fly *at 3*" has two
    dated: bool = True  # False if the day was not said

    def without(self, text: str) -> str:
        """The text that this was read from, less the words that say when."""
        for start, end in reversed(self.spans):
            text = f"{text[:start].rstrip()} {text[end:].lstrip()}"
        return re.sub(r" (?=[,.!?])", "", text).strip(" ,")


def moment(text: str, now: datetime, *, waking: bool = False) -> Moment | None:
    """The time to come that the text names. With `waking`, a bare "at 3" is never in the small hours."""
    plain, places = plainly(text)
    day_said, part_said = _DATE.search(plain), _PART.search(plain)
    clock = next(filter(_is_clock, _CLOCK.finditer(plain)), None)
    found = [match.span() for match in (day_said, part_said, clock) if match]
    day = _day(day_said, now.date()) if day_said else now.date()
    dated = bool(day_said or (part_said and re.search("this|tonight", part_said[0])))

    def read(start: datetime, end: datetime | None = None) -> Moment:
        spans: list[tuple[int, int]] = []
        for left, right in sorted(found):
            if spans and places[left] <= spans[-1][1] + 1:
                spans[-1] = spans[-1][0], max(spans[-1][1], places[right])
            else:
                spans.append((places[left], places[right]))
        return Moment(start, end is None, end or start, tuple(spans), dated)

    for seconds, left, right in lengths(plain):
        lead = re.search(r"\b(?:in|after) (?:about |around |like |just |another )?$", plain[:left])
        tail = re.match(r"'? (?:from now|time)\b|'s time\b", plain[right:])
        if lead or (tail and "now" in tail[0]):
            span = lead.start() if lead else left, right + (tail.end() if tail else 0)
            if seconds % DAY or re.search(r"\dh| h", plain[left:right]):
                found, dated = [span], True
                return read(later(now, seconds))
            day, dated = now.date() + timedelta(seconds=seconds), True
            found.append(span)
            break
    if not found and (bare := bare_minutes("in", plain)):
        found, dated = [bare.span()], True
        return read(later(now, 60 * int(bare[1])))
    if not found or day is None:
        return None
    part = (part_said["part"] or "end") if part_said else ""
    days = [day] if dated else [day, day + timedelta(1)]
    if day_said and day_said["weekday"]:
        days.append(day + timedelta(7))  # "Friday at 9", said on Friday at noon
    if clock:
        choices = _hours(clock, part)
        if len(choices) > 1 and (day > now.date() or len(days) > 1 + (not dated)):
            late = _LATE.search(plain) or (int(clock["hour"]) % 12 < _WAKING and not _EARLY.search(plain))
            choices = [choices[bool(late)]]
        elif len(choices) > 1 and waking and (choices[0] < _WAKING or _LATE.search(plain)):
            choices = choices[1:]
        starts = sorted((wall(d, hours, now) for d in days for hours in choices), key=datetime.timestamp)
        return next((read(start) for start in starts if start.timestamp() > now.timestamp()), None)
    first, last = _PARTS[part]
    if day_said and day_said["period"]:
        last += 24 * (4 if day_said["period"] == "week" else 27)
    elif day_said and day_said["weekday"] == "weekend" and day.weekday() == 5:
        last += 24
    elif day_said and day_said["weekday"] and day == now.date() and not part and "this" not in day_said[0]:
        days = days[1:]  # on a Friday, today is not called "Friday"
    ahead = [d for d in days if wall(d, last, now) > now]
    return read(max(now, wall(ahead[0], first, now)), wall(ahead[0], last, now)) if ahead else None


def _is_clock(match: re.Match[str]) -> bool:
    """Whether this number is a time of day, as that in "look at 3 flats" or "for 20" is not."""
    before, after = match.string[: match.start()], match.string[match.end() :]
    lead = (match["lead"] or " ").split(" ")[0]
    if match["noon"] or match["meridiem"] or match["oclock"] or match["mark"] == ":" or match["half"]:
        return True
    if match["military"] is not None:
        return True
    if match["way"]:  # but not "from 10 to 6" or "5 to 10 pages"
        rising = match["offset"].isdigit() and int(match["offset"]) <= int(match["hour"] or 0)
        return match["way"] != "to" or (lead != "from" and (lead != "" or not rising))
    if re.search(r"\b(?:look\w*|good|bad|aged?|priced|valued) $", before) or re.search(
        r"^ and a half", after
    ):
        return False
    if match["minute"] and not match["mark"] and (lead != "at" or match[0].startswith("at 20")):
        return False
    if lead == "to":
        return bool(
            re.search(r"\b(?:mov|push|chang|reschedul|postpon|delay|forward|bump|shift|switch)", before)
        )
    if lead in ("", "for"):
        beside = re.match(
            rf" (?:tomorrow|tonight|today|this|in the (?:mor|aft|eve)|(?:on )?{WEEKDAY})", after
        )
        booked = lead and re.search(
            r"\b(?:booked|set|scheduled|alarm|reminder|planned|rescheduled) $", before
        )
        ends = match["minute"] or re.match(
            r" ?$|[,.!?]| (?:to|about|that|please|sharp|remind)\b(?! \d)", after
        )
        dated = re.search(r"(?:day|tomorrow|tonight|morning|afternoon|evening),? $", before)
        return bool(beside or booked or (ends and dated and (match["minute"] or not lead)))
    return match["hour"] != "1" or not re.match(r" (?:another|stage|go|end|side|place)\b", after)


def _hours(clock: re.Match[str], part: str) -> list[float]:
    """The hours after midnight that a clock time may mean."""
    offset = {"half": "30", "quarter": "15"}.get(clock["offset"], clock["offset"] or "0")
    minutes = int(clock["minute"] or 0) + (30 if clock["half"] else 0)
    minutes += -int(offset) if clock["way"] == "to" else int(offset)
    if clock["noon"]:
        return [(24 if "night" in clock["noon"] else 12) + minutes / 60]
    hour = int(clock["hour"])
    early = hour % 12 + minutes / 60
    if hour > 12 or clock["military"] is not None or (clock["hour"][0] == "0" and not clock["meridiem"]):
        return [hour + minutes / 60]
    if part == "night" and hour % 12 < 5 and clock["meridiem"] != "p":
        return [early + 24]
    if clock["meridiem"]:
        return [early + 12 * (clock["meridiem"] == "p")]
    if part and part != "lunch":
        return [early + 12 * (_PARTS[part][0] >= 12)]
    return [early, early + 12]


def _day(said: re.Match[str], today: date) -> date | None:
    if said["past"] or said["gone"]:
        return None
    if said["nth"]:
        months = (today + relativedelta(months=n, day=int(said["nth"])) for n in range(3))
        return next((day for day in months if day >= today and day.day == int(said["nth"])), None)
    if said["date"]:
        for year in range(today.year, today.year + 5):  # far enough for a 29 February
            try:
                day = parser.parse(said["date"].replace("the ", ""), default=datetime(year, 1, 1)).date()
            except ValueError:
                continue
            if day >= today:
                return day
        return None
    monday = today + timedelta(7 - today.weekday())
    if said["weekday"]:
        weekday = "montuewedthufrisatsun".index(said["weekday"].replace("weekend", "sat")[:3]) // 3
        if said["week"] or (said["next"] or "").startswith("next"):
            return monday + timedelta(weekday)
        if said["weekday"] == "weekend" and today.weekday() == 6:
            return today
        return today + timedelta((weekday - today.weekday()) % 7 + (7 if said["next"] else 0))
    if said["months"]:
        return today + relativedelta(months=int(said["months"].replace("a", "1")))
    if said["period"]:
        return monday if said["period"] == "week" else today + relativedelta(months=1, day=1)
    return today + timedelta(bool(said["tomorrow"]) + bool(said["after"]))


def wall(day: date, hours: float, now: datetime) -> datetime:
    """The time at which the clock on the wall shows this."""
    naive = datetime.combine(day, time()) + timedelta(minutes=round(hours * 60))
    if _is_local(now):
        return naive.astimezone()
    return later(naive.replace(tzinfo=now.tzinfo, fold=now.fold if day == now.date() else 0), 0)


def later(now: datetime, seconds: float) -> datetime:
    """The time when this many seconds have passed, whatever the clocks do meanwhile."""
    return (now.astimezone(UTC) + timedelta(seconds=seconds)).astimezone(
        None if _is_local(now) else now.tzinfo
    )


def _is_local(now: datetime) -> bool:
    """Whether this came from `astimezone()`, whose fixed offset knows nothing of the next clock change."""
    here = now.astimezone()
    return isinstance(now.tzinfo, timezone) and (now.tzname(), now.utcoffset()) == (
        here.tzname(),
        here.utcoffset(),
    )


def spoken(time: datetime) -> str:
    return f"{time.hour % 12 or 12}:{time:%M} {'am' if time.hour < 12 else 'pm'}"


def when(time: datetime, now: datetime | None) -> str:
    """As it would be said at `now`."""
    days = (time.date() - now.date()).days if now else 2
    day = {-1: " yesterday", 0: "", 1: " tomorrow"}.get(days, f" on {time:%A}")
    date = f" {time.day} {time:%B}" if abs(days) > 6 else ""
    return f"{spoken(time)}{day}{date}"
