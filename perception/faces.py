"""Finds the nearest face in a frame and guesses its expression, and tells whether there is another."""

from collections.abc import Callable
from functools import partial
from itertools import cycle
from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike

from perception.percepts import Label
from perception.stillness import Stillness

_LABELS: tuple[Label, ...] = ("angry", "disgust", "fear", "happy", "sad", "surprise", "neutral")
_FRAME_SIDE = 640  # pixels: fer's fixed margin is meant for frames of about this size
_SEARCH_SIDE = 320  # pixels: the cascade's 24-pixel window is then a face about 1.5 m from a webcam
_CLOSE_UP = 48  # pixels across a face when it is looked for in a known place
_SEARCH_EVERY = 10  # frames between searches of the whole view for someone nearer
_WHEN_STILL = 5  # frames, or looks for a second face, between searches of a view that is not changing
_TILT = 25  # degrees: a head resting on a hand, which the cascades miss unless it is turned upright
_JUST_LOST = 10  # frames in which every way of finding a face is worth its cost
_HARDER_EVERY = 3  # frames between such looks at an empty room
_HITS, _MORE_HITS = 3, 6  # of a cascade in one place; each further view is a further chance to be wrong
_SHADOWS = np.round(255 * (np.minimum(np.arange(256), 80) / 80) ** 0.5).astype(np.uint8)  # lifts them
_BEYOND_THE_EDGE = 60  # pixels
_MARGIN = 10  # pixels around the face, as in fer
_LIT = 160  # grey level to which a dim face's highlights are raised: the model takes darkness for sadness
_INPUT = (64, 64)

_Box = tuple[int, int, int]  # left, top, side
_View = Callable[[MatLike], MatLike]  # a change to the frame that lets the cascades find a difficult face


class Faces:
    """Reads the frames of one view, on one thread at a time."""

    def __init__(self, model: Path) -> None:
        from ai_edge_litert.interpreter import Interpreter, OpResolverType  # an Intel Mac has none

        cv2.setNumThreads(1)  # the other cores are for hearing and thinking
        cascades = Path(cv2.__file__).parent / "data"
        self._finder = _cascade(cascades / "haarcascade_frontalface_default.xml")
        self._checker = _cascade(cascades / "haarcascade_frontalface_alt2.xml")
        try:
            self._model = Interpreter(
                model_content=model.read_bytes(),
                num_threads=1,
                # The default delegate announces itself on stderr.
                experimental_op_resolver_type=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
            )
        except ValueError as error:
            raise ValueError(f"{model} is not an expression model. Delete it and start again.") from error
        self._model.allocate_tensors()
        self._last: _Box | None = None
        self._frames = self._missed = 0
        self._stillness, self._looks_alone = Stillness(), 0
        self._view: _View = _as_it_is
        others: list[_View] = [partial(_turned, -_TILT), partial(_turned, _TILT), _backlit, _widened]
        self._other_views = cycle(others)

    def read(self, frame: MatLike) -> dict[Label, float] | None:
        """The probability of each label for the nearest face in a BGR frame, or None if there is no face."""
        plain = _grey(frame)
        self._frames += 1
        self._stillness.see(plain, None if self._missed else self._last)
        still = self._stillness.settled
        if still and self._missed >= _JUST_LOST and self._frames % _WHEN_STILL:
            return None
        if self._view is not _as_it_is and self._frames % _SEARCH_EVERY == 0 and self._search(plain):
            self._view = _as_it_is  # in which an expression is read best
        grey = self._view(plain)
        face = self._near(self._finder, grey, self._last) if self._last and not self._missed else None
        if face is None or (self._frames % _SEARCH_EVERY == 0 and not still):
            face = self._search(grey, larger_than=face[2] if face else 0) or face
        if face is None and self._last and self._missed < _JUST_LOST:
            grey, face = self._upright(grey, self._last)
        if face is None:
            grey, face = self._look_otherwise(plain)
        if face is None:
            self._missed += 1
            return None
        self._last, self._missed = face, 0
        return self._classify(grey, face)

    def another(self, frame: MatLike) -> bool:
        """Whether the frame last read holds a face besides the nearest."""
        self._looks_alone += 1
        long_alone = self._stillness.settled and self._looks_alone > _WHEN_STILL
        if not self._last or self._missed or (long_alone and self._looks_alone % _WHEN_STILL):
            return False
        if self._search(self._view(_grey(frame)), besides=self._last):
            self._looks_alone = 0
        return not self._looks_alone

    def _look_otherwise(self, plain: MatLike) -> tuple[MatLike, _Box | None]:
        """Tries one other view a frame, and keeps to the one that shows a face."""
        if self._missed >= _JUST_LOST and self._frames % _HARDER_EVERY:
            return plain, None
        view = _as_it_is if self._view is not _as_it_is else next(self._other_views)
        face = self._search(grey := view(plain))
        if face and view is not _as_it_is and not self._near(self._checker, grey, face, _MORE_HITS):
            face = None
        self._view = view if face else _as_it_is
        return grey, face

    def _search(self, grey: MatLike, larger_than: int = 0, besides: _Box | None = None) -> _Box | None:
        """The largest face in the whole view."""
        scale = min(1, _SEARCH_SIDE / max(grey.shape))
        least = round(larger_than * scale)
        found = self._finder.detectMultiScale(_prepared(grey, scale), 1.2, 2, minSize=(least, least))
        for left, top, side, _ in sorted(found, key=lambda box: -box[2]):
            rough = round(left / scale), round(top / scale), round(side / scale)
            if _apart(rough, besides) and (face := self._confirmed(grey, rough)) and _apart(face, besides):
                return face
        return None

    def _upright(self, grey: MatLike, box: _Box) -> tuple[MatLike, _Box | None]:
        """The frame turned about this place so that a tilted face there is upright, and that face."""
        left, top, side = box
        for degrees in (-_TILT, _TILT):
            turned = _turned(degrees, grey, (left + side / 2, top + side / 2))
            if face := self._confirmed(turned, box):
                return turned, face
        return grey, None

    def _confirmed(self, grey: MatLike, box: _Box) -> _Box | None:
        """A face on which both cascades agree: each alone sees faces in furniture."""
        return self._near(self._checker, grey, box) and self._near(self._finder, grey, box)

    @staticmethod
    def _near(cascade: cv2.CascadeClassifier, grey: MatLike, box: _Box, hits: int = _HITS) -> _Box | None:
        """A face of about this size in about this place."""
        left, top, side = box
        reach, scale = side // 2, _CLOSE_UP / side
        x, y = max(0, left - reach), max(0, top - reach)
        patch = grey[y : top + side + reach, x : left + side + reach]
        if not patch.size:
            return None
        least, most = _CLOSE_UP * 2 // 3, _CLOSE_UP * 3 // 2
        found = cascade.detectMultiScale(
            _prepared(patch, scale), 1.1, hits, minSize=(least, least), maxSize=(most, most)
        )
        if not len(found):
            return None
        left, top, side, _ = max(found, key=lambda box: box[2])
        return x + round(left / scale), y + round(top / scale), round(side / scale)

    def _classify(self, grey: MatLike, face: _Box) -> dict[Label, float]:
        """As fer does: pad with the grey of the bottom rows, crop with a margin, resize, scale to -1..1."""
        left, top, side = face
        fill = [float(grey[-2:].mean())]
        padded = cv2.copyMakeBorder(grey, _MARGIN, _MARGIN, _MARGIN, _MARGIN, cv2.BORDER_CONSTANT, value=fill)
        crop = padded[top : top + side + 2 * _MARGIN, left : left + side + 2 * _MARGIN]
        pixels = cv2.resize(crop, _INPUT).astype(np.float32)
        pixels *= max(1, _LIT / max(1, float(np.percentile(pixels, 95))))  # the one step that fer lacks
        pixels = np.minimum(pixels / 127.5 - 1, 1)
        self._model.set_tensor(self._model.get_input_details()[0]["index"], pixels[None, :, :, None])
        self._model.invoke()
        scores = self._model.get_tensor(self._model.get_output_details()[0]["index"])[0]
        return dict(zip(_LABELS, scores.tolist(), strict=True))


