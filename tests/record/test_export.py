from datetime import timedelta

from assistant.record.export import record_bytes, transcript


def test_the_export_has_whole_lines_only(diary):
    diary.hear(*["word " * 100] * 200)
    whole = diary.lines()
    diary.put([*whole, b'{"content":'])
    assert b"".join(record_bytes(diary.folder)) == b"".join(whole)


def test_the_transcript_reads_by_day_in_local_time(diary):
    diary.add("world", "start", {})
    diary.hear("Hello\x1b\nthere", "secret")
    diary.say("Hi.", "How are you?")
    diary.now += timedelta(hours=15)
    diary.add("perception", "heard", {"offRecord": True})
    diary.add("judgment", "held", {"text": "Tired?", "why": "it asked before"})
    diary.add("world", "weather", {"wind": [3]})
    diary.add("judgment", "attended", {"items": ["turn"]})
    diary.record.redact(lambda entry: entry["seq"] == 3)
    assert "".join(transcript(diary.folder)).splitlines() == [
        "Monday 4 January 2027",
        "",
        "09:00:00  Started",
        "09:00:00  You: Hello ",
        "          there",
        "09:00:00  You: (forgotten)",
        "09:00:00  Pipeup: Hi. How are you?",
        "",
        "Tuesday 5 January 2027",
        "",
        "00:00:00  You: (off the record)",
        "00:00:00  Held back: Tired? (it asked before)",
        "00:00:00  Weather: wind: [3]",
        "00:00:00  Chose what to keep in mind",
        "00:00:00  Entries to forget: 1",
    ]


def test_a_home_with_no_record_exports_nothing(tmp_path):
    assert [*record_bytes(tmp_path), *transcript(tmp_path)] == []
