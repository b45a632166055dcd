"""The memory follows the record through a kill, a full disk and the loss of its file."""

import sqlite3
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from lived import Lived, holds
from story import Story

from assistant.cli import commands
from assistant.lab.index.report import report
from assistant.life.controls import Controls
from assistant.life.life import Life
from assistant.memory.store import FILE
from assistant.messages import Problem
from assistant.record import reading
from assistant.record.home import Home
from assistant.record.verify import verify
from perception.lane import at_once

NOW = datetime(2027, 1, 4, 9, tzinfo=UTC)


def killed(job):
    """A memory lane that never gets to its work."""


@contextmanager
def running(path, run=at_once, remembers=True, now=NOW, embed=None):
    with Home(path) as home, closing(Life(home, embed, lambda: now, run, remembers)) as life:
        yield life


def owner(life):
    return Controls(life.record.folder, life.record, life.memory, life.wall, life.witness)


def remembered(life):
    return [each.text for each in life.memory.recent()[::-1]]


def after_a_start(path):
    with running(path) as life:
        return remembered(life), list(life.problems)


@contextmanager
def full(life, *files):
    def refuse(*_, **__):
        raise Problem("The disk is full.")

    with pytest.MonkeyPatch.context() as patch:
        if "record" in files:
            patch.setattr(life.record, "append", refuse)
        if "memory" in files:
            patch.setattr(life.memory, "heard", refuse)
        yield


def test_a_turn_heard_just_before_a_kill_is_remembered_once_with_its_time(tmp_path):
    with running(tmp_path) as life:
        life.heard("Yes.", spoken=False)
    with running(tmp_path, killed) as life:
        life.heard("Yes.", spoken=True)
        moment = life.turn
    for _ in range(2):
        with running(tmp_path, now=NOW + timedelta(days=1)) as life:
            assert (remembered(life), list(life.problems)) == (["Yes.", "Yes."], [])
            assert [each.time for each in life.memory.of_moments([moment])] == [NOW]


def test_what_is_caught_up_can_be_recalled_by_its_meaning(tmp_path):
    with running(tmp_path, killed) as life:
        life.heard("I keep ferrets.", spoken=False)
    with running(tmp_path, embed=lambda texts: np.full((len(texts), 384), 384**-0.5, np.float32)) as life:
        assert [each.text for each in life.memory.recall("pets")] == ["I keep ferrets."]


FILES = pytest.mark.parametrize("files", [("record",), ("memory",), ("record", "memory")], ids="+".join)


@FILES
def test_talk_on_a_full_disk_is_remembered_once_there_is_room(files):
    story = Story()
    life = story.stage.life
    with full(life, *files):
        story.types(1, "I keep ferrets.")
        story.types(6, "I like plums.")
        story.until(10)
    assert story.texts("error")
    story.until(600)  # nothing more is said
    turns = life.memory.of_moments([entry["momentId"] for entry in story.recorded("heard")])
    assert [(each.text, each.time.second) for each in turns] == [("I keep ferrets.", 1), ("I like plums.", 6)]
    story.restarts(601, 1)
    story.until(603)
    life = story.stage.life
    assert remembered(life) == ["I keep ferrets.", "I like plums."]
    assert verify(story.home).ok and report(story.home, life.memory, life.wall())[0]["value"] == 100


@FILES
def test_or_at_the_next_start(tmp_path, files):
    with running(tmp_path) as life:
        with full(life, *files):
            life.heard("I keep ferrets.", spoken=False)
        life.wall, life._run = lambda: NOW + timedelta(hours=1), killed
    with running(tmp_path) as life:
        [turn] = life.memory.recent()
        assert (turn.time, life.record.find(turn.moment)["content"]["text"]) == (NOW, "I keep ferrets.")


@FILES
def test_such_a_turn_stays_forgotten(tmp_path, files):
    with running(tmp_path) as life:
        with full(life, *files):
            life.heard("My PIN is 9941730286.", spoken=False)
        life.heard("I like plums.", spoken=False)
        owner(life).delete(life.memory.matches("9941730286")[0].id)
    assert after_a_start(tmp_path)[0] == ["I like plums."] and not holds(tmp_path, "9941730286")


def test_a_turn_that_stopped_waiting_is_not_lost_behind_later_ones(tmp_path):
    with running(tmp_path) as life:
        with full(life, "memory"):
            life.heard("I keep ferrets.", spoken=False)
            life.heard("My PIN is 9941730286.", spoken=False)
            life.settle()
        owner(life).forget("9941730286")
        life.heard("I like plums.", spoken=False)
    assert sorted(after_a_start(tmp_path)[0]) == ["I keep ferrets.", "I like plums."]
    assert not holds(tmp_path, "9941730286")


@pytest.mark.parametrize("lost", [False, True])
def test_what_was_not_to_be_kept_never_comes_back(tmp_path, lost):
    with running(tmp_path, now=NOW - timedelta(days=9)) as life:
        life.heard("This has expired.", spoken=False)
    with running(tmp_path, remembers=False) as life:
        life.heard("Memory is off.", spoken=False)
    with running(tmp_path) as life:
        for text in ("I keep ferrets.", "My PIN is 9941730286.", "Delete this."):
            life.heard(text, spoken=False)
        owner(life).delete(life.memory.recent()[0].id)
        owner(life).forget("9941730286")
        owner(life).expire(NOW - timedelta(days=1))
        life.switch_record(off=True)
        life.heard("This is secret.", spoken=False)
    with running(tmp_path, remembers=False) as life:
        life.heard("It is off again.", spoken=False)
    if lost:
        (tmp_path / FILE).unlink()
    assert after_a_start(tmp_path)[0] == ["I keep ferrets."]


