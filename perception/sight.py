"""Frames in, a steady guess about the nearest face out. No frame is kept."""

import math
import threading
from collections.abc import Mapping

from cv2.typing import MatLike

from perception.camera import decode
from perception.faces import Faces
from perception.percepts import Expression, Label, Post

_LARGEST_JPEG = 2_000_000  # bytes: several times a full HD frame

_LONGEST_STEP = 1.0  # seconds one frame can stand for: a gap in the frames is no evidence
_PRESENCE_MEMORY = 2.0  # seconds over which the share of frames with a face is averaged
_PRESENT = 0.45  # that share: more than one frame gives, even at one frame a second
_AWAY_AFTER = 5.0  # seconds without a face: longer than a glance at the keyboard
_LABEL_MEMORY = 0.5  # seconds over which probabilities are averaged
_SURE = 0.4  # probability a label needs, among seven
_LEAD = 0.1  # probability by which it must beat the next, so that a tie does not flicker
_HOLD = 0.6  # seconds it must lead: never a single frame, but a brief smile still shows
_BACK_AFTER = 1.5  # seconds of an unreadable face that end "away" all the same
_STALE_AFTER = 10.0  # seconds of an unreadable face after which the old label is no longer claimed


class Steady:
    """Smooths readings into one label. It goes by the times given, so the frame rate does not matter."""

    def __init__(self) -> None:
        self._label: Label | None = None
        self._at: float | None = None
        self._presence = 0.0
        self._scores: dict[Label, float] = {}
        self._leader: Label | None = None
        self._led = self._missing = self._unsure = 0.0  # seconds

    def add(self, reading: Mapping[Label, float] | None, at: float) -> Label | None:
        """Takes one frame's probabilities (None: no face), and returns the label if that changed it."""
        step = 0.0 if self._at is None else min(max(at - self._at, 0.0), _LONGEST_STEP)
        self._at = at
        self._presence = _toward(self._presence, bool(reading), step / _PRESENCE_MEMORY)
        self._missing += step
        label = self._with_face(reading, step) if reading else self._without_face()
        if label in (None, self._label):
            return None
        self._label = label
        return label

    def _without_face(self) -> Label | None:
        if self._presence < _PRESENT / 2:  # what the face last showed is old by now
            self._scores, self._leader, self._unsure = {}, None, 0.0
        return "away" if self._missing >= _AWAY_AFTER else None

    def _with_face(self, reading: Mapping[Label, float], step: float) -> Label | None:
        self._scores = {
            label: _toward(self._scores.get(label, score), score, step / _LABEL_MEMORY)
            for label, score in reading.items()
        }
        leader = _sure_label(self._scores)
        self._led = self._led + step if leader == self._leader else 0.0
        self._leader = leader
        if self._presence < _PRESENT:
            return None
        self._missing = 0.0
        if leader and self._led >= _HOLD:
            self._unsure = 0.0
            return leader
        self._unsure += step
        patience = _BACK_AFTER if self._label == "away" else _STALE_AFTER
        return "neutral" if self._label and self._unsure >= patience else None


def _toward(value: float, target: float, time_constants: float) -> float:
    return target + (value - target) * math.exp(-time_constants)


def _sure_label(scores: Mapping[Label, float]) -> Label | None:
    best = max(scores, key=scores.__getitem__)
    second = max((score for label, score in scores.items() if label != best), default=0.0)
    return best if scores[best] >= max(_SURE, second + _LEAD) else None


class Sight:
    """Posts an `Expression` when the steady label changes. Any thread may call it."""

    def __init__(self, faces: Faces, post: Post) -> None:
        self._faces, self._post = faces, post
        self._steady = Steady()
        self._lock = threading.Lock()

    def look(self, frame: MatLike, at: float) -> None:
        """Takes a BGR frame."""
        with self._lock:
            if label := self._steady.add(self._faces.read(frame), at):
                self._post(Expression(at, label))

    def look_jpeg(self, jpeg: bytes, at: float) -> None:
        """Raises ValueError if the image is damaged or too large."""
        if len(jpeg) > _LARGEST_JPEG:
            raise ValueError(f"The frame is over {_LARGEST_JPEG // 1_000_000} MB. Send a smaller one.")
        self.look(decode(jpeg, "The frame", ["JPEG"]), at)

    def blind(self, at: float) -> None:
        """The camera is no longer looking, which is not the same as seeing nobody."""
        with self._lock:
            self._steady = Steady()
            self._post(Expression(at, None))
