"""The one queue for the language model. It serves one call at a time, the most urgent first."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Protocol

from assistant.messages import Finished, Wrote
from assistant.models.request import Request

_RETRIES = (1.0, 2.0, 4.0, 8.0, 15.0)  # seconds before asking a failing model again; the last repeats
_MOST_CHARACTERS = 12_000  # of a reply that are kept, whatever the runner sends


class Priority(IntEnum):
    # These can wait. One that has to give way is started again later.
    EXAM = 1
    DREAM = 2
    JOB = 3
    SECOND_LOOK = 4  # at a turn that has been answered
    ERRAND = 5  # a job that the user is waiting on
    # These are about the present moment, so a newer one that is as urgent replaces them.
    READ_AHEAD = 6
    DRAFT = 7
    JUDGEMENT = 8  # of a turn that is still going
    LINE = 9  # an answer, a remark or a thought


_UNNOTICED = (Priority.DREAM, Priority.READ_AHEAD)  # the user is not told when these fail


@dataclass(frozen=True)
class Reply:
    text: str
    error: str | None = None
    too_long: bool = False


@dataclass(eq=False)
class ModelCall:
    request: Request
    priority: Priority
    then: Callable[[Reply], None] | None
    each: Callable[[str], None] | None
    rank: tuple[float, ...]


class Writer(Protocol):
    """Runs a call elsewhere, and posts `Wrote` and `Finished` with its number."""

    def write(self, number: int, request: Request) -> None: ...

    def stop_writing(self) -> None: ...


class ModelQueue:
    def __init__(self, writer: Writer, complain: Callable[[str], None]) -> None:
        self._writer, self._complain = writer, complain
        self._calls: list[ModelCall] = []
        self._running: ModelCall | None = None
        self._number, self._text = 0, ""  # of the running call
        self._failures, self._retry_at = 0, 0.0
        self.calls_aside = 0  # that have ended since the last one that had the conversation in its prompt

    @property
    def failing(self) -> bool:
        """Whether the model's last call failed."""
        return self._failures > 0

    @property
    def idle(self) -> bool:
        return not self._calls

    def worth_trying(self, now: float) -> bool:
        return now >= self._retry_at

    def holds(self, *priorities: Priority) -> bool:
        """Whether a call of one of those kinds is running or waiting."""
        return any(call.priority in priorities for call in self._calls)

    def ask(
        self,
        request: Request,
        priority: Priority,
        then: Callable[[Reply], None] | None = None,
        each: Callable[[str], None] | None = None,
        rank: tuple[float, ...] = (),
    ) -> ModelCall:
        """`each` gets the pieces and `then` the whole. Within a priority, the higher `rank` goes first."""
        for stale in [call for call in self._calls if Priority.READ_AHEAD <= call.priority <= priority]:
            self.cancel(stale)
        self._calls.append(call := ModelCall(request, priority, then, each, rank))
        return call

    def cancel(self, call: ModelCall | None) -> None:
        """Nothing more is heard of it. It may be over already."""
        if call is self._running:
            self._stop()
        self._calls = [each for each in self._calls if each is not call]

    def clear(self) -> None:
        self._stop()
        self._calls, self._text = [], ""

    def serve(self, least: Priority, now: float, may_start_background: bool) -> None:
        """Gives the model to the most urgent call, if that is at least as urgent as `least`."""
        if not self.worth_trying(now):
            least = max(least, Priority.READ_AHEAD)
        allowed = (call for call in self._calls if call.priority >= least)
        best = max(allowed, key=lambda call: (call.priority, call is self._running, call.rank), default=None)
        if best is self._running:
            return
        self._stop()
        if best and (may_start_background or best.priority >= Priority.ERRAND):
            self._running, self._number, self._text = best, self._number + 1, ""
            self.calls_aside *= not best.request.in_conversation
            self._writer.write(self._number, best.request)

    def take(self, message: Wrote | Finished, now: float) -> None:
        if not (call := self._running) or message.call != self._number:
            return
        if isinstance(message, Wrote):
            self._text = (self._text + message.text)[:_MOST_CHARACTERS]
            if call.each:
                call.each(message.text)
            return
        self._running = None
        self._calls.remove(call)
        self.calls_aside += not call.request.in_conversation
        if call.priority not in _UNNOTICED:
            self._note_health(message, call.request, now)
        if call.then:
            call.then(Reply(self._text, message.error, message.too_long))

    def _stop(self) -> None:
        if self._running:
            self._running = None
            self._writer.stop_writing()

    def _note_health(self, finished: Finished, request: Request, now: float) -> None:
        if not finished.error:
            self._failures = 0
            return
        if self._failures or not finished.too_long:  # the first such prompt is simply made shorter
            self._complain(finished.error)
        wait = _RETRIES[min(self._failures, len(_RETRIES) - 1)]
        self._retry_at = now + wait * (1 + self._failures if request.background else 1)
        self._failures += 1