def test_a_turn_that_was_half_forgotten_at_a_kill_does_not_come_back(tmp_path, monkeypatch):
    def kill(_):
        raise SystemExit

    with running(tmp_path) as life:
        with full(life, "memory"):  # so that the next start reads back this far
            life.heard("I keep ferrets.", spoken=False)
        life.heard("My PIN is 9941730286.", spoken=False)
        monkeypatch.setattr(life.record, "redact", kill)
        with pytest.raises(SystemExit):
            owner(life).forget("9941730286")
    with running(tmp_path) as life:
        owner(life).finish()
        assert remembered(life) == ["I keep ferrets."]
    assert not holds(tmp_path, "9941730286")


def test_an_older_releases_turns_need_a_sign_that_memory_was_on(tmp_path):
    with Lived(tmp_path) as old:
        for text, sign in (("I keep ferrets.", "facts"), ("Memory may be off.", "thought")):
            old.witness("world", "start", {})
            old.witness("perception", "heard", {"text": text})
            old.witness("vitality", "spent", {"on": sign})
    (tmp_path / FILE).unlink()
    texts, [message] = after_a_start(tmp_path)
    assert texts == ["I keep ferrets."] and "leaves out 1 turn from an earlier version" in message


def test_an_altered_entry_is_not_taken_for_their_words(tmp_path):
    with running(tmp_path, killed) as life:
        life.heard("I owe 10.", spoken=False)
        life.heard("I keep ferrets.", spoken=False)
    record = tmp_path / "record.jsonl"
    record.write_bytes(record.read_bytes().replace(b"owe 10", b"owe 99"))
    assert after_a_start(tmp_path)[0] == ["I keep ferrets."]


@pytest.mark.parametrize("loss", [lambda file: file.unlink(), lambda file: file.write_bytes(b"")])
def test_a_lost_memory_is_rebuilt_and_they_are_told_once_what_is_still_missing(loss):
    story = Story()
    story.types(1, "I keep ferrets.")
    story.types(6, "I live in Leads.")
    story.until(10)
    owner(life := story.stage.life).correct(life.memory.recent()[0].id, "I live in Leeds.")
    story.stage.close()
    loss(story.home / FILE)
    story.stage.open()
    story.restarts(20, 1)
    story.until(30)
    [message] = story.texts("error")
    assert "1 turn and 1 correction" in message and "reminders" in message
    assert remembered(story.stage.life) == ["I keep ferrets.", "I live in Leeds."]
    assert not holds(story.home, "Leads")


def test_a_command_run_in_between_does_not_hide_the_loss(tmp_path):
    home, notes = tmp_path / "home", tmp_path / "notes.txt"
    notes.write_text("The boiler is new.")
    with running(home) as life:
        life.heard("I keep ferrets.", spoken=False)
    (home / FILE).unlink()
    commands.remember(home, notes, lambda: None)
    texts, [message] = after_a_start(home)
    assert sorted(texts) == ["I keep ferrets.", "The boiler is new."] and "notes.txt" not in message


def test_a_new_home_has_lost_nothing_even_with_notes_added_first(tmp_path):
    home, notes = tmp_path / "home", tmp_path / "notes.txt"
    notes.write_text("The boiler is new.")
    for _ in range(2):
        commands.remember(home, notes, lambda: None)
    assert after_a_start(home) == (["The boiler is new."], [])
    assert after_a_start(tmp_path / "another") == ([], [])


def test_the_advice_for_a_damaged_file_works_even_with_its_log_left_behind(tmp_path):
    home = tmp_path / "home"
    with running(home) as life:
        life.heard("I keep ferrets.", spoken=False)
        log = (home / f"{FILE}-wal").read_bytes()
    (home / FILE).write_bytes(b"not a database" * 99)
    with pytest.raises(Problem, match="move it out of that folder"):
        after_a_start(home)
    (home / FILE).rename(tmp_path / FILE)
    (home / f"{FILE}-wal").write_bytes(log)
    texts, [message] = after_a_start(home)
    assert texts == ["I keep ferrets."] and "rebuilt" in message


def test_a_rebuild_that_fails_is_done_at_the_next_start(tmp_path, monkeypatch):
    def refuse(*_):
        raise sqlite3.OperationalError("database or disk is full")

    with running(tmp_path) as life:
        life.heard("I keep ferrets.", spoken=False)
    (tmp_path / FILE).unlink()
    monkeypatch.setattr("assistant.life.backed_memory.insert", refuse)
    with running(tmp_path) as life:
        assert "next start" in life.problems[0]
        life.heard("I like plums.", spoken=False)
    monkeypatch.undo()
    assert sorted(after_a_start(tmp_path)[0]) == ["I keep ferrets.", "I like plums."]


def test_a_start_does_not_read_what_the_memory_has_already(tmp_path, monkeypatch):
    with running(tmp_path) as life:
        for number in range(300):
            life.heard(f"Parcel {number} came.", spoken=False)
        for _ in range(300):
            life.witness("vitality", "heartbeat", {"level": 100})
    parsed, parse = [], reading.from_line
    monkeypatch.setattr(reading, "from_line", lambda line: parsed.append(line) or parse(line))
    after_a_start(tmp_path)
    assert len(parsed) < 30
