"""The page in a real browser, against a room driven by hand."""

import base64
import json
import socket
from unittest.mock import Mock

import cv2
import numpy as np
import pytest
from asker import Asker
from command import ready, started
from playwright.sync_api import expect
from web.views import AGENDA, BECAUSE, GOAL, PONDER, REMINDER

from assistant.messages import Audience, Panel, Played, Steer, Typing
from assistant.runtime.senses import Senses
from perception.percepts import Turn

MODEL = {"name": "SmolLM2", "runner": "embedded", "local": True, "mock": False}
RATE = 22050
expect.set_options(timeout=20_000)

# Notes what the page asks of the browser, and passes it all on.
WATCH = """
window.tracks = []; window.asked = 0; window.pieces = [];
const devices = navigator.mediaDevices ?? {};  // a blank page has none
const ask = devices.getUserMedia?.bind(devices);
devices.getUserMedia = async (wanted) => {
  asked++;
  const stream = await ask(wanted);
  tracks.push(...stream.getTracks());
  return stream;
};
const { start, stop } = AudioBufferSourceNode.prototype;
AudioBufferSourceNode.prototype.start = function (at) {
  pieces.push({ at, node: this });
  start.call(this, at);
};
AudioBufferSourceNode.prototype.stop = function () { this.stopped = true; stop.call(this); };
"""
LIVE = "tracks.filter((track) => track.readyState === 'live').map((track) => track.kind).sort()"

# A hidden tab, and notifications that are only noted, since a headless browser has neither.
HIDDEN = """
Object.defineProperty(document, "hidden", { value: true, configurable: true });
window.notes = [];
window.Notification = class {
  static permission = "%s";
  static requestPermission = async () => (Notification.permission = "granted");
  constructor(title, { body }) { notes.push(body); }
  close() {}
};
"""


@pytest.fixture
def visit(browser, stage, tmp_path):
    """Opens the page, and fails the test on any console error or request to another host."""
    context = browser().new_context()
    stage.offer(tmp_path)
    faults = []

    def note(message):
        if message.type == "error" and "ERR_CONNECTION" not in message.text:  # some tests stop the app
            faults.append(message.text)

    def visit(script="", start=True, **status):
        stage.room.set_status(**{"ready": True, "model": MODEL, **status})
        page = context.new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(stage.url) or faults.append(request.url))
        page.add_init_script(WATCH + script)
        page.goto(stage.url)
        if start:
            page.get_by_role("button", name="Start").click()
            expect(page.locator("#model")).not_to_be_empty()
        return page

    yield visit
    context.close()
    assert faults == []


def write(page, text):
    page.get_by_label("Message").fill(text)
    page.keyboard.press("Enter")


def speak(stage, utterance, seconds):
    tone = (8000 * np.sin(np.arange(round(RATE * seconds)) / 10)).astype("<i2")
    stage.emit("audio", utterance=utterance, rate=RATE, pcm=base64.b64encode(tone.tobytes()).decode())


def played(stage, utterance, seconds):
    return stage.posts.wait(
        lambda post: isinstance(post, Played) and post.utterance == utterance and post.seconds >= seconds
    )


def caught_up(stage, page):
    """Events arrive in order, so a new one on screen means that the earlier ones were handled."""
    stage.now += 1
    stage.emit("partial", text=str(stage.now))
    expect(page.locator("#partial")).to_have_text(str(stage.now))


def test_downloads_show_before_start_and_early_words_wait(stage, visit):
    stage.emit("progress", what="Downloading Whisper", done=1, total=4)
    page = visit(start=False, ready=False, model={**MODEL, "mock": True})
    expect(page.locator("#opening")).to_contain_text("Downloading Whisper25%")
    expect(page.locator("#opening")).to_contain_text("Scripted stand-in")
    assert stage.posts == []
    page.get_by_role("button", name="Start").click()
    stage.posted(Audience)
    write(page, "Hello")
    expect(page.locator("#outbox")).to_contain_text("Waiting")
    stage.room.set_status(ready=True)
    assert stage.posted(Turn)[0].text == "Hello" and stage.posted(Typing)
    stage.emit("heard", text="Hello")
    expect(page.locator("#outbox")).to_be_empty()
    assert page.evaluate("asked") == 0


def test_lines_stay_text_show_their_reason_and_are_trimmed_when_cut(stage, visit):
    page = visit()
    stage.emit("heard", text="<img src=x>")
    stage.emit("say", utterance=1, reason="follow_up", why="the interview", text="How was it?")
    stage.emit("say", utterance=1, reason="follow_up", text="See a link.", written="See <b>this</b>.")
    stage.emit("say", utterance=2, reason="reply", text="One, two, three.")
    stage.emit("cut", utterance=2, text="One,")
    for _ in range(2):
        lines = page.locator("#conversation .bubble")
        expect(lines).to_have_text(["<img src=x>", "How was it? See <b>this</b>.", "One,"])
        expect(page.locator(".reason")).to_have_text(["Following up · the interview"])
        expect(page.get_by_text("interrupted")).to_be_visible()
        page = visit()


