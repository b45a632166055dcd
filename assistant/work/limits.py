"""How far any job may go. The model says which of the user's words set a limit, and code reads the amount."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from assistant.times import phrases
from assistant.work.arithmetic import numbers_in
from assistant.work.naming import quoted_from

KINDS = ("most_steps", "most_time", "most_tokens", "hurry", "no_hurry")
_MOST_STEPS = 50
_THOUSANDS = 50  # no job fits in fewer tokens than this, so the number was "2k"


@dataclass(frozen=True)
class Limits:
    steps: int = 12  # tasks tried: room for a plan and a second try
    calls: int = 100  # of the model
    tokens: int = 100_000
    seconds: float = 900.0  # it includes waiting for a yes, and for the user to stop talking
    priority: float = 0.5


def stated(limits: Limits, words: str, found: Iterable[list[str]]) -> Limits:
    """`found` holds pairs of a kind and a quotation. One that the user never said counts for nothing."""
    for kind, part in found:
        if not (said := quoted_from(words, part).lower()):
            continue
        amount = int(max(numbers_in(said), default=0))
        if kind == "most_steps" and amount and "step" in said:
            limits = replace(limits, steps=min(amount, _MOST_STEPS))
        elif kind == "most_tokens" and amount and "token" in said:
            amount *= 1000 if amount < _THOUSANDS and f"{amount}k" in said else 1
            limits = replace(limits, tokens=min(amount, Limits.tokens))
        elif kind == "most_time" and (seconds := phrases.length(said)):
            limits = replace(limits, seconds=seconds)
        elif kind in ("hurry", "no_hurry"):
            limits = replace(limits, priority=0.9 if kind == "hurry" else 0.3)
    return limits
