"""The one table of actions. To add some, declare them in a file here and name that file below."""

from assistant.requests.actions import (
    agenda,
    beyond,
    changes,
    lists,
    memories,
    privacy,
    quiet,
    reminders,
    rules,
    talk,
    work,
)
from assistant.requests.table import Action

BUILT_IN = {
    row.name: row
    for module in (reminders, agenda, changes, lists, quiet, privacy, rules, work, talk, beyond, memories)
    for row in vars(module).values()
    if isinstance(row, Action)
}
