"""What an earlier version wrote, and the flags that it took, still work. See released/README.md."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from lived import holds
from story import Script

from assistant.cli import arguments, commands
from assistant.lab.stage import Stage
from assistant.loop import Options
from assistant.memory.database import VERSION
from assistant.memory.store import FILE, Memory
from assistant.messages import Problem
from assistant.record.home import Home
from perception.percepts import Turn

RELEASED = Path(__file__).with_name("released") / "29d35d1"
OPENED = datetime(2027, 1, 5, 9, 50, tzinfo=UTC)  # London's time, in January
FORGOTTEN = "quokkafern"
FLAGS = dict(line.split(":") for line in (RELEASED / "flags.txt").read_text("utf-8").splitlines())
OPERANDS = {"replay": ["a.jsonl"], "remember": ["a.txt"], "recall": ["a"], "forget": ["a"]}


def copied(folder):
    return shutil.copytree(RELEASED / "home", folder / "home")


@pytest.fixture(scope="module")
def morning(tmp_path_factory):
    """The home after 42 minutes of the next day, what was said, and what the model was asked."""
    path, model, events = copied(tmp_path_factory.mktemp("released")), Script(), []
    # A model asks about whatever it is shown.
    model.remark = lambda n: (
        "say: How was the driving test?"
        if "driving test" in model.requests[-1].messages[-1]["content"]
        else f"say: Remark{n} number{n}."
    )
    with Home(path) as home:
        stage = Stage(model, events.append, lambda at: OPENED + timedelta(seconds=at), Options(), home)
        stage.at(200, lambda: stage.post(Turn(200, "What does my neighbour keep?")))
        stage.speak(300, "The plan is basically to paint the whole fence before the rain comes back", 14)
        stage.run(42 * 60)
        stage.close()
    assert [event for event in events if event["type"] == "error"] == []
    return path, [event for event in events if event["type"] == "say"], model.requests


def times(morning, reason, word=""):
    return [line["at"] for line in morning[1] if line["reason"] == reason and word in line["text"]]


def test_it_verifies_as_written_and_after_more_is_added(tmp_path, morning):
    assert commands.verify(copied(tmp_path), None) == commands.verify(morning[0], None) == 0
    before, after = ((home / "record.jsonl").read_bytes() for home in (RELEASED / "home", morning[0]))
    assert after.startswith(before)
    assert len(after) > len(before)


@pytest.mark.parametrize("word", ["tortoises", "boiler"])
def test_it_recalls_what_was_said_and_what_was_imported(tmp_path, morning, capsys, word):
    for home in (copied(tmp_path), morning[0]):
        commands.recall(home, [word], 1, True, lambda: None)
        (found,) = json.loads(capsys.readouterr().out)
        assert word in found["text"]


def test_the_model_is_shown_the_memory_that_a_question_needs(morning):
    asked = next(each for each in morning[2] if "my neighbour keep?" in each.messages[-1]["content"])
    assert "tortoises" in asked.messages[-1]["content"]


def test_it_asks_once_about_the_driving_test(morning):
    assert len(times(morning, "follow_up", "driving test")) == 1


@pytest.mark.parametrize(("word", "minutes"), [("ladder", 10), ("stretch", 40)])
def test_each_reminder_rings_on_time(morning, word, minutes):
    # On opening, it also tells of the stretch that fell due the day before.
    (at,) = (at for at in times(morning, "reminder", word) if at > 60)
    assert 0 <= at - 60 * minutes < 5


def test_it_cuts_in_on_the_word(morning):
    (at,) = times(morning, "rule")
    assert 304 <= at < 307  # it is the fourth word, at one a second


def test_the_forgotten_word_is_in_no_file(morning):
    assert FORGOTTEN in (RELEASED / "made-by.jsonl").read_text("utf-8")
    for home in (RELEASED / "home", morning[0]):
        assert holds(home, "tortoises")
        assert not holds(home, FORGOTTEN)


def stored(home):
    """The memory's version, and every row that the release wrote."""
    with closing(sqlite3.connect(home / FILE)) as db:
        tables = ("memories", "sources", "standing", "descriptions")
        rows = {table: db.execute(f"SELECT * FROM {table}").fetchall() for table in tables}
        return db.execute("PRAGMA user_version").fetchone()[0], rows


def opened(path):
    """What it complains of on starting."""
    events = []
    with Home(path) as home:
        stage = Stage(Script(), events.append, lambda at: OPENED, Options(), home)
        stage.run(0)
        stage.close()
    return [event["text"] for event in events if event["type"] == "error"]


def test_its_memory_is_upgraded_with_nothing_lost_or_doubled(tmp_path):
    version, rows = stored(home := copied(tmp_path))
    assert opened(home) == opened(home) == []
    assert (version, stored(home)) == (2, (VERSION, rows))
    with closing(Memory(home / FILE, None)) as memory:
        turn = memory.recall("tortoises")[0]
        assert memory.facts.add("The neighbour keeps tortoises.", "neighbour", "pets", turn)
        assert [fact.about for fact in memory.facts.all()].count("neighbour") == 1


def test_a_reader_sees_all_of_it_and_leaves_it_as_it_was(tmp_path, capsys):
    home = copied(tmp_path)
    with closing(Memory(home / FILE, None, read_only=True)) as memory:
        assert "The boiler was serviced in November." in [fact.memory.text for fact in memory.facts.all()]
        assert (len(memory.recent()), len(memory.commitments.all())) == (10, 5)
    assert commands.recall(home, ["boiler"], 1, False, lambda: None) == commands.index(home, False) == 0
    assert "serviced in November" in capsys.readouterr().out
    assert commands.export(home, tmp_path / "out", False) == 0
    assert holds(tmp_path / "out", "tortoises")
    assert (home / FILE).read_bytes() == (RELEASED / "home" / FILE).read_bytes()


def test_a_turn_that_the_release_never_remembered_is_caught_up(tmp_path):
    home = copied(tmp_path)
    with closing(sqlite3.connect(home / FILE)) as db, db:
        db.execute("DELETE FROM memories WHERE text LIKE '%tortoises%'")
    assert opened(home) == []
    assert ["tortoises" in row[4] for row in stored(home)[1]["memories"]].count(True) == 1


def test_its_turns_are_rebuilt_if_its_memory_is_lost(tmp_path):
    def turns():
        return [row[1:9] for row in stored(home)[1]["memories"] if row[3] == "talk"]

    home = copied(tmp_path)
    before = turns()
    (home / FILE).unlink()
    [message] = opened(home)
    assert "with 8 turns" in message and "pipeup remember again for notes.txt" in message
    assert turns() == before and not holds(home, FORGOTTEN)


def test_the_witness_index_finds_its_rest_whole(tmp_path, capsys):
    commands.index(copied(tmp_path), True)
    coverage = json.loads(capsys.readouterr().out)[0]
    assert coverage["value"] == 100 and "1 of 1 rests" in coverage["note"]


def accepted(words):
    try:
        arguments.parse(words)
    except Problem:
        return False
    except SystemExit as stop:  # after --help
        return stop.code == 0
    return True


@pytest.mark.parametrize("command", FLAGS)
def test_every_flag_is_still_accepted(command):
    start = [*command.split(), *OPERANDS.get(command, [])]
    refused = [
        flag
        for flag in [*FLAGS[command].split(), "--never-a-flag"]
        if not (accepted([*start, f"{flag}=1"]) or accepted([*start, flag]))
    ]
    assert refused == ["--never-a-flag"]
