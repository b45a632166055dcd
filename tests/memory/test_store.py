import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from assistant.memory.recollection import Note
from assistant.memory.store import Memory
from assistant.messages import Problem


@pytest.mark.parametrize("way", ["forget", "delete", "forget_before"])
def test_no_file_holds_what_was_erased(life, way):
    memory = life.memory
    secret = life.say("I am hiding Zanzibar  Quokkas in the loft.")
    memory.add([Note(f"Shelf {i} holds jam.") for i in range(150)], life.now + timedelta(days=2))
    memory.add([Note("The user keeps marsupials.", sources=(secret.id,))], life.now, trust="inference")
    memory.summary = "They spoke of marsupials."
    memory.describe("I should ask about the quokkas.", life.now)
    assert b"quokka" in life.on_disk()
    {
        "forget": lambda: memory.forget("ＺANZIBAR\nquokkas"),
        "delete": lambda: memory.delete(secret.id),
        "forget_before": lambda: memory.forget_before(life.now + timedelta(days=1)),
    }[way]()
    assert [word for word in (b"anzibar", b"uokka", b"arsupi") if word in life.on_disk()] == []
    assert life.recall("shelf 77", 1) == ["Shelf 77 holds jam."]


def test_forgetting_a_correction_does_not_revive_the_mistake(life):
    old = life.say("My exam is on the 3rd")
    life.memory.supersede([old.id], life.say("Actually, it's on the 5th").id)
    assert life.memory.matches("actually, it’s") == life.memory.forget("actually, it’s")
    assert life.recall("when is my exam?") == []
    assert life.memory.get(old.id).superseded_by == old.id


def test_forgetting_nothing_is_refused(life):
    with pytest.raises(Problem, match="Give the words"):
        life.memory.forget(" ")


def test_the_same_notes_are_added_once(life):
    notes = [
        Note("Bins go out on Monday."),
        Note("Ran 5k.", life.now),
        Note("Ran 5k.", life.now.replace(day=9)),
    ]
    assert len(life.memory.add(notes, life.now)) == 3
    assert life.memory.add(notes, life.now + timedelta(days=1)) == []


def test_words_alone_work_and_vectors_are_filled_in_later(tmp_path, embed, life):
    with closing(Memory(tmp_path / "other.sqlite", None)) as plain:
        plain.heard("My dog is called Biscuit.", life.now, None)
        assert plain.relevant("What's my dog called?", None, 200)
        assert not plain.recall("puppy")
    with closing(Memory(tmp_path / "other.sqlite", embed)) as whole:
        assert whole.recall("puppy")


def test_a_reader_follows_threads_that_write(life, embed):
    with closing(Memory(life.path, embed, read_only=True)) as reader, ThreadPoolExecutor(4) as pool:
        list(pool.map(life.say, [f"Puppy number {i} is asleep." for i in range(20)]))
        assert len(reader.recall("dog", 50)) == 20
        assert len(life.memory.forget("puppy")) == 20
        assert reader.recall("dog") == []


def test_reading_an_empty_home_creates_nothing(tmp_path):
    with closing(Memory(tmp_path / "memory.sqlite", None, read_only=True)) as memory:
        assert memory.recall("anything at all, dog") == []
    assert not list(tmp_path.iterdir())


def test_the_files_are_private(life):
    life.say("I like toast.")
    assert os.name == "nt" or {file.stat().st_mode & 0o077 for file in life.path.parent.iterdir()} == {0}


def test_a_newer_or_damaged_file_is_refused_untouched(tmp_path):
    newer, damaged = tmp_path / "newer", tmp_path / "damaged"
    with closing(sqlite3.connect(newer)) as db:
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA user_version = 99")
    damaged.write_bytes(b"not a database" * 99)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for path, cause in ((newer, "newer Pipeup"), (damaged, "It is damaged")):
        with pytest.raises(Problem, match=cause):
            Memory(path, None)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_full_disk_is_explained_and_adds_nothing(life):
    with life.memory._file.transaction() as db:
        db.execute("PRAGMA max_page_count = 1")  # SQLite then fails as it does on a full disk
    with pytest.raises(Problem, match="disk has space"):
        life.memory.add([Note(f"Note {i}") for i in range(99)], life.now)
    assert life.memory.recent() == []


def test_what_was_heard_survives_a_kill(tmp_path):
    script = """
import datetime, itertools, pathlib, sys
from assistant.memory.store import Memory
memory = Memory(pathlib.Path(sys.argv[1]), None)
for i in itertools.count():
    print(memory.heard(f"turn {i}", datetime.datetime.now(), None).id, flush=True)
"""
    with subprocess.Popen([sys.executable, "-c", script, tmp_path / "m"], stdout=subprocess.PIPE) as child:
        stored = [int(child.stdout.readline()) for _ in range(200)]
        child.kill()
    with closing(Memory(tmp_path / "m", None)) as memory:
        assert all(map(memory.get, stored))


def test_a_file_from_before_the_standing_table_opens_whole(tmp_path):
    path, time = tmp_path / "memory.sqlite", datetime(2027, 1, 4, tzinfo=UTC)
    with closing(Memory(path, None)) as memory:
        memory.heard("My cat is Miso.", time, "m1")
    with closing(sqlite3.connect(path)) as db:
        db.executescript("DROP TABLE standing; PRAGMA user_version = 1")
    with closing(Memory(path, None)) as memory:
        memory.commitments.add("limit", "No questions.", "{}", time, "m2")
        assert [each.text for each in memory.recent()] == ["My cat is Miso."]
        assert [row.said for row in memory.commitments.all()] == ["No questions."]
