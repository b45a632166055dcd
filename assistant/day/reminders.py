"""Keeps reminders, timers, alarms and check-ins, puts them into words, and sounds them."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial

from assistant.initiative.commitment_kinds import Reminder
from assistant.initiative.commitments import Alarm, Kept
from assistant.initiative.mind import Mind
from assistant.initiative.urges import Urge
from assistant.text.wording import sharing, stems
from assistant.times.moments import DAY, later, when
from assistant.times.phrases import Schedule, exactly, following, repeats

_VALUE = 2.0  # above every threshold
# The rest are in seconds.
_PATIENCE, _LATE = 5.0, 60.0  # for a line of its own to end; before it says that it is late
_SOON = 1800.0  # a time nearer than this is read back as a wait
_NEARLY_DUE = 3 * 3600.0
_IN_MIND = 900.0  # for which "it" can mean the one that was just set, moved or sounded
_CHECK_INS = (  # one that repeats takes them in turn
    "Here's your {}. How is it going?",
    "It's time for your {}. Where have you got to?",
    "Your {}, as promised. Is anything in the way?",
)
_IN_MANY_SUBJECTS = stems("put take off one make go do call phone ring check back")


class Reminders:
    def __init__(self, mind: Mind) -> None:
        self._mind, self._commitments = mind, mind.commitments
        self.clear()

    def clear(self) -> None:
        # The last one that was set, moved, told of or sounded, and when.
        self._latest: tuple[Kept[Alarm], float] | None = None
        self._rang: tuple[Kept[Alarm], float] | None = None

    @property
    def waiting(self) -> list[Kept[Alarm]]:
        """In the order in which they were set."""
        return [each for each in self._commitments.of(Alarm) if not each.value.missed]

    @property
    def latest(self) -> Kept[Alarm] | None:
        """The one that "it" would mean, unless that is over."""
        kept = self._in_mind(self._latest)
        return next((each for each in self.waiting if kept and each.id == kept.id), None)

    @property
    def just_rang(self) -> Kept[Alarm] | None:
        return self._in_mind(self._rang)

    @property
    def snoozed(self) -> Kept[Alarm] | None:
        """What was made of the one that just rang, if it has been put off."""
        rang, latest = self.just_rang, self.latest
        return latest if rang and latest and latest.id != rang.id and latest.said == rang.said else None

    def speak_of(self, kept: Kept[Alarm]) -> None:
        self._latest = kept, self._mind.state.now

    def touched_on(self, said: str) -> list[Kept[Alarm]]:
        """Those whose subject shares a word with a turn, closest first."""
        return sharing(
            stems(said) - _IN_MANY_SUBJECTS, self.waiting, lambda each: each.value.reminder.subject
        )

    def add(self, reminder: Reminder, said: str, moment: str | None = None) -> Kept[Alarm]:
        assert reminder.at
        kept = self._commitments.add(Alarm(reminder, reminder.at), said, moment)
        self.speak_of(kept)
        return kept

    def change(self, kept: Kept[Alarm], reminder: Reminder, due: datetime | None = None) -> Alarm:
        """`due` is for the next time alone, and leaves the later ones as they are."""
        assert reminder.at
        self._commitments.change(kept, alarm := Alarm(reminder, due or reminder.at))
        self.speak_of(kept)
        return alarm

    def shown(self) -> list[dict[str, str]]:
        return [
            {
                "id": str(each.id),
                "text": title(each.value.reminder),
                "due": each.value.due.isoformat(),
                "repeats": repeats(schedule_of(each.value)),
            }
            for each in sorted(self.waiting, key=lambda each: each.value.due)
        ]

    def keep_timers_running(self, jump: float) -> None:
        """The clock has been moved by this many seconds, and a timer goes by the time that has passed."""
        for kept in self.waiting:
            if kept.value.reminder.kind == "timer":
                due = later(kept.value.due, jump)
                self._commitments.change(kept, Alarm(replace(kept.value.reminder, at=due), due))

    def urges(self) -> Iterator[Urge]:
        state, now = self._mind.state, self._mind.time
        for kept in self._commitments.of(Alarm):
            alarm = _caught_up(kept.value, now)
            if alarm.due.timestamp() > now.timestamp() or (alarm.missed and not state.present):
                continue
            line, due = _line(alarm), when(alarm.due, now)
            late = now.timestamp() - alarm.due.timestamp()
            if alarm.missed:
                line = f"{line} It went off at {due}, while you were away."
            elif late > _LATE:
                closed = ", when I wasn't open" * (late > state.now - state.audience_since)
                line = f"{line} Sorry it's late: it was due at {due}{closed}."
            yield Urge(
                "reminder",
                f"reminder {kept.id} {alarm.due}",
                "to remind you, as you asked",
                (f"it was due at {due}", f"you said “{kept.said}”" if kept.said else "you asked for it"),
                _VALUE,
                state.now + _LATE,
                line=line,
                cuts_in=not alarm.missed,
                asked_at=now.timestamp(),  # later than any request for quiet
                ignores_bars=not alarm.missed,
                overdue=late > _PATIENCE,
                moment=kept.moment,
                done=partial(self._sounded, kept),
            )

    def _sounded(self, kept: Kept[Alarm]) -> None:
        alarm = kept.value
        self._latest = self._rang = kept, self._mind.state.now
        if not alarm.missed and (again := following(schedule_of(alarm), self._mind.time)):
            self._commitments.change(kept, replace(alarm, due=again))
        else:
            self._commitments.remove(kept.id)
        if not self._mind.state.present:
            earlier = [each for each in self._commitments.of(Alarm) if each.value.missed]
            self._commitments.remove(*(each.id for each in earlier if each.value.reminder == alarm.reminder))
            self._commitments.add(replace(alarm, missed=True), kept.said, kept.moment)

    def _in_mind(self, event: tuple[Kept[Alarm], float] | None) -> Kept[Alarm] | None:
        return event[0] if event and self._mind.state.now - event[1] < _IN_MIND else None


def schedule_of(alarm: Alarm) -> Schedule:
    its = alarm.reminder
    return Schedule(its.at or alarm.due, its.every, its.days, its.until, its.month_day, its.month)


def due_from(alarm: Alarm, start: datetime) -> datetime | None:
    """When it first rings from then on, if ever."""
    return alarm.due if alarm.due >= start else following(schedule_of(alarm), later(start, -1))


def scheduled(reminder: Reminder, time: Schedule) -> Reminder:
    """With this schedule in place of all of its own."""
    return replace(reminder, **vars(time))


def name(reminder: Reminder) -> str:
    """It follows "your": "pasta timer", "reminder to call Mum"."""
    if reminder.kind == "timer":
        length = exactly(reminder.seconds).split() if reminder.seconds else []
        return f"{reminder.subject or ' '.join(word.removesuffix('s') for word in length)} timer".strip()
    return f"{reminder.kind.replace('_', '-')} {reminder.subject}".strip()


def title(reminder: Reminder) -> str:
    return name(reminder)[0].upper() + name(reminder)[1:]


def timing(alarm: Alarm, now: datetime) -> str:
    """When it is due, as it would be said now: "in 5 minutes", "every weekday, next at 9:00 am tomorrow"."""
    wait, reminder = round(alarm.due.timestamp() - now.timestamp()), alarm.reminder
    on_the_minute = not (alarm.due.second or alarm.due.microsecond)  # so it was probably set by the clock
    if reminder.kind == "timer" and wait <= DAY:
        first = f"in {exactly(max(wait, 1))}"
    elif wait <= _SOON and (not on_the_minute or wait % 60 == 0):
        first = f"in {exactly(max(wait, 1) if wait < 300 else 60 * round(wait / 60))}"
    else:
        first = f"at {when(alarm.due, now)}"
    end = f" until {when(reminder.until, now)}" if reminder.until else ""
    return f"{often}{end}, next {first}" if (often := repeats(schedule_of(alarm))) else first


def _caught_up(alarm: Alarm, now: datetime) -> Alarm:
    """A repeat that was missed gives way to the next once that is near, since two could mean two doses."""
    late = (now - alarm.due).total_seconds()
    again = following(schedule_of(alarm), later(now, -_LATE)) if late > _LATE and not alarm.missed else None
    near = again and (again - now).total_seconds() < min(late / 4, _NEARLY_DUE)
    return replace(alarm, due=again) if again and near else alarm


def _line(alarm: Alarm) -> str:
    reminder = alarm.reminder
    if reminder.kind == "check_in":
        earlier = round((alarm.due - schedule_of(alarm).at).total_seconds() / (reminder.every or DAY))
        return _CHECK_INS[earlier % len(_CHECK_INS)].format(name(reminder))
    return f"Your {name(reminder)} is up." if reminder.kind == "timer" else f"Here's your {name(reminder)}."
