"""Appetites that grow with time and are sated by acting. They choose among the urges."""

import math

# Seconds in which an appetite closes about two thirds of its gap to 1.
_GROWTH = {
    "curiosity": 900.0,
    "helpfulness": 1500.0,
    "self-expression": 1800.0,
    "connection": 1200.0,
    "competence": 2400.0,
    "autonomy": 3600.0,
    "rest": 4 * 3600.0,
}
_SWAY = 0.15  # of an urge's value, either way
_TIRING = 0.12  # rest's appetite for each unprompted line
_WEARY = 0.5  # the appetite for rest above which speaking costs more


class Drives:
    def __init__(self, on: bool) -> None:
        self.on = on
        self._levels = {name: (0.0 if name == "rest" else 0.5, 0.0) for name in _GROWTH}

    def appetite(self, name: str, now: float) -> float:
        level, then = self._levels[name]
        return 1 - (1 - level) * math.exp((then - now) / _GROWTH[name])

    def appetites(self, now: float) -> dict[str, float]:
        return {name: round(self.appetite(name, now), 3) for name in _GROWTH}

    def pull(self, name: str, now: float) -> float:
        """What the value of an urge that serves this drive is multiplied by."""
        return 1 + _SWAY * (2 * self.appetite(name, now) - 1) if self.on and name else 1.0

    def weariness(self, now: float) -> float:
        """What the wish to rest adds to the cost of speaking."""
        return max(self.appetite("rest", now) - _WEARY, 0) * 2 * _SWAY if self.on else 0.0

    def sate(self, name: str, now: float, share: float = 1.0) -> None:
        self._levels[name] = self.appetite(name, now) * (1 - share), now

    def tire(self, now: float) -> None:
        self._levels["rest"] = min(self.appetite("rest", now) + _TIRING, 1.0), now
