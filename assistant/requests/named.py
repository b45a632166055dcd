"""Answers a question about one event or reminder, such as "what time is the vet thing"."""

from datetime import datetime, timedelta
from itertools import pairwise

from assistant.day import reminders
from assistant.day.calendars import DAYS_AHEAD
from assistant.day.diary import ANY_EVENT, Entry, overlaps
from assistant.initiative.commitments import Alarm, Kept
from assistant.requests.context import Context
from assistant.requests.counting_days import days_away
from assistant.requests.table import Did, done
from assistant.text.kin import who
from assistant.text.wording import folded, names, stems
from assistant.times import phrases
from assistant.times.dating import days_in
from assistant.times.moments import spoken, when
from perception.words import words

_ASKS_WHEN = {"when", "when's", "whens", "time's", "long", "long's", "longs", "longer"}
# These ask only after one of those, as in "what day". By themselves they are in "big day" and "next time".
_OF_TIME, _ASKS_WHICH = (
    {"time", "times", "day", "days", "date"},
    {"what", "which", "many", "much", "the", "more"},
)
_ASKS_WHERE = {"where", "where's", "wheres", "address"}
_ASKS_THE_END = {"long", "finish", "finishes", "end", "ends"}
_NO_NAME = stems("time long longer day date left today tomorrow tonight morning afternoon evening next thing")
_NO_NAME |= stems(
    "calendar diary schedule agenda plan week weekend meeting appointment everything free first last earliest"
)
REMINDERS = stems("reminder timer alarm")
_MOST_READ = 60  # words
_COUNTED_DOWN, _A_DAY = timedelta(hours=12), timedelta(hours=23)
_OF_TODAY = ("this ", "tonight")
_PLACES = ("first", "second", "third")
GREETINGS = ("morning", "afternoon", "evening")


def asks_of_an_event(said: str) -> bool:
    return _asks_when(said) and _asked(said).isdisjoint(REMINDERS)


def _asks_when(said: str) -> bool:
    """Whether they ask for the time of something that they name."""
    row = words(folded(said))[:_MOST_READ]
    which = any(first in _ASKS_WHICH and second in _OF_TIME for first, second in pairwise(row))
    return (which or not _ASKS_WHEN.isdisjoint(row)) and bool(_asked(said))


def subject(about: str) -> set[str]:
    """The words that tell one event or reminder from another."""
    timeless = (word for word in about.split() if not phrases.is_time(word))
    return _asked(" ".join(timeless)) - REMINDERS - ANY_EVENT


def the_one(context: Context, about: str) -> Did | None:
    """The event or the reminder that these words name, on the day that they asked about or else the next."""
    asked, now, seconds = subject(about), context.now, phrases.length(about)
    timers = [each for each in context.reminders.waiting if each.value.reminder.seconds == seconds]
    only_a_length = phrases.is_time(about.removeprefix("my ").removesuffix(" timer"))
    if only_a_length and len(timers) == 1 and not phrases.period(about, now):  # "are my ten minutes up"
        return _reminder(context, timers[0])
    for start, end in filter(None, (day_asked(context, ""), (now, now + timedelta(days=DAYS_AHEAD)))):
        entry, alarm = _entry(context, asked, max(start, now), end), _alarm(context, asked, start, end)
        entry = entry if entry and _names_it(asked, entry.title) else None
        alarm = alarm if alarm and _names_it(asked, alarm.value.reminder.subject) else None
        fits_better = alarm and entry and _fit(asked, alarm.value.reminder.subject) > _fit(asked, entry.title)
        if alarm and (not entry or fits_better or stems(about) & REMINDERS):
            return _reminder(context, alarm)
        if entry:
            return _event(context, entry)
    return None


def when_it_is(context: Context, exactly: bool = False) -> Did | None:
    """None unless they ask when or where something is, and it is in the diary or among the reminders.

    With `exactly`, one word in common will not do, since "my sister's birthday" is not "Lunch with sister".
    """
    row, now = words(folded(context.said))[:_MOST_READ], context.now
    if not (_asks_when(context.said) or _ASKS_WHERE & {*row}):
        return None
    start, end = day_asked(context, "") or (now, now + timedelta(days=DAYS_AHEAD))
    asked = _asked(context.said)
    entry = _entry(context, asked, max(start, now), end)
    in_passing = any(each.startswith(_OF_TODAY) for each in phrases.times_in(row))  # "I must know tonight"
    if not entry and ("or" in row or in_passing):  # "is that Thursday or Friday"
        entry = _entry(context, asked, now, now + timedelta(days=DAYS_AHEAD))
    if entry and exactly and not _names_it(asked, entry.title):
        return None
    if not (_asks_when(context.said) or (entry and entry.place)):
        return None
    if entry and not asked & REMINDERS:  # an event comes before a reminder about it
        return _event(context, entry)
    alarm = _alarm(context, asked, start, end)
    if not alarm or (exactly and 2 * _fit(asked, alarm.value.reminder.subject) <= len(asked)):
        return None
    return _reminder(context, alarm)


