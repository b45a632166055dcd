"""The parts that know the user's day, put together for the loop."""

from collections.abc import Callable, Sequence

from assistant.day import progress
from assistant.day.afterwards import Afterwards
from assistant.day.diary import Diary, Reading
from assistant.day.focus import Focus
from assistant.day.food_for_thought import FoodForThought
from assistant.day.heads_up import HeadsUp
from assistant.day.lists import Lists
from assistant.day.missed import Missed
from assistant.day.noticing import Noticing
from assistant.day.rehearsal import Rehearsal
from assistant.day.reminders import Reminders
from assistant.day.unattended import Unattended
from assistant.initiative.mind import Mind
from assistant.initiative.reasons import Source
from assistant.models.queue import ModelQueue


class Day:
    def __init__(
        self,
        mind: Mind,
        calendars: Sequence[str],
        read: Reading,
        model: ModelQueue,
        say: Callable[[str], None],
    ) -> None:
        """`say` takes a line that answers a turn."""
        self._meaning = mind.meaning
        self.reminders, self.lists = Reminders(mind), Lists(mind.commitments)
        self.diary = diary = Diary(mind, calendars, read)
        self.focus, self.rehearsal = Focus(mind, self.lists), Rehearsal(mind, model, say)
        self.noticing = Noticing(mind, diary, self.lists)
        self.food_for_thought = FoodForThought(mind, diary, self.lists)
        self._heads_up = HeadsUp(mind, diary, self.lists)
        self._afterwards, self._missed = Afterwards(mind, diary), Missed(mind, diary)

        self.asked_for: list[Source] = [self.reminders.urges, self.focus.urges]
        self.unasked: list[Source] = [
            self._heads_up.urges,
            self._missed.urges,
            self._afterwards.urges,
            self.noticing.urges,
            self.focus.frown,
        ]
        warnings = [] if "initiative" in mind.off else [self._heads_up.urges]
        self._unattended = Unattended(mind, [*self.asked_for, *warnings])

    def names_a_task(self, text: str) -> bool:
        return bool(progress.named(text, self.lists, self.focus.session, self._meaning))

    def clear(self) -> None:
        for part in self.reminders, self.lists, self.focus, self.rehearsal, self.noticing, self._afterwards:
            part.clear()

    def tick(self) -> None:
        self.diary.tick()
        for part in (
            self.focus,
            self.rehearsal,
            self._heads_up,
            self._afterwards,
            self._missed,
            self._unattended,
        ):
            part.tick()