def test_thoughts_are_hidden_until_asked_for(stage, visit):
    page = visit()
    stage.emit("thought_delta", text="They seem")
    stage.emit("thought", text="They seem busy.")
    stage.emit("held", text="Tea?", why="too soon")
    stage.emit("thought_delta", text="Never mind")
    stage.emit("thought_end")
    stage.emit("thought_delta", text="Per")
    stage.emit("thought_delta", text="haps")
    expect(page.locator("#thoughts li")).to_have_text(
        ["They seem busy.", "“Tea?”Held back: too soon", "Perhaps"]
    )
    expect(page.locator("#thoughts")).to_be_hidden()
    page.keyboard.press("Alt+t")
    expect(page.locator("#thoughts")).to_be_visible()
    page.get_by_label("Close thoughts").click()
    assert [panel.open for panel in stage.posted(Panel, 2)] == [True, False]


def test_a_long_day_fits_a_narrow_screen_and_a_bounded_page(stage, visit):
    page = visit(audio="page", camera="page")
    page.set_viewport_size({"width": 380, "height": 700})
    for number in range(500):
        stage.emit("heard", text=f"{'x' * 80}{number}")
    expect(page.get_by_text("x499")).to_be_in_viewport()
    assert page.locator("#conversation li").count() == 400
    assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [
        380,
        700,
    ]


def test_devices_stream_and_really_stop(stage, visit):
    page = visit(audio="page", camera="page")
    pcm, rate = stage.called("hear")[0]
    assert 0.02 <= len(pcm) / 2 / rate <= 0.0321
    stage.calls.wait(lambda call: call[0] == "hear" and any(call[1]))
    picture = cv2.imdecode(np.frombuffer(stage.called("see")[0][0], np.uint8), cv2.IMREAD_COLOR)
    assert picture.shape[1] == 480 and picture.any()
    stage.emit("expression", label="happy")
    expect(page.get_by_text("looks happy")).to_be_visible()
    page.get_by_role("switch", name="Camera").click()
    stage.called("blind")
    assert page.evaluate(LIVE) == ["audio"]
    page.get_by_role("switch", name="Mic").click()
    stage.called("hush")
    assert page.evaluate(LIVE) == []


def test_one_key_pauses_every_tab_and_a_restart_does_not_undo_it(stage, open_stage, visit):
    tabs = [visit(audio="page", camera="page") for _ in range(2)]
    tabs[1].keyboard.press("Escape")
    for tab in tabs:
        expect(tab.locator("#presence-words")).to_have_text("Paused")
        assert tab.evaluate(LIVE) == []
    tabs[0].close()
    stage.close()
    again = open_stage(port=stage.port)
    again.room.set_status(ready=True, audio="page", camera="page")
    assert again.called("choose") == [("paused", True)]
    assert tabs[1].evaluate(LIVE) == []
    tabs[1].get_by_role("button", name="Resume").click()
    assert again.called("hear") and again.called("see")


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("Promise.reject(new DOMException('', 'NotAllowedError'))", "The camera is blocked"),
        ("Promise.reject(new DOMException('', 'NotFoundError'))", "No camera was found"),
        ("new Promise(() => {})", "still asking about the camera"),
    ],
    ids=["refused", "missing", "unanswered"],
)
def test_without_a_camera_it_says_so_and_still_listens(stage, visit, answer, said):
    script = f"""
    const watched = devices.getUserMedia, later = setTimeout;
    devices.getUserMedia = (wanted) => wanted.video ? {answer} : watched(wanted);
    window.setTimeout = (act, ms, ...rest) => later(act, ms / 20, ...rest);"""
    page = visit(script, audio="page", camera="page")
    expect(page.locator("#notices")).to_contain_text(said)
    expect(page.get_by_role("switch", name="Camera")).not_to_be_checked()
    assert stage.called("hear")


def test_a_refused_device_is_left_off_at_the_next_start(visit):
    refuse = "devices.getUserMedia = () => Promise.reject(new DOMException('', 'NotAllowedError'));"
    expect(visit(refuse, audio="page", camera="page").locator("#notices")).to_contain_text(
        "camera is blocked"
    )
    again = visit(audio="page", camera="page")
    expect(again.get_by_role("switch", name="Camera")).to_contain_text("off")
    assert again.evaluate("asked") == 0


