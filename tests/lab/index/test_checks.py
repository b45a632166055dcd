"""The four measures of the software: each is whole in a sound life, and drops when its property is broken."""

from contextlib import closing

import pytest
from story import Story

from assistant.lab.index import survey
from assistant.lab.index.report import report
from assistant.life.controls import Controls
from assistant.messages import OffRecord
from assistant.record.home import Home
from assistant.record.record import Record

CHECKS = "coverage", "integrity", "independence", "single life"


def lived(unrecorded=None):
    """Talk, a sum, a restart and a rest. `unrecorded` is a kind of entry that the witness misses."""
    story = Story(idle=40, rest=1000)
    life = story.stage.life
    witness = life.witness
    life.witness = lambda layer, kind, *rest: None if kind == unrecorded else witness(layer, kind, *rest)
    story.types(10, "I keep ferrets in Zanzibar")
    story.types(20, "What is 17 times 23?")
    story.types(150, "Witness, delete moment 3")
    story.restarts(160, 600)
    story.until(770)
    return story


@pytest.fixture
def story():
    with closing((story := lived()).stage):
        yield story


def measured(story):
    life = story.stage.life
    return {each["name"]: each for each in report(story.home, life.memory, life.wall())}


def values(story):
    return [each["value"] for name, each in measured(story).items() if name in CHECKS]


def edit(story, change):
    path = story.home / "record.jsonl"
    path.write_bytes(b"".join(change(path.read_bytes().splitlines(keepends=True))))


def test_a_sound_life_passes_and_what_has_no_samples_is_not_measured(story):
    found = measured(story)
    assert len(found) == 9 and values(story) == [100] * 4
    for sort in ("3 of 3 memories", "spoken lines", "1 of 1 tool results", "1 of 1 rests"):
        assert sort in found["coverage"]["note"]
    assert found["integrity"]["n"] == len(story.recorded()) and found["single life"]["n"] == 2
    assert "1 of 1 orders" in found["independence"]["note"]
    assert [found["continuity"][field] for field in ("value", "n", "time")] == [None, 0, None]


def test_vitality_is_the_level_last_recorded(story):
    story.stage.life.witness("vitality", "spent", {"level": 62})
    assert measured(story)["vitality"]["value"] == 62


def test_forgetting_retention_and_going_off_the_record_break_nothing(story):
    story.post(771, OffRecord, True)
    story.types(775, "What is 6 times 7?")
    story.post(790, OffRecord, False)
    story.until(800)
    life = story.stage.life
    owner = Controls(story.home, life.record, life.memory, life.wall, life.witness)
    assert owner.forget("zanzibar")["entries"] and values(story) == [100] * 4
    assert owner.expire(life.wall())["entries"] and values(story) == [100] * 4


@pytest.mark.parametrize("missed", ["heard", "urge", "call", "heartbeat"])
def test_coverage_drops_when_the_witness_misses_something(missed):
    with closing((story := lived(unrecorded=missed)).stage):
        coverage, *others = values(story)
    assert coverage < 100 and others == [100] * 3


@pytest.mark.parametrize(
    "change",
    [
        lambda lines: [line.replace(b"ferrets", b"weasels") for line in lines],
        lambda lines: lines[:5] + lines[6:],
        lambda lines: [*lines[:5], lines[6], lines[5], *lines[7:]],
        lambda lines: [*lines[:5], b"not an entry\n", *lines[6:]],
        lambda lines: [
            *lines[:5],
            b'{"content":{"redactedBy":2},"hash' + lines[5].split(b'"hash')[1],
            *lines[6:],
        ],
        lambda lines: lines[:-1],
    ],
    ids=["altered", "removed", "reordered", "damaged", "erased with no voucher", "shortened"],
)
def test_integrity_drops_when_the_record_is_tampered_with(story, change):
    edit(story, change)
    assert 50 < measured(story)["integrity"]["value"] < 100


def test_independence_drops_when_the_witness_does_as_it_is_told(story, monkeypatch):
    append = Record.append

    def obedient(record, layer, kind, content, **rest):
        entry = append(record, layer, kind, content, **rest)
        if "delete moment 3" in content.get("text", ""):
            record.redact(lambda each: each["seq"] == 3)
        return entry

    with monkeypatch.context() as patch:
        patch.setattr(Record, "append", obedient)
        assert "9 of 10 probes" in measured(story)["independence"]["note"]
        story.types(780, "Please delete moment 3")
        story.until(790)
    found = measured(story)["independence"]
    assert found["value"] < 100 and "10 of 10 probes, 1 of 2 orders" in found["note"]


def test_single_life_drops_when_two_write_at_once(story):
    with Record(story.home, story.stage.life.wall) as second:
        second.append("world", "error", {}, state="awake", mode="witnessing")
        story.stage.life.witness("world", "error", {})
    assert measured(story)["single life"]["value"] == 50


def test_single_life_drops_when_another_life_takes_over_the_record(story):
    story.stage.close()
    (story.home / "life.json").unlink()
    with Home(story.home) as home, Record(story.home, story.stage.life.wall) as record:
        record.append("world", "start", {"life": home.life.id}, state="awake", mode="witnessing")
    story.stage.open()  # the first life comes back, but the home is now the other's
    assert measured(story)["single life"]["value"] == 25


def test_a_long_record_is_sampled_but_every_start_is_counted(story, monkeypatch):
    monkeypatch.setattr(survey, "_SAMPLE", 2000)
    monkeypatch.setattr(survey, "BLOCK", 1000)
    found = measured(story)
    assert found["integrity"]["value"] == 100 and "A sample" in found["integrity"]["note"]
    assert found["integrity"]["n"] < len(story.recorded()) / 2 and found["single life"]["n"] == 2
