"""Notices when the view has stopped changing, since searching all of it for faces is most of sight's cost."""

import cv2
import numpy as np
from cv2.typing import MatLike

_CELLS = (48, 36)  # across and down: a face 1.5 m away covers about a dozen
_AROUND = np.ones((3, 3), np.uint8)
_CHANGE, _CHANGED_CELLS = 16, 3  # grey levels, more than a camera's noise; in this many cells
_SETTLED = 12  # frames, in which every way of finding a face has been tried


class Stillness:
    def __init__(self) -> None:
        self._before = np.zeros(_CELLS[::-1], np.uint8)
        self._frames = 0

    @property
    def settled(self) -> bool:
        return self._frames > _SETTLED

    def see(self, grey: MatLike, face: tuple[int, int, int] | None) -> None:
        """The nearest person, whose `face` is given by its left, top and side, may move as they like."""
        cells = cv2.resize(grey, _CELLS, interpolation=cv2.INTER_AREA)
        # A camera wobbles, so a cell may take the shade of any of its neighbours.
        darkest, lightest = cv2.erode(self._before, _AROUND), cv2.dilate(self._before, _AROUND)
        changed = np.maximum(cv2.subtract(darkest, cells), cv2.subtract(cells, lightest)) > _CHANGE
        if face:
            left, _, side = (each * _CELLS[0] / grey.shape[1] for each in face)
            chin = int((face[1] + face[2]) * _CELLS[1] / grey.shape[0])
            changed[chin:] = False  # their shoulders and hands
            changed[:, max(0, int(left - side / 4)) : int(left + 1.25 * side) + 1] = False
        self._frames += 1
        if changed.sum() >= _CHANGED_CELLS:
            self._before, self._frames = cells.astype(np.uint8), 0