@pytest.mark.parametrize(("switch", "kind"), [("Mic", "audio"), ("Camera", "video")])
def test_after_a_pause_a_switch_turns_on_only_its_own_device(visit, switch, kind):
    page = visit(audio="page", camera="page")
    page.keyboard.press("Escape")
    expect(page.locator("#presence-words")).to_have_text("Paused")
    page.get_by_role("switch", name=switch).click()
    expect(page.get_by_role("switch", name=switch)).to_be_checked()
    assert page.evaluate(LIVE) == [kind]


def test_a_model_that_is_down_is_shown_so_even_to_a_page_that_comes_later(stage, visit):
    stage.emit("health", model_down=True)
    page = visit()
    expect(page.locator("#presence-words")).to_have_text("The model is not answering")
    expect(page.locator("#model.down")).to_be_visible()
    stage.emit("health", model_down=False)
    expect(page.locator("#presence-words")).to_have_text("Here with you")


def test_a_line_that_was_read_with_the_voice_off_is_not_cut_by_a_reload(stage, visit):
    page = visit(audio="page")
    page.get_by_role("switch", name="Voice").click()
    speak(stage, 1, 40)
    caught_up(stage, page)
    page.reload()
    assert played(stage, 1, 39.9)


def test_a_reminder_chimes_for_someone_who_only_types(stage, visit):
    count = "window.rung = 0; const ring = OscillatorNode.prototype.start;"
    count += "OscillatorNode.prototype.start = function (at) { rung++; ring.call(this, at); };"
    page = visit(count, start=False, audio="page")
    page.get_by_role("button", name="Just type instead").click()
    stage.posted(Audience)
    stage.emit("say", utterance=1, text="Tea.", reason="reminder")
    caught_up(stage, page)
    assert page.evaluate("rung") == 2


def test_speech_is_gapless_and_resumes_where_it_paused_even_when_muted(stage, visit):
    page = visit(audio="page")
    page.get_by_role("switch", name="Voice").click()
    speak(stage, 1, 1)
    speak(stage, 1, 1)
    played(stage, 1, 0.1)
    stage.emit("audio_pause", utterance=1)
    caught_up(stage, page)
    frames = len(stage.called("hear"))
    stage.called("hear", frames + 10)  # the microphone is the clock
    assert page.evaluate("pieces[0].node.context.state") == "suspended"
    assert stage.posted(Played)[-1].seconds < 2
    stage.emit("audio_resume", utterance=1)
    stage.emit("audio_end", utterance=1)
    assert played(stage, 1, 2)[0].seconds == 2
    reports = [report.seconds for report in stage.posted(Played)]
    assert reports == sorted(reports)
    assert page.evaluate("pieces[1].at - pieces[0].at") == pytest.approx(1)


def test_a_cut_or_a_newer_utterance_drops_the_sound(stage, visit):
    page = visit()
    speak(stage, 1, 30)
    stage.emit("cut", utterance=1, text="")
    speak(stage, 1, 1)
    speak(stage, 2, 30)
    stage.emit("audio_pause", utterance=2)
    speak(stage, 3, 0.2)
    speak(stage, 2, 1)
    played(stage, 3, 0.2)
    assert page.evaluate("pieces.map(({ node }) => Boolean(node.stopped))") == [True, True, False]


def test_after_a_restart_it_listens_resends_and_speaks_from_utterance_one(stage, open_stage, visit):
    page = visit(audio="page")
    page.keyboard.press("Alt+t")
    speak(stage, 7, 0.1)
    played(stage, 7, 0.05)
    write(page, "Unanswered")
    stage.posted(Turn)
    stage.close()
    expect(page.locator("#notices")).to_contain_text("Reconnecting")
    write(page, "Meanwhile")
    again = open_stage(port=stage.port)
    again.room.set_status(ready=True, audio="page")
    assert [turn.text for turn in again.posted(Turn, 2)] == ["Unanswered", "Meanwhile"]
    assert again.posted(Panel)[0].open and again.called("hear")
    speak(again, 1, 0.1)
    assert played(again, 1, 0.05)


def test_a_message_acknowledged_while_away_is_not_sent_twice(stage, visit):
    page = visit()
    write(page, "Once")
    stage.posted(Turn)
    page.reload()
    stage.emit("heard", text="Once")
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#conversation li")).to_have_count(1)
    expect(page.locator("#talk .bubble:visible")).to_have_text(["Once"])
    assert len(stage.posted(Turn)) == 1


def test_too_long_a_message_stays_in_the_box(visit):
    page = visit()
    write(page, "x" * 8001)
    expect(page.locator("#notices")).to_contain_text("8,000")
    expect(page.get_by_label("Message")).to_have_value("x" * 8001)


