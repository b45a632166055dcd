"""The one table of actions. To add some, declare them in a file here and name that file below."""

from assistant.requests.actions import (
    agenda,
    beyond,
    changes,
    clock,
    lists,
    memories,
    privacy,
    quiet,
    rehearsing,
    reminders,
    rules,
    talk,
    today,
    work,
)
from assistant.requests.table import Action

_OF_THE_DAY = (reminders, agenda, clock, changes, lists, today)
_MODULES = (*_OF_THE_DAY, quiet, privacy, rules, rehearsing, work, talk, beyond, memories)
BUILT_IN = {row.name: row for module in _MODULES for row in vars(module).values() if isinstance(row, Action)}
