"""Six numbers that the conversation moves, that drift back, and that set how the model is asked."""

import math
import tomllib
from collections import deque
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

_DATA = tomllib.loads(Path(__file__).with_name("moods.toml").read_text(encoding="utf-8"))
USUAL: dict[str, float] = _DATA["usual"]
MODES: dict[str, dict[str, float]] = _DATA["modes"]
EMOTIONS: dict[str, dict[str, float]] = _DATA["emotions"]
PRESETS = MODES | EMOTIONS

_HALF_LIFE = 600.0  # seconds
_MARKED = 0.2  # from its usual level, for a dimension to count as high or low
_SAMPLE_EVERY, _SAMPLES = 30.0, 240  # two hours of history


@dataclass(frozen=True)
class Effects:
    temperature: float
    length: int  # tokens of a reply, at most
    pace: float  # of the voice
    recall: int  # characters of memories for a turn; the usual 220 are 1.6 s of reading on two cores
    tone: str


class Mood:
    def __init__(self, on: bool, preset: str) -> None:
        self.history: deque[dict[str, object]] = deque(maxlen=_SAMPLES)
        self._on, self._now, self._sampled_at = on, 0.0, -math.inf
        self.choose(preset)

    def choose(self, preset: str) -> None:
        """Goes to a preset and stays around it. No name resets it."""
        self._home = USUAL | (PRESETS.get(preset, {}) if self._on else {})
        self._levels, self._since = dict(self._home), self._now

    def pass_time(self, now: float, time: datetime) -> None:
        self._now = now
        if now - self._sampled_at >= _SAMPLE_EVERY:
            self._sampled_at = now
            self.history.append({"time": time.isoformat(timespec="seconds"), **self.levels})

    @property
    def levels(self) -> dict[str, float]:
        left = 0.5 ** ((self._now - self._since) / _HALF_LIFE)
        return {
            name: round(home + (self._levels[name] - home) * left, 3) for name, home in self._home.items()
        }

    def move(self, share: float, **targets: float) -> None:
        """Goes this share of the way to each target, to drift back from there."""
        if self._on:
            levels = self.levels
            self._levels = levels | {
                name: levels[name] + (to - levels[name]) * share for name, to in targets.items()
            }
            self._since = self._now

    @property
    def emotion(self) -> str:
        levels = self.levels
        return min(EMOTIONS, key=lambda name: sum((levels[d] - to) ** 2 for d, to in EMOTIONS[name].items()))

    def is_(self, name: str) -> bool:
        """Tests an emotion, a mode, or words such as "low coherence"."""
        levels, (side, _, dimension) = self.levels, name.partition(" ")
        if dimension in USUAL:
            return (levels[dimension] - USUAL[dimension]) * (-1 if side == "low" else 1) >= _MARKED
        if name in MODES:
            return all(abs(levels[d] - to) < _MARKED / 2 for d, to in MODES[name].items())
        return self._on and name == self.emotion

    @property
    def effects(self) -> Effects:
        off = {name: round(level - USUAL[name], 3) for name, level in self.levels.items()}
        tone = [pair[off[name] > 0] for name, pair in _DATA["tone"].items() if abs(off[name]) >= _MARKED]
        return Effects(
            temperature=round(0.6 - 0.9 * off["coherence"], 2),
            length=round(200 + 240 * off["arousal"]),
            pace=round(1 + 0.3 * off["arousal"], 2),
            recall=round(220 - 240 * off["focus"]),
            tone=", ".join(tone),
        )