def test_settings_reach_the_app_and_the_devices(stage, visit):
    page = visit(audio="page", voice="amy", voices=["amy", "joe"])
    stage.called("hear")
    page.get_by_role("button", name="Settings").click()
    page.locator("#pick-voice").select_option("joe")
    page.get_by_label("Answer only to its name").check()
    assert stage.called("choose", 2) == [("voice", "joe"), ("by_name", True)]
    options = page.locator("#pick-microphone option[value]:not([value=''])")
    (picked,) = page.locator("#pick-microphone").select_option(options.last.get_attribute("value"))
    expect(page.locator("#microphone")).to_have_attribute("data-state", "on")
    assert page.evaluate("tracks.at(-1).getSettings().deviceId") == picked
    assert page.evaluate(LIVE) == ["audio"]


def test_push_to_talk_sends_sound_only_while_space_is_down(stage, visit):
    page = visit("if (location.host) localStorage['pipeup.push-to-talk'] = true;", audio="page")
    expect(page.get_by_text("Hold to talk")).to_be_visible()
    page.keyboard.down("Space")
    stage.called("hear", 3)
    page.keyboard.up("Space")
    stage.called("hold", 2)
    write(page, "Two words")
    stage.posted(Turn)
    assert (stage.calls[0], stage.calls[-1]) == (("hold", True), ("hold", False))


def test_system_devices_are_switched_through_the_app(stage, visit):
    page = visit(audio="system", camera="system")
    page.get_by_role("switch", name="Voice").click()
    page.get_by_role("switch", name="Mic").click()
    assert stage.called("choose", 2) == [("silent", True), ("paused", True)]
    expect(page.get_by_role("switch", name="Camera")).not_to_be_checked()
    assert page.evaluate("asked") == 0


def test_restoring_replaces_what_every_page_shows(visit, stage):
    pages = visit(), visit()
    stage.emit("thought", text="About Zanzibar")
    stage.emit("say", text="Zanzibar!", utterance=1, reason="reply")
    expect(pages[0].locator("#conversation")).to_contain_text("Zanzibar")
    pieces = [{"type": "say", "at": -9, "text": text, "utterance": -4, "reason": "reply"} for text in "AB"]
    stage.room.restore([{"type": "heard", "at": -10, "text": "Hello"}, *pieces])
    for page in (*pages, visit()):
        expect(page.locator("#conversation .bubble")).to_have_text(["Hello", "A B"])
        assert "Zanzibar" not in page.content()


def test_off_the_record_is_plain_to_see_and_outlasts_a_restart(visit, stage, open_stage):
    page = visit()
    page.get_by_role("button", name="Off the record").click()
    expect(page.locator("#notices")).to_contain_text("nothing said now is saved")
    stage.emit("heard", text="Between us", stored=False)
    expect(page.locator("#conversation")).to_contain_text("Not saved")
    stage.close()
    assert open_stage(port=stage.port).called("choose") == [("off_record", True)]
    page.get_by_role("button", name="Save again").click()
    expect(page.locator("#off-record")).to_have_attribute("aria-pressed", "false")


def test_what_is_typed_off_the_record_while_the_app_is_down_is_dropped_by_a_reload(visit, stage, open_stage):
    page = visit(off_record=True)
    stage.close()
    expect(page.locator("#notices")).to_contain_text("Reconnecting")
    write(page, "Between us")
    expect(page.locator("#outbox")).to_contain_text("Between us")
    assert "Between us" not in page.evaluate("JSON.stringify([{ ...localStorage }, { ...sessionStorage }])")
    page.goto("about:blank")
    again = open_stage(port=stage.port)
    again.room.set_status(ready=True)
    page.goto(stage.url)
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#notices")).to_contain_text("dropped, unsent")
    write(page, "Hello")
    assert [turn.text for turn in again.posted(Turn)] == ["Hello"]


@pytest.mark.parametrize("was_off", [True, False])
def test_what_is_typed_off_the_record_waits_until_the_app_is_off_it_too(visit, stage, open_stage, was_off):
    page = visit(off_record=was_off)
    stage.close()
    expect(page.locator("#notices")).to_contain_text("Reconnecting")
    if not was_off:
        page.get_by_role("button", name="Off the record").click()
    write(page, "Between us")
    again = open_stage(port=stage.port)
    again.room.set_status(ready=True)
    assert again.posted(Turn)[0].text == "Between us" and again.room.overview()["off_record"]


def test_coming_back_on_the_record_drops_what_was_still_waiting(visit, stage):
    page = visit(off_record=True, ready=False)
    write(page, "Between us")
    page.get_by_role("button", name="Save again").click()
    expect(page.locator("#notices")).to_contain_text("dropped, unsent")
    stage.room.set_status(ready=True)
    write(page, "Hello")
    assert [turn.text for turn in stage.posted(Turn)] == ["Hello"]


