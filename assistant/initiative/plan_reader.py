"""Has the model read turns for plans, in the background and in order, and keeps the plans up to date.

A turn waits among the commitments, so that it outlives a restart and is forgotten with its words.
"""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from assistant.initiative import plans, questions, revising
from assistant.initiative.commitments import MOST, Commitments, Kept, Unread
from assistant.initiative.meaning import Meaning
from assistant.initiative.plans import Plan
from assistant.models.queue import ModelCall, ModelQueue, Priority, Reply
from assistant.models.request import Request

_MOST_WAITING = 20  # turns, as when the model is down
_TRIES = 3  # of one turn, each after the model has answered some other call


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

    def tick(self) -> None:
        if self._call or self._model.failing or not (waiting := self._commitments.of(Unread)):
            return
        turn = waiting[0]
        if concerned := revising.concerned(self._known, turn.said, turn.value.time, self._meaning):
            plan = concerned[0]
            self._ask(turn, revising.request(plan, turn.said, turn.value.time), partial(self._revise, plan))
        else:
            self._look_for_new(turn)

    @property
    def _known(self) -> list[Plan]:
        return [each.value for each in self._commitments.of(Plan)]

    def _ask(self, turn: Kept[Unread], request: Request, then: Callable[[Kept[Unread], str], None]) -> None:
        def answered(reply: Reply) -> None:
            self._call = None
            self._failures += bool(reply.error)
            if turn not in self._commitments.all or self._failures >= _TRIES:
                self._done(turn)
            elif not reply.error:
                then(turn, reply.text)

        self._call = self._model.ask(request, Priority.SECOND_LOOK, answered)

    def _revise(self, plan: Plan, turn: Kept[Unread], reply: str) -> None:
        revised = revising.revised(reply, plan, turn.said, turn.value.time)
        if revised == plan:
            return self._look_for_new(turn)
        for kept in self._commitments.of(Plan):
            if kept.value == plan:
                self._commitments.remove(kept.id)
                if revised:
                    self._keep(revised, f"{kept.said} {turn.said}", turn)
        return self._done(turn)

    def _look_for_new(self, turn: Kept[Unread]) -> None:
        if plans.timed(turn.said):
            self._ask(turn, plans.request(turn.said), self._add)
        else:
            self._done(turn)

    def _add(self, turn: Kept[Unread], reply: str) -> None:
        for plan in plans.found(reply, turn.said, turn.value.time):
            if len(self._known) < MOST and not any(plans.same(plan, other) for other in self._known):
                self._keep(plan, plan.said, turn)
        self._done(turn)

    def _keep(self, plan: Plan, said: str, turn: Kept[Unread]) -> None:
        """It was said on the record, even if they have gone off it since."""
        self._commitments.add(plan, said, turn.moment, again=turn.id > 0)

    def _done(self, turn: Kept[Unread]) -> None:
        self._failures = 0
        self._commitments.remove(turn.id)
