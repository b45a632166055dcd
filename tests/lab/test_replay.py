"""`pipeup replay` on every kind of scene line, and on scenes that are wrong."""

import json
from types import SimpleNamespace

import cv2
import numpy as np
import onnxruntime
import pytest
import soundfile
from command import finished, refusal
from skimage.data import astronaut

from assistant.lab.replay import Replay
from assistant.lab.scenes import read_scene
from assistant.loop import Loop, Options
from assistant.messages import Problem, Steer
from assistant.models.mock import Mock
from assistant.record.home import Home
from assistant.voice.voices import load_voice
from perception.percepts import Company


def scene(folder, *lines):
    path = folder / "scene.jsonl"
    path.write_text("\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines), "utf-8")
    return path


def replay(folder, *lines):
    result = finished(folder, "replay", scene(folder, *lines), "--mock")
    assert result.returncode == 0, result.stderr
    events = [json.loads(line) for line in result.stdout.splitlines()]
    assert [event["at"] for event in events] == sorted(event["at"] for event in events)
    return lambda kind, *fields: [[e[field] for field in fields] for e in events if e["type"] == kind]


def test_a_scene_of_words_faces_and_a_restart(tmp_path):
    of = replay(
        tmp_path,
        {"at": 0, "type": "start", "time": "2027-01-04T09:00:00", "zone": "Europe/Berlin"},
        {"at": 10, "type": "text", "text": "Grüß dich"},
        {"at": 11, "type": "speech", "text": "Wait, let me say something first", "seconds": 3},
        {"type": "expect", "from": 0, "to": 60, "min": 1},
        {"at": 30, "type": "expression", "label": "sad"},
        {"at": 150, "type": "restart", "seconds": 550},
        {"at": 720, "type": "end"},
        {"at": 730, "type": "text", "text": "Too late"},
    )
    assert of("heard", "at", "text") == [[10, "Grüß dich"], [14, "Wait, let me say something first"]]
    assert of("cut", "text") == [["I heard you,"]]
    assert of("expression", "at", "label")[0] == [30, "sad"]
    assert {reason for (reason,) in of("say", "reason")} >= {"greeting", "reply", "expression"}
    assert not [at for (at,) in of("say", "at") + of("thought", "at") if 150 < at < 700]
    assert [at for (at,) in of("say", "at") + of("thought", "at") if at > 700]


def test_the_controls_and_company_reach_the_loop_and_company_outlasts_a_restart(tmp_path, monkeypatch):
    handled = []
    monkeypatch.setattr(Loop, "handle", lambda _, message: handled.append(message))
    path = scene(
        tmp_path,
        {"at": 0, "type": "start", "initiative": 0, "quiet_hours": "22:00-07:00"},
        {"at": 1, "type": "expression", "label": "sad", "faces": 2},
        {"at": 2, "type": "restart", "seconds": 5},
        {"at": 9, "type": "expression", "label": "sad"},
    )
    with Home(tmp_path / "home") as home:
        Replay(read_scene(path), Mock(), SimpleNamespace(embedder=lambda: None), Options(), home, print).run()
    assert [message for message in handled if isinstance(message, Steer | Company)] == [
        Steer(0, "initiative", 0),
        Steer(0, "quiet_hours", "22:00-07:00"),
        Company(1, True),
        Company(7, True),
        Company(9, False),
    ]


def test_recordings_go_through_real_hearing_and_sight(tmp_path):
    onnxruntime.set_seed(1)
    pcm, rate = load_voice(None, "en", lambda *_: None).speak("What is the weather like today?")
    soundfile.write(tmp_path / "question.flac", np.frombuffer(pcm, "<i2").repeat(2).reshape(-1, 2), rate)
    clip = cv2.VideoWriter(str(tmp_path / "face.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 5, (320, 240))
    for _ in range(5):
        clip.write(astronaut()[:240, 64:384, ::-1].copy())
    clip.release()
    of = replay(
        tmp_path,
        {"at": 1, "type": "video", "file": "face.avi"},
        {"at": 8, "type": "audio", "file": "question.flac"},
    )
    assert of("expression", "label") == [["happy"]]
    assert ["weather" in text for (text,) in of("heard", "text")] == [True]
    assert ["reply"] in of("say", "reason")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"at": 6, "type": "text", "text": "unclosed', "Invalid JSON"),
        ("[6]", "object"),
        ({"at": 6, "type": "dance"}, "dance"),
        ({"at": 6, "type": "text"}, '"text"'),
        ({"at": "soon", "type": "end"}, '"at"'),
        ('{"at": NaN, "type": "end"}', '"at"'),
        ({"at": 4, "type": "end"}, "goes back"),
        ({"at": 6, "type": "expression", "label": "bored"}, '"label"'),
        ({"at": 6, "type": "start", "zone": "Mars/Olympus"}, '"zone"'),
        ({"at": 6, "type": "start", "zone": "Europe"}, '"zone"'),
        ({"at": 6, "type": "start", "initiative": 2}, '"initiative"'),
        ({"at": 6, "type": "start", "quiet_hours": "at night"}, '"quiet_hours"'),
        ({"at": 6, "type": "audio", "file": "missing.wav"}, "missing.wav"),
        ({"at": 6, "type": "audio", "file": "x" * 5000}, "no file"),
    ],
)
def test_a_malformed_line_is_named_with_its_cause(tmp_path, line, cause):
    with pytest.raises(Problem, match=f"line 2: .*{cause}"):
        read_scene(scene(tmp_path, {"at": 5, "type": "text", "text": "Hello"}, line))


def test_a_scene_saved_on_windows_reads_the_same(tmp_path):
    path = scene(tmp_path, {"at": 5, "type": "text", "text": "Hello"}, "", {"at": 6, "type": "end"})
    lines = read_scene(path)
    path.write_text(path.read_text(), "utf-8-sig", newline="\r\n")
    assert read_scene(path) == lines


def test_a_missing_or_empty_scene_is_refused_in_one_line(tmp_path):
    assert "Cannot read" in refusal(tmp_path, "replay", tmp_path / "missing.jsonl", "--mock")
    assert "nothing to replay" in refusal(tmp_path, "replay", scene(tmp_path), "--mock")


@pytest.mark.parametrize("kind", ["audio", "video"])
def test_a_file_that_is_no_recording_is_refused_in_one_line(tmp_path, kind):
    (tmp_path / "notes.bin").write_bytes(b"not a recording")
    path = scene(tmp_path, {"at": 0, "type": kind, "file": "notes.bin"})
    assert "notes.bin" in refusal(tmp_path, "replay", path, "--mock")
