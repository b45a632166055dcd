"""Has the model take a second look at a turn that names an open task, and ticks off what is finished."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from assistant.day import progress, tasks
from assistant.initiative.commitments import Kept
from assistant.models.queue import ModelCall, ModelQueue, Priority, Reply
from assistant.requests.context import Parts

_MOST_ASKED, _MOST_WAITING = 3, 10  # tasks for one turn, and turns


@dataclass
class _Turn:
    moment: str | None
    unasked: list[tuple[Kept[Any], str]]  # a task or the session, and the words about it
    finished: list[Kept[Any]] = field(default_factory=list)


class Ticking:
    def __init__(self, parts: Parts, model: ModelQueue, tick_off: Callable[[list[Kept[Any]]], None]) -> None:
        self._parts, self._mind, self._model, self._tick_off = parts, parts.mind, model, tick_off
        self._turns: deque[_Turn] = deque()
        self._call: ModelCall | None = None

    def clear(self) -> None:
        self._model.cancel(self._call)
        self._call = None
        self._turns.clear()

    def hear(self, text: str) -> None:
        mind = self._mind
        if mind.state.rehearsing or "tools" in mind.off or len(self._turns) >= _MOST_WAITING:
            return
        if named := progress.named(text, self._parts.lists, self._parts.focus.session, mind.meaning):
            self._parts.lists.spoken_of.update({each.id: mind.time.timestamp() for each, _ in named})
            self._turns.append(_Turn(mind.life.turn, named[:_MOST_ASKED]))

    def tick(self) -> None:
        if self._call or not self._turns or self._model.failing:
            return
        turn, standing = self._turns[0], {each.id for each in self._mind.commitments.all}
        # The turn's own request may have dealt with it.
        turn.unasked = [each for each in turn.unasked if each[0].id in standing]
        if turn.unasked:
            kept, said = turn.unasked[0]
            request = progress.request(progress.words_of(kept), said)
            self._call = self._model.ask(request, Priority.SECOND_LOOK, self._answered)
            return
        self._turns.popleft()
        finished, session = [each for each in turn.finished if each.id in standing], self._parts.focus.session
        if session and session.moment == turn.moment:  # they have only just sat down to that one
            finished = [
                e
                for e in finished
                if tasks.closeness(session.value.task, progress.words_of(e), self._mind.meaning) <= 0
            ]
        if finished:
            self._mind.life.resume(turn.moment)
            self._tick_off(finished)

    def _answered(self, reply: Reply) -> None:
        self._call, turn = None, self._turns[0]
        kept, said = turn.unasked.pop(0)
        if not reply.error and progress.finished(reply.text, said):
            turn.finished.append(kept)
