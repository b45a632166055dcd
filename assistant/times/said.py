"""Sorts the words of a phrase into what they say: a clock time, a day, a length, a repeat, and the rest."""

from dataclasses import dataclass, field, replace
from datetime import date, tzinfo

from dateutil.relativedelta import relativedelta

from assistant.times.amounts import LONGEST, UNITS, read_count, read_length
from assistant.times.clocks import PARTS, Clock, read_clock
from assistant.times.cycles import GROUPS, Cycle, read_cycle, read_weekdays
from assistant.times.days import Day, read_day
from assistant.times.moments import DAY
from assistant.times.words import LANGUAGES, Words, in_english
from assistant.times.zones import read_zone

_LITTLE = {
    "at",
    "on",
    "in",
    "for",
    "by",
    "from",
    "the",
    "of",
    "a",
    "this",
    "rest",
    "time",
    ",",
    "later",
    "now",
}
_BEFORE_CLOCK = ("at", "until", "from", "by", "before", "after", "to")
_BEFORE_LENGTH = ("in", "after", "for", "by", "of", "next", "another")
_MOST_MINUTES = 180  # a bare "630" is half past six


@dataclass
class Said:
    clock: Clock | None = None
    same_time: bool = False  # "this time tomorrow"
    part: str = ""
    day: Day | None = None
    # A repeat by date may have two days, of which `day` is the one said last.
    falls_on: Day | None = field(default=None, compare=False)  # "on the 15th"
    starts: Day | None = field(default=None, compare=False)  # "starting in March"
    zone: tzinfo | None = None
    unknown_zone: bool = False
    to_the_end: bool = False  # "the end of the week"
    length: float | None = None  # seconds, as are the next three
    lasting: float | None = None  # "for two hours"
    shift: float | None = None  # "ten minutes before"
    as_length: float | None = None  # what "20" or "1h30" is, if it is not the time of day
    lead: str = ""  # the word before the length, or before such a number
    cycle: Cycle | None = None
    until: "Said | None" = None
    stray: list[str] = field(default_factory=list)  # words that were not understood
    revised: bool = False  # something was said twice, or taken back
    found: int = 0  # how many things were understood, apart from bare numbers

    @property
    def by_date(self) -> bool:
        """Whether it repeats monthly or yearly."""
        return bool(self.cycle and self.cycle.unit)


def read(text: str, today: date, *, moving: bool = False) -> Said:
    """The reading in whichever language leaves the fewest words over."""
    readings = []
    for language in LANGUAGES:
        row = in_english(text, language)
        if moving and row[:1] == ["from"] and "to" in row:  # "from Friday to Monday" means Monday
            row = row[row.index("to") + 1 :]
        readings.append(_Reader(Words(row), today).read())
        if not readings[-1].stray:
            break
    return min(readings, key=lambda said: len(said.stray))


