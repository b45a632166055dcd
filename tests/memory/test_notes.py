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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_is_read_in_any_script(read, encoding):
    assert [note.text for note in read("a.txt", "東京\nŁódź", encoding)] == ["東京", "Łódź"]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_latin_utf_16_needs_no_mark(read, encoding):
    assert read("a.txt", "Anna lives in Łódź", encoding)[0].text == "Anna lives in Łódź"


@pytest.mark.parametrize(
    "text",
    [
        "Don’t call",
        "“Tea” – at 5… for €3, at 20°C",
        "Jürgen wohnt in der Goethestraße in Köln",
        "Hélène va à la fête",
        "¿Mañana es el cumpleaños?",
        "João está em São Paulo",
        "Crème brûlée is £6",
    ],
)
def test_windows_1252_is_read_where_it_can_be_nothing_else(read, text):
    assert read("a.txt", text, "cp1252")[0].text == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("姉は東京に住んでいます", "shift_jis"),
        ("I live in 日本", "shift_jis"),
        ("Cat is 猫", "shift_jis"),
        ("姉は東京", "iso2022_jp"),
        ("Anna mieszka w Łodzi", "cp1250"),
        ("Ask Ł. Kowalski", "cp1250"),
        ("A café in Gdańsk", "cp1250"),
        ("Přijdu večer", "cp1250"),
        ("Győr", "cp1250"),
        ("Mâine în Bucureşti", "cp1250"),
        ("Środa", "iso8859_2"),
        ("Kadın", "cp1254"),
        ("дно", "cp1251"),
        ("我住在北京", "gbk"),
        ("Crème", "cp1252"),  # or Czech, with a č
    ],
)
def test_what_could_be_garbled_is_refused_with_the_way_to_mend_it(read, text, encoding):
    with pytest.raises(Problem, match=r"line 2: .*Save it as UTF-8: in Notepad"):
        read("a.txt", f"Tea at five\r\n{text}\r\n", encoding)


def test_utf_8_with_a_stray_byte_is_not_read_as_something_else(tmp_path):
    (tmp_path / "a.txt").write_bytes("Don’t call\n".encode() + "café".encode("cp1252"))
    with pytest.raises(Problem, match="line 2: this is not UTF-8"):
        read_notes(tmp_path / "a.txt")


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_markdown_inside_details_is_kept_under_its_summary(read, gap):
    lines = ["<details>", "<summary><b>Allergies</b></summary>", "- **nuts** & eggs\n- cats", "</details>"]
    text = gap.join(["# Priya", *lines, "Likes tea", "<!-- hidden -->"])
    assert [note.text for note in read("a.md", text)] == [
        "Priya: Allergies: nuts & eggs",
        "Priya: Allergies: cats",
        "Priya: Likes tea",
    ]


def test_details_on_one_line_are_kept(read):
    text = "<details><summary>Wifi</summary>Ask <bo@example.org> if 1 < 2</details>"
    assert [note.text for note in read("a.md", text)] == ["Wifi: Ask bo@example.org if 1 < 2"]


LONG = "My sister Marguerite works as a nurse at the big hospital in Leeds"


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize("following", ["The boiler is new.", "buy milk", "3 eggs.", "iPhone is in the car."])
def test_a_long_line_with_no_full_stop_is_a_note_of_its_own(read, name, following):
    assert [note.text for note in read(name, f"{LONG}\n{following}")] == [LONG, following]


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize("rest", ["\nwhere she trained.", " and\nYork", ",\nYorkshire."])
def test_a_wrapped_sentence_is_one_note(read, name, rest):
    assert [note.text for note in read(name, f"{LONG}{rest}\nTea.")] == [
        LONG + rest.replace("\n", " "),
        "Tea.",
    ]