def test_a_message_whose_acknowledgement_was_missed_and_then_forgotten_leaves_the_tab(visit, stage):
    page = visit()
    write(page, "Zanzibar")
    stage.posted(Turn)
    page.goto("about:blank")
    stage.emit("heard", text="Zanzibar")
    stage.room.restore([])
    page.goto(stage.url)
    page.get_by_role("button", name="Start").click()
    page.wait_for_function("() => sessionStorage['pipeup.outbox'] === '[]'")
    assert "Zanzibar" not in page.content() and len(stage.posted(Turn)) == 1


def test_an_answer_shows_its_sources_once_and_as_text(visit, stage):
    page = visit()
    sources = [{"id": 3, "text": "my sister is <b>Marguerite</b>", "time": "2021-01-04T12:00:00"}]
    for text in ("Marguerite.", "She is a nurse."):
        stage.emit("say", utterance=1, reason="reply", text=text, sources=sources)
    stage.emit("say", utterance=2, reason="reply", text="I don't know.", sources=[])
    for each in (page, visit()):
        expect(each.locator("#conversation .bubble")).to_have_count(2)
        expect(each.locator(".sources summary")).to_have_text(["From what you said on January 4, 2021"])
        words = each.get_by_text("my sister is <b>Marguerite</b>")
        expect(words).to_be_hidden()
        each.bring_to_front()
        each.locator(".sources summary").press("Enter")
        expect(words).to_be_visible()


def test_the_mark_shows_dreaming_and_resting(visit, stage):
    page = visit()
    for state, look, words in [("dream", "dreaming", "Dreaming"), ("rest", "resting", "Resting")]:
        stage.emit("state", state=state)
        expect(page.locator(f"[data-presence={look}]")).to_contain_text(words)


def test_a_reason_opens_into_its_why_and_the_latest_can_be_brushed_off(stage, visit):
    page = visit()
    stage.emit("say", utterance=1, reason="greeting", text="Hello.")
    stage.emit("say", utterance=2, reason="expression", why="a frown", because=BECAUSE, text="All right?")
    stage.emit("held", text="Tea?", why="you asked for quiet", because=BECAUSE | {"threshold": None})
    why = page.locator("#conversation .because")
    page.get_by_text("Noticed your expression · a frown").press("Enter")
    expect(why).to_be_visible()
    for words in (
        "<b>I'm fine</b>",
        "you are all right",
        "71 points, and it needs 52 to speak",
        "mark by 7",
    ):
        expect(why).to_contain_text(words)
    expect(page.locator("#thoughts .because")).to_contain_text("now is not the time")
    expect(page.locator("li", has=page.get_by_role("button", name="Not now"))).to_contain_text("All right?")
    page.get_by_role("button", name="Not now").click()
    assert stage.posted(Steer)[0].name == "not_now"
    expect(page.get_by_role("button", name="Not now")).to_have_count(0)


def test_the_slider_quiet_hours_and_the_quiet_chip_follow_and_steer_the_app(stage, visit):
    stage.emit("manner", initiative=0.8, quiet_hours="23:00-07:00", quiet_until="2020-01-04T09:30:00")
    page = visit()
    expect(page.locator("#hush")).to_contain_text("9:30")
    page.get_by_role("button", name="Resume").click()
    stage.emit("manner", initiative=0.8, quiet_hours="23:00-07:00", quiet_until=None)
    expect(page.locator("#hush")).to_be_hidden()
    page.get_by_role("button", name="Settings").click()
    page.get_by_label("How often it speaks up").press("ArrowLeft")
    page.locator("#quiet-from").fill("07:00")
    expect(page.locator("#quiet-fault")).to_have_text("Choose two different times.")
    page.locator("#quiet-from").fill("21:30")
    page.get_by_role("switch", name="Quiet hours").click()
    assert [(steer.name, steer.value) for steer in stage.posted(Steer, 4)] == [
        ("resume", ""),
        ("initiative", 0.75),
        ("quiet_hours", "21:30-07:00"),
        ("quiet_hours", ""),
    ]


def test_one_hidden_tab_notifies_once_for_each_new_utterance(stage, visit):
    stage.emit("say", utterance=1, reason="idle", text="Old news.")
    first, second = visit(HIDDEN % "granted"), visit(HIDDEN % "granted")
    for text in ("Well,", "how was it?"):
        stage.emit("say", utterance=2, reason="follow_up", text=text)
    first.wait_for_function("() => notes.length === 1")
    stage.room.set_status(off_record=True)
    stage.emit("say", utterance=3, reason="idle", text="A secret.")
    first.wait_for_function("() => notes.length === 2")
    notes = first.evaluate("notes")
    assert notes[0].startswith("Well,") and notes[1] == "Said something off the record."
    assert second.evaluate("notes") == []


