"""Sets, lists, cancels and sounds reminders."""

from collections.abc import Iterator, Set
from dataclasses import replace
from datetime import datetime
from functools import partial

from assistant.memory.wording import sentences, stems
from assistant.mind.mind import Mind
from assistant.mind.requests import stored
from assistant.mind.standing import MOST, Alarm, Kept
from assistant.mind.urges import Urge, span
from assistant.times.lengths import DAY
from assistant.times.moments import when
from assistant.understanding import reminding
from assistant.understanding.intents import Reminder, Unremind

_VALUE = 2.0  # above every threshold
_LISTED = 5  # read aloud; the page has them all
_FITS = 0.35  # likeness of the words to a reminder's subject
# The rest are in seconds.
_PATIENCE, _LATE = 5.0, 60.0  # for a line of its own to end; before it says that it is late
_SOON = 1800.0  # a time nearer than this is read back as a wait
_SHORTEST_REPEAT = 60.0
_ANSWER_WITHIN = 120.0
_CHECK_INS = (  # one that repeats takes them in turn
    "Here's your {}. How is it going?",
    "It's time for your {}. Where have you got to?",
    "Your {}, as promised. Is anything in the way?",
)


class Reminders:
    def __init__(self, mind: Mind) -> None:
        self._mind, self._standing = mind, mind.standing
        self.unclear: tuple[Reminder, str, float] | None = None  # what it has asked the time of, and when

    def set(self, reminder: Reminder, said: str) -> str:
        now = self._mind.time
        if reminder.at is None:
            own = [each for each in sentences(said) if stems(reminder.subject) & stems(each)]
            self.unclear = reminder, " ".join(own) or said, self._mind.state.now
            return (
                "How long should the timer run?"
                if reminder.kind == "timer"
                else "At what time should I remind you?"
            )
        if len(self._waiting()) >= MOST:
            return f"I haven't set that, because I already have {MOST} reminders. Cancel some first."
        if 0 < reminder.every < _SHORTEST_REPEAT:
            return "I haven't set that, because I can't repeat more often than once a minute."
        kept = self._standing.add(Alarm(reminder, reminder.at), said)
        time = _time(kept.value, now)
        if reminder.kind == "timer":
            return stored(kept, f"Okay, your {_timer(reminder)} will go off {time}.")
        does = "check on you" if reminder.kind == "check_in" else "remind you"
        return stored(kept, " ".join(f"Okay, I'll {does} {reminder.subject} {time}.".split()))

    def answered(self, text: str) -> str:
        """Takes a turn that may give the time which was asked for."""
        if self.unclear and self._mind.state.now - self.unclear[2] < _ANSWER_WITHIN:
            reminder, said, _ = self.unclear
            if whole := reminding.answered(reminder, said, text, self._mind.time):
                self.unclear = None
                return self.set(whole, f"{said} {text}")
        return ""

    def cancel(self, which: Unremind, said: str) -> str:
        timers = stems(said) & stems("timer reminder") == stems("timer")
        chosen = waiting = [
            each for each in self._waiting() if not timers or each.value.reminder.kind == "timer"
        ]
        if not waiting:
            return f"You have no {'timers' if timers else 'reminders'} to cancel."
        if (about := stems(which.about) - stems("reminder timer alarm cancel one last")) and not which.every:
            fit = {each.id: self._fit(about, which.about, each) for each in waiting}
            chosen = [each for each in waiting if fit[each.id] == max(fit.values()) >= _FITS]
        elif not which.every:
            chosen = waiting[-1:]
        if not chosen or (len(chosen) > 1 and not which.every):
            return f"I'm not sure which you mean, so I've cancelled none. {self.listed()}"
        self._standing.remove(*(each.id for each in chosen))
        what = f"your {_name(chosen[0].value.reminder)}" if len(chosen) == 1 else f"all {len(chosen)}"
        return f"Okay, I've cancelled {what}."

    def listed(self) -> str:
        alarms = sorted((each.value for each in self._waiting()), key=lambda alarm: alarm.due)
        lines = [
            f"You have a {_name(each.reminder)} {_time(each, self._mind.time)}." for each in alarms[:_LISTED]
        ]
        return (
            " ".join(lines) + " The rest are on the page." * (len(alarms) > _LISTED)
            or "You have no reminders."
        )

    def shown(self) -> list[dict[str, str]]:
        return [
            {
                "id": str(each.id),
                "text": _name(each.value.reminder)[0].upper() + _name(each.value.reminder)[1:],
                "due": each.value.due.isoformat(),
                "repeats": reminding.repeats(each.value.reminder),
            }
            for each in sorted(self._waiting(), key=lambda each: each.value.due)
        ]

    def urges(self) -> Iterator[Urge]:
        state, now = self._mind.state, self._mind.time
        for kept in self._standing.of(Alarm):
            alarm = kept.value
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
                (f"it was due at {due}", f"you said “{kept.said}”"),
                _VALUE,
                state.now + _LATE,
                line=line,
                cuts_in=not alarm.missed,
                asked_at=now.timestamp(),  # later than any request for quiet
                insistent=not alarm.missed,
                overdue=late > _PATIENCE,
                moment=kept.moment,
                done=partial(self._sounded, kept),
            )

    def _sounded(self, kept: Kept[Alarm]) -> None:
        alarm = kept.value
        if not alarm.missed and (again := reminding.following(alarm.reminder, self._mind.time)):
            self._standing.change(kept, replace(alarm, due=again))
        else:
            self._standing.remove(kept.id)
        if not self._mind.state.present:
            earlier = [each for each in self._standing.of(Alarm) if each.value.missed]
            self._standing.remove(*(each.id for each in earlier if each.value.reminder == alarm.reminder))
            self._standing.add(replace(alarm, missed=True), kept.said, kept.moment)

    def _waiting(self) -> list[Kept[Alarm]]:
        return [each for each in self._standing.of(Alarm) if not each.value.missed]

    def _fit(self, about: Set[str], words: str, kept: Kept[Alarm]) -> float:
        known = f"{_name(kept.value.reminder)} {kept.said} {when(kept.value.due, self._mind.time)}"
        return len(about & stems(known)) or self._mind.meaning.likeness(words, kept.value.reminder.subject)


def _timer(reminder: Reminder) -> str:
    return f"{reminder.subject} timer".strip()


def _name(reminder: Reminder) -> str:
    if reminder.kind == "timer":
        return _timer(reminder)
    return f"{reminder.kind.replace('_', '-')} {reminder.subject}".strip()


def _line(alarm: Alarm) -> str:
    reminder = alarm.reminder
    if reminder.kind == "check_in":
        earlier = (
            round((alarm.due - reminder.at).total_seconds() / (reminder.every or DAY)) if reminder.at else 0
        )
        return _CHECK_INS[earlier % len(_CHECK_INS)].format(_name(reminder))
    return (
        f"Your {_timer(reminder)} is up." if reminder.kind == "timer" else f"Here's your {_name(reminder)}."
    )


def _time(alarm: Alarm, now: datetime) -> str:
    wait = alarm.due.timestamp() - now.timestamp()
    first = f"in {span(max(wait, 1))}" if wait <= _SOON else f"at {when(alarm.due, now)}"
    end = f" until {when(alarm.reminder.until, now)}" if alarm.reminder.until else ""
    return f"{repeats}{end}, next {first}" if (repeats := reminding.repeats(alarm.reminder)) else first
