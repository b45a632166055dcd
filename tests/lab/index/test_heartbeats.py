"""A rest costs the disk little, and the record still shows that it was running throughout."""

from contextlib import closing
from datetime import timedelta
from itertools import pairwise

import pytest
from lived import Lived
from story import Story

from assistant.lab.index.coverage import coverage
from assistant.record import heartbeat
from assistant.record.entry import time_of
from assistant.record.reading import latest
from assistant.record.timeline import timeline

HOUR = 3600


def rests(folder):
    return coverage(folder, [], latest(folder)).sorts["rests"]


@pytest.fixture
def story():
    story = Story(idle=40, initiative=0)
    with closing(story.stage):
        yield story


def test_an_idle_year_adds_under_100_mb_and_no_heartbeat_is_late(story):
    story.until(HOUR)
    before = (record := story.home / "record.jsonl").stat().st_size
    story.until(2 * HOUR)
    assert (record.stat().st_size - before) * 24 * 365 < 100e6
    for one, following in pairwise(story.recorded("heartbeat")):
        assert (time_of(following) - time_of(one)).total_seconds() == one["content"]["next"] <= 300
    story.types(2 * HOUR, "Hello.")
    story.until(2 * HOUR + 1)
    rested = story.of("state", state="awake")[-1]["rested"]
    assert len(story.recorded("heartbeat")) == heartbeat.due(rested)
    assert rests(story.home) == (1, 1)


def test_a_rest_with_a_stretch_of_heartbeats_missing_is_not_covered(story):
    life, witness = story.stage.life, story.stage.life.witness
    life.witness = lambda *entry: None if 900 < story.stage.now < 2700 else witness(*entry)
    story.types(HOUR, "Hello.")
    story.until(HOUR + 1)
    assert rests(story.home) == (0, 1)


@pytest.mark.parametrize(("beats", "covered"), [(120, 1), (20, 0)])
def test_an_older_releases_rest_is_held_to_its_own_pace(tmp_path, beats, covered):
    with Lived(tmp_path) as old:
        old.witness("self", "state", {"state": "rest"})
        for _ in range(beats):
            old.now += timedelta(seconds=5)
            old.witness("vitality", "heartbeat", {"level": 100})
        old.witness("self", "state", {"state": "awake", "rested": 600})
    assert rests(tmp_path) == (covered, 1)


def test_the_timeline_ends_a_rest_when_it_was_stopped_between_heartbeats(story):
    story.restarts(900, 600)
    story.until(1510)
    *_, rest, closed, _ = timeline(story.home, story.stage.life.wall(), HOUR)["spans"]
    assert (rest["state"], closed["state"], closed["to"] - closed["from"]) == ("rest", "closed", 600)