def test_leave_to_notify_is_asked_for_only_by_a_click(stage, visit):
    page = visit(HIDDEN % "default")
    stage.emit("say", utterance=1, reason="idle", text="Tea?")
    expect(page.locator("#notices")).to_contain_text("while this tab was hidden")
    assert page.evaluate("[Notification.permission, notes]") == ["default", []]
    page.get_by_role("button", name="Notify me next time").click()
    page.get_by_role("button", name="Settings").click()
    expect(page.get_by_role("switch", name="Desktop notifications")).to_be_checked()


MARKUP = "<img src=x onerror=alert(1)>"
CHIMES = """
window.tones = 0;
const begin = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (at) {
  this.addEventListener("ended", () => (window.rangOut = true));
  tones++;
  begin.call(this, at);
};
"""


def plan(stage, **fields):
    stage.emit("agenda", **AGENDA | fields)


def steered(stage, count):
    return [(steer.name, steer.value) for steer in stage.posted(Steer, count)]


def test_a_question_leaves_typing_alone_and_one_press_answers_only_one(stage, visit):
    page = visit()
    long = {"id": "1", "text": f"Overwrite {MARKUP} with\n" + "a line\n" * 500 + "the end?"}
    masked = {"id": "2", "text": "Run \u202etxt.exe?"}
    plan(stage, questions=[long, masked])
    expect(page.get_by_role("button", name="Allow")).to_be_enabled()
    expect(page.get_by_text("Scroll to read it all")).to_be_visible()
    expect(page.locator("#announcer")).to_contain_text("Needs your yes: Overwrite <img")
    assert page.locator("#question-text").text_content() == long["text"]
    page.keyboard.type("\nHello\n")
    assert stage.posted(Turn)[0].text == "Hello"
    for key in ("Shift+Tab", "Shift+Tab", "Enter"):
        page.keyboard.press(key)
    plan(stage, questions=[masked])
    expect(page.locator("#question-text")).to_have_text("Run ‹U+202e›txt.exe?")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Refuse").click()
    assert steered(stage, 2) == [("allow", "1"), ("refuse", "2")]


def test_the_agenda_appears_when_needed_follows_the_work_and_cancels(stage, visit):
    page = visit()
    chip, panel = page.locator("#agenda-button"), page.locator("#agenda")
    plan(stage, work=[GOAL | {"kind": "errand", "status": "done", "state": {}}])
    caught_up(stage, page)
    expect(chip).to_be_hidden()
    answered = GOAL | {"id": "3", "kind": "errand", "status": "done", "state": {}}
    plan(stage, reminders=[REMINDER], work=[answered, GOAL | {"state": {}}, PONDER])
    chip.click()
    expect(page.locator("#agenda-rows > li")).to_have_count(3)
    panel.get_by_text("What is the move meant").click()
    plan(stage, reminders=[REMINDER], work=[GOAL, PONDER])
    stage.emit("step", work="7", phase="act", text=MARKUP)
    expect(panel.get_by_role("log")).to_have_text(f"Doing {MARKUP}")
    expect(panel.get_by_text("Mostly the commute.")).to_be_visible()
    expect(panel.locator(".task-graph path")).to_have_count(3)
    expect(panel.locator(".tree .tree .tree summary")).to_contain_text("How long")
    for words in ("every weekday", "3 of 12 steps", "after 1, 2", "4 of 20 steps"):
        expect(panel).to_contain_text(words)
    panel.get_by_role("button", name="Cancel: Take the bread").click()
    for answer in ("Leave it", "Stop it"):
        panel.get_by_role("button", name="Cancel: Add up").click()
        page.get_by_role("dialog").get_by_role("button", name=answer).click()
    assert steered(stage, 2) == [("remove", "4"), ("cancel", "7")]
    plan(stage, work=[GOAL | {"status": "cancelled"}, PONDER])
    expect(page.locator("#agenda-rows")).to_be_focused()
    page.keyboard.press("Alt+T")
    expect(panel).to_be_hidden()


def test_the_agenda_opens_with_today_and_a_calendars_words_stay_text(stage, visit):
    today = [
        {"text": MARKUP, "start": "2027-01-04T09:30:00+00:00", "source": "calendar"},
        {"text": "interview", "start": None, "source": "talk"},
    ]
    plan(stage, today=today, reminders=[REMINDER])
    page = visit()
    page.get_by_role("button", name="2 today").click()
    expect(page.get_by_role("list", name="Today").get_by_role("listitem")).to_contain_text(
        [MARKUP, "Any time"]
    )
    plan(stage, troubles=["The calendar work.ics cannot be read."])
    expect(page.get_by_role("button", name="calendar trouble")).to_contain_text("!")
    expect(page.locator("#today")).to_contain_text("work.ics")


