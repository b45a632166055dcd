"""Answers a question about when one event or reminder is, such as "what time is the vet thing"."""

from datetime import datetime, timedelta

from assistant.day import reminders
from assistant.day.calendars import DAYS_AHEAD
from assistant.day.diary import ANY_EVENT, Entry
from assistant.requests.context import Context
from assistant.requests.table import Did, done
from assistant.text.wording import folded, stems
from assistant.times import phrases
from assistant.times.dating import days_in
from assistant.times.moments import spoken, when
from perception.words import words

_ASKS_WHEN = {
    "when",
    "when's",
    "whens",
    "time",
    "time's",
    "times",
    "long",
    "long's",
    "longs",
    "longer",
    "day",
    "days",
    "date",
}
_ASKS_WHERE = {"where", "where's", "wheres", "address"}
_ASKS_THE_END = {"long", "finish", "finishes", "end", "ends"}
_ASKS_HOW_FAR = ("how many days", "how many more days", "how long till", "how long until")
_UNTIL = {"till", "til", "until", "to", "before"}
_NO_NAME = stems("time long longer day date left today tomorrow tonight morning afternoon evening next thing")
_REMINDERS = stems("reminder timer alarm")
_MOST_READ = 60  # words
_COUNTED_DOWN, _A_DAY = timedelta(hours=12), timedelta(hours=23)
_OF_TODAY = ("this ", "tonight")
GREETINGS = ("morning", "afternoon", "evening")


def asks_of_an_event(said: str) -> bool:
    return _asks_when(said) and _asked(said).isdisjoint(_REMINDERS)


def _asks_when(said: str) -> bool:
    """Whether they ask for the time of something that they name."""
    return not _ASKS_WHEN.isdisjoint(words(folded(said))[:_MOST_READ]) and bool(_asked(said))


def when_it_is(context: Context, exactly: bool = False) -> Did | None:
    """None unless they ask when or where something is, and it is in the diary or among the reminders.

    With `exactly`, one word in common will not do, since "my sister's birthday" is not "Lunch with sister".
    """
    row, now = words(folded(context.said))[:_MOST_READ], context.now
    if not (_asks_when(context.said) or _ASKS_WHERE & {*row}):
        return None
    start, end = day_asked(context, "") or (now, now + timedelta(days=DAYS_AHEAD))
    asked, entry = _asked(context.said), _entry(context, max(start, now), end)
    in_passing = any(each.startswith(_OF_TODAY) for each in phrases.times_in(row))  # "I must know tonight"
    if not entry and ("or" in row or in_passing):  # "is that Thursday or Friday"
        entry = _entry(context, now, now + timedelta(days=DAYS_AHEAD))
    alarms = [each.value for each in context.reminders.waiting if start <= each.value.due < end]
    # An event comes before a reminder about it, unless they ask for the reminder.
    if entry and exactly and 2 * _fit(asked, entry.title) <= len(asked):
        return None
    if not (_asks_when(context.said) or (entry and entry.place)):
        return None
    if entry and not asked & _REMINDERS:
        return _event(entry, now, row)
    alarm = max(alarms, key=lambda each: _fit(asked, each.reminder.subject), default=None)
    shared = _fit(asked, alarm.reminder.subject) if alarm else 0
    if not alarm or 2 * shared <= len(asked) * exactly:
        return None
    line = f"Your {reminders.name(alarm.reminder)} is due {reminders.timing(alarm, now)}."
    return done(line.rstrip("."), line)


def days_until(context: Context) -> Did | None:
    """For "how many days till March 18th", which a model miscounts."""
    said, today = folded(context.said), context.now.date()
    row = said.split()
    named = [each for each in days_in(said, today) if each.first > today and each.count == 1]
    ahead = [each.first for each in named if _UNTIL & {*row[max(each.start - 2, 0) : each.start + 1]}]
    if len(ahead) != 1 or not any(asks in said for asks in _ASKS_HOW_FAR):
        return None
    day, count = ahead[0], (ahead[0] - today).days
    return done("Counted the days", f"{day:%A} {day.day} {day:%B} is {_days_away(count)}.")


def _days_away(count: int) -> str:
    return "tomorrow" if count == 1 else f"{count} days away"


def closest(context: Context) -> Did | None:
    """For a question about a day or a time that the memory cannot answer: an event that they may mean."""
    now, timely = context.now, _asks_when(context.said) or day_asked(context, "")
    if not (entry := timely and _entry(context, now, now + timedelta(days=DAYS_AHEAD))):
        return None
    line = f"The closest I have is {entry.told(now, with_day=True)}."
    return Did("done", line, line, outside=not entry.plan)


def event(context: Context, called: str) -> bool:
    """Whether a calendar has something coming with these words in its title."""
    coming = context.diary.between(context.now, context.now + timedelta(days=DAYS_AHEAD))
    return any(not each.plan and set() < stems(called) - ANY_EVENT <= stems(each.title) for each in coming)


def day_asked(context: Context, day: str) -> tuple[datetime, datetime] | None:
    """The model's `day`, unless it left out the one that they named, or took a greeting for it."""
    row, now = words(folded(context.said))[:_MOST_READ], context.now
    spans = filter(None, (phrases.period(each, now) for each in (*phrases.times_in(row), *row)))
    named = next((span for span in spans if span[1] > now and span[1] - span[0] >= _A_DAY), None)
    parts = (phrases.period(each, now) for each in phrases.times_in(row) if each.startswith(_OF_TODAY))
    named = named or next((span for span in parts if span and span[1] > now), None)
    given = None if day in GREETINGS and [day] == row[:1] else phrases.period(day, now)
    if given and named and given[1] <= named[0] and not days_in(day, now.date()):
        return named
    return given or named


def _asked(said: str) -> set[str]:
    return stems(" ".join(said.split()[:_MOST_READ])) - _NO_NAME


def _entry(context: Context, start: datetime, end: datetime) -> Entry | None:
    """The soonest of those that fit best."""
    asked = _asked(context.said)
    entries = [each for each in context.diary.between(start, end) if _fit(asked, each.title)]
    return max(entries, key=lambda each: _fit(asked, each.title), default=None)


def _fit(asked: set[str], title: str) -> int:
    """How many of a title's words they used."""
    return len(asked & stems(title))


def _event(entry: Entry, now: datetime, asked: list[str]) -> Did:
    line, wait = f"You have {entry.told(now, with_day=True)}.", entry.start - now
    if entry.place and (_ASKS_WHERE | {"which"}) & {*asked}:
        line += f" It's at “{entry.place}”."
    if "long" in asked and entry.timed and timedelta(0) < wait < _COUNTED_DOWN:
        line += f" That's in {phrases.exactly(60 * max(round(wait.total_seconds() / 60), 1))}."
    elif "days" in asked and (count := (entry.start.date() - now.date()).days) > 1:
        line += f" That's {_days_away(count)}."
    if (
        _ASKS_THE_END & {*asked}
        and entry.timed
        and not (entry.plan or {"till", "until", "before"} & {*asked})
    ):
        line += f" It ends at {spoken(entry.end)}."
    text = f"Coming up at {when(entry.start, now)}" if entry.timed else "Coming up"
    return Did("done", text, line, outside=not entry.plan)
