"""What an action has to work with."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from assistant.day.diary import Diary
from assistant.day.focus import Focus
from assistant.day.lists import Lists
from assistant.day.rehearsal import Rehearsal
from assistant.day.reminders import Reminders
from assistant.initiative.commitments import Kept
from assistant.initiative.mind import Mind
from assistant.life.controls import Controls
from assistant.requests.undoing import Undoing
from assistant.work.jobs import Jobs


@dataclass(frozen=True)
class Parts:
    mind: Mind
    reminders: Reminders
    lists: Lists
    diary: Diary
    focus: Focus
    rehearsal: Rehearsal
    jobs: Jobs
    controls: Controls
    undoing: Undoing
    switch_record: Callable[[bool], None]  # True goes off the record


@dataclass(frozen=True)
class Context(Parts):
    said: str  # the turn that asks
    last_line: str  # the companion's
    turn_before: str  # the user's, if it too was a question to the memory
    said_before: str = ""  # the user's last turn, whatever it was

    @property
    def now(self) -> datetime:
        return self.mind.time


def stored(kept: Kept[Any], line: str) -> str:
    """The read-back, with a warning if what it is about could not be saved."""
    return line if kept.id > 0 else f"{line} That isn't saved, so it only holds for now."
