"""Routes microphones and cameras to hearing and sight, and applies the user's switches to all of them."""

import base64
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Protocol

from assistant.messages import Event, Problem
from perception.percepts import Clock

if TYPE_CHECKING:
    from perception.ears import Ears
    from perception.sight import Sight

_FRAME_GAP = 0.2  # seconds: frames that come faster add cost and nothing else
_PLAYBACK = {"audio_pause": "pause", "audio_resume": "resume", "cut": "stop"}


class Device(Protocol):
    def start(self) -> None: ...

    def close(self) -> None: ...


class Senses:
    """Until `ears` and `sight` are set, and for good where they never are, their input is ignored."""

    def __init__(
        self,
        clock: Clock,
        choose: Callable[[str, str | bool], None],
        notice: Callable[[str], None],
        show_lost: Callable[[list[str]], None] = lambda _: None,
    ) -> None:
        """`show_lost` is told which of the system's devices do not work, whenever that changes."""
        self.ears: Ears | None = None
        self.sight: Sight | None = None
        self.choose = choose
        self._clock, self._notice = clock, notice
        self._devices: list[tuple[str, Device]] = []
        self._lost: set[str] = set()
        self._show_lost = show_lost
        self._paused = False
        self._seen_at = -_FRAME_GAP

    def hear(self, pcm: bytes, rate: int) -> None:
        if self.ears and not self._paused:
            try:
                self.ears.hear(pcm, rate)
            except ValueError as error:
                raise Problem(str(error)) from None

    def hush(self) -> None:
        if self.ears:
            self.ears.hush()

    def hold(self, held: bool) -> None:
        if self.ears:
            self.ears.hold(held)

    def tick(self) -> None:
        if self.ears:
            self.ears.tick()
        if self.sight:
            self.sight.holds_frame(self._clock())  # so that a camera that went silent leaves no frame behind

    @property
    def seeing(self) -> bool:
        return bool(self.sight and not self._paused and self.sight.holds_frame(self._clock()))

    def jpeg(self) -> bytes | None:
        """What the camera shows now."""
        return self.sight.jpeg() if self.sight and self.seeing else None

    def see(self, jpeg: bytes) -> None:
        now = self._clock()
        if self.sight and not self._paused and now - self._seen_at >= _FRAME_GAP:
            try:
                self.sight.look_jpeg(jpeg, now)
            except ValueError as error:
                raise Problem(str(error)) from None
            self._seen_at = now

    def blind(self) -> None:
        if self.sight:
            self.sight.blind(self._clock())

    def emit(self, event: Event) -> None:
        """Tells hearing how closely to listen, and what is playing, so that it is not taken for the user."""
        if self.ears and event["type"] == "attend":
            self.ears.attend(event["closely"])
        elif self.ears and event["type"] == "audio":
            self.ears.playing(base64.b64decode(event["pcm"]), event["rate"])
        elif self.ears and event["type"] in _PLAYBACK:
            self.ears.playback(_PLAYBACK[event["type"]])

    def add(self, device: Device, name: str) -> bool:
        """Starts one of the system's own devices, and says whether it works."""
        try:
            if not self._paused:
                device.start()
        except OSError as error:
            self.lose(name, str(error))
            return False
        self._devices.append((name, device))
        return True

    def lose(self, name: str, why: str) -> None:
        self._notice(why)
        self._lost.add(name)
        self._show_lost(sorted(self._lost))

    def pause(self, paused: bool) -> None:
        """A pause releases the devices, so that their lights go out."""
        self._paused = paused
        if paused:
            self.close()
            self.hush()
            self.blind()
            return
        for name, device in self._devices:
            self._lost.discard(name)
            try:
                device.start()
            except OSError as error:
                self.lose(name, str(error))
        self._show_lost(sorted(self._lost))

    def close(self) -> None:
        for _, device in self._devices:
            with suppress(OSError):
                device.close()
