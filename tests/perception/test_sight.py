import random
import subprocess
import sys

import cv2
import numpy as np
import pytest
from skimage import data

from assistant.models.wheels import expression_model
from perception.faces import Faces
from perception.percepts import Company, Expression
from perception.sight import SecondFace, Sight, Steady

HAPPY = {"happy": 0.8, "neutral": 0.15, "sad": 0.05}
SAD = {"happy": 0.05, "neutral": 0.25, "sad": 0.7}
UNSURE = {"happy": 0.32, "neutral": 0.33, "sad": 0.35}
PORTRAIT = cv2.cvtColor(data.astronaut(), cv2.COLOR_RGB2BGR)
ROOM = cv2.cvtColor(data.coffee(), cv2.COLOR_RGB2BGR)

at_any_rate = pytest.mark.parametrize("rate", [1, 1.4, 4, 30])


def watch(rate, *spells):
    """The changes of label, with their times, over spells of (seconds, reading)."""
    steady, changes, frame, end = Steady(), [], 0, 0
    for seconds, reading in spells:
        end += seconds
        while (at := frame / rate) < end:
            frame += 1
            if label := steady.add(reading, at):
                changes.append((label, at))
    return changes


def labels(changes):
    return [label for label, _ in changes]


@at_any_rate
def test_a_held_expression_shows_once_within_about_two_seconds(rate):
    (first, began), (second, changed) = watch(rate, (10, HAPPY), (10, SAD))
    assert (first, second) == ("happy", "sad")
    assert began <= 2
    assert changed <= 12.2


@at_any_rate
def test_a_flicker_changes_nothing(rate):
    assert labels(watch(rate, (5, HAPPY), *[(0.5, SAD), (2.5, HAPPY)] * 9)) == ["happy"]


@at_any_rate
def test_glancing_down_is_not_leaving(rate):
    assert labels(watch(rate, *[(3, HAPPY), (4, None)] * 5)) == ["happy"]


@at_any_rate
def test_leaving_and_coming_back(rate):
    changes = watch(rate, (10, HAPPY), (20, None), (5, SAD))
    assert labels(changes) == ["happy", "away", "sad"]
    assert 14 <= changes[1][1] <= 16
    assert changes[2][1] <= 32


@at_any_rate
def test_false_detections_in_an_empty_room_are_nobody(rate):
    assert labels(watch(rate, *[(4, None), (0.4, HAPPY)] * 20)) == ["away"]


@at_any_rate
def test_a_face_that_is_often_missed_is_still_there(rate):
    dice = random.Random(0)
    spells = [(1 / rate, HAPPY if dice.random() < 0.8 else None) for _ in range(int(60 * rate))]
    assert labels(watch(rate, *spells)) == ["happy"]


@at_any_rate
def test_an_unsure_face_gets_no_label_but_ends_an_old_one(rate):
    assert watch(rate, (30, UNSURE)) == []
    assert labels(watch(rate, (5, SAD), (5, UNSURE))) == ["sad"]
    assert labels(watch(rate, (5, SAD), (15, UNSURE))) == ["sad", "neutral"]
    assert labels(watch(rate, (9, None), (4, UNSURE))) == ["away", "neutral"]


def test_a_gap_in_the_frames_is_not_absence():
    steady = Steady()
    assert [steady.add(HAPPY, at) for at in range(3)][-1] == "happy"
    assert steady.add(None, 600) is None


def company(rate, *spells):
    """The times at which company came or went, over spells of (seconds, whether a second face shows)."""
    second, changes, frame, end = SecondFace(), [], 0, 0
    for seconds, seen in spells:
        end += seconds
        while (at := frame / rate) < end:
            frame += 1
            if second.due(at) and second.add(seen, at):
                changes.append(at)
    return changes


@at_any_rate
def test_company_comes_quickly_and_outlasts_a_turned_head(rate):
    came, went = company(rate, (10, False), (5, True), (10, False), (5, True), (30, False))
    assert 10.5 <= came <= 13
    assert 43 <= went <= 46


@at_any_rate
def test_false_detections_are_not_company(rate):
    assert company(rate, *[(3, False), (0.6, True)] * 30) == []


@pytest.fixture(scope="module")
def model():
    return expression_model(lambda *_: None)


def jpeg(frame):
    return cv2.imencode(".jpg", frame)[1].tobytes()


def test_a_smile_then_an_empty_room_then_the_camera_goes_off(model):
    posted = []
    sight = Sight(Faces(model), posted.append)
    for at in range(12):
        sight.look_jpeg(jpeg(PORTRAIT if at < 4 else ROOM), at)
    sight.blind(12)
    for at in range(20, 23):
        sight.look(PORTRAIT, at)
    expected = [(2, "happy"), (8, "away"), (12, None), (22, "happy")]
    assert posted == [Expression(*change) for change in expected]


