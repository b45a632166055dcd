"""Asks, once, how something went."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial

from assistant.initiative.commitments import Commitments
from assistant.initiative.faces import LOOKS
from assistant.initiative.plans import Plan
from assistant.initiative.situation import Situation
from assistant.initiative.urges import LONG_ABSENCE, Urge

_WORTH_ASKING = timedelta(days=3)  # after it is over
_SHORTEST = timedelta(minutes=15)  # someone who was away at its start, and is back this long after, has been


def urges(
    commitments: Commitments, state: Situation, time: datetime, may_ask: bool, fallen: bool
) -> Iterator[Urge]:
    """`fallen` says that their face has."""
    for kept in commitments.of(Plan):
        plan = kept.value
        if (left := (plan.ask_from + _WORTH_ASKING - time).total_seconds()) < 0:
            commitments.remove(kept.id)
        elif time >= plan.ask_from or _back_from(plan, state, time):
            hello = "" if state.greeted or state.absence < LONG_ABSENCE else "Welcome back. "
            hello += f"You seem {LOOKS[state.face or '']}. " if fallen else ""
            cue = f'[Earlier they said: "{plan.said}" That is over now. Ask how {plan.subject} went.]'
            yield Urge(
                "follow_up",
                f"follow_up {kept.id}",
                f"to ask how {plan.subject} went",
                (f"you said “{plan.said}”", "that should be over by now"),
                0.95,
                state.now + left,
                "curiosity",
                cue=cue if may_ask else "",
                opening=f"{hello}How did",
                line=hello
                + (f"How did {plan.subject} go?" if may_ask else f"I hope {plan.subject} went well."),
                subject=plan.subject,
                moment=kept.moment,
                done=partial(commitments.remove, kept.id),
            )


def _back_from(plan: Plan, state: Situation, time: datetime) -> bool:
    """An absence of unknown length, as after a restart, shows nothing."""
    arrived = time - timedelta(seconds=state.now - state.present_since)
    gone = (arrived - plan.starts).total_seconds()
    timed = plan.ask_from - plan.starts <= 4 * _SHORTEST
    return timed and _SHORTEST.total_seconds() <= gone <= state.absence < float("inf")