def test_forgetting_takes_the_agenda_off_the_page(stage, visit):
    plan(stage, reminders=[REMINDER], questions=[{"id": "1", "text": "Write bread.txt?"}])
    page = visit()
    page.locator("#agenda-button").click()
    expect(page.locator("#agenda")).to_contain_text("bread")
    stage.room.restore([])
    expect(page.locator("body")).not_to_contain_text("bread")


def test_the_web_is_off_until_it_is_switched_on(stage, visit, tmp_path):
    plan(stage)
    page = visit()
    page.get_by_role("button", name="Settings").click()
    page.get_by_role("switch", name="Use the web", checked=False).click()
    assert steered(stage, 1) == [("web", 1)]
    plan(stage, web=True)
    page.get_by_role("switch", name="in one folder").check()
    expect(page.locator("#waiting")).to_be_visible()
    expect(page.get_by_role("switch", name="Use the web")).to_be_checked()
    assert "web = true" in (tmp_path / "config.toml").read_text()


def test_a_new_reminder_chimes_and_notifies_once_in_one_tab_though_it_is_visible(stage, visit):
    stage.emit("say", utterance=1, reason="reminder", text="Old news.")
    unfocused = (
        'Object.defineProperty(document, "hidden", { value: false }); document.hasFocus = () => false;'
    )
    first, second = (visit(HIDDEN % "granted" + unfocused + CHIMES) for _ in range(2))
    for text in ("Time", "for bread."):
        stage.emit("say", utterance=2, reason="reminder", text=text)
    stage.emit("say", utterance=3, reason="idle", text="Tea?")
    first.wait_for_function("() => notes.length && window.rangOut")
    assert first.evaluate("[tones, notes.length, notes[0].slice(0, 4)]") == [2, 1, "Time"]
    assert second.evaluate("[tones, notes]") == [0, []]


def test_a_question_notifies_a_hidden_tab(stage, visit):
    page = visit(HIDDEN % "granted")
    for web in (False, True):
        plan(stage, web=web, questions=[{"id": "1", "text": "Overwrite it?"}])
    page.wait_for_function("() => notes.length")
    assert page.evaluate("notes") == ["Needs your yes: Overwrite it?"]


def test_the_worry_starter_sends_nothing_and_reads_back_what_was_kept(stage, visit):
    kept = {"kind": "follow_up", "text": "I'll ask how your exam went."}
    stage.view = {"standing": [kept]}
    page = visit()
    stage.emit("say", utterance=1, reason="greeting", text="Hello!")
    expect(page.locator("#conversation")).to_contain_text("Hello!")
    page.get_by_role("button", name="Ask me how it went").click()
    write(page, "My exam is at 3")
    assert stage.posted(Turn)[0].text == "My exam is at 3"
    stage.emit("heard", text="My exam is at 3")
    expect(page.locator("#notices")).to_contain_text(kept["text"])
    expect(page.locator("#starters")).to_be_hidden()


def test_what_the_starters_send_is_understood(stage, visit):
    visit().get_by_role("button", name="Work beside me").click()
    visit().get_by_role("button", name="Rehearse").click()
    page = visit(audio="page")
    expect(page.get_by_role("switch", name="Mic")).to_be_checked()
    page.get_by_role("button", name="Rehearse").click()
    work, typed, spoken = Asker(), Asker(), Asker()
    for story, turn in zip((work, typed, spoken), stage.posted(Turn, 3), strict=True):
        story.ask(turn.text)
        assert not [request for request in story.model.requests if not request.background]
    assert (work.quiet_until, len(work.of("agenda")[-1]["reminders"])) == ("04 09:50", 2)
    assert typed.texts("did") == ["Began a rehearsal", "I'll cut in when you say “basically”."]
    assert spoken.texts("did") == ["Began a rehearsal", "I'll cut in when you talk for over 60 seconds."]


def test_typing_only_lets_go_of_the_devices_or_never_asks_for_them(visit):
    page = visit(audio="page", camera="page")
    expect(page.get_by_role("switch", checked=True)).to_have_count(3)
    page.get_by_role("button", name="Chat in writing").click()
    expect(page.get_by_role("switch", checked=False)).to_have_count(3)
    assert page.evaluate(LIVE) == []
    page = visit("if (location.host) localStorage.clear();", start=False)
    page.get_by_role("button", name="Just type instead").click()
    expect(page.get_by_role("switch", checked=False)).to_have_count(3)
    assert page.evaluate("asked") == 0


def test_typing_only_also_stops_the_systems_devices(stage, visit):
    visit(audio="system").get_by_role("button", name="Chat in writing").click()
    assert stage.called("choose", 2) == [("silent", True), ("paused", True)]


