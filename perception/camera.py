"""Where frames come from: an image, a video file or a camera."""

import io
import os
import sys
import threading
import warnings
from collections.abc import Callable, Generator
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike
from PIL import Image, ImageOps

from perception.percepts import Clock

_REPLAY_INTERVAL = 0.25  # seconds between a replay's frames: expressions last longer than this
_LIVE_INTERVAL = 0.7  # seconds between a camera's frames, which keeps an idle companion cheap
_ON_A_MAC = " If macOS has only just asked for your permission, give it and start Pipeup again."
# It is not reopened unasked, since its number may by then belong to another camera.
_AGAIN = " Then press Pause, and Resume."
_MOST_PIXELS = 4096 * 3072  # a 4K frame or a phone's photo
_CLOSE_WAIT = 1.0  # seconds: a stuck driver must not hold up Ctrl-C
_IMAGES = {".jpg", ".jpeg", ".png", ".bmp", ".webp"}

# Failures are reported once, in plain words, and not by each library on stderr.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)

_Frames = Generator[tuple[float, MatLike], None, None]


def decode(data: bytes, name: str, formats: list[str]) -> MatLike:
    """An image as a BGR frame. Unlike OpenCV, Pillow tells the size before it decodes."""
    too_large = f"{name} has over {_MOST_PIXELS // 1_000_000} megapixels. Use a smaller image."
    try:
        with Image.open(io.BytesIO(data), formats=formats) as image:
            if image.width * image.height <= _MOST_PIXELS:
                upright = ImageOps.exif_transpose(image).convert("RGB")
                return cv2.cvtColor(np.asarray(upright), cv2.COLOR_RGB2BGR)
    except Image.DecompressionBombError as error:
        raise ValueError(too_large) from error
    except (OSError, SyntaxError, ValueError) as error:
        raise ValueError(f"{name} is not a readable image. Use {' or '.join(formats)}.") from error
    raise ValueError(too_large)


def frames(path: Path | str, interval: float = _REPLAY_INTERVAL) -> _Frames:
    """Seconds from the start and the frame there, about `interval` apart, and always the last frame."""
    path = Path(path)
    if not os.path.isfile(path) or not os.access(path, os.R_OK):  # noqa: PTH113 (Path.is_file may raise)
        raise ValueError(f"{path} is not a file that can be read. Check the name.")
    if path.suffix.lower() in _IMAGES:
        yield 0.0, decode(path.read_bytes(), str(path), ["JPEG", "PNG", "BMP", "WEBP"])
        return
    # An absolute path cannot be taken for one of FFmpeg's protocols.
    video = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    try:
        rate = max(video.get(cv2.CAP_PROP_FPS), 1.0)
        count, due, skipped = 0, 0.0, None
        while (read := video.read())[0]:
            offset = video.get(cv2.CAP_PROP_POS_MSEC) / 1000 or count / rate  # raw streams have no times
            count += 1
            skipped = offset, read[1]
            if offset >= due:
                yield skipped
                due, skipped = offset + interval, None
        if skipped:
            yield skipped
        if not count:
            raise ValueError(f"{path} is not a video that can be read. Try MP4, or a JPEG or PNG image.")
    finally:
        video.release()


class Camera:
    """Gives `look` a frame and the time, on its own thread. If it has to stop, it tells `lost` why."""

    def __init__(
        self,
        source: int | str,
        clock: Clock,
        look: Callable[[MatLike, float], None],
        lost: Callable[[str], None],
    ) -> None:
        self._source, self._clock, self._look, self._lost = source, clock, look, lost
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        """Raises OSError if the source cannot be opened. Does nothing if it is running."""
        if self._thread and self._thread.is_alive() and not self._stop.is_set():
            return
        source, stop = str(self._source), threading.Event()
        if "://" in source:
            raise OSError("The camera cannot be a URL. Give a camera's number, such as 0, or a file.")
        view = self._live(int(source), stop) if source.isdecimal() else self._looped(source, stop)
        try:
            first = next(view)
        except ValueError as error:
            raise OSError(str(error)) from error
        self._stop = stop
        self._thread = threading.Thread(target=self._run, args=([first], view, stop), name="camera")
        self._thread.daemon = True
        self._thread.start()

    def close(self) -> None:
        """Stops looking and releases the device."""
        self._stop.set()
        if self._thread and self._thread is not threading.current_thread():
            self._thread.join(_CLOSE_WAIT)

    def _run(self, first: list[MatLike], view: Generator[MatLike, None, None], stop: threading.Event) -> None:
        try:
            with closing(view):
                self._look(first.pop(), self._clock())  # popped, or the thread would keep it
                for frame in view:
                    self._look(frame, self._clock())
        except (OSError, ValueError, cv2.error) as error:
            if not stop.is_set():
                stop.set()
                self._lost(str(error))

    def _looped(self, path: str, stop: threading.Event) -> Generator[MatLike, None, None]:
        while True:
            began = self._clock()
            with closing(frames(path, _LIVE_INTERVAL)) as clip:
                for offset, frame in clip:
                    if stop.wait(max(0.0, began + offset - self._clock())):
                        return
                    yield frame
            if stop.wait(max(0.0, began + _LIVE_INTERVAL - self._clock())):  # a still image has no length
                return

    def _live(self, index: int, stop: threading.Event) -> Generator[MatLike, None, None]:
        device = cv2.VideoCapture(min(index, 99))  # OpenCV reads the hundreds as the choice of a driver
        try:
            device.set(cv2.CAP_PROP_FRAME_WIDTH, 640)
            device.set(cv2.CAP_PROP_FRAME_HEIGHT, 480)
            device.set(cv2.CAP_PROP_FPS, 15)
            due = None
            # Grabbing every frame keeps the driver's queue fresh, and only those retrieved are decoded.
            while device.grab() and not stop.is_set():
                if due is None or self._clock() >= due:
                    decoded, frame = device.retrieve()
                    if decoded:
                        due = self._clock() + _LIVE_INTERVAL
                        yield frame
            if not stop.is_set():
                hint = _AGAIN if due is not None else _ON_A_MAC if sys.platform == "darwin" else ""
                raise OSError(
                    f"Camera {index} {'could not be opened' if due is None else 'stopped'}. Check that it is "
                    f"plugged in, allowed in the privacy settings and not in use by another program.{hint}"
                )
        finally:
            device.release()
