"""Has the model read turns for plans, in the background and in order, and keeps the plans up to date.

A turn waits among the commitments, so that it outlives a restart and is forgotten with its words.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from assistant.initiative import plans, questions, revising
from assistant.initiative.commitments import MOST, Alarm, Commitments, Kept, Unread
from assistant.initiative.meaning import Meaning
from assistant.initiative.plans import Plan
from assistant.models.queue import ModelCall, ModelQueue, Priority, Reply
from assistant.models.request import Request
from assistant.text.wording import joined
from assistant.times.moments import when

_MOST_WAITING = 20  # turns, as when the model is down
_TRIES = 3  # of one turn, each after the model has answered some other call


@dataclass(frozen=True)
class Change:
    old: Plan | None
    new: list[Plan]


Look = tuple[Request, Callable[[str], Change | None]]  # a question, and what its answer changes


def looks(known: Sequence[Plan], said: str, time: datetime, meaning: Meaning) -> list[Look]:
    """What to ask about a turn, in order, until an answer changes something."""

    def added(reply: str) -> Change | None:
        found = plans.found(reply, said, time)
        new = [plan for plan in found if not any(plans.same(plan, other) for other in known)]
        return Change(None, new) if new else None

    def changed(plan: Plan, named: bool, reply: str) -> Change | None:
        revised = revising.revised(reply, plan, said, time, named)
        return None if revised == plan else Change(plan, [revised] if revised else [])

    asked: list[Look] = [(plans.request(said), added)] if plans.timed(said) else []
    if concerned := revising.concerned(known, said, time, meaning):
        plan = concerned[0]
        # A small model may take a second plan for the end of the first, so a new one is looked for first.
        named = revising.names(plan, said, meaning)
        asked.insert(
            0 if named else len(asked), (revising.request(plan, said, time), partial(changed, plan, named))
        )
    return asked


class PlanReader:
    def __init__(self, commitments: Commitments, meaning: Meaning, model: ModelQueue) -> None:
        self._commitments, self._meaning, self._model = commitments, meaning, model
        self._call: ModelCall | None = None
        self._failures = 0

    def clear(self) -> None:
        self._model.cancel(self._call)
        self._call = None

    @property
    def reading(self) -> bool:
        """Whether a plan may be about to be made, moved or ended."""
        return bool(self._commitments.of(Unread))

    def hear(self, text: str, time: datetime) -> None:
        said = plans.timed(text)
        if concerned := revising.concerned(self._known, text, time, self._meaning):
            said = said or concerned[1]
        elif self.reading:  # it may be about a plan that is still to be found
            said = said or questions.passages(text)[0]
        if said:
            self._commitments.add(Unread(time), said)
            self._commitments.remove(*(each.id for each in self._commitments.of(Unread)[:-_MOST_WAITING]))

    def read_back(self, moment: str, now: datetime) -> str:
        """What it has kept of that turn, if anything."""
        made = [each.value for each in self._commitments.of(Plan) if each.moment == moment]
        named = [f"{p.subject} at {when(p.starts, now)}" if p.is_timed else p.subject for p in made]
        return f"I've noted {joined(named)}." if made else ""

    def tick(self) -> None:
        if not (self._call or self._model.failing) and (waiting := self._commitments.of(Unread)):
            turn = waiting[0]
            self._ask(turn, looks(self._known, turn.said, turn.value.time, self._meaning))

    @property
    def _known(self) -> list[Plan]:
        return [each.value for each in self._commitments.of(Plan)]

    def _ask(self, turn: Kept[Unread], left: list[Look]) -> None:
        if left:
            self._call = self._model.ask(
                left[0][0], Priority.SECOND_LOOK, partial(self._answered, turn, left)
            )
        else:
            self._failures = 0
            self._commitments.remove(turn.id)

    def _answered(self, turn: Kept[Unread], left: list[Look], reply: Reply) -> None:
        self._call = None
        self._failures += bool(reply.error)
        if turn not in self._commitments.all or self._failures >= _TRIES:
            self._ask(turn, [])
        elif not reply.error:
            if change := left[0][1](reply.text):
                self._make(change, turn)
            self._ask(turn, [] if change else left[1:])

    def _make(self, change: Change, turn: Kept[Unread]) -> None:
        old = [each for each in self._commitments.of(Plan) if each.value == change.old]
        if change.old and not old:  # it was removed while the model read
            return
        self._commitments.remove(*(each.id for each in old))
        said = " ".join([*(each.said for each in old), turn.said])
        rung = {each.value.due for each in self._commitments.of(Alarm) if each.moment == turn.moment}
        new = [plan for plan in change.new if plan.starts not in rung]  # that was only the reminder's time
        for plan in new[: MOST - len(self._known)]:
            # It was said on the record, even if they have gone off it since.
            self._commitments.add(plan, said, turn.moment, again=turn.id > 0)