def test_erasing_waits_for_a_yes_and_a_flag_shows_as_one(stage, visit, tmp_path):
    stage.offer(tmp_path, language="de")
    page = visit()
    page.get_by_role("button", name="Settings").click()
    expect(page.get_by_label("Set by --language")).to_be_disabled()
    page.get_by_label("Keep what is said").select_option("7")
    page.get_by_role("button", name="Leave it as it is").click()
    expect(page.get_by_label("Keep what is said")).to_have_value("")
    page.get_by_label("Keep what is said").select_option("30")
    page.get_by_role("button", name="Yes, change it").click()
    assert stage.called("retain") == [(30,)]


def test_the_inspection_page_is_quiet_while_the_app_starts(stage, visit):
    page = visit(start=False, ready=False)
    page.get_by_role("link", name="See what it remembers").click()
    for tab in ("Memory", "Record", "Mind"):
        page.get_by_role("link", name=tab).click()
        expect(page.locator("main > :not([hidden])")).to_contain_text("still starting")


@pytest.mark.chromium_only("it asks Chromium's own protocol what it made of the manifest")
def test_the_manifest_and_its_icons_load_behind_a_token(open_stage, browser):
    with browser().new_context() as context:
        page = context.new_page()
        page.goto(open_stage(token="sesame").server.link)
        found = context.new_cdp_session(page).send("Page.getAppManifest")
        manifest = json.loads(found["data"])
        assert (found["errors"], manifest["display"]) == ([], "standalone")
        width = "async (src) => (await createImageBitmap(await (await fetch(src)).blob())).width"
        assert [page.evaluate(width, icon["src"]) for icon in manifest["icons"]] == [192, 512]


def test_a_model_that_will_not_load_is_changed_on_the_page_with_no_terminal(browser, tmp_path):
    (tmp_path / "config.toml").write_text("mock = true\n")
    with started(tmp_path, "--text-only", "--runner", "embedded") as app, browser().new_context() as context:
        page = context.new_page()
        page.goto(url := ready(app))
        (tmp_path / "config.toml").write_text('model = "missing.gguf"\n')
        page.get_by_role("button", name="Settings").click()
        page.get_by_role("button", name="Restart now").click()
        expect(page.locator("#opening-error")).to_contain_text("There is no model at")
        page.get_by_role("button", name="Settings").click()
        page.locator("#pick-model").select_option("address")
        with socket.socket() as down:  # it holds a port and accepts nothing; a runner may start later
            down.bind(("127.0.0.1", 0))
            page.get_by_label("Address of").fill(f"http://127.0.0.1:{down.getsockname()[1]}")
            page.get_by_label("Its model").fill("another")
            page.get_by_role("button", name="Use this server").click()
            expect(page.locator("#waiting")).to_contain_text("Saved")
            page.get_by_role("button", name="Restart now").click()
            assert ready(app) == url
        expect(page.locator("#opening-model")).to_contain_text("another")


def test_with_the_app_gone_the_page_claims_neither_the_model_nor_the_systems_devices(stage, visit):
    page = visit(audio="system", camera="system")
    expect(page.locator("#microphone")).to_contain_text("Mic on")
    expect(page.locator("#model.down")).to_have_count(0)
    stage.close()
    expect(page.locator("#presence-words")).to_have_text("Not connected")
    expect(page.locator("#model.down")).to_be_visible()
    expect(page.locator("#microphone")).to_contain_text("Mic unknown")
    expect(page.locator("#camera")).to_contain_text("Camera unknown")


def test_the_settings_name_the_calendars_and_keep_their_addresses_secret(stage, visit, tmp_path):
    page = visit()
    places = [str(tmp_path / "work.ics"), "https://me:secret@calendar.example/secret.ics", "https://[secret"]
    assert "secret" not in json.dumps(stage.offer(tmp_path, calendar=places).shown()["calendars"])
    page.get_by_role("button", name="Settings").click()
    expect(page.locator("#calendars li")).to_have_text(
        ["work.ics", "From calendar.example", "From an address"]
    )
    expect(page.get_by_text("None yet.")).to_be_hidden()


def test_a_system_camera_that_is_lost_shows_so_until_it_works_again(stage, visit):
    page = visit(audio="system", camera="system")
    senses = Senses(lambda: 0.0, Mock(), Mock(), lambda lost: stage.room.set_status(lost=lost))
    senses.add(Mock(start=Mock(side_effect=[None, OSError("Still unplugged."), None])), "camera")
    senses.lose("camera", "Unplugged.")
    expect(page.locator("#camera")).to_contain_text("Camera unavailable")
    expect(page.locator("#microphone")).to_contain_text("Mic on")
    for words in ("Camera unavailable", "Camera on"):
        senses.pause(True)
        senses.pause(False)
        caught_up(stage, page)
        expect(page.locator("#camera")).to_contain_text(words)
