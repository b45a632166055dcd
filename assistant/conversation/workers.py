"""The slow parts of answering, each on a thread of its own, so that the loop never waits for them."""

from collections.abc import Callable, Iterator
from typing import Protocol

from assistant.messages import Finished, Problem, Voiced, Wrote
from assistant.models.cancel import Cancel
from assistant.models.request import Request, TooLong
from assistant.voice.voices import Voice
from assistant.work.steps import Result, Used
from perception.lane import Lane, Run
from perception.percepts import Clock, Post


class Model(Protocol):
    def stream(self, request: Request, cancel: Cancel) -> Iterator[str]: ...


class Threads:
    def __init__(
        self, model: Model, voice: Voice | None, clock: Clock, post: Post, lane: Callable[[str], Run] = Lane
    ) -> None:
        self.voice = voice
        self._model, self._clock, self._post = model, clock, post
        self._writing, self._speaking = lane("model"), lane("voice")
        self._using = {True: lane("quick tools"), False: lane("slow tools")}
        self._cancel = Cancel()
        self._cancelled = 0

    def write(self, number: int, request: Request) -> None:
        self._cancel = cancel = Cancel()
        self._writing(lambda: self._write(number, request, cancel))

    def speak(self, number: int, text: str, pace: float = 1.0) -> None:
        self._speaking(lambda: self._speak(number, text, pace))

    def use(self, work: int, tool: Callable[[], Result], quick: bool) -> None:
        def run() -> None:
            result = tool()
            self._post(Used(self._clock(), work, result))

        self._using[quick](run)

    def cancel(self, number: int) -> None:
        self._cancelled = number
        self._cancel.set()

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
        if number <= self._cancelled or self.voice is None:
            return
        try:
            pcm, rate = self.voice.speak(text, pace)
            self._post(Voiced(self._clock(), number, pcm, rate))
        except Exception as error:
            self._post(Voiced(self._clock(), number, b"", 1, _plain(error, "voice")))


def _plain(error: Exception, part: str) -> str:
    return str(error) if isinstance(error, Problem) else f"The {part} failed unexpectedly: {error!r}"
