"""The owner's commands, as the command line calls them."""

import io
import json
import sys

import pytest
from lived import Lived, holds

from assistant.cli import commands
from assistant.messages import Problem


def no_model():
    return None


@pytest.fixture
def home(tmp_path):
    with Lived(tmp_path / "home") as life:
        life.talk("I hid it in Zanzibar", "Far away.")
    return life.path


def test_an_empty_home_recalls_nothing_and_stays_empty(tmp_path, capsys):
    commands.recall(tmp_path / "new", ["tea", ""], 5, True, lambda: pytest.fail("loaded a model"))
    assert capsys.readouterr().out == "[]\n[]\n"
    assert commands.forget(tmp_path / "new", "tea", True) == 0
    assert list(tmp_path.iterdir()) == []


def test_notes_come_back_unchanged_even_on_an_ascii_console(tmp_path, home, monkeypatch):
    notes, text = tmp_path / "notes.jsonl", " Zoë likes\ntea ☕ "
    notes.write_text(json.dumps({"text": text}))
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(out := io.BytesIO(), "ascii"))
    commands.remember(home, notes, no_model)
    commands.recall(home, ["tea"], 1, False, no_model)
    commands.recall(home, ["tea"], 1, True, no_model)
    _, readable, line = out.getvalue().decode().splitlines()
    assert "likes tea" in readable and "from you" in readable
    assert [(each["text"], each["kind"], each["trust"]) for each in json.loads(line)] == [
        (text, "fact", "user")
    ]
    record = (home / "record.jsonl").read_text("utf-8")
    assert "notes.jsonl" in record and "likes" not in record


def test_beside_a_running_app_reading_works_and_writing_is_refused(tmp_path, home, capsys):
    (notes := tmp_path / "notes.txt").write_text("Buy oats")
    with Lived(home):
        commands.recall(home, ["zanzibar"], 5, True, no_model)
        assert "Zanzibar" in capsys.readouterr().out
        assert commands.verify(home, None) == commands.export(home, tmp_path / "out", False) == 0
        with pytest.raises(Problem, match="already running"):
            commands.remember(home, notes, no_model)
        with pytest.raises(Problem, match="inspection page"):
            commands.forget(home, "zanzibar", True)


@pytest.mark.parametrize(
    ("terminal", "answer", "yes", "erased"),
    [
        (False, "y\n", False, False),
        (True, "\n", False, False),
        (True, "y\n", False, True),
        (False, "", True, True),
    ],
)
def test_forget_shows_the_matches_and_needs_a_yes(home, monkeypatch, capsys, terminal, answer, yes, erased):
    monkeypatch.setattr(sys, "stdin", io.StringIO(answer))
    monkeypatch.setattr(sys.stdin, "isatty", lambda: terminal)
    assert commands.forget(home, "zanzibar", yes) == (0 if erased else 1)
    out, err = capsys.readouterr()
    assert "I hid it in Zanzibar" in out and "Far away." in out
    assert holds(home, "zanzibar") == ("Nothing was erased" in err) == (not erased)


def test_export_writes_two_private_files_and_overwrites_nothing(tmp_path, home, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for _ in range(2):
        commands.export(home, None, False)
    folder, _ = sorted(tmp_path.glob("pipeup-export-*"))
    assert str(folder / "record.jsonl") in capsys.readouterr().out
    assert "You: I hid it in Zanzibar" in (folder / "transcript.txt").read_text("utf-8")
    assert commands.verify(home, folder / "record.jsonl") == 0
    assert sys.platform == "win32" or not any(path.stat().st_mode & 0o077 for path in folder.iterdir())
    with pytest.raises(Problem, match="already there"):
        commands.export(home, folder, False)
    with pytest.raises(Problem, match="inside the home"):
        commands.export(home, home / "copy", False)


def test_the_transcript_alone_is_printed(home, capsys):
    commands.export(home, None, True)
    assert "Pipeup: Far away." in capsys.readouterr().out


def test_verify_fails_on_an_altered_record(home, capsys):
    record = home / "record.jsonl"
    record.write_bytes(record.read_bytes().replace(b"Far", b"Not far"))
    assert commands.verify(home, None) == 1
    assert "Entry 2 was altered" in capsys.readouterr().out
