import json
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest

from assistant.messages import Problem
from assistant.record.home import Home, check, lives
from assistant.record.record import Record
from assistant.record.verify import verify


def live_a_little(path):
    with Home(path) as home, Record(path, datetime.now) as record:
        record.append("perception", "heard", {"text": "Hello"}, state="awake", mode="witnessing")
        for name in ("memory.sqlite", "memory.sqlite-wal", "config.toml"):
            (path / name).touch()
        return home.life


def snapshot(path):
    return {each: (each.stat().st_mode, each.stat().st_mtime_ns) for each in (path, *path.rglob("*"))}


def test_starting_again_continues_the_life(tmp_path):
    assert live_a_little(tmp_path) == live_a_little(tmp_path) == check(tmp_path)
    assert verify(tmp_path).entries == 2


def test_a_second_process_is_refused_while_readers_carry_on(tmp_path):
    life = live_a_little(tmp_path)
    second = "import sys, pathlib, assistant.record.home as h; h.Home(pathlib.Path(sys.argv[1])).__enter__()"
    with Home(tmp_path):
        refused = subprocess.run([sys.executable, "-c", second, tmp_path], capture_output=True, text=True)
        assert "InUse: Another Pipeup is already running" in refused.stderr
        assert check(tmp_path) == life
        assert verify(tmp_path).ok


def test_fresh_keeps_the_old_life_and_leaves_the_settings(tmp_path):
    old = live_a_little(tmp_path)
    with Home(tmp_path) as home:
        home.fresh()
        home.fresh()  # a life in which nothing happened is not worth keeping
    kept = tmp_path / "lives" / old.id
    assert home.life.id != old.id
    assert lives(tmp_path) == [tmp_path, kept]
    assert {file.name for file in tmp_path.iterdir()} - {"life.lock"} == {"config.toml", "life.json", "lives"}
    assert verify(kept).entries == 1


@pytest.mark.parametrize("moved", range(6))
def test_a_crash_during_fresh_is_finished_at_the_next_start(tmp_path, monkeypatch, moved):
    old, replace, left = live_a_little(tmp_path), Path.replace, iter(range(moved))

    def crashing(path, target):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return replace(path, target)

    with Home(tmp_path) as home, monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", crashing)
        home.fresh()
    with Home(tmp_path) as home:
        kept = tmp_path / "lives" / old.id
        assert home.life != old == check(kept)
        assert (kept / "memory.sqlite-wal").exists()
        assert verify(kept).ok


def test_a_home_from_a_newer_version_is_refused_untouched(tmp_path):
    (tmp_path / "life.json").write_text(json.dumps({"version": 2, "shape": "unknown"}))
    tmp_path.chmod(0o755)
    before = snapshot(tmp_path)
    for attempt in (lambda path: Home(path).__enter__(), check, lives, verify):
        with pytest.raises(Problem, match="newer version"):
            attempt(tmp_path)
    assert snapshot(tmp_path) == before


def test_readers_create_nothing(tmp_path):
    assert (check(tmp_path / "none"), lives(tmp_path / "none"), list(tmp_path.iterdir())) == (None, [], [])


@pytest.mark.parametrize("text", ["", "[]", '{"version": 1, "id": "../up", "born": ""}'])
def test_a_damaged_life_file_is_explained(tmp_path, text):
    (tmp_path / "life.json").write_text(text)
    with pytest.raises(Problem, match="damaged"), Home(tmp_path):
        pass


if sys.platform != "win32":

    def test_the_home_is_private(tmp_path):
        live_a_little(tmp_path / "home")
        with Home(tmp_path / "home") as home:
            home.fresh()
        assert not [path for path, (mode, _) in snapshot(home.path).items() if mode & 0o077]

    def test_other_files_in_the_folder_keep_their_modes(tmp_path):
        (tmp_path / "record.mp3").touch()
        for path in (tmp_path, tmp_path / "record.mp3"):
            path.chmod(0o755)
        live_a_little(tmp_path)
        assert {path.stat().st_mode & 0o777 for path in (tmp_path, tmp_path / "record.mp3")} == {0o755}
        assert (tmp_path / "record.jsonl").stat().st_mode & 0o777 == 0o600
