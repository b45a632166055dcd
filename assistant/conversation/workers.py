"""The slow parts, each on a thread of its own. Their results come back to the loop as messages."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import partial
from typing import Protocol, TypeVar

from assistant.messages import Done, Finished, Problem, Voiced, Wrote
from assistant.models.cancel import Cancel
from assistant.models.request import Request, TooLong
from assistant.voice.voices import Voice
from perception.lane import Lane, Run
from perception.percepts import Clock, Post

_T = TypeVar("_T")


class Model(Protocol):
    def stream(self, request: Request, cancel: Cancel) -> Iterator[str]: ...


class Workers:
    def __init__(
        self, model: Model, voice: Voice | None, clock: Clock, post: Post, lane: Callable[[str], Run] = Lane
    ) -> None:
        self.voice = voice
        self._model, self._clock, self._post = model, clock, post
        self._writing, self._speaking = lane("model"), lane("voice")
        self._quick, self._slow = lane("quick tools"), lane("slow tools")
        self._calendars = lane("calendars")
        self._cancel = Cancel()
        self._silenced = 0

    def write(self, number: int, request: Request) -> None:
        self._cancel = cancel = Cancel()
        self._writing(lambda: self._write(number, request, cancel))

    def stop_writing(self) -> None:
        self._cancel.set()

    def speak(self, utterance: int, text: str, pace: float = 1.0) -> None:
        self._speaking(lambda: self._speak(utterance, text, pace))

    def stop_speaking(self, utterance: int) -> None:
        """Abandons that one and all older ones."""
        self._silenced = utterance

    def run(self, work: Callable[[], _T], then: Callable[[Future[_T]], None], quick: bool = False) -> None:
        """`then` is called on the assistant thread. Quick work never waits behind slow work."""
        self._run_in(self._quick if quick else self._slow, work, then)

    def read_calendar(self, work: Callable[[], None], then: Callable[[Future[None]], None]) -> None:
        """As `run`, but a server that hangs holds up no tool."""
        self._run_in(self._calendars, work, then)

    def _run_in(self, lane: Run, work: Callable[[], _T], then: Callable[[Future[_T]], None]) -> None:
        def job() -> None:
            future = Future[_T]()
            try:
                future.set_result(work())
            except BaseException as error:  # the loop must hear how it ended, a plugin's sys.exit() too
                future.set_exception(error if isinstance(error, Exception) else RuntimeError(error))
            self._post(Done(self._clock(), partial(then, future)))

        lane(job)

    def _write(self, number: int, request: Request, cancel: Cancel) -> None:
        if cancel.is_set():
            return
        try:
            for text in self._model.stream(request, cancel):
                if text:
                    self._post(Wrote(self._clock(), number, text))
            self._post(Finished(self._clock(), number))
        except Exception as error:  # the loop must hear how every call ended
            self._post(Finished(self._clock(), number, _plain(error, "model"), isinstance(error, TooLong)))

    def _speak(self, number: int, text: str, pace: float) -> None:
        if number <= self._silenced or self.voice is None:
            return
        try:
            pcm, rate = self.voice.speak(text, pace)
            self._post(Voiced(self._clock(), number, pcm, rate))
        except Exception as error:
            self._post(Voiced(self._clock(), number, b"", 1, _plain(error, "voice")))


def _plain(error: Exception, part: str) -> str:
    return str(error) if isinstance(error, Problem) else f"The {part} failed unexpectedly: {error!r}"
