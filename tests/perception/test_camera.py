import itertools
import queue

import cv2
import numpy as np
import pytest

from perception.camera import Camera, frames

PATIENCE = 20  # seconds before a hung test fails


def grey(level):
    return np.full((48, 64, 3), level, np.uint8)


def shade(frame):
    return round(frame.mean() / 10)


def racing_clock():
    """Every frame is already due, so nothing waits."""
    return itertools.count(0, 100).__next__


@pytest.fixture
def clip(tmp_path):
    """Two seconds, in which frame n has shade n."""
    path = tmp_path / "clip.avi"
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, (64, 48))
    for n in range(20):
        video.write(grey(10 * n))
    video.release()
    return path


class Device:
    """A webcam that gives so many frames, frame n having shade n."""

    def __init__(self, count):
        self.count, self.grabbed, self.released = count, 0, False

    def set(self, *_):
        return True

    def grab(self):
        self.grabbed += 1
        return self.grabbed <= self.count

    def retrieve(self):
        return True, grey(10 * self.grabbed % 250)

    def release(self):
        self.released = True


def test_a_clip_is_thinned_and_keeps_its_last_frame(clip):
    seen = [(round(offset, 1), shade(frame)) for offset, frame in frames(clip)]
    assert seen == [(n / 10, n) for n in (0, 3, 6, 9, 12, 15, 18, 19)]


def test_an_image_is_one_frame_in_bgr(tmp_path):
    blue = np.full((8, 8, 3), (255, 0, 0), np.uint8)
    cv2.imwrite(str(tmp_path / "blue.png"), blue)
    [(offset, frame)] = frames(tmp_path / "blue.png")
    assert offset == 0
    assert (frame == blue).all()


@pytest.mark.parametrize("name", ["missing.mp4", "bad.mp4", "bad.jpg"])
def test_an_unreadable_file_is_named_and_nothing_is_printed(tmp_path, name, capfd):
    if name.startswith("bad"):
        (tmp_path / name).write_bytes(b"not a picture")
    with pytest.raises(ValueError, match=name):
        list(frames(tmp_path / name))
    with pytest.raises(OSError, match=name):
        Camera(str(tmp_path / name), racing_clock(), print, print).start()
    assert capfd.readouterr() == ("", "")


def test_a_url_is_refused(clip):
    with pytest.raises(OSError, match="URL"):
        Camera(clip.as_uri(), racing_clock(), print, print).start()


def test_a_file_loops_and_starts_again_from_its_beginning(clip):
    seen, lost = queue.Queue(), []
    camera = Camera(str(clip), racing_clock(), lambda frame, at: seen.put(shade(frame)), lost.append)
    for _ in range(2):
        camera.start()
        shades = [seen.get(timeout=PATIENCE) for _ in range(8)]
        camera.close()
        assert shades[0] == 0
        assert shades[3] == 19
        assert shades[:4] == shades[4:]
        seen = queue.Queue()
    assert lost == []


def test_a_camera_gives_its_newest_frames_until_it_is_unplugged(monkeypatch):
    device, seen, lost = Device(10), [], queue.Queue()
    monkeypatch.setattr(cv2, "VideoCapture", lambda index: device)
    camera = Camera(0, lambda: device.grabbed / 4, lambda frame, at: seen.append(shade(frame)), lost.put)
    camera.start()
    why = lost.get(timeout=PATIENCE)
    assert "Camera 0 stopped" in why and "Resume" in why
    assert seen == [1, 4, 7, 10]
    assert device.released

    device = Device(4)  # plugged in again
    camera.start()
    lost.get(timeout=PATIENCE)
    assert seen[4:] == [1, 4]


def test_closing_releases_the_device(monkeypatch):
    device, lost = Device(float("inf")), []
    monkeypatch.setattr(cv2, "VideoCapture", lambda index: device)
    camera = Camera(0, racing_clock(), lambda frame, at: None, lost.append)
    camera.start()
    camera.close()
    assert device.released
    assert lost == []


def test_a_missing_camera_says_what_to_check(monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", lambda index: Device(0))
    with pytest.raises(OSError, match=r"Camera 2 could not be opened\. Check"):
        Camera(2, racing_clock(), print, print).start()