def test_a_second_face_is_company_until_the_camera_stops(model):
    posted = []
    sight = Sight(Faces(model), posted.append)
    head = PORTRAIT[:256, 100:356]
    for at in range(10):
        sight.look(PORTRAIT if at < 5 else np.hstack([head, head[:, ::-1]]), at)
    sight.blind(10)
    assert [percept for percept in posted if isinstance(percept, Company)] == [
        Company(7, True),
        Company(10, False),
    ]


@pytest.mark.parametrize("alone", [False, True], ids=["an empty room", "one face"])
def test_a_still_view_is_seldom_searched_and_a_newcomer_is_still_noticed(model, monkeypatch, alone):
    posted, searches, search = [], [], Faces._search
    monkeypatch.setattr(
        Faces, "_search", lambda *given, **named: searches.append(1) or search(*given, **named)
    )
    sight, head = Sight(Faces(model), posted.append), PORTRAIT[:256, 100:356]
    nobody = np.full_like(head, 120)
    for at in range(60):
        searches = [] if at == 28 else searches
        sight.look(np.hstack([head if alone else nobody, nobody]), at)
    assert len(searches) <= 10
    for at in range(60, 64):
        sight.look(np.hstack([head, head[:, ::-1]]), at)
    assert [each.present for each in posted if isinstance(each, Company)] == [True]


def test_someone_nearer_takes_over(model):
    frame = np.full((400, 640, 3), 128, np.uint8)
    frame[:200, :200] = PORTRAIT[20:220, 125:325]
    faces = Faces(model)
    far = faces.read(frame)
    frame[:, 240:] = cv2.resize(PORTRAIT[20:220, 125:325], (400, 400))
    assert [faces.read(frame) for _ in range(10)][-1] is not None
    assert far is not None
    assert faces._last[0] > 240


@pytest.mark.parametrize("degrees", [-30, 30])
def test_a_head_resting_on_a_hand_is_still_seen(model, degrees):
    faces = Faces(model)
    faces.read(PORTRAIT)
    tilted = cv2.warpAffine(PORTRAIT, cv2.getRotationMatrix2D((225, 150), degrees, 1), (512, 512))
    assert all(faces.read(tilted) for _ in range(20))


def before_a_window():
    lit = np.full_like(PORTRAIT, 250)
    lit[50:200, 170:280] = PORTRAIT[50:200, 170:280] // 8
    return lit


@pytest.mark.parametrize(
    "frame",
    [
        *(cv2.warpAffine(PORTRAIT, cv2.getRotationMatrix2D((225, 150), d, 1), (512, 512)) for d in (-30, 30)),
        before_a_window(),
        PORTRAIT[:, 192:],
    ],
    ids=["tilted right", "tilted left", "backlit", "cut by the edge"],
)
def test_a_difficult_face_is_present_from_the_first_frames(model, frame):
    posted = []
    sight = Sight(Faces(model), posted.append)
    for number in range(20):
        sight.look(frame, number / 1.4)
    assert "away" not in [each.label for each in posted]


def test_looking_harder_finds_nobody_in_an_empty_room(model):
    faces = Faces(model)
    assert not any(faces.read(ROOM) for _ in range(12))


def test_a_smile_is_read_in_a_dim_room(model):
    assert Faces(model).read(PORTRAIT // 8)["happy"] > 0.5


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (30, 30), (2160, 3840)])
def test_a_frame_of_any_shape_may_follow_a_face(model, shape):
    faces = Faces(model)
    assert sum(faces.read(PORTRAIT).values()) == pytest.approx(1, abs=0.02)
    assert faces.read(np.zeros((*shape, 3), np.uint8)) is None


def claiming(side):
    """A small JPEG whose header claims a huge size."""
    small = jpeg(ROOM)
    size = small.index(b"\xff\xc0") + 5
    return small[:size] + side.to_bytes(2) * 2 + small[size + 4 :]


@pytest.mark.parametrize(
    ("image", "why"),
    [
        (b"", "not a readable"),
        (jpeg(ROOM)[:2000], "not a readable"),
        (cv2.imencode(".png", ROOM)[1].tobytes(), "not a readable"),
        (claiming(5000), "megapixels"),
        (claiming(60000), "megapixels"),
        (bytes(3_000_000), "MB"),
    ],
    ids=["empty", "cut short", "png", "large", "huge", "heavy"],
)
def test_a_bad_frame_is_refused(model, image, why):
    with pytest.raises(ValueError, match=why):
        Sight(Faces(model), print).look_jpeg(image, 0)


def test_reading_a_face_prints_nothing(model, request):
    script = (
        "import sys, pathlib, skimage.data, perception.faces as p;"
        "assert p.Faces(pathlib.Path(sys.argv[1])).read(skimage.data.astronaut())"
    )
    run = subprocess.run(
        [sys.executable, "-c", script, model], capture_output=True, cwd=request.config.rootpath
    )
    assert (run.returncode, run.stdout, run.stderr) == (0, b"", b"")
