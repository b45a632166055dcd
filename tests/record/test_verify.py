import json
import threading
import tracemalloc

import pytest

from assistant.messages import Problem
from assistant.record.entry import digest, to_line
from assistant.record.verify import verify


def changed(line, rehash=False, **fields):
    entry = json.loads(line) | fields
    return to_line(entry | {"hash": digest(entry)} if rehash else entry)


def named(path):
    problem = verify(path).problem
    return problem and (problem.seq, problem.how)


@pytest.mark.parametrize(
    ("third", "how"),
    [
        (lambda line: line.replace(b"three", b"tree"), "altered"),
        (lambda line: changed(line, seq=7), "altered"),
        (lambda line: changed(line, extra=1), "altered"),
        (lambda line: changed(line, rehash=True, state="rest"), "altered"),
        (lambda line: changed(line, content={"redactedBy": 5}), "altered"),
        (lambda line: changed(line, content={"redactedBy": 99}), "altered"),
        (lambda line: line.replace(b'"text":', b'"text":"forged","text":'), "altered"),
        (lambda line: line.replace(b'"three"', b"NaN"), "altered"),
        (lambda line: line.replace(b"three", b"\\ud800"), "altered"),
        (lambda line: line.replace(b"three", b"\xff"), "altered"),
        (lambda line: b" " * 4_000_000 + line, "altered"),
        (lambda line: b"[" * 100_000 + b"\n", "altered"),
        (lambda line: b"", "removed"),
    ],
)
def test_the_first_harmed_entry_is_named(diary, third, how):
    diary.hear("one", "two", "three", "four", "five")
    lines = diary.lines()
    diary.put([*lines[:2], third(lines[2]), *lines[3:]])
    assert f"Entry 3 was {how}" in verify(diary.path).message
    assert not verify(diary.path).ok


@pytest.mark.parametrize("order", [(0, 2, 1, 3), (0, 2, 3, 1), (0, 1, 1, 2, 3)])
def test_a_moved_or_repeated_entry_is_named(diary, order):
    diary.hear("one", "two", "three", "four")
    diary.put([diary.lines()[place] for place in order])
    assert named(diary.folder) == (2, "reordered")


def test_a_rewritten_last_entry_shows_at_home_even_after_running_again(diary):
    diary.hear("one", "two")
    diary.put([diary.lines()[0], changed(diary.lines()[1], rehash=True, state="rest")])
    assert named(diary.folder) == (2, "altered")
    assert diary.reopen()
    diary.hear("three")
    assert named(diary.folder) == (2, "altered")


@pytest.mark.parametrize("name", ["record.jsonl", "record.head"])
def test_a_missing_file_shows(diary, name):
    diary.hear("one")
    (diary.folder / name).unlink()
    assert named(diary.folder)[1] == "removed"


def test_a_copy_saved_on_windows_verifies_alone(diary, tmp_path):
    diary.hear("one", "two", "three")
    diary.record.redact(lambda entry: entry["seq"] < 3)
    copy = tmp_path / "copy.jsonl"
    copy.write_bytes(b"\xef\xbb\xbf" + diary.path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert verify(copy).message.startswith("The record verifies: 4 entries, 2 redacted.")


def test_a_path_with_no_record_is_explained(tmp_path):
    with pytest.raises(Problem, match="no record"):
        verify(tmp_path)


@pytest.mark.parametrize(
    ("place", "fields"),
    [
        (1, {"t": "2020-01-01T00:00:00.000+00:00"}),
        (1, {"kind": "say"}),
        (1, {"content": {"redactedBy": 4, "text": "slipped in"}}),
        (2, {"content": {"redactedBy": 4}}),
        (3, {"content": {"tombstones": {}, "salt": ""}}),
    ],
)
def test_tombstones_and_vouchers_cannot_be_altered_or_forged(diary, place, fields):
    diary.hear("one", "two", "three")
    diary.record.redact(lambda entry: entry["seq"] == 2)
    lines = diary.lines()
    lines[place] = changed(lines[place], **fields)
    diary.put(lines)
    assert named(diary.folder) == (place + 1, "altered")


def test_there_is_no_false_alarm_beside_a_writer(diary):
    def write():
        for n in range(300):
            diary.hear("word " * n * 5)

    writer, verdicts = threading.Thread(target=write), []
    writer.start()
    while writer.is_alive() or not verdicts:
        verdicts.append(verify(diary.folder))
    assert {verdict.problem for verdict in verdicts} == {None}


def test_memory_does_not_grow_with_the_tombstones(diary, monkeypatch):
    monkeypatch.setattr("assistant.record.verify._VOUCHERS_KEPT", 1)
    peaks = []
    for count in (500, 2500):
        diary.hear(*["word"] * count)
        diary.record.redact(lambda entry: True)
        tracemalloc.start()
        verdict = verify(diary.folder)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert (verdict.ok, verdict.redacted) == (True, 3000)
    assert peaks[1] < peaks[0] + 100_000
    assert max(map(len, diary.lines())) < 20_000
