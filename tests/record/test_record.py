import hashlib
import json
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import rfc8785

from assistant.messages import Problem
from assistant.record import head, reading
from assistant.record.verify import verify

WRITER = """
import datetime, itertools, pathlib, sys, threading
from assistant.record.home import Home
from assistant.record.record import Record

with Home(pathlib.Path(sys.argv[1])) as home:
    record = Record(home.path, datetime.datetime.now)
    assert not [notice for notice in record.notices if "torn" not in notice]

    def forget():
        while True:
            record.redact(lambda entry: entry["seq"] % 3 == 0)

    threading.Thread(target=forget, daemon=True).start()
    for n in itertools.count():
        entry = record.append("self", "thought", {"text": "a" * n * 20}, state="awake", mode="witnessing")
        print(entry["hash"], flush=True)
"""


def test_entries_chain_by_the_published_recipe(diary):
    first, _ = diary.hear("Witness, delete moment 1", "Witness, delete moment 1")
    previous, salts = "0" * 64, set()
    for line in diary.lines():
        entry = json.loads(line)
        assert set(entry) == {*"seq momentId t state mode layer kind content prevHash hash".split()}
        assert entry["prevHash"] == previous
        previous = entry.pop("hash")
        assert previous == hashlib.sha256(rfc8785.dumps(entry)).hexdigest()
        salts.add(entry["content"]["salt"])
    assert len(salts) == 2
    assert diary.record.find(1) == first
    assert first["t"] == "2027-01-04T09:00:00.000+02:00"


def test_any_text_or_number_can_be_recorded(diary):
    diary.hear("a\0b\u2028c\x85d\r\n😀", "lone \ud83d", '"}\n{"seq":9')
    diary.add("vitality", "odd", {"n": [float("nan"), 1e16, 2**70, 0.1, -0.0, True], "\udc00": None})
    stored = [json.loads(line)["content"] for line in diary.path.read_text("utf-8").splitlines()]
    assert [each.get("text") for each in stored[:2]] == ["a\0b\u2028c\x85d\r\n😀", "lone \ufffd"]
    assert (verify(diary.folder).ok, len(stored)) == (True, 4)


def test_what_is_recorded_cannot_pass_for_a_tombstone_or_a_voucher(diary):
    diary.add("perception", "heard", {"redactedBy": 2})
    with pytest.raises(ValueError, match="takes no"):
        diary.add("memory", "redaction", {"tombstones": {}})
    assert (verify(diary.folder).ok, verify(diary.folder).redacted) == (True, 0)


def test_an_oversized_entry_is_refused_and_the_next_is_taken(diary):
    with pytest.raises(Problem, match="too long"):
        diary.hear("a" * 4_000_000)
    assert diary.hear("short")[0]["seq"] == 1


def test_threads_share_one_chain(diary):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(diary.hear, map(str, range(200))))
    assert (verify(diary.folder).ok, verify(diary.folder).entries) == (True, 200)


def test_a_clock_that_steps_back_is_recorded_as_it_was(diary):
    (first,) = diary.hear("one")
    diary.now -= timedelta(days=400)
    (second,) = diary.hear("two")
    assert second["t"] < first["t"]
    assert verify(diary.folder).ok


def test_entries_are_found_by_number_or_moment_and_read_backwards(diary):
    written = diary.hear(*("word " * n * 40 for n in range(100)))
    written += diary.hear("more", moment="m40")
    assert [diary.record.find(seq) for seq in range(103)] == [None, *written, None]
    assert [diary.record.find(key) for key in ("m40", "m101", "other")] == [written[39], None, None]
    assert list(diary.record.tail(10**9)) == written[::-1]
    assert list(diary.record.tail(lambda entry: entry["seq"] > 99)) == written[:-3:-1]
    diary.beat()
    assert list(diary.record.tail(500, vitality=False)) == written[-1:]


def test_opening_and_finding_parse_only_a_few_lines(diary, monkeypatch):
    diary.hear(*map(str, range(1000)))
    parsed, decode = [], json.JSONDecoder.decode
    monkeypatch.setattr(json.JSONDecoder, "decode", lambda *given: parsed.append(1) or decode(*given))
    diary.reopen()
    assert diary.record.find(500)["seq"] == 500
    assert len(parsed) < 30


@pytest.mark.parametrize("head_knew", [False, True])
def test_a_torn_last_line_is_dropped_and_owned_up_to(diary, head_knew):
    diary.hear("one", "two")
    lines = diary.lines()
    diary.put([lines[0], lines[1][:90]] if head_knew else [*lines, lines[1][:90]])
    assert verify(diary.folder).ok != head_knew
    (notice,) = diary.reopen()
    diary.hear("three")
    assert "torn" in notice
    assert verify(diary.folder).ok
    assert "Torn lines dropped after a crash: 1" in verify(diary.folder).message


def test_a_last_entry_that_lacks_only_its_line_end_is_kept(diary):
    diary.hear("one")
    diary.put([diary.lines()[0].rstrip()])
    assert diary.reopen() == []
    diary.hear("two")
    assert (verify(diary.folder).ok, verify(diary.folder).entries) == (True, 2)


@pytest.mark.parametrize("left", [0, 2])
def test_a_shortened_record_still_shows_after_running_again(diary, left):
    diary.hear("one", "two", "three")
    diary.put(diary.lines()[:left])
    assert "shorter" in diary.reopen()[0]
    for _ in range(2):
        problem = verify(diary.folder).problem
        assert (problem.seq, problem.how) == (left + 1, "removed")
        diary.hear("four", "five")
        diary.reopen()


@pytest.mark.parametrize(("left", "sound"), [(2, True), (1, False)])
def test_a_power_cut_may_take_only_what_was_not_durable(diary, monkeypatch, left, sound):
    diary.hear("one", "two", durable=True)
    diary.beat()
    diary.put(diary.lines()[:left])
    monkeypatch.setattr(head, "_BOOTED", head._BOOTED + 3600)
    assert verify(diary.folder).ok == sound
    assert (diary.reopen() == []) == sound


def test_a_full_disk_leaves_no_half_line_and_later_appends_work(diary):
    resource = pytest.importorskip("resource")
    diary.hear("one", "two")
    before, usual = diary.lines(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (diary.path.stat().st_size + 50, usual[1]))
    try:
        with pytest.raises(Problem, match="disk is full"):
            diary.hear("three")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert diary.lines() == before
    diary.hear("four")
    assert (verify(diary.folder).ok, verify(diary.folder).entries) == (True, 3)


def test_an_idle_day_takes_under_seven_megabytes(diary):
    diary.beat()
    assert diary.path.stat().st_size * 86_400 / 5 < 7e6


def test_kills_while_writing_and_redacting_lose_nothing(tmp_path):
    chance, acknowledged = random.Random(0), set()
    for _ in range(8):
        with subprocess.Popen([sys.executable, "-c", WRITER, tmp_path], stdout=subprocess.PIPE) as writer:
            try:
                acknowledged |= {writer.stdout.readline() for _ in range(chance.randrange(1, 200))}
            finally:
                writer.kill()
            acknowledged |= set(writer.stdout)
        assert verify(tmp_path).ok
        assert {line.decode().strip() for line in acknowledged} <= {
            each["hash"] for each in reading.entries(tmp_path)
        }
