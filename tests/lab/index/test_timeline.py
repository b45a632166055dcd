"""The record in pages, and the life's states over time."""

from contextlib import closing

import pytest
from story import Story

from assistant.messages import Steer
from assistant.record import timeline as showing


@pytest.fixture
def story():
    story = Story(idle=40, rest=1000)
    story.types(10, "I keep ferrets")
    story.post(15, Steer, "not_now")
    story.looks(16, "sad")
    story.restarts(200, 600)
    story.until(820)
    with closing(story.stage):
        yield story


def test_the_timeline_has_every_state_without_a_gap_and_the_urges(story):
    found = showing.timeline(story.home, story.stage.life.wall(), 3600)
    spans = found["spans"]
    assert [span["state"] for span in spans] == ["awake", "dream", "rest", "closed", "awake"]
    assert [span["from"] for span in spans[1:]] == [span["to"] for span in spans[:-1]]
    assert spans[3]["to"] - spans[3]["from"] == pytest.approx(600, abs=5)
    assert (found["urges"][0]["reason"], found["urges"][0]["taken"]) == ("greeting", True)
    assert any(not urge["taken"] and urge["why"] for urge in found["urges"])


def test_the_timeline_stops_at_its_period(story):
    spans = showing.timeline(story.home, story.stage.life.wall(), 100)["spans"]
    assert [(span["state"], span["to"] - span["from"]) for span in spans] == [("closed", 80), ("awake", 20)]


def test_the_pages_hold_every_entry_once_with_heartbeats_folded(story, monkeypatch):
    monkeypatch.setattr(showing, "_ROWS", 4)
    pages = [showing.page(story.home, None, None)]
    while pages[-1]["older"]:
        pages.append(showing.page(story.home, None, pages[-1]["older"]))
    rows = [row for page in pages for row in page["rows"]]
    numbers = [seq for row in rows for seq in range(row["seq"], row["first"] - 1, -1)]
    assert numbers == [entry["seq"] for entry in story.recorded()][::-1]
    folded = [row["count"] for row in rows if row["kind"] == "heartbeat"]
    assert sum(folded) == len(story.recorded("heartbeat")) > len(folded)
