"""A virtual clock with the loop on it. Replays and tests run here, through the code that runs live."""

import heapq
import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from itertools import count

from assistant.conversation.workers import Model, Workers
from assistant.lab.index.background import BackgroundExam
from assistant.life.controls import Controls
from assistant.life.life import Life
from assistant.loop import TICK, Loop, Options
from assistant.memory.recollection import Embed
from assistant.messages import Audience, Emit, Event, Forgetting
from assistant.record.home import Home
from assistant.requests.table import Action
from assistant.work.toolbox import Toolbox
from perception.lane import Job, at_once
from perception.percepts import Message, Partial, Paused, Speaking, Tick, Turn

WORD_SECONDS = 0.37


class _Silence:
    """A voice that takes as long as speech and makes no sound."""

    name = "silence"

    def speak(self, text: str, pace: float = 1.0) -> tuple[bytes, int]:
        return bytes(2 * round(100 * WORD_SECONDS) * len(text.split())), 100


class Stage:
    def __init__(
        self,
        model: Model,
        emit: Emit,
        wall: Callable[[float], datetime],
        options: Options,
        home: Home,
        embed: Embed | None = None,
        toolbox: Toolbox | None = None,
        actions: Sequence[Action] = (),
    ) -> None:
        self.now, self._actions = 0.0, actions
        self._model, self._emit, self._options, self._toolbox = model, emit, options, toolbox
        self._new_life = lambda: Life(
            home, embed, lambda: wall(self.now), at_once, "memory" not in options.off, options.identified
        )
        self.loop: Loop | None = None
        self._queue: deque[Message] = deque()
        self._due: list[tuple[float, int, Job]] = []
        self._order = count()
        self._last_number = 0
        self._next_tick = TICK
        self.open()

    def clock(self) -> float:
        return self.now

    def post(self, message: Message) -> None:
        self._queue.append(message)

    def open(self) -> None:
        self.life = life = self._new_life()
        self.controls = controls = Controls(
            life.record.folder, life.record, life.memory, life.wall, life.witness, self._forgetting
        )
        with life.carefully():
            controls.finish()
        workers = Workers(self._model, _Silence(), self.clock, self.post, lambda _: at_once)
        self.loop = Loop(
            workers,
            self._numbered,
            life,
            controls,
            self._options,
            BackgroundExam,
            self._toolbox,
            self._actions,
        )
        self._next_tick, self._numbers_from = self.now + TICK, self._last_number
        self.post(Audience(self.now, True))

    def close(self) -> None:
        if self.loop:
            self.life.close()
        self.loop, self._next_tick = None, math.inf

    @contextmanager
    def _forgetting(self) -> Iterator[None]:
        """Erasing takes no virtual time, so the loop hears of both ends when the stage next runs."""
        self.post(Forgetting(self.now, done=False))
        try:
            yield
        finally:
            self.post(Forgetting(self.now, done=True))

    def _numbered(self, event: Event) -> None:
        """Each run numbers its utterances from 1, but a scene's go on across its restarts."""
        if "utterance" in event:
            self._last_number = event["utterance"] + self._numbers_from
            event = event | {"utterance": self._last_number}
        self._emit(event)

    def at(self, time: float, job: Job) -> None:
        heapq.heappush(self._due, (time, next(self._order), job))

    def speak(self, start: float, text: str, seconds: float | None = None) -> float:
        """Has the user say this, word by word, and returns when they finish."""
        words = text.split()
        end = start + (WORD_SECONDS * len(words) if seconds is None else seconds)

        def say(count: int) -> None:
            self.post(Partial(self.now, " ".join(words[:count])))
            if count < len(words) - 1:
                self.at(start + (end - start) * (count + 1) / len(words), lambda: say(count + 1))

        self.at(start, lambda: self.post(Speaking(self.now)))
        if len(words) > 1:
            self.at(start + (end - start) / len(words), lambda: say(1))
        self.at(end, lambda: self._queue.extend([Paused(end, text), Turn(end, text, spoken=True)]))
        return end

    def run(self, until: float) -> None:
        while True:
            while self._queue:
                message = self._queue.popleft()
                if self.loop:
                    self.loop.handle(message)
            if self._due and self._due[0][0] <= min(until, self._next_tick):
                time, _, job = heapq.heappop(self._due)
                self.now = max(self.now, time)
                job()
            elif self._next_tick <= until:
                self.now, self._next_tick = self._next_tick, self._next_tick + TICK
                self.post(Tick(self.now))
            else:
                self.now = max(self.now, until)
                return