def _cascade(path: Path) -> cv2.CascadeClassifier:
    """Read by Python, because OpenCV cannot open a Windows path with letters outside ASCII."""
    cascade = cv2.CascadeClassifier()
    stored = cv2.FileStorage(path.read_text("utf-8"), cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
    cascade.read(stored.getFirstTopLevelNode())
    return cascade


def _apart(one: _Box, other: _Box | None) -> bool:
    """Neither holds the other's centre: the cascades find one face at several sizes."""
    if other is None:
        return True
    across, down = (abs(one[axis] + one[2] / 2 - other[axis] - other[2] / 2) for axis in (0, 1))
    return max(across, down) > max(one[2], other[2]) / 2


def _grey(frame: MatLike) -> MatLike:
    grey = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
    return _scaled(grey, min(1, _FRAME_SIDE / max(grey.shape)))


def _as_it_is(grey: MatLike) -> MatLike:
    return grey


def _turned(degrees: float, grey: MatLike, about: tuple[float, float] | None = None) -> MatLike:
    height, width = grey.shape
    turn = cv2.getRotationMatrix2D(about or (width / 2, height / 2), degrees, 1)
    return cv2.warpAffine(grey, turn, (width, height))


def _backlit(grey: MatLike) -> MatLike:
    return cv2.LUT(grey, _SHADOWS)


def _widened(grey: MatLike) -> MatLike:
    """So that a face which the edge cuts has room for the whole of a cascade's window."""
    return np.pad(grey, _BEYOND_THE_EDGE, mode="edge")


def _prepared(grey: MatLike, scale: float) -> MatLike:
    """Scaled and stretched to full contrast, as a cascade skips the flat patches of a dim room."""
    small = _scaled(grey, scale)
    return cv2.normalize(small, small, 0, 255, cv2.NORM_MINMAX)


def _scaled(grey: MatLike, scale: float) -> MatLike:
    size = max(1, round(grey.shape[1] * scale)), max(1, round(grey.shape[0] * scale))
    return cv2.resize(grey, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