def _names_it(asked: set[str], title: str) -> bool:
    """Half of their words will do, unless those only say who will be there."""
    people = stems(" ".join([*names(title), *filter(who, title.split())]))
    return 2 * _fit(asked, title) > len(asked) or 2 * _fit(asked - people, title) >= len(asked)


def _alarm(context: Context, asked: set[str], start: datetime, end: datetime) -> Kept[Alarm] | None:
    due = [each for each in context.reminders.waiting if start <= each.value.due < end]
    fitting = [each for each in due if _fit(asked, each.value.reminder.subject)]
    return max(fitting, key=lambda each: _fit(asked, each.value.reminder.subject), default=None)


def _reminder(context: Context, kept: Kept[Alarm]) -> Did:
    context.reminders.speak_of(kept)
    line = f"Your {reminders.name(kept.value.reminder)} is due {reminders.timing(kept.value, context.now)}."
    return done(line.rstrip("."), line)


def closest(context: Context) -> Did | None:
    """For a question about a day or a time that the memory cannot answer: an event that they may mean."""
    now, timely = context.now, _asks_when(context.said) or day_asked(context, "")
    if not (entry := timely and _entry(context, _asked(context.said), now, now + timedelta(days=DAYS_AHEAD))):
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
    # A bare "first" or "second" is seldom a date.
    times = [each for each in (*phrases.times_in(row), *row) if each.removeprefix("the ") not in _PLACES]
    spans = filter(None, (phrases.period(each, now) for each in times))
    named = next((span for span in spans if span[1] > now and span[1] - span[0] >= _A_DAY), None)
    parts = (phrases.period(each, now) for each in phrases.times_in(row) if each.startswith(_OF_TODAY))
    named = named or next((span for span in parts if span and span[1] > now), None)
    given = None if day in GREETINGS and [day] == row[:1] else phrases.period(day, now)
    if given and named and given[1] <= named[0] and not days_in(day, now.date()):
        return named
    return given or named


def in_minutes(wait: timedelta) -> str:
    """To the nearest minute, and at least one."""
    return phrases.exactly(60 * max(round(wait.total_seconds() / 60), 1))


def _asked(said: str) -> set[str]:
    return stems(" ".join(said.split()[:_MOST_READ])) - _NO_NAME


def _entry(context: Context, asked: set[str], start: datetime, end: datetime) -> Entry | None:
    """The soonest of those that fit best."""
    entries = [each for each in context.diary.between(start, end) if _fit(asked, each.title)]
    return max(entries, key=lambda each: _fit(asked, each.title), default=None)


def _fit(asked: set[str], title: str) -> int:
    """How many of a title's words they used."""
    return len(asked & stems(title))


def _event(context: Context, entry: Entry) -> Did:
    now, asked = context.now, words(folded(context.said))[:_MOST_READ]
    line, wait = f"You have {entry.told(now, with_day=True)}.", entry.start - now
    if entry.place and (_ASKS_WHERE | {"which"}) & {*asked}:
        line += f" It's at “{entry.place}”."
    if "long" in asked and entry.timed and timedelta(0) < wait < _COUNTED_DOWN:
        line += f" That's in {in_minutes(wait)}."
    elif "days" in asked and (count := (entry.start.date() - now.date()).days) > 1:
        line += f" That's {days_away(count)}."
    if (
        _ASKS_THE_END & {*asked}
        and entry.timed
        and not (entry.plan or {"till", "until", "before"} & {*asked})
    ):
        line += f" It ends at {spoken(entry.end)}."
    # A plan is never among them, though its name may be a part of some title.
    clashes = [] if entry.plan else overlaps(context.diary.between(entry.start, entry.end))
    line = " ".join([line, *[each for each in clashes if entry.name in each][:1]])
    text = f"Coming up at {when(entry.start, now)}" if entry.timed else "Coming up"
    return Did("done", text, line, outside=not entry.plan)
