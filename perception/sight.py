"""Frames in, a steady guess about the nearest face and about company out. Only the newest frame is held."""

import math
import threading
from collections.abc import Mapping

import cv2
from cv2.typing import MatLike

from perception.camera import decode
from perception.faces import Faces
from perception.percepts import Company, Expression, Label, Post

_LARGEST_JPEG = 2_000_000  # bytes: several times a full HD frame
_FRESH = 5.0  # seconds for which a frame is held: several missed frames mean that the camera has stopped
_WIDEST = 1024  # pixels of a frame shown to a model, which would scale a larger one down anyway

_LONGEST_STEP = 1.0  # seconds one frame can stand for: a gap in the frames is no evidence
_PRESENCE_MEMORY = 2.0  # seconds over which the share of frames with a face is averaged
_PRESENT = 0.45  # that share: more than one frame gives, even at one frame a second
_AWAY_AFTER = 5.0  # seconds without a face: longer than a glance at the keyboard
_LABEL_MEMORY = 0.5  # seconds over which probabilities are averaged
_SURE = 0.4  # probability a label needs, among seven
_LEAD = 0.1  # probability by which it must beat the next, so that a tie does not flicker
_HOLD = 0.6  # seconds it must lead: never a single frame, but a brief smile still shows
_BACK_AFTER = 1.5  # seconds of an unreadable face that end "away" all the same
_CALM_AFTER, _WHEN_CALM = 10.0, 1.2  # seconds with one label, and then between frames that are read
_STALE_AFTER = 10.0  # seconds of an unreadable face after which the old label is no longer claimed

_LOOK_EVERY = 0.9  # seconds between looks for a second face, each of which costs several frames' work
_CHECK_EVERY = 0.35  # seconds between them while one is in doubt
_SIGHTINGS = 3  # that make company: a false detection seldom lasts
_LEAVES_AFTER = 15.0  # seconds without one: a visitor who turns aside can still hear


class Steady:
    """Smooths readings into one label. It goes by the times given, so the frame rate does not matter."""

    def __init__(self) -> None:
        self._label: Label | None = None
        self._at: float | None = None
        self._presence = self._changed_at = 0.0
        self._scores: dict[Label, float] = {}
        self._leader: Label | None = None
        self._led = self._missing = self._unsure = 0.0  # seconds

    def due(self, at: float) -> bool:
        """A face that has long shown the same needs fewer looks, until one of them shows something else."""
        calm = at - self._changed_at >= _CALM_AFTER and self._leader == self._label and not self._missing
        return self._at is None or not calm or at - self._at >= _WHEN_CALM

    def add(self, reading: Mapping[Label, float] | None, at: float) -> Label | None:
        """Takes one frame's probabilities (None: no face), and returns the label if that changed it."""
        step = 0.0 if self._at is None else min(max(at - self._at, 0.0), _LONGEST_STEP)
        self._at = at
        self._presence = _toward(self._presence, bool(reading), step / _PRESENCE_MEMORY)
        self._missing += step
        label = self._with_face(reading, step) if reading else self._without_face()
        if label in (None, self._label):
            return None
        self._label, self._changed_at = label, at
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


class SecondFace:
    """Smooths sightings of a second face into whether there is company."""

    def __init__(self) -> None:
        self.present = False
        self._at: float | None = None
        self._sightings = 0
        self._missing = 0.0  # seconds

    @property
    def in_doubt(self) -> bool:
        return self._sightings > 0 and not self.present

    def due(self, at: float) -> bool:
        return self._at is None or at - self._at >= (_CHECK_EVERY if self.in_doubt else _LOOK_EVERY)

    def add(self, seen: bool, at: float) -> bool:
        """Takes one look, and says whether that changed `present`."""
        step = 0.0 if self._at is None else min(at - self._at, _LOOK_EVERY + _LONGEST_STEP)
        self._at, before = at, self.present
        self._sightings = min(max(self._sightings + (1 if seen else -1), 0), _SIGHTINGS)
        self._missing = 0.0 if seen else self._missing + step
        self.present = self._missing < _LEAVES_AFTER if before else self._sightings == _SIGHTINGS
        return self.present != before


class Sight:
    """Posts an `Expression` or `Company` when it changes. Any thread may call it."""

    def __init__(self, faces: Faces, post: Post) -> None:
        self._faces, self._post = faces, post
        self._steady, self._second = Steady(), SecondFace()
        self._lock = threading.Lock()
        self._newest: tuple[MatLike, float] | None = None

    def holds_frame(self, now: float) -> bool:
        """Drops one that is stale. It never waits."""
        if (newest := self._newest) and now - newest[1] > _FRESH:
            self._newest = None
        return self._newest is not None

    def jpeg(self) -> bytes | None:
        if not (newest := self._newest):
            return None
        scale = min(1.0, _WIDEST / max(newest[0].shape))
        frame = cv2.resize(newest[0], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        return cv2.imencode(".jpg", frame)[1].tobytes()

    def look(self, frame: MatLike, at: float) -> None:
        """Takes a BGR frame."""
        with self._lock:
            self._newest = frame, at
            if not (self._steady.due(at) or self._second.in_doubt):
                return
            if label := self._steady.add(self._faces.read(frame), at):
                self._post(Expression(at, label))
            if self._second.due(at) and self._second.add(self._faces.another(frame), at):
                self._post(Company(at, self._second.present))

    def look_jpeg(self, jpeg: bytes, at: float) -> None:
        """Raises ValueError if the image is damaged or too large."""
        if len(jpeg) > _LARGEST_JPEG:
            raise ValueError(f"The frame is over {_LARGEST_JPEG // 1_000_000} MB. Send a smaller one.")
        self.look(decode(jpeg, "The frame", ["JPEG"]), at)

    def blind(self, at: float) -> None:
        """The camera is no longer looking, which is not the same as seeing nobody."""
        with self._lock:
            self._newest = None
            if self._second.present:
                self._post(Company(at, False))
            self._steady, self._second = Steady(), SecondFace()
            self._post(Expression(at, None))
