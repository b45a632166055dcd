"""Notices when a job is getting nowhere, from the steps that it has taken."""

from collections.abc import Sequence
from dataclasses import dataclass

from assistant.work.steps import Call, Result

CASCADE = 3  # failures in a row: two may be one fault and its retry
TRIES = 2  # of a call that fails, since a fault may pass
STALE = 2  # steps in a row that only gave what was known
MUSING = 3  # thoughts in a row while a tool waits

CASCADING = "cascading failures"
REPEATED = "a repeated call"
STALLED = "stalled progress"
IDLE = "thinking without acting"


@dataclass(frozen=True)
class Attempt:
    call: Call | None  # None for a thought, or a task that got no further than its arguments
    result: Result


def repeats(call: Call, attempts: list[Attempt]) -> bool:
    same = [attempt for attempt in attempts if attempt.call == call]
    return len(same) >= TRIES or any(attempt.result.ok for attempt in same)


def trouble(attempts: list[Attempt], waiting: Sequence[str]) -> str | None:
    if len(attempts) >= CASCADE and not any(attempt.result.ok for attempt in attempts[-CASCADE:]):
        return CASCADING
    known = {attempt.result.text for attempt in attempts[:-STALE]}
    if waiting and known and all(last.result.ok and last.result.text in known for last in attempts[-STALE:]):
        return STALLED
    mused = len(attempts) >= MUSING and all(last.result.ok and not last.call for last in attempts[-MUSING:])
    return IDLE if mused and [*waiting[:1]] == ["think"] and set(waiting) != {"think"} else None
