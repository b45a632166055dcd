"""On their return, what changed in today's calendar while they were away."""

from collections.abc import Iterator

from assistant.day.diary import Diary, Entry
from assistant.initiative.mind import Mind
from assistant.initiative.urges import LONG_ABSENCE, Urge, span
from assistant.text.wording import joined

_AFTER_ARRIVING = 600.0  # seconds
_NAMED = 3


class Missed:
    def __init__(self, mind: Mind, diary: Diary) -> None:
        self._mind, self._state, self._diary = mind, mind.state, diary
        self._left_with: list[Entry] | None = None  # the calendar as it was when they left
        self._left_on = mind.time.date()
        self._news: list[str] = []

    def tick(self) -> None:
        now = self._mind.time
        if not self._diary.ready or self._state.present == (self._left_with is None):
            return
        listed = [each for each in self._diary.near(now, self._diary.midnight) if not each.plan]
        if self._left_with is None:
            self._left_with, self._left_on = listed, now.date()
            return
        before, self._left_with = [each for each in self._left_with if each.start > now], None
        added = [each for each in listed if each.start > now and not _among(each, before)]
        gone = {each.title: each for each in before if not _among(each, listed)}
        news = [f"{e.told(now)} was {'moved there' if gone.pop(e.title, None) else 'added'}" for e in added]
        news += [f"{each.told(now)} was taken out" for each in gone.values()]
        self._news = news

    def urges(self) -> Iterator[Urge]:
        """A new day has a greeting of its own."""
        state = self._state
        if self._news and state.absence >= LONG_ABSENCE and self._left_on == self._mind.time.date():
            more = " The rest is on the page." * (len(self._news) > _NAMED)
            yield Urge(
                "greeting",
                f"missed {state.present_since}",
                "to tell you what you missed",
                ("your calendar changed", f"you came back after {span(state.absence)}"),
                1.0,
                state.present_since + _AFTER_ARRIVING,
                line=f"Your calendar changed while you were away: {joined(self._news[:_NAMED])}.{more}",
                outside=True,
                done=self._news.clear,
            )


def _among(entry: Entry, others: list[Entry]) -> bool:
    """With a new room or a new length, it has not moved."""
    return any((each.title, each.start) == (entry.title, entry.start) for each in others)
