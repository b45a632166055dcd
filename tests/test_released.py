"""What an earlier version wrote, and the flags that it took, still work. See released/README.md."""

import json
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from lived import holds
from story import Script

from assistant.cli import arguments, commands
from assistant.lab.stage import Stage
from assistant.loop import Options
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
