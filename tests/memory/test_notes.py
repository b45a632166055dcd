import json
from datetime import UTC, datetime

import pytest

from assistant.memory.notes import read_notes
from assistant.messages import Problem


@pytest.fixture
def read(tmp_path):
    def read(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_notes(tmp_path / name)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_as_windows_saves_it(read, encoding):
    notes = read("NOTES.TXT", "Zoë’s café opens at 8\r\n\r\n- Rent is £900\r\n", encoding)
    assert [note.text for note in notes] == ["Zoë’s café opens at 8", "Rent is £900"]


def test_headings_and_items_give_context(read):
    text = (
        "# Priya\n- likes **tea**\n- Children\n  - Ravi\n- runs\n\n# Cars\n|Make|Year|\n|-|-|\n|Volvo|1998|\n"
    )
    assert [note.text for note in read("a.md", text)] == [
        "Priya: likes tea",
        "Priya: Children",
        "Priya: Children: Ravi",
        "Priya: runs",
        "Cars: Make: Volvo, Year: 1998",
    ]


def test_a_json_line_is_kept_unchanged(read):
    text = "  Ann: two\nlines\u2028and  spaces "
    assert [note.text for note in read("a.jsonl", json.dumps({"text": text}, ensure_ascii=False))] == [text]


@pytest.mark.parametrize(
    "time", ["2023-05-18T13:56", "1:56 pm on 18 May, 2023", "18/05/2023 13:56", "2023/5/18 13:56"]
)
def test_plain_times_are_understood(read, time):
    assert read("a.jsonl", json.dumps({"text": "a", "time": time}))[0].time == datetime(2023, 5, 18, 13, 56)


def test_unix_time_is_understood(read):
    assert read("a.jsonl", '{"text": "a", "time": 1700000000}')[0].time == datetime.fromtimestamp(1.7e9, UTC)


@pytest.mark.parametrize(
    "line", ['{"text": "b", "time": "01/02/2024"}', '{"text": "b", "time": "May"}', '{"txt": "b"}', "[1", "3"]
)
def test_a_bad_line_is_named(read, line):
    with pytest.raises(Problem, match="line 2"):
        read("a.jsonl", '{"text": "a"}\n' + line)
