"""The room, through real sockets."""

import base64
import json

import pytest
from command import dial as dial_app
from command import next_event, ready, started
from websockets.exceptions import ConnectionClosed

from assistant.messages import Audience, Done, Panel, Played, Steer, Typing
from assistant.web.room import MAX_CLIENTS
from perception.percepts import Turn

JPEG = b"\xff\xd8picture"


def kinds(events):
    return [event["type"] for event in events]


def joined(dial, stage, **options):
    caller = dial(stage, **options)
    caller.settle()
    return caller


def show(caller, jpeg):
    caller.send("frame", jpeg=base64.b64encode(jpeg).decode())
    caller.settle()


def test_a_late_page_gets_history_first_and_then_the_present(stage, dial):
    stage.emit("expression", label="sad")
    stage.emit("heard", text="Hello")
    stage.emit("expression", label="happy")
    stage.emit("say", text="Hi", utterance=1, reason="reply")
    stage.emit("audio", utterance=1, rate=22050, pcm="AAAA")
    stage.emit("progress", what="Whisper", done=1, total=2)
    stage.emit("presence", presence="speaking")
    events = dial(stage).settle()
    assert kinds(events) == ["history", "status", "voice", "progress", "presence"]
    assert [event.get("text") or event["label"] for event in events[0]["events"]] == ["Hello", "happy", "Hi"]
    assert all("at" in event for event in events + events[0]["events"])


def test_thoughts_and_pastes_do_not_crowd_out_or_swell_the_history(stage, dial):
    for _ in range(200):
        stage.emit("heard", text="x" * 8000)
    stage.emit("heard", text="Remember me")
    for number in range(2000):
        stage.emit("thought", text=f"Thought {number}")
    events = dial(stage).next("history")["events"]
    assert {"Remember me", "Thought 1999"} <= {event["text"] for event in events}
    assert len(json.dumps(events)) < 300_000


def test_an_error_that_nobody_saw_is_kept_for_the_first_page(stage, dial):
    stage.emit("error", text="The download failed.")
    assert stage.room.overview()["error"]["text"] == "The download failed."
    assert kinds(dial(stage).next("history")["events"]) == ["error"]


def test_status_is_sent_only_when_it_changes(stage, dial):
    page = joined(dial, stage)
    stage.room.set_status(ready=True)
    stage.room.set_status(ready=True)
    assert [(event["ready"], event["name"]) for event in page.settle()] == [(True, "Pipeup")]


def test_audience_and_panel_count_every_page(stage, dial):
    first, second = joined(dial, stage), joined(dial, stage)
    for page in (first, second):
        page.send("panel", open=True)
        page.settle()
    first.socket.close()
    second.next("voice")
    assert stage.posts == [Audience(0, True), Panel(0, True)]
    second.socket.close()
    stage.posted(Audience, 2)
    assert stage.posts[2:] == [Panel(0, False), Audience(0, False)]


def test_the_page_that_typed_last_speaks_and_reports_playback(stage, dial):
    first, second = joined(dial, stage), joined(dial, stage)
    second.send("typing")
    second.send("text", text=" Hello ")
    second.settle()
    stage.emit("audio", utterance=1, rate=22050, pcm="AAAA")
    first.send("played", utterance=1, seconds=9)
    second.send("played", utterance=1, seconds=0.5)
    assert (kinds(first.settle()), kinds(second.settle())) == (["voice"], ["audio"])
    assert stage.posts[1:] == [Typing(0), Turn(0, "Hello"), Played(0, 1, 0.5)]


def test_typing_in_another_tab_does_not_deafen_the_microphone(stage, dial):
    first, second = joined(dial, stage), joined(dial, stage)
    first.send("listen", rate=44100)
    first.settle()
    second.send("text", text="Hello")
    second.settle()
    first.socket.send(b"ab")
    assert stage.called("hear") == [(b"ab", 44100)]


def test_the_microphone_goes_back_when_the_newer_listener_leaves_mid_press(stage, dial):
    first, second = joined(dial, stage), joined(dial, stage)
    for page in (first, second):
        page.send("listen", rate=16000)
        page.settle()
    first.socket.send(b"no")
    first.settle()
    second.send("hold", held=True)
    second.socket.close()
    stage.called("hush", 2)
    first.socket.send(b"ok")
    first.settle()
    assert stage.calls == [("hush",), ("hold", True), ("hold", False), ("hush",), ("hear", b"ok", 16000)]


