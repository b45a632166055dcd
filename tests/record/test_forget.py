import json
import threading
from datetime import timedelta

import pytest

from assistant.memory.spellings import Wanted
from assistant.messages import Problem
from assistant.record import redaction
from assistant.record.forget import expire, fingerprint, passages
from assistant.record.verify import verify


def matches(diary, text):
    wanted = Wanted(text)
    return [entry for each in passages(diary.folder) if wanted.fit(*each.texts) for entry in each.entries]


def found(diary, text):
    return [entry["content"].get("text") for entry in matches(diary, text)]


def forget(diary, text):
    holding = set(map(fingerprint, matches(diary, text)))
    return diary.record.redact(lambda entry: fingerprint(entry) in holding)


def test_forgotten_words_are_in_no_file_and_the_record_still_verifies(diary):
    secret, _ = diary.hear("My password is swordfish", "Nice day")
    diary.add("memory", "fact", {"about": [{"note": "uses swordfish"}]})
    assert forget(diary, "SWORDFISH") == 2
    assert forget(diary, "SWORDFISH") == 0
    assert not diary.holds("swordfish")
    assert not diary.holds(secret["content"]["salt"])
    assert diary.holds("Nice day")
    assert diary.record.find(1) == secret | {"content": {"redactedBy": 4}}
    diary.hear("And on")
    assert verify(diary.folder).message == "The record verifies: 5 entries, 2 redacted."


@pytest.mark.parametrize(
    ("said", "asked"),
    [
        ("the Café\n  Noir", "cafe\u0301 noir"),
        ("Hauptstraße", "HAUPTSTRASSE"),
        ("Ann’s ｐｉｎ", "ann's pin"),
        ('a "quoted" \\ word', '"quoted" \\'),
        ("lone \ud83d", "e \ud83d"),
    ],
)
def test_spelling_that_looks_the_same_matches(diary, said, asked):
    diary.hear(said, "other")
    assert len(found(diary, asked)) == 1


def test_keys_salts_and_vouchers_never_match(diary):
    first, _ = diary.hear("hello", "bye")
    assert found(diary, "text") == found(diary, first["content"]["salt"][:8]) == []
    forget(diary, "bye")
    assert found(diary, diary.record.find(3)["content"]["tombstones"]["2"][:8]) == []


@pytest.mark.parametrize("text", ["", " \n", "\u200b"])
def test_blank_text_is_refused(diary, text):
    with pytest.raises(Problem, match="nothing to look for"):
        matches(diary, text)


def test_words_that_span_pieces_of_one_line_match_the_line(diary):
    diary.say("Right.", "It is red,", "green,", "blue, yes.")
    diary.say("It was red,")
    diary.say("green, blue.")
    diary.say("你好。", "再见。")
    assert found(diary, "red, green, blue") == ["Right.", "It is red,", "green,", "blue, yes."]
    assert found(diary, "好。再") == ["你好。", "再见。"]
    assert forget(diary, "red, green, blue") == 4


def test_appends_go_on_during_a_redaction(diary, monkeypatch):
    diary.hear("secret", "other")

    def append_from_another_thread():
        thread = threading.Thread(target=diary.hear, args=["meanwhile"])
        thread.start()
        thread.join()

    def rewrite(old, new, chosen, end, real=redaction.rewrite):
        if chosen:
            append_from_another_thread()
        real(old, new, chosen, end)

    monkeypatch.setattr(redaction, "rewrite", rewrite)
    assert diary.record.redact(lambda entry: append_from_another_thread() or entry["seq"] == 1) == 1
    assert found(diary, "meanwhile") == ["meanwhile"] * 3
    assert verify(diary.folder).ok


def test_a_copy_left_by_a_crash_is_removed(diary):
    (diary.folder / "record.jsonl.tmp").write_text("secret")
    diary.reopen()
    assert not diary.holds("secret")


@pytest.mark.parametrize("harm", [(b"one", b"two"), (b"}\n", b"\n")])
def test_forgetting_reaches_a_harmed_line_without_hiding_the_harm(diary, harm):
    diary.hear("secret one", "other")
    diary.put([diary.lines()[0].replace(*harm), diary.lines()[1]])
    assert forget(diary, "secret") == 1
    assert not diary.holds("secret")
    assert "Entry 1 was altered" in verify(diary.folder).message


def test_retention_erases_only_old_personal_content(diary):
    diary.hear("old")
    diary.beat()
    diary.add("self", "state", {"state": "rest", "dreamed": 3})
    diary.add("perception", "heard", {"offRecord": True})
    diary.now += timedelta(days=9)
    diary.hear("new")
    assert expire(diary.record, diary.now - timedelta(days=7)) == 1
    assert (found(diary, "old"), found(diary, "new")) == ([], ["new"])


def test_retention_is_not_fooled_by_a_clock_that_was_wrong(diary):
    today = diary.now
    for days, text in ((300, "ahead"), (0, "today"), (-30, "behind")):
        diary.now = today + timedelta(days=days)
        diary.hear(text)
        expire(diary.record, today - timedelta(days=7))
    assert [diary.holds(text) for text in ("ahead", "today", "behind")] == [True, True, False]
    assert [expire(diary.record, today + timedelta(days=days)) for days in (1, 2, 301)] == [1, 0, 1]


def test_retention_with_nothing_due_reads_little_and_rewrites_nothing(diary, monkeypatch):
    diary.hear(*["word"] * 500)
    cutoff, file = diary.now - timedelta(days=7), diary.path.stat().st_ino
    expire(diary.record, cutoff)
    diary.hear("more")
    parsed, decode = [], json.JSONDecoder.decode
    monkeypatch.setattr(json.JSONDecoder, "decode", lambda *given: parsed.append(1) or decode(*given))
    assert expire(diary.record, cutoff) == 0
    assert len(parsed) < 30
    assert diary.path.stat().st_ino == file
