"""Nothing is timed: the runs are so long that work which grew as their square would seem to hang."""

import pytest
from asker import Asker

from assistant.memory.notes import read_notes
from assistant.text import wording

RUN = 300_000


@pytest.mark.parametrize(
    ("start", "space"), [("so", " "), ("Hi,", "\t"), ("What is my", "\xa0"), ("Dr.", " ")]
)
def test_words_are_read_in_one_pass(start, space):
    text = f"{start}{space * RUN}Anna"
    assert wording.sentences(text) == [text]
    for read in (wording.stems, wording.asks, wording.needs_little, wording.asks_about_past):
        assert read(text) == read(f"{start} Anna")


def test_sentences_still_end_at_stops_and_line_ends():
    assert wording.sentences("Ask Dr. Li.  Now \n\n then Dr.  \nWu") == [
        "Ask Dr. Li.",
        "Now",
        "then Dr.",
        "Wu",
    ]


def test_a_turn_is_answered_remembered_and_recalled():
    story = Asker(initiative=0)
    assert story.ask(text := f"My sister{' ' * RUN}is called Anna.") == "Noted."
    assert story.ask("What is my sister called?")
    assert text in [each.text for each in story.stage.life.memory.recall("sister Anna")]


@pytest.mark.parametrize(
    ("name", "form"), [("a.txt", "{}"), ("a.md", "- {}"), ("a.md", "<details>{}</details>")]
)
def test_a_note_is_read(tmp_path, name, form):
    (tmp_path / name).write_text(form.format(f"two{' ' * RUN}words"))
    assert [note.text for note in read_notes(tmp_path / name)] == ["two words"]
