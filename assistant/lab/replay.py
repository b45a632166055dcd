"""Plays a scene to the loop on a virtual clock."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np

from assistant.conversation.workers import Model
from assistant.lab.scenes import End, Face, Line, Recording, Restart, Speech, Start, Text, start_of
from assistant.lab.stage import Stage
from assistant.loop import Options
from assistant.memory.recollection import Embed
from assistant.messages import Emit, Event, Problem, Steer
from assistant.record.home import Home
from assistant.requests.table import Action
from assistant.work.toolbox import Toolbox
from perception.percepts import Clock, Company, Expression, Message, Post, Samples, Turn

if TYPE_CHECKING:
    from cv2.typing import MatLike

    from perception.hearing import Hearing
    from perception.sight import Sight

_AFTERMATH = 30.0  # seconds that a scene with no `end` runs on after the user's last act
_STILL_EVERY, _STILL_FOR = 0.5, 15.0  # seconds: by then a still frame has nothing more to tell
_LONGEST_AUDIO = 3600  # seconds
_EVENTS = {"heard", "expression", "thought", "say", "held", "cut", "did", "state", "error"}


class Parts(Protocol):
    """The real parts. The senses are built only for a scene that has a recording."""

    def embedder(self) -> Embed | None: ...

    def hearing(self, clock: Clock, post: Post) -> "Hearing": ...

    def sight(self, post: Post) -> "Sight": ...


class Replay:
    def __init__(
        self,
        scene: list[Line],
        model: Model,
        parts: Parts,
        options: Options,
        home: Home,
        emit: Emit,
        toolbox: Toolbox | None = None,
        actions: Sequence[Action] = (),
    ) -> None:
        self._scene, self._parts, self._emit = scene, parts, emit
        start = start_of(scene)
        self.wall = _wall(start)
        options = replace(options, drafts=False, reads_ahead=False)  # these only save real time
        options = replace(options, idle=start.idle or options.idle)
        if start.calendar:
            options = replace(options, calendars=(*options.calendars, str(start.calendar)))
        self._company = self._closely = False
        self._stage = Stage(
            model, self._publish, self.wall, options, home, parts.embedder(), toolbox, actions
        )
        self._hearing: Hearing | None = None
        self._sight: Sight | None = None
        self._sound = np.zeros(0, np.float32)  # what the microphone has still to deliver
        self._microphone_on = False
        self._view = 0  # counts what has been put before the camera, so that the newest takes over
        self._face: Expression | None = None
        self._busy_until = 0.0
        if start.initiative is not None:
            self._stage.post(Steer(0, "initiative", start.initiative))
        if start.quiet_hours:
            self._stage.post(Steer(0, "quiet_hours", start.quiet_hours))

    def run(self) -> None:
        with closing(self._stage):
            self._run()

    def _run(self) -> None:
        stage = self._stage
        for line in self._scene:
            stage.run(line.at)
            if isinstance(line, End):
                return
            self._busy_until = max(self._busy_until, line.at)
            self._play(line)
        while stage.now < self._busy_until + _AFTERMATH:
            stage.run(self._busy_until + _AFTERMATH)

    def _play(self, line: Line) -> None:
        stage = self._stage
        match line:
            case Text(text=text):
                stage.post(Turn(stage.now, text))
            case Speech(text=text, seconds=seconds):
                self._busy_until = max(self._busy_until, stage.speak(stage.now, text, seconds))
            case Face(label=label, faces=faces):
                self._view += 1
                self._sight = None
                self._see(Company(stage.now, faces > 1))
                self._see(Expression(stage.now, label))
            case Recording(type="audio", file=file):
                self._listen(file)
            case Recording(file=file):
                self._watch(file)
            case Restart(seconds=seconds):
                stage.close()
                stage.at(stage.now + seconds, self._reopen)
                self._busy_until = max(self._busy_until, stage.now + seconds)

    def _reopen(self) -> None:
        self._closely = False
        self._stage.open()
        if self._company:
            self._stage.post(Company(self._stage.now, True))
        if self._face:
            self._stage.post(Expression(self._stage.now, self._face.label))

    def _see(self, percept: Message) -> None:
        """Passes on what has changed, and keeps it for a restart."""
        if isinstance(percept, Company) and percept.present != self._company:
            self._company = percept.present
            self._stage.post(percept)
        elif isinstance(percept, Expression) and not (self._face and self._face.label == percept.label):
            self._face = percept
            self._stage.post(percept)

    def _listen(self, file: Path) -> None:
        import soundfile
        import soxr

        from perception.vad import RATE

        try:
            if soundfile.info(file).duration > _LONGEST_AUDIO:
                raise Problem(f"{file} is over an hour long. Split it.")
            audio, rate = soundfile.read(file, dtype="float32", always_2d=True)
        except soundfile.LibsndfileError:
            raise Problem(f"{file} is not audio that can be read. Use WAV, FLAC, OGG or MP3.") from None
        sound: Samples = soxr.resample(audio.mean(axis=1), rate, RATE)
        longer, shorter = sorted([self._sound, sound], key=len, reverse=True)
        self._sound = longer + np.pad(shorter, (0, len(longer) - len(shorter)))
        self._hearing = self._hearing or self._parts.hearing(self._stage.clock, self._stage.post)
        if not self._microphone_on:
            self._next_frame(self._hearing)

    def _next_frame(self, hearing: "Hearing") -> None:
        from perception.vad import FRAME, RATE

        frame, self._sound = self._sound[:FRAME], self._sound[FRAME:]
        hearing.closely = self._closely
        hearing.hear(np.pad(frame, (0, FRAME - len(frame))))
        self._busy_until = max(self._busy_until, self._stage.now)
        self._microphone_on = bool(len(frame)) or hearing.in_turn
        if self._microphone_on:
            self._stage.at(self._stage.now + FRAME / RATE, lambda: self._next_frame(hearing))

    def _watch(self, file: Path) -> None:
        self._view += 1
        if not self._sight:  # a new one has seen no company, and so would never report its leaving
            self._see(Company(self._stage.now, False))
        sight = self._sight = self._sight or self._parts.sight(self._see)
        view, began, frames = self._view, self._stage.now, _then_still(file)

        def show(frame: "MatLike | None") -> None:
            if view != self._view:
                return
            if frame is not None:
                sight.look(frame, self._stage.now)
                self._busy_until = max(self._busy_until, self._stage.now)
            if following := next(frames, None):
                self._stage.at(began + following[0], partial(show, following[1]))

        show(None)

    def _publish(self, event: Event) -> None:
        if event["type"] == "attend":
            self._closely = event["closely"]
        elif event["type"] in _EVENTS:
            self._emit(event)


def _then_still(file: Path) -> Iterator[tuple[float, "MatLike"]]:
    from perception.camera import frames

    try:
        for offset, frame in frames(file):
            yield offset, frame
    except ValueError as error:
        raise Problem(str(error)) from None
    for step in range(1, round(_STILL_FOR / _STILL_EVERY)):
        yield offset + step * _STILL_EVERY, frame


def _wall(start: Start) -> Callable[[float], datetime]:
    time = start.time or datetime.now(UTC).astimezone(start.zone)
    if start.zone and not time.tzinfo:
        time = time.replace(tzinfo=start.zone)
    zone = start.zone or time.tzinfo  # with neither, the computer's own
    return lambda at: (time.astimezone(UTC) + timedelta(seconds=at)).astimezone(zone)
