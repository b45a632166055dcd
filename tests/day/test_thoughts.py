"""Thoughts start from something real, and some lead to a line. The stories begin at 9:00."""

import pytest
from ics import calendar, event
from story import Story

from assistant.initiative import musing
from assistant.initiative.musing import Source
from assistant.messages import Touched

CALL = event("Call with Dana", ":20270104T150000Z", ":20270104T160000Z")
REVIEW = event("Appraisal", ":20270104T090200Z", ":20270104T090400Z")


def with_calendar(tmp_path, *events):
    (file := tmp_path / "work.ics").write_text(calendar(*events), newline="")
    return Story(calendars=(str(file),)), file


@pytest.mark.parametrize(
    ("thought", "kept"),
    [
        ("The yarn is ordered, and I wonder when it will come.", None),
        ("The yarn is ordered and shipped, and I wonder when it will come.", "I wonder when it will come."),
        ("The yarn is ordered, so they must be thrilled.", ""),
        ("The yarn is not ordered.", ""),
        ("I wonder if Maria ordered the yarn.", ""),
        ("I wonder if the yarn is for their sister.", ""),
        ("I wonder if the yarn comes at 4.", ""),
    ],
)
def test_what_a_thought_invents_is_dropped(thought, kept):
    source = Source("talk", "They said: the yarn is ordered")
    assert musing.kept(thought, source, "en") == (thought if kept is None else kept)


def test_a_thought_shows_its_source_and_is_not_repeated():
    story = Story()
    story.model.thought = lambda _: "thought: I wonder about the leaking gutter."
    story.types(0, "the gutter is leaking again")
    story.types(100, "that gutter is still leaking")
    story.until(200)
    assert [each["source"] for each in story.of("thought")] == ["You said: the gutter is leaking again"]


def test_a_clash_is_thought_and_then_spoken_once_with_a_link_to_the_thought(tmp_path):
    story, _ = with_calendar(tmp_path, CALL)
    story.types(30, "My interview is at half past three.")
    story.restarts(120, 10)
    story.until(200)
    [thought] = [each for each in story.of("thought") if "id" in each]
    assert thought["text"] == "“Call with Dana” at 3:00 pm runs into your interview at 3:30 pm."
    assert {(e["utterance"], e["thought"]) for e in story.of("say", reason="thought")} == {
        (story.of("say", reason="thought")[0]["utterance"], thought["id"])
    }


@pytest.mark.parametrize(("face", "asked"), [("sad", 1), ("neutral", 0)])
def test_a_fallen_face_after_a_meeting_is_a_reason_to_ask_once(tmp_path, face, asked):
    story, _ = with_calendar(tmp_path, REVIEW)
    story.looks(0, "neutral")
    story.looks(250, face)
    story.until(700)
    assert story.texts("say", reason="follow_up").count("How did “Appraisal” go?") == asked


def test_a_return_gets_what_changed_in_the_calendar_or_nothing(tmp_path):
    story, file = with_calendar(tmp_path, CALL)
    for at, face in (0, "neutral"), (30, "away"), (400, "neutral"), (420, "away"), (800, "neutral"):
        story.looks(at, face)
    moved = event("Call with Dana", ":20270104T160000Z", ":20270104T170000Z")
    story.stage.at(500, lambda: file.write_text(calendar(moved), newline=""))
    story.until(830)
    assert [each["text"] for each in story.of("say") if each["at"] > 30] == [
        "Your calendar changed while you were away: “Call with Dana” at 4:00 pm was moved there."
    ]


def test_a_warning_that_gets_no_answer_does_not_count_as_ignored(tmp_path):
    story, _ = with_calendar(tmp_path, event("Standup", ":20270104T091200Z", ":20270104T091500Z"))
    story.until(400)
    assert [why for _, why in story.unprompted()] == ["greeting", "event"]
    assert story.stage.loop._mind.preferences.lessons == {}


def test_a_click_is_presence_though_the_shutter_is_closed():
    story = Story()
    story.looks(0, "away")
    story.post(10, Touched)
    story.until(20)
    [(at, why)] = story.unprompted()
    assert (at > 10, why) == (True, "greeting")


def test_a_meeting_that_is_also_a_plan_is_asked_about_only_as_the_plan(tmp_path):
    story, _ = with_calendar(tmp_path, event("Interview", ":20270104T090200Z", ":20270104T100000Z"))
    story.types(5, "My interview is at 9:02 am.")
    story.restarts(20, 3800)
    story.looks(3821, "neutral")
    story.looks(3900, "sad")
    story.until(4100)
    assert [why for _, why in story.unprompted()].count("follow_up") == 1