class _Reader:
    """A later word replaces an earlier of its kind: it is a correction, or the answer to a question."""

    def __init__(self, words: Words, today: date) -> None:
        self.words, self.today = words, today
        self.said = self.whole = Said()  # `said` moves on to `whole.until` after "until"
        self.correcting = False
        self.shifting = ""  # the way of a shift, if that came before its length

    def read(self) -> Said:
        words, whole = self.words, self.whole
        readers = (self._zone, self._cycle, self._day, self._part, self._time)
        while words.peek():
            if any(reader() for reader in readers):
                self.correcting = False
                continue
            word = words.pop()
            if word == "correction":
                whole.revised = self.correcting = True
            elif word == "until" and whole.until is None:
                self.said = whole.until = Said()
            elif word == "from":
                self.said = whole
            elif word not in _LITTLE and not self._leads(word):
                whole.stray.append(word)
                if not whole.found:  # the number in "5 eggs" counts something else
                    whole.as_length = None
                whole.unknown_zone |= words.peek() == "time"
        if self.correcting:  # "at 5, no"
            whole.stray.append("correction")
        return whole

    def _leads(self, word: str) -> bool:
        """Whether this is harmless here: "to" is in "to 5pm", but not in "3pm to 5pm"."""
        said = self.said
        if word == "to":
            return self.correcting or not (said.clock or said.day or said.as_length)
        if word == "back" or (word == "before" and self.words.peek() == "by"):  # "earlier by an hour"
            self.shifting = word
            return not said.clock
        return word in ("before", "after") and not said.clock and self.words.peek()[:1].isdecimal()

    def _note(self, *, again: object = None) -> bool:
        self.whole.found += 1
        self.whole.revised |= bool(again)
        return True

    def _zone(self) -> bool:
        if not (self.said.clock or self.said.part or "time" in self.words.row[self.words.place :][:4]):
            return False
        if not (zone := read_zone(self.words)):
            return False
        self.said.zone = zone
        return True

    def _cycle(self) -> bool:
        words, said, old = self.words, self.whole, self.whole.cycle
        if old and old.days and words.peek() == "except":
            words.pop()
            if not (unwanted := read_weekdays(words)):
                said.stray.append("except")
            said.cycle = Cycle(days=tuple(day for day in old.days if day not in unwanted))
            return True
        lost_its_day = words.peek(-1) == "of" and not said.day  # "the last working day of every month"
        if not (cycle := read_cycle(words, self.today)):
            return False
        if cycle.unit and lost_its_day:
            cycle = Cycle()
        if old and not self.correcting:
            at_a_part = words.peek() in PARTS
            if old.unit or cycle.unit:  # "monthly, mornings" can be kept, but not "monthly on Mondays"
                cycle = old if cycle == old or (cycle.days == GROUPS["day"] and at_a_part) else Cycle()
            elif old.days and (cycle.days == GROUPS["day"] or cycle.every == 7 * DAY):  # "weekday mornings"
                cycle = old
            elif (old.days and not cycle.days) or (old.every not in (0, 7 * DAY) and cycle.days):
                cycle = Cycle()  # "every hour on weekdays"
        said.cycle, self.said = cycle, said
        return self._note()

    def _day(self) -> bool:
        words, said = self.words, self.said
        to_the_end = words.peek() == "end"
        starts = "from" in (words.peek(-1), words.peek(-2)) or words.peek(-3) + words.peek(-2) == "fromon"
        if not (day := read_day(words, self.today) or self._months_ahead()):
            return False
        if said.length and said.length % DAY:
            said.length, self.whole.revised = None, True
        elif said.length and not self.correcting and day.weekly and said.lead == "in":
            monday = self.today + relativedelta(seconds=int(said.length), days=-self.today.weekday())
            day, said.length = (
                Day(monday + relativedelta(days=day.first.weekday())),
                None,
            )  # "in 2 weeks on Friday"
        elif said.length:
            said.shift, said.length = None if self.correcting else said.length, None  # "a week on Friday"
        earlier, said.day, said.to_the_end = said.day, day, to_the_end
        said.falls_on, said.starts = (said.falls_on, day) if starts else (day, said.starts)
        both = said.by_date and said.falls_on and said.starts
        return self._note(again=earlier and earlier.first != day.first and not both)

    def _months_ahead(self) -> Day | None:
        words, start = self.words, self.words.place
        count = read_count(words)
        if count and count.is_integer() and count <= 120 and (unit := words.take("month", "year")):
            return Day(self.today + relativedelta(months=int(count) * (12 if unit == "year" else 1)))
        words.place = start
        return None

    def _part(self) -> bool:
        words, said = self.words, self.said
        if words.take("sametime"):
            said.same_time = True
            return self._note()
        if words.peek() not in PARTS:
            return False
        if words.peek(-1) == "this" and not said.day:
            said.day = Day(self.today)
        if said.length and said.length % DAY and not self.correcting:  # "10 minutes after lunch"
            self.whole.stray.append(words.peek())
        if not (said.part == "firstthing" and words.peek() == "morning"):
            said.part = words.peek()
        words.pop()
        return self._note()

    def _time(self) -> bool:
        """A clock time or a length. The two are read together, since so many words could be either."""
        words, start = self.words, self.words.place
        lead = words.take("another") or (words.take("next") if words.peek(-1) != "every" else "")
        implied = bool(lead)
        lead = lead or (words.peek(-1) if words.peek(-1) in (*_BEFORE_CLOCK, *_BEFORE_LENGTH) else "")
        begins = words.place
        seconds = read_length(words, implied=implied)
        after_length, words.place = words.place, begins
        clock = (
            None if implied else read_clock(words, led=lead in _BEFORE_CLOCK and lead not in _BEFORE_LENGTH)
        )
        after_clock, words.place = words.place, begins
        if seconds and (
            after_length > after_clock or (after_length == after_clock and lead in _BEFORE_LENGTH)
        ):
            words.place = after_length
            return self._length(seconds, lead, "more" in words.row[begins:after_length])
        count = None if words.peek() in ("a", "half", "quarter", "few", "couple") else read_count(words)
        if count and words.place >= after_clock and words.peek() not in UNITS and 60 * count <= LONGEST:
            return self._number(count, clock if words.place == after_clock else None, lead)
        words.place = after_clock if clock else start
        return bool(clock and self._clock(clock, lead, seconds if after_length == after_clock else None))

    def _number(self, count: float, clock: Clock | None, lead: str) -> bool:
        said, figure = self.said, self.words.peek(-1)
        earlier = said.length or said.lasting
        if self.correcting and earlier and lead != "at":  # "in 2 hours, no, 3"
            unit = next((unit for unit in (DAY, 3600, 60) if not earlier % unit), 1 if earlier < 60 else 60)
            return self._length(count * unit, said.lead, more=False)
        if lead in ("in", "next", "another") or self.shifting or self.words.peek() in ("more", "later"):
            return self._length(60 * count, lead, more=False)
        if clock and (lead in _BEFORE_CLOCK or figure[0] == "0" or len(figure) > 3 or count > _MOST_MINUTES):
            return self._clock(clock, lead, None)
        if lead in ("at", "until") or earlier or (said.as_length and not self.correcting):
            self.whole.stray.append(figure)
        else:
            self._clock(clock, lead, 60 * count)
            self.whole.found -= 1
        return True

    def _clock(self, clock: Clock | None, lead: str, as_length: float | None) -> bool:
        words, said, earlier = self.words, self.said, self.said.clock
        if earlier and not self.correcting and "," in words.row[max(0, words.place - 4) : words.place]:
            self.whole.stray.append(",")  # "at 9, 1pm" is a list
        if clock and earlier and self.correcting:
            if clock.hour is None:  # "at 5, no, half past"
                clock = replace(earlier, minutes=clock.minutes)
            elif earlier.certain and not clock.certain:  # "at 7pm, no, 8"
                hour = min(
                    (clock.hour % 12, clock.hour % 12 + 12), key=lambda h: abs(h - (earlier.hour or 0))
                )
                clock = Clock(hour, clock.minutes, certain=True)
        replaced = said.length and said.length % DAY and as_length is None
        if replaced:
            said.length = None
        said.clock = clock
        said.as_length = None if lead in ("at", "until") or earlier else as_length
        said.lead = lead if said.as_length else said.lead
        if clock is None and said.as_length is None:
            self.whole.stray.append(words.peek(-1))
        return self._note(again=earlier or replaced)

    def _length(self, seconds: float, lead: str, more: bool) -> bool:
        words, said = self.words, self.said
        way = words.take("before", "after", "later", "back", "more", "hence", "less") or self.shifting
        if words.peek() == "from" and not seconds % DAY:  # "a week from Friday"
            way = words.pop()
        said.lead = "more" if more or way == "more" or lead == "another" else "in" if way == "hence" else lead
        if way in ("before", "less", "after", "later", "back", "from") or lead == "by":
            said.shift = -seconds if way in ("before", "less") else seconds
        elif lead in ("for", "next") or (self.correcting and said.lasting):
            self.whole.lasting, self.whole.lead = seconds, said.lead
        else:
            return self._delay(seconds)
        return self._note()

    def _delay(self, seconds: float) -> bool:
        said = self.said
        earlier = said.length or (seconds % DAY and (said.clock or said.part or said.day))
        if said.day and not seconds % DAY and said.lead == "in" and not self.correcting:
            said.shift = seconds  # "Freitag in einer Woche"
            return self._note()
        if seconds % DAY:
            if said.clock and not self.correcting and said.lead != "in" and not said.as_length:
                self.whole.stray.append("length")  # "at 5 ten minutes" lacks a "before" or "after"
            said.clock, said.part = None, ""
        said.length, said.as_length, said.day = seconds, None, None
        return self._note(again=earlier)