def test_one_camera_is_seen_until_it_stops_or_freezes(stage, dial):
    first, second = joined(dial, stage), joined(dial, stage)
    show(first, JPEG + b"1")
    show(second, JPEG + b"ignored")
    stage.now = 10
    show(second, JPEG + b"2")
    first.send("blind")
    first.settle()
    second.socket.close()
    stage.called("blind")
    assert stage.calls == [("see", JPEG + b"1"), ("see", JPEG + b"2"), ("blind",)]


def test_nothing_reaches_the_senses_while_paused(stage, dial):
    page = joined(dial, stage)
    page.send("choose", name="paused", value=True)
    page.send("listen", rate=16000)
    page.socket.send(b"ab")
    show(page, JPEG)
    assert stage.calls == [("choose", "paused", True)]


def test_talk_off_the_record_is_not_kept_even_where_it_trails_the_switch(stage, dial):
    stage.emit("heard", text="Before")
    stage.room.set_status(off_record=True)
    stage.emit("heard", text="Secret", stored=False)
    stage.emit("thought", text="Secret")
    stage.emit("did", action="remind", outcome="done", text="Secret")
    stage.room.set_status(off_record=False)
    stage.emit("say", text="Secret", utterance=1, reason="reply")
    stage.posted(Done)[0].then()
    stage.emit("cut", text="Secret", utterance=1)
    stage.emit("heard", text="After")
    assert [event["text"] for event in dial(stage).next("history")["events"]] == ["Before", "After"]


def test_a_new_browser_is_never_shown_talk_off_the_record(tmp_path):
    def history():
        with dial_app(url) as newcomer:
            return json.dumps(next_event(newcomer, "history"))

    def talk(text):
        page.send(json.dumps({"type": "text", "text": text}))
        next_event(page, "heard", text=text)
        next_event(page, "say", reason="reply")

    with started(tmp_path, "--mock", "--text-only") as app, dial_app(url := ready(app)) as page:
        talk("Good morning")
        page.send(json.dumps({"type": "choose", "name": "off_record", "value": True}))
        talk("I hid it in Zanzibar")
        assert "Zanzibar" not in history()
        page.send(json.dumps({"type": "choose", "name": "off_record", "value": False}))
        talk("Good evening")
        shown = history()
    assert "Zanzibar" not in shown and "Good morning" in shown and "Good evening" in shown


def test_a_message_sent_again_after_reconnecting_is_one_turn(stage, dial):
    for _ in range(2):
        page = dial(stage)
        page.send("text", text="Hello  there", id="a")
        page.settle()
    stage.emit("heard", text="Hello there")
    assert len(stage.posted(Turn)) == 1
    assert page.next("heard")["id"] == "a"


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("hello", "JSON"),
        ("[]", "object"),
        ("{}", "type"),
        ('{"type":["text"]}', "type"),
        ('{"type":"dance\\nnow"}', "dance"),
        ('{"type":"text"}', "required"),
        ('{"type":"text","text":5}', "string"),
        ('{"type":"text","text":"  "}', "empty"),
        ('{"type":"text","text":"\\ud800"}', "JSON"),
        pytest.param(json.dumps({"type": "text", "text": "x" * 1_000_000}), "8,000", id="long"),
        pytest.param("[" * 100_000, "recursion", id="deep"),
        ('{"type":"listen","rate":0}', "rate"),
        ('{"type":"played","utterance":1,"seconds":NaN}', "seconds"),
        ('{"type":"frame","jpeg":"é!"}', "base64"),
        ('{"type":"frame","jpeg":"AAAA"}', "JPEG"),
        ('{"type":"choose","name":"paused","value":"yes"}', "true or false"),
        ('{"type":"choose","name":"voice","value":"missing"}', "no such voice"),
        (b"ab", "listen"),
    ],
)
def test_a_bad_message_gets_one_line_and_the_connection_lives(stage, dial, message, cause):
    page = joined(dial, stage)
    page.socket.send(message)
    (error,) = page.settle()
    assert error["type"] == "error" and cause in error["text"] and "\n" not in error["text"]
    assert stage.posts == [Audience(0, True)]


