"""Says what is coming: the day ahead, once a day, and each event shortly before it."""

from collections.abc import Iterator
from datetime import timedelta
from functools import partial

from assistant.day.diary import Diary, Entry, merged
from assistant.day.lists import Lists
from assistant.day.tasks import of_today
from assistant.initiative.commitment_kinds import ListItem
from assistant.initiative.commitments import Kept
from assistant.initiative.mind import Mind
from assistant.initiative.plans import Plan
from assistant.initiative.urges import Urge
from assistant.text.person import yours
from assistant.text.wording import joined, stems
from assistant.times.moments import spoken

_BEFORE_A_MEETING, _BEFORE_A_PLAN = timedelta(minutes=10), timedelta(minutes=30)
_STILL_IN_MIND = timedelta(minutes=30)  # after they have spoken of a plan, they need no telling
_DAY_BEGINS = 5  # o'clock
_AFTER_ARRIVING = 600.0  # seconds
_NAMED = 3  # events, and as many things to do, in a greeting
_MOST_WARNED = 50
_LEAD_UP = 5  # words before a plan's name
_MORE_TO_IT = 5  # telling words besides its name, from which they said more of a plan than when it is
_A_KIND_WORD = "It has not begun yet. Add a few kind words, with no question and no new details."
_THEIR_WORDS = "It has not begun yet. In one short sentence, tell them what they said they must bring or do."


class HeadsUp:
    """What it has told is kept among the preferences as times, so that a restart repeats nothing."""

    def __init__(self, mind: Mind, diary: Diary, lists: Lists) -> None:
        self._mind, self._diary, self._lists = mind, diary, lists
        self._state, self._preferences = mind.state, mind.preferences

    def tick(self) -> None:
        """A day that begins with nothing to tell has had its greeting."""
        if self._greets and not (self._diary.troubles or any(self._ahead())):
            self._briefed([])

    def urges(self) -> Iterator[Urge]:
        yield from self._day_ahead()
        now = self._mind.time
        coming = [each for each in self._diary.soon(now + _BEFORE_A_PLAN) if self._needs_telling(each)]
        if coming:
            yield self._warning([each for each in coming if each.start == coming[0].start])

    @property
    def _arrived(self) -> float:
        return max(self._state.present_since, self._state.heard_at)

    @property
    def _greets(self) -> bool:
        state, now = self._state, self._mind.time
        new_day = self._preferences.briefed_on != now.date() and now.hour >= _DAY_BEGINS
        return (
            new_day and self._diary.ready and state.present and state.now - self._arrived <= _AFTER_ARRIVING
        )

    def _ahead(self) -> tuple[list[Entry], list[Kept[ListItem]]]:
        """The events and the tasks that they have not heard of today."""
        now = self._mind.time
        midnight = now.replace(hour=0, minute=0).timestamp()
        entries = [e for e in self._diary.rest_of_today() if not e.plan or e.plan.at < midnight]
        entries = [each for each in entries if _warned_at(each) not in self._preferences.warned]
        left = (each for each in of_today(self._lists, now) if each.at < midnight)
        return entries, [each for each in left if not self._mind.avoids(each.value.text)]

    def _day_ahead(self) -> Iterator[Urge]:
        state, now = self._state, self._mind.time
        entries, tasks = self._ahead() if self._greets else ([], [])
        if not (entries or tasks):
            return
        named = entries[:_NAMED]
        more = [f"{len(entries) - _NAMED} more"] * (len(entries) > _NAMED)
        part = "morning" if now.hour < 12 else "afternoon" if now.hour < 18 else "evening"
        lines = [f"Good {part}."] * (not state.greeted)
        lines += [f"Today you have {joined([*(each.told(now) for each in named), *more])}."] * bool(named)
        left = joined([yours(each.value.text) for each in tasks[:_NAMED]])
        lines += [f"Left on your to-do list from yesterday: {left}."] * bool(tasks)
        moments = [*(each.plan.moment for each in named if each.plan), *(each.moment for each in tasks)]
        yield Urge(
            "greeting",
            f"day {now.date()}",
            "to tell you what is on today",
            ("it is the first that it has seen of you today",),
            1.0,
            self._arrived + _AFTER_ARRIVING,
            line=" ".join(lines),
            moment=next(iter(moments), None),
            outside=any(not each.plan for each in named),
            done=partial(self._briefed, [e for e in named if e.start - now <= _lead(e)]),
        )

    def _needs_telling(self, entry: Entry) -> bool:
        now, noticed = self._mind.time, entry.plan and entry.plan.value.noticed
        if not (entry.timed and now < entry.start <= now + _lead(entry)):
            return False
        fresh = bool(noticed and now - noticed < _STILL_IN_MIND)
        as_a_meeting = (entry.start - _BEFORE_A_MEETING).timestamp()  # their calendar may have it too
        return not fresh and {_warned_at(entry), as_a_meeting}.isdisjoint(self._preferences.warned)

    def _warning(self, entries: list[Entry]) -> Urge:
        """They all start together."""
        first, now = entries[0], self._mind.time
        plan = first.plan if len(entries) == 1 else None
        line = f"Coming up at {spoken(first.start)}: {joined([each.name for each in merged(entries)])}."
        cue, opening = _beforehand(plan.value) if plan else ("", "")
        return Urge(
            "event",
            f"event {_warned_at(first)}",
            "to tell you what is about to start",
            (f"you said “{plan.value.said}”" if plan else "it is in your calendar", "it starts soon"),
            1.2,
            self._state.now + (first.start - now).total_seconds(),
            cue=cue,
            opening=f"{line} {opening}".strip(),
            line=line,
            quotes=bool(opening),
            subject=plan.value.subject if plan else "",
            moment=next((each.plan.moment for each in entries if each.plan), None),
            outside=any(not each.plan for each in entries),
            timely=True,
            done=partial(self._warned, entries),
        )

    def _briefed(self, imminent: list[Entry]) -> None:
        self._preferences.briefed_on = self._mind.time.date()
        self._warned(imminent)

    def _warned(self, entries: list[Entry]) -> None:
        starts = [*self._preferences.warned, *map(_warned_at, entries)]
        self._preferences.warned = starts[-_MOST_WARNED:]
        self._mind.save()


def _beforehand(plan: Plan) -> tuple[str, str]:
    """The model's cue for what to add to a warning, and its first words."""
    row, name = plan.said.split(), stems(plan.subject)
    named_at = next((at for at, word in enumerate(row) if stems(word) & name), 0)
    said = " ".join(row[max(named_at - _LEAD_UP, 0) :])  # what came before was about other things
    more = len(stems(said) - name) >= _MORE_TO_IT
    return f'[Earlier they said: "{said}" {_THEIR_WORDS if more else _A_KIND_WORD}]', "You said" * more


def _warned_at(entry: Entry) -> float:
    """When its warning is due, which tells it from any other without keeping its words."""
    return (entry.start - _lead(entry)).timestamp()


def _lead(entry: Entry) -> timedelta:
    return _BEFORE_A_PLAN if entry.plan else _BEFORE_A_MEETING
