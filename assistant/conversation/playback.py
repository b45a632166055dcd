"""How far an utterance has sounded: by the listener's reports, and by the clock between them."""

_GRACE = 2.0  # seconds a listener who has been reporting may be late before the clock decides
_NEAR_END = 0.03  # seconds of rounding between our length and the listener's


class Playback:
    def __init__(self) -> None:
        self.length = 0.0  # seconds of audio handed over
        self.paused = False
        self._position = 0.0
        self._since = 0.0
        self._reported: float | None = None

    def position(self, now: float) -> float:
        return min(self.length, self._by_the_clock(now))

    def add(self, seconds: float, now: float) -> None:
        self._mark(self.position(now), now)
        self.length += seconds

    def report(self, seconds: float, now: float) -> None:
        self._reported = seconds
        self._mark(min(seconds, self.length), now)

    def set_paused(self, paused: bool, now: float) -> None:
        self._mark(self.position(now), now)
        self.paused = paused

    def drained(self, now: float) -> bool:
        if self._reported is None:
            return self._by_the_clock(now) >= self.length
        return self._reported >= self.length - _NEAR_END or self._by_the_clock(now) >= self.length + _GRACE

    def _by_the_clock(self, now: float) -> float:
        return self._position + (0.0 if self.paused else now - self._since)

    def _mark(self, position: float, now: float) -> None:
        self._position, self._since = position, now
