"""The owner's controls, on a real record and a real memory."""

from contextlib import contextmanager
from datetime import timedelta

import pytest
from lived import Lived, holds

from assistant.memory.recollection import Note
from assistant.messages import Problem
from assistant.record.home import Home
from assistant.record.verify import verify


@pytest.fixture
def life(tmp_path):
    with Lived(tmp_path / "home") as life:
        yield life


def test_forgetting_a_turn_takes_its_reply_and_what_was_dreamt_from_it(life):
    life.dream(life.talk("My sister keeps bees", "How lovely."), "The user's sister keeps bees.")
    turn = life.talk("My sister has the code Zanzibar77", "An island, then.", "They trust me with it.")
    life.dream(turn, "The user's sister has a code.", "The user talked about a code.")
    preview = life.controls.matching("zanzibar77")
    assert holds(life.path, "Zanzibar77")

    assert life.controls.forget("zanzibar77") == {"entries": 5, "memories": 2}
    assert (preview["entries"], preview["memories"]) == (5, 2)
    assert not any(holds(life.path, words) for words in ("zanzibar", "island", "trust me", "a code"))
    assert "Learned: The user's sister keeps bees." in life.recorded()
    assert (verify(life.path).ok, verify(life.path).redacted) == (True, 5)


def test_forgetting_reaches_an_earlier_life(tmp_path):
    with Lived(tmp_path) as old:
        old.talk("I hid it in Zanzibar", "Far away.")
    with Lived(tmp_path, fresh=True) as life:
        assert [each["earlier"] for each in life.controls.matching("zanzibar")["shown"]["memories"]] == [True]
        [kept] = (tmp_path / "lives").iterdir()
        with Home(kept), pytest.raises(Problem, match="already running"):
            life.controls.forget("zanzibar")
        life.controls.forget("zanzibar")
    assert not holds(tmp_path, "zanzibar") and not holds(tmp_path, "far away")
    assert verify(kept).ok


def test_words_that_only_the_summary_holds_are_found_and_forgotten(life):
    life.memory.summary = "They spoke of Zanzibar."
    assert life.controls.matching("zanzibar")["memories"] == 1
    life.controls.forget("zanzibar")
    assert not holds(life.path, "zanzibar")


def test_a_preview_is_bounded_and_shows_the_match(life):
    for n in range(25):
        life.talk(f"{'Well. ' * 200}Zanzibar {n}")
    preview = life.controls.matching("zanzibar")
    assert (preview["entries"], len(preview["shown"]["entries"])) == (25, 20)
    assert all("Zanzibar" in each["text"] and len(each["text"]) < 310 for each in preview["shown"]["entries"])


@pytest.mark.parametrize("which", ["turn", "fact"])
def test_deleting_a_turn_or_its_fact_erases_the_whole_moment(life, which):
    turn = life.talk("I keep ferrets", "Lively pets.")
    fact = life.dream(turn, "The user keeps ferrets.")
    source = life.controls.source(fact.id)
    assert source["entry"]["text"] == source["sources"][0]["text"] == "I keep ferrets"
    life.controls.delete({"turn": turn, "fact": fact}[which].id)
    assert not holds(life.path, "ferret") and not holds(life.path, "lively")
    with pytest.raises(Problem, match="no longer there"):
        life.controls.delete(turn.id)


def test_a_turn_that_was_recorded_late_is_erased_with_its_memory(life):
    turn = life.memory.heard("I keep ferrets", life.now, None)
    life.witness("perception", "heard", {"text": "I keep ferrets", "late": True})
    life.controls.delete(turn.id)
    assert not holds(life.path, "ferret")


def test_a_correction_replaces_the_words_and_becomes_the_source(life):
    turn = life.talk("My cat is Mizzle", "Hello, Mizzle.")
    with pytest.raises(Problem, match="empty"):
        life.controls.correct(turn.id, " ")
    new = life.controls.correct(turn.id, "My cat is Drizzle")
    assert not holds(life.path, "mizzle")
    assert life.controls.source(new["id"])["entry"]["text"] == "My cat is Drizzle"
    life.controls.delete(new["id"])
    assert not holds(life.path, "drizzle")


def test_deleting_one_note_leaves_the_source_of_the_others(life):
    moment = life.witness("memory", "imported", {"file": "notes.md", "notes": 2})
    first, second = life.memory.add([Note("Some notes on tea"), Note("Buy oats")], life.now, moment)
    life.controls.delete(first.id)
    assert life.controls.source(second.id)["entry"]["text"] == "notes.md"


def test_search_finds_what_was_superseded_and_marks_it(life):
    old = life.talk("My exam is on the 3rd")
    life.memory.supersede([old.id], life.talk("My exam is on the 5th").id)
    found = {each["text"]: each["superseded"] for each in life.controls.search("exam")}
    assert found["My exam is on the 3rd"] and not found["My exam is on the 5th"]
    assert len(life.controls.search(" ")) == 2


def test_retention_erases_the_old_and_interrupts_only_when_something_is_due(tmp_path):
    seen = []

    @contextmanager
    def forgetting():
        seen.append(holds(tmp_path, "ferret"))
        yield
        seen.append(holds(tmp_path, "ferret"))

    with Lived(tmp_path) as earlier:
        earlier.talk("I once had a ferret")
    with Lived(tmp_path, fresh=True, forgetting=forgetting) as life:
        turn = life.talk("I keep ferrets")
        life.controls.expire(life.now - timedelta(days=1))
        assert seen == []
        life.now += timedelta(days=2)
        life.dream(turn, "The user keeps ferrets.", "The user talked about ferrets.")
        life.dream(life.talk("I keep bees"), "The user keeps bees.")
        for _ in range(2):
            life.controls.expire(life.now - timedelta(days=1))
        assert seen == [True, False]
        assert life.recorded() == ["I keep bees", "Learned: The user keeps bees."]
        assert verify(tmp_path).ok