def test_odd_frames_are_refused_once_and_do_not_shift_the_sound(stage, dial):
    page = joined(dial, stage)
    page.send("listen", rate=16000)
    for frame in (b"abc", b"abc", b"", b"ok"):
        page.socket.send(frame)
    assert kinds(page.settle()) == ["error"]
    assert stage.calls == [("hear", b"ok", 16000)]


def test_a_minute_of_sound_and_thirty_messages_at_once_all_arrive(stage, dial):
    page = joined(dial, stage)
    page.send("listen", rate=48000)
    for _ in range(6000):
        page.socket.send(bytes(960))
    for number in range(30):
        page.send("text", text=str(number))
    assert page.settle() == []
    assert len(stage.called("hear")) == 6000
    assert [turn.text for turn in stage.posted(Turn)] == [str(number) for number in range(30)]


def test_a_flood_is_refused_until_it_slows_down(stage, dial):
    page = joined(dial, stage)
    for _ in range(500):
        page.send("text", text="Again")
    (error,) = page.settle()
    assert "Too many typed messages" in error["text"]
    stage.now = 1
    page.send("text", text="Calmer")
    assert page.settle() == []
    assert [turn.text for turn in stage.posted(Turn)] == ["Again"] * 100 + ["Calmer"]


def test_a_huge_message_closes_only_its_own_connection(stage, dial):
    other, page = joined(dial, stage), joined(dial, stage)
    with pytest.raises(ConnectionClosed) as closed:
        page.socket.send("x" * 8_000_001)
        page.read()
    assert closed.value.rcvd.code == 1009
    assert other.settle() == []


def test_a_stalled_page_is_dropped_and_the_voice_moves_on(stage, dial):
    joined(dial, stage, max_queue=1)
    awake = joined(dial, stage)
    for _ in range(60):
        stage.emit("audio", utterance=1, rate=22050, pcm="A" * 500_000)
    assert awake.next("voice")["held"]


def test_large_audio_arrives_whole_between_pings(stage, dial):
    page = joined(dial, stage)
    for letter in "ABC":
        stage.emit("audio", utterance=1, rate=22050, pcm=letter * 4_000_000)
        page.socket.ping()
    assert all(page.next("audio")["pcm"] == letter * 4_000_000 for letter in "ABC")


def test_one_page_too_many_is_told_why(stage, dial):
    for _ in range(MAX_CLIENTS):
        joined(dial, stage)
    with pytest.raises(ConnectionClosed, match="close one"):
        dial(stage).read()


def test_a_late_page_is_told_the_latest_manner(stage, dial):
    for initiative in (0.5, 0.9):
        stage.emit("manner", initiative=initiative, quiet_hours="", quiet_until=None)
    assert [event["initiative"] for event in dial(stage).settle() if event["type"] == "manner"] == [0.9]


def test_a_late_page_is_told_the_latest_agenda_unless_something_was_forgotten_since(stage, dial):
    for web in (False, True):
        stage.emit("agenda", web=web)
    assert [event["web"] for event in dial(stage).settle() if event["type"] == "agenda"] == [True]
    stage.room.restore([])
    assert "agenda" not in kinds(dial(stage).settle())


def test_only_steering_that_makes_sense_reaches_the_loop(stage, dial):
    page = joined(dial, stage)
    bad = {
        "initiative": [-0.1, 1.1, "1", True, None],
        "quiet_hours": ["24:00-08:00", "08:00-08:00", "22:00-08:00\n", "night", 0],
        "remove": [3, "", "x" * 65],
        "mood": [1],
        "allow": [7, ""],
        "refuse": [""],
        "cancel": [7],
        "web": [0.5, "1", "", True],
        "not_now": ["please"],
        "forget": [""],
    }
    for name, values in bad.items():
        for value in values:
            page.send("steer", name=name, value=value)
            assert kinds(page.settle()) == ["error"], (name, value)
    page.send("steer", name="initiative", value=1)
    page.send("steer", name="quiet_hours", value="22:00-08:00")
    page.send("steer", name="not_now")
    assert page.settle() == []
    sent = [(steer.name, steer.value) for steer in stage.posted(Steer)]
    assert sent == [("initiative", 1.0), ("quiet_hours", "22:00-08:00"), ("not_now", "")]


def test_a_flood_of_steering_is_cut_short(stage, dial):
    page = joined(dial, stage)
    for _ in range(150):
        page.send("steer", name="resume")
    assert kinds(page.settle()) == ["error"] and len(stage.posted(Steer)) == 100
