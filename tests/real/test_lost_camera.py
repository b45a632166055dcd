"""The whole app with its real sight. A video file stands for the device, and is taken away and put back."""

import json

import cv2
import pytest
from command import dial, next_event, ready, started
from skimage.data import astronaut

pytestmark = pytest.mark.real


def test_a_lost_camera_is_reported_and_sees_again_after_a_pause(tmp_path):
    camera, away = tmp_path / "camera.avi", tmp_path / "away.avi"
    video = cv2.VideoWriter(str(camera), cv2.VideoWriter.fourcc(*"MJPG"), 10, (480, 360))
    for _ in range(10):
        video.write(cv2.cvtColor(cv2.resize(astronaut()[:300, 24:424], (480, 360)), cv2.COLOR_RGB2BGR))
    video.release()

    flags = ["--mock", "--no-notifications", "--camera", camera]
    with started(tmp_path / "home", *flags) as app, dial(ready(app)) as page:
        earlier = next_event(page, "history")["events"]
        if not any(each.get("label") == "happy" for each in earlier):
            next_event(page, "expression", label="happy")
        camera.rename(away)
        while not any(camera.name in each for each in next_event(page, "status").get("notices", [])):
            pass
        next_event(page, "expression", label=None)

        away.rename(camera)
        for paused in (True, False):
            page.send(json.dumps({"type": "choose", "name": "paused", "value": paused}))
        while (label := next_event(page, "expression")["label"]) is None:
            pass
        assert label == "happy"
