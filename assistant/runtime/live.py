"""The companion in real time: the clock, the one queue, and who is told what the loop does."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, wait
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, NoReturn, TypeVar

from assistant.conversation.workers import Model, Workers
from assistant.lab.index.background import BackgroundExam
from assistant.life.controls import Controls
from assistant.life.life import Life
from assistant.loop import TICK, Loop, Options
from assistant.messages import Audience, ByName, Emit, Event, Forgetting, OffRecord, Problem, Relayed
from assistant.models.cancel import Cancel
from assistant.models.request import Request
from assistant.requests.table import Action
from assistant.runtime.senses import Senses
from assistant.text.terminal import Bars, warn
from assistant.voice.voices import Voice
from assistant.web.exchanges import Exchanges
from assistant.web.room import Room
from assistant.work.toolbox import Toolbox
from perception.percepts import Message, Tick

if TYPE_CHECKING:
    from assistant.voice.speaker import Speaker

_EXPIRE_EVERY = 3600.0  # seconds between applying the retention period, which waits for a rest
_PROGRESS_EVERY = 0.2  # seconds between the page's progress events
_VIEW_PATIENCE = 2.0  # seconds; the assistant thread is never busy for more than milliseconds

_T = TypeVar("_T")


class Restart(BaseException):
    """Ends a `Live` so that another can be made. Like Ctrl-C, it passes every `except Exception`."""


class Live:
    """Give it its parts with the `use_` methods inside `prepare`, then `run` it."""

    def __init__(self) -> None:
        self._began = time.monotonic()
        self._queue: SimpleQueue[Message | Callable[[], None]] = SimpleQueue()
        self.senses = Senses(
            self.clock, self.choose, self.notice, lambda lost: self.room.set_status(lost=lost)
        )
        self.room = Room(self.clock, self._from_a_page, self.senses, self._view)
        self.observers: list[Emit] = []  # each is told every event
        self.notify: Callable[[str], None] = lambda _: None  # shows a line on the desktop
        self.toolbox = Toolbox()
        self.actions: list[Action] = []  # the plugins' rows
        self._bars = Bars()
        self._progress_at = 0.0
        self._notices: list[str] = []
        self._voice: Voice | None = None
        self._voices: list[str] = []
        self._speaker: Speaker | None = None
        self._loop: Loop | None = None
        self._life_is_open = threading.Event()
        self._retention: float | None = None
        self._trouble: str | None = None
        self._restarting = threading.Event()

    def clock(self) -> float:
        return time.monotonic() - self._began

    def post(self, message: Message) -> None:
        self._queue.put(message)

    def notice(self, text: str) -> None:
        warn(text)
        if text not in self._notices:
            self._notices.append(text)
            self.room.set_status(notices=list(self._notices))

    def progress(self, what: str, done: int, total: int) -> None:
        if self._restarting.is_set():  # a download that is no longer wanted must not hold it up
            raise Restart
        self._bars(what, done, total)
        if done == total or self.clock() - self._progress_at >= _PROGRESS_EVERY:
            self._progress_at = self.clock()
            self.room.emit({"type": "progress", "what": what, "done": done, "total": total})

    @contextmanager
    def doing_without(self, part: str, unless: object = None) -> Iterator[None]:
        """A part that will not load is left out, `unless` the user asked for that very one."""
        try:
            yield
        except Problem as problem:
            if unless:
                raise
            self.notice(f"Carrying on without {part}. {problem}")

    @contextmanager
    def stuck_without(self, part: str, unless: object = None) -> Iterator[None]:
        """If it will not load, the page stays up to show why, and to take another choice."""
        try:
            yield
        except Problem as problem:
            if unless:
                raise
            self._trouble = f"Pipeup could not open {part}; the page's settings can change it. {problem}"
            warn(self._trouble)
            self.room.set_status(trouble=self._trouble)

    def use_model(self, model: Model, options: Options, shown: dict[str, object]) -> None:
        self._model, self._options = model, options
        self.room.set_status(model=shown)

    def use_life(self, life: Life) -> None:
        self._life = life
        self.controls = Controls(
            life.record.folder, life.record, life.memory, life.wall, life.witness, self._forgetting
        )
        with life.carefully():
            self.controls.finish()
        self._life_is_open.set()
        self._expire()
        self.room.restore(life.recent_talk())

    def retain(self, days: float | None) -> None:
        """Erases what is older than that: now if the life is open, and from now on."""
        self._retention = days
        if self._life_is_open.is_set() and not self._restarting.is_set():
            self._expire()

    def use_voice(
        self, voice: Voice, others: list[str], load: Callable[[str], Voice], keep: Callable[[str], None]
    ) -> None:
        """`keep` is told of another choice of voice once it has loaded."""
        self._voice, self._load_voice, self._keep_voice = voice, load, keep
        self._voices = list(dict.fromkeys([voice.name, *others]))
        self.room.set_status(voice=voice.name, voices=self._voices)

    @property
    def has_speaker(self) -> bool:
        return self._speaker is not None

    def use_speaker(self, speaker: "Speaker") -> None:
        self._speaker = speaker
        speaker.silent = self.room.overview()["silent"]

    def exchanges(self, wakes: bool) -> Exchanges:
        """The proxy's way into the life. It sees the page's switch even before the loop has."""
        wake = (lambda: self.post(Relayed(self.clock()))) if wakes else None
        return Exchanges(self._life, lambda: self.room.overview()["off_record"], wake)

    def prepare(self, jobs: Sequence[Callable[[], None]]) -> None:
        _side_by_side(jobs)
        while self._trouble and not self._restarting.wait(TICK):  # in short waits, which Ctrl-C can end
            pass
        if self._restarting.is_set():
            raise Restart
        self._workers = Workers(self._model, self._voice, self.clock, self.post)
        loop = Loop(
            self._workers,
            self._emit,
            self._life,
            self.controls,
            replace(self._options, voiced=bool(self._voice)),
            BackgroundExam,
            self.toolbox,
            self.actions,
        )
        _side_by_side([partial(self._warm_up, loop.warm_up())])
        self._loop = loop
        if self._speaker:
            self.post(Audience(self.clock(), True))
        self.room.set_status(ready=True)

    def run(self) -> NoReturn:
        """Makes the calling thread the assistant thread."""
        assert self._loop
        next_tick, next_expiry = 0.0, _EXPIRE_EVERY
        while True:
            if self.clock() >= next_tick:
                next_tick = self.clock() + TICK
                self.post(Tick(self.clock()))
                self.senses.tick()
            if self.clock() >= next_expiry and self._life.state == "rest":
                next_expiry = self.clock() + _EXPIRE_EVERY
                _in_background(self._expire)
            try:
                message = self._queue.get(timeout=max(0.0, next_tick - self.clock()))
                if isinstance(message, Message):
                    self._loop.handle(message)
                else:
                    message()
            except Empty:
                pass
            except Exception:  # one bad moment must not end the conversation
                logging.getLogger("pipeup").exception("The assistant thread hit a bug; carrying on.")

    def restart(self) -> None:
        """`prepare` or `run` raises Restart, once all that was posted before has been handled."""
        with self.controls.erasing if self._life_is_open.is_set() else nullcontext():
            self._restarting.set()
            self._queue.put(self._stop)

    def choose(self, name: str, value: str | bool) -> None:
        """A setting that the user changed on the page."""
        if name == "voice":
            if value not in self._voices:
                raise Problem(
                    f"There is no voice {value!r:.60} to choose; start with --voice to use another."
                )
            _in_background(partial(self._change_voice, str(value)))
            return
        if name == "paused":
            self.senses.pause(bool(value))
        elif name == "by_name":
            self.post(ByName(self.clock(), bool(value)))
        elif name == "off_record":
            self.post(OffRecord(self.clock(), bool(value)))
        elif self._speaker:
            self._speaker.silent = bool(value)
        self.room.set_status(**{name: value})

    def close(self) -> None:
        self.senses.close()
        if self._speaker:
            self._speaker.close()

    def _stop(self) -> NoReturn:
        self._workers.stop_writing()
        self._workers.stop_speaking(sys.maxsize)
        self._life.settle()
        raise Restart

    def _warm_up(self, requests: list[Request]) -> None:
        what = "Warming up the language model. The first time, this can take a few minutes"
        self.room.emit({"type": "progress", "what": what, "done": 0, "total": 0})
        try:
            for request in requests:
                list(self._model.stream(request, Cancel()))
        except Problem as problem:  # the loop tries again when there is something to say
            warn(str(problem))

    def _between_messages(self, job: Callable[[], _T]) -> Future[_T]:
        """Runs it on the assistant thread, after all that was posted before."""
        future: Future[_T] = Future()
        self._queue.put(partial(_fulfil, future, job))
        return future

    def _view(self) -> Event | None:
        if not self._loop:
            return None
        try:
            return self._between_messages(self._loop.view).result(_VIEW_PATIENCE)
        except TimeoutError:
            raise Problem("Pipeup is too busy to show its mind. Try again in a moment.") from None

    @contextmanager
    def _forgetting(self) -> Iterator[None]:
        """The loop lets go first, or it could write the same words again behind the eraser."""
        if self._restarting.is_set():
            raise Problem("Pipeup is restarting, and has erased nothing. Try again in a moment.")
        if self._loop:
            self.post(Forgetting(self.clock(), done=False))
            self._between_messages(lambda: None).result()
            self._life.settle()
        try:
            yield
        finally:
            self.room.restore(self._life.recent_talk())
            if self._loop:
                self.post(Forgetting(self.clock(), done=True))

    def _expire(self) -> None:
        if self._retention:
            with self._life.carefully():
                self.controls.expire(wall() - timedelta(days=self._retention))

    def _change_voice(self, name: str) -> None:
        try:
            self._voice = voice = self._load_voice(name)
            self._workers.voice = voice
            self.room.set_status(voice=name)
            self._keep_voice(name)
        except Problem as problem:
            self._emit({"type": "error", "text": str(problem)})

    def _from_a_page(self, message: Message) -> None:
        if not (
            self._speaker and isinstance(message, Audience)
        ):  # a speaker is an audience with no page open
            self.post(message)

    def _emit(self, event: Event) -> None:
        if event["type"] == "record":  # they asked in words, and pages learn of it from the status
            self.room.set_status(off_record=event["off"])
            return
        if event["type"] == "notify":
            self.notify(event["text"])
            return
        if self._speaker:
            self._speaker.emit(event)
        if event["type"] != "attend" and not (self._speaker and event["type"] == "audio"):
            self.room.emit(event)
        self.senses.emit(event)
        for observer in self.observers:
            observer(event)
        if event["type"] == "error":
            warn(event["text"])


def wall() -> datetime:
    return datetime.now().astimezone()


def _side_by_side(jobs: Sequence[Callable[[], None]]) -> None:
    """The calling thread only waits, and so stays free to take Ctrl-C."""
    pending = {_in_background(job) for job in jobs}
    while pending:
        done, pending = wait(pending, TICK, FIRST_EXCEPTION)
        for job in done:
            if not isinstance(job.exception(), Restart):  # then the others must end, or they would leak
                job.result()


def _in_background(job: Callable[[], None]) -> Future[None]:
    future: Future[None] = Future()
    threading.Thread(target=_fulfil, args=(future, job), daemon=True).start()
    return future


def _fulfil(future: Future[_T], job: Callable[[], _T]) -> None:
    try:
        future.set_result(job())
    except BaseException as error:
        future.set_exception(error)
        if isinstance(error, KeyboardInterrupt):  # Ctrl-C lands on the assistant thread
            raise
