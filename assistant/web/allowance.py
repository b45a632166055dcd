"""How fast one client may send. Every limit is far above what a person or a recording brings."""

from assistant.messages import Problem
from perception.percepts import Clock

# Kind: (how much at once, how much more each second, the unit).
_LIMITS = {
    "text": (100, 5, "typed messages"),  # a pasted list
    "frame": (600, 60, "camera frames"),  # a clip sent at once, or a camera at its full rate
    "sound": (1_200, 50, "seconds of sound"),  # a long recording pushed faster than it plays
    "steer": (100, 10, "changes to the controls"),  # an arrow key held on the slider
    "any": (2_000, 200, "JSON messages"),
}


class Allowance:
    """A token bucket for each kind of message."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._left = {kind: (float(limit[0]), clock()) for kind, limit in _LIMITS.items()}

    def spend(self, kind: str, amount: float = 1) -> None:
        burst, per_second, unit = _LIMITS[kind]
        left, then = self._left[kind]
        now = self._clock()
        left = min(burst, left + (now - then) * per_second)
        if left < amount:
            raise TooFast(
                f"Too many {unit}: the limit is {burst:,} at once, then {per_second} a second. "
                "Slow down and send it again."
            )
        self._left[kind] = (left - amount, now)


class TooFast(Problem):
    """A client went past its allowance."""
