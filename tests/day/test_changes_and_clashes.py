"""What it says of events that change, overlap or are known twice. The stories begin at 9:00."""

import pytest
from ics import calendar, event
from story import Story, planned

CALL = ("Call with Dana", ":20270104T150000Z", ":20270104T160000Z")


def with_calendar(tmp_path, *events, **options):
    (file := tmp_path / "work.ics").write_text(calendar(*events), newline="")
    return Story(calendars=(str(file),), **options), file


def unprompted(story, since=0):
    return " ".join(e["text"] for e in story.of("say") if e["reason"] != "reply" and e["at"] > since)


def test_a_plan_that_is_also_in_the_calendar_is_named_once_in_a_warning(tmp_path):
    story, _ = with_calendar(tmp_path, event("Interview", ":20270104T100000Z", ":20270104T110000Z"))
    story.types(30, "My interview is at 10 am.")
    story.restarts(60, 52 * 60)
    story.until(59 * 60)
    warning = " ".join(story.texts("say", reason="event"))
    assert warning.lower().count("interview") == 1, warning


@pytest.mark.parametrize(
    "changed",
    [event(*CALL, "LOCATION:Room 2"), event(CALL[0], CALL[1], ":20270104T153000Z")],
    ids=["room", "length"],
)
def test_a_meeting_whose_start_is_the_same_is_not_called_moved(tmp_path, changed):
    story, file = with_calendar(tmp_path, event(*CALL))
    for at, face in (0, "neutral"), (30, "away"), (400, "neutral"), (420, "away"), (800, "neutral"):
        story.looks(at, face)
    story.stage.at(500, lambda: file.write_text(calendar(changed), newline=""))
    story.until(830)
    assert "moved" not in unprompted(story, 30)


@pytest.mark.parametrize("embedded", [False, True])
def test_two_different_calls_that_overlap_are_a_clash(tmp_path, embed, embedded):
    story, _ = with_calendar(tmp_path, event(*CALL), embed=embed if embedded else None)
    story.model.plans = {"Sam": planned("your call with Sam", "at half past three", "a call")}
    story.types(30, "My call with Sam is at half past three.")
    story.until(600)
    assert len(story.of("agenda")[-1]["today"]) == 2
    assert "runs into" in unprompted(story)
