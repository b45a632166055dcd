"""What forgetting, deleting and correcting reach, and what they leave."""

import json
from contextlib import suppress
from datetime import timedelta

import pytest
from asker import Asker
from lived import Lived, holds

from assistant.cli import commands
from assistant.life import erasing, matching, planning
from assistant.memory.database import Database
from assistant.memory.erasing import Eraser
from assistant.memory.recollection import Note
from assistant.record import redaction
from assistant.record.record import Record
from assistant.record.verify import verify


@pytest.fixture
def life(tmp_path):
    with Lived(tmp_path / "home") as life:
        yield life


def left(folder, *texts):
    return [text for text in texts if holds(folder, text)]


def turn_of(story, words):
    return next(each for each in story.stage.life.memory.matches(words) if each.kind == "episode")


def settle(story):
    story.until(story.stage.now + 1)


# Ticks


def test_each_thing_is_listed_once_and_only_the_ticked_go(life):
    turn = life.talk("Ben owes me money", "Ask Ben for it.", "Ben again.")
    life.dream(turn, "Ben owes the user money.")
    life.talk("My housing benefit was stopped", "That is hard.")
    life.memory.add([Note("Ben Nevis is steep")], life.now)
    found = life.controls.matching("ben")
    assert {(each["text"], each["who"], each["whole"]) for each in found["matches"]} == {
        ("Ben owes me money", "you", True),
        ("Ask Ben for it.", "companion", True),
        ("Ben owes the user money.", "note", True),
        ("Ben Nevis is steep", "note", True),
        ("My housing benefit was stopped", "you", False),
    }
    assert (len(found["matches"]), found["more"]) == (5, 0)
    assert life.controls.forget("ben", keys=[]) == {"entries": 0, "memories": 0}
    life.controls.forget("ben", keys=[each["key"] for each in found["matches"] if each["text"] == turn.text])
    assert left(life.path, "owes", "ask ben", "nevis", "benefit") == ["nevis", "benefit"]
    life.controls.forget("ben")
    assert not left(life.path, "nevis", "benefit")


def test_whole_words_beyond_the_list_go_without_a_tick(life, monkeypatch):
    monkeypatch.setattr(matching, "LISTED", 2)
    for text in ("A benefit", "Ben ran", "Ben swam", "Ben flew"):
        life.talk(text)
    found = life.controls.matching("ben")
    assert ([each["text"] for each in found["matches"]], found["more"]) == (["Ben ran", "Ben swam"], 2)
    life.controls.forget("ben", keys=[found["matches"][0]["key"]])
    assert life.recorded() == ["A benefit", "Ben swam"]


def test_a_tick_is_for_one_life_only(tmp_path):
    with Lived(tmp_path) as old:
        old.talk("Ben ran")
    with Lived(tmp_path, fresh=True) as life:
        life.talk("Ben swam")
        keys = {each["text"]: each["key"] for each in life.controls.matching("ben")["matches"]}
        life.controls.forget("ben", keys=[keys["Ben ran"]])
    assert left(tmp_path, "ben ran", "ben swam") == ["ben swam"]


def test_a_fact_is_found_by_whom_it_is_filed_under(life):
    life.memory.facts.add("She is seven.", "Marisol", "age", life.talk("she is seven"))
    life.controls.forget("marisol")
    assert not holds(life.path, "marisol")


# Spellings


@pytest.mark.parametrize("asked", ["62k", "$62,000", "sixty-two thousand"])
def test_a_secret_in_several_spellings_is_in_no_file_afterwards(asked):
    story = Asker(initiative=0)
    story.ask("im asking for 62k", "say: Good.")
    story.ask("Is that fair?", "say: Yes. $62,000 is fair.\nthought: They want 62000.")
    story.ask("I told her sixty-two thousand.")
    story.ask("Add ask for 62 grand to my to-do list.")
    story.ask("My cat is called Mango.")
    memory = story.stage.life.memory
    memory.facts.add("The user wants 62,000 a year.", "you", "work", turn_of(story, "asking"))
    memory.summary = "They hope for £62K."
    spellings = "62k", "62,000", "want 62000", "sixty", "62 grand"
    assert left(story.home, *spellings) == [*spellings]
    story.stage.controls.forget(asked)
    settle(story)
    assert left(story.home, *spellings, "mango", "is that fair") == ["mango", "is that fair"]
    assert not story.lists and verify(story.home).ok


# Echoes


@pytest.mark.parametrize("told", ["My daughter is called Marisol.", "marisol is my daughter"])
@pytest.mark.parametrize("which", ["turn", "fact"])
def test_a_deleted_name_cannot_be_learnt_again_from_its_own_lines(told, which):
    story = Asker(initiative=0)
    story.ask("I like my garden.", "say: Gardens are restful.")
    story.ask(told, "say: Lovely.")
    story.ask("She has a cold.", "say: Marisol needs rest.\nthought: Poor Marisol.")
    story.ask("It is raining.", "say: Good for the garden.")
    memory, turn = story.stage.life.memory, turn_of(story, "daughter")
    fact = memory.facts.add("The user's daughter is Marisol.", "Marisol", "family", turn).memory
    memory.facts.add("Marisol has a cold.", "Marisol", "health", turn_of(story, "a cold"))
    memory.summary = "Marisol is unwell."
    story.stage.controls.delete({"turn": turn, "fact": fact}[which].id)
    story.restarts(story.stage.now + 1, 5)
    story.until(story.stage.now + 10)
    story.ask("Write a greeting for her.")
    assert "marisol" not in str(story.model.requests[-1]).lower()
    kept = ["she has a cold", "restful", "good for the garden"]
    assert left(story.home, "marisol", *kept) == kept and verify(story.home).ok


def test_echoes_are_new_words_and_numbers_but_not_everyday_ones(life):
    life.talk("Hello", "What a good morning.")
    turn = life.talk("good news, tim says my diabetes costs 4k")
    for reply in ("Mind the diabetes.", "So, four thousand.", "Thank Tim.", "Good, it is time."):
        life.talk("Go on", reply)
    life.controls.delete(turn.id)
    assert [each for each in life.recorded() if each != "Go on"][1:] == [
        "What a good morning.",
        "Good, it is time.",
    ]


def test_the_other_facts_of_a_turn_outlive_it_as_notes(life):
    turn = life.talk("My daughter Marisol is seven, and I work as a vet in Leeds", "Busy days.")
    name, _, job = (
        life.memory.facts.add(text, about, topic, turn).memory
        for text, about, topic in (
            ("The user's daughter is Marisol.", "Marisol", "family"),
            ("She is seven.", "Marisol", "age"),
            ("The user is a vet in Leeds.", "you", "work"),
        )
    )
    life.talk("Go on", "Leeds needs vets.")
    life.controls.delete(name.id)
    [kept] = life.memory.facts.all()
    assert (kept.memory.id, kept.memory.trust, kept.about, kept.topic) == (job.id, "user", "you", "work")
    assert left(life.path, "marisol", "busy days", "leeds needs") == ["leeds needs"]
    life.controls.delete(job.id)
    assert not holds(life.path, "leeds")


def test_deleting_a_fact_keeps_a_reminder_of_that_turn_which_is_about_something_else():
    story = Asker(initiative=0)
    story.ask("my daughter is Marisol, oh and nudge me at 5 to buy milk", 'do: remind("at 5", "to buy milk")')
    fact = story.stage.life.memory.facts.add("Their daughter is Marisol.", "", "", turn_of(story, "milk"))
    story.stage.controls.delete(fact.memory.id)
    settle(story)
    assert [*story.set] == ["Reminder to buy milk"] and not holds(story.home, "marisol")


def test_deleting_a_pattern_leaves_the_turns_that_it_rests_on(life):
    turns = life.talk("Work again", "Poor you."), life.talk("More work", "Work, work.")
    note = Note("Looking sad follows work.", sources=tuple(each.id for each in turns))
    life.controls.delete(life.memory.add([note], life.now, trust="inference")[0].id)
    assert len(life.recorded()) == 4 and len(life.memory.recent()) == 2


# Reminders and lists


def pin_in_a_reminder():
    story = Asker(initiative=0)
    story.ask(
        "my PIN is 7 7 4 1 9, nudge me friday at 4 to ring the bank",
        'do: remind("friday at 4", "to ring the bank")',
    )
    story.ask("Remind me on Friday at 5 to stretch.")
    story.skew += 2 * 86400
    story.stage.controls.expire(story.stage.life.wall() - timedelta(days=1))
    settle(story)
    assert story.stage.life.memory.recent() == [] and len(story.set) == 2
    return story


def test_a_pin_that_only_a_reminder_still_holds_is_found_by_the_command(capsys):
    story = pin_in_a_reminder()
    story.stage.close()
    commands.forget(story.home, "77419", yes=True)
    assert "Reminder: to ring the bank" in capsys.readouterr().out
    assert left(story.home, "7 7 4 1 9", "stretch") == ["stretch"]


def test_a_pin_that_only_a_reminder_still_holds_is_found_by_asking():
    story = pin_in_a_reminder()
    assert "reminders or list items" in story.ask("Erase 77419 from your memory.")
    story.ask("Yes.")
    assert [*story.set] == ["Reminder to stretch"] and not holds(story.home, "7 7 4 1 9")


def test_the_date_of_a_reminder_is_not_taken_for_a_pin():
    story = Asker(initiative=0)
    story.ask("Remind me at 5 to stretch.")
    assert not [e for e in story.stage.controls.matching("0104")["matches"] if "Reminder" in e["text"]]


# Corrections


def test_correcting_a_typo_keeps_the_reminder_and_mends_it():
    story = Asker(initiative=0)
    story.ask("Remind me at 3 to call the dentsit.")
    [due] = story.set.values()
    new = story.stage.controls.correct(turn_of(story, "dentsit").id, "Remind me at 3 to call the dentist.")
    settle(story)
    assert story.set == {"Reminder to call the dentist": due} and not holds(story.home, "dentsit")
    story.stage.controls.delete(new["id"])
    settle(story)
    assert not story.set


def test_a_corrected_fact_keeps_its_filing_and_supersedes_its_turn(life):
    turn = life.talk("My sister is a nurse and I keep bees")
    fact = life.memory.facts.add("The user's sister is a nurse.", "sister", "work", turn)
    life.memory.facts.add("The user keeps bees.", "you", "hobby", turn)
    new = life.controls.correct(fact.memory.id, "My sister is a midwife.")
    assert {(each.memory.text, each.about, each.topic) for each in life.memory.facts.all()} == {
        ("My sister is a midwife.", "sister", "work"),
        ("The user keeps bees.", "you", "hobby"),
    }
    recalled = [each.text for each in life.memory.recall("sister nurse")]
    assert recalled[0] == "My sister is a midwife." and "nurse" not in str(recalled)
    assert life.memory.get(turn.id).superseded_by == new["id"]


# A kill


class Killed(BaseException):
    pass


def kill(monkeypatch, owner, name, call=1):
    real, calls = getattr(owner, name), iter(range(1, 99))

    def killing(*args):
        if next(calls) == call:
            raise Killed
        return real(*args)

    monkeypatch.setattr(owner, name, killing)


STEPS = {
    "while the record is searched": (matching.Search, "matches", 2),
    "when all has been found": (planning, "resolve"),
    "before anything is erased": (Eraser, "erase"),
    "before the memory's file is rewritten": (Database, "scrub", 2),  # the first opens the kept life
    "before the vouchers": (Record, "redact"),
    "while the record is copied": (redaction, "rewrite"),
    "between two lives": (Eraser, "erase", 2),
    "in the second life": (Record, "redact", 2),
}


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("fresh", [False, True])
def test_a_kill_is_finished_at_the_next_start(tmp_path, monkeypatch, step, fresh):
    with Lived(tmp_path) as old:
        old.talk("I hid it in Zanzibar")
    with Lived(tmp_path, fresh=True) as life:
        life.dream(life.talk("Zanzibar again", "An island."), "It is in Zanzibar.", "Talk of Zanzibar.")
        life.talk("I keep bees")
        with monkeypatch.context() as patch, pytest.raises(Killed):
            kill(patch, *STEPS[step])
            life.controls.forget("zanzibar")
        assert (
            holds(tmp_path, "zanzibar")
            and "anzibar" not in life.memory.eraser.asked + life.memory.eraser.unfinished
        )
    with Lived(tmp_path, fresh=fresh) as life:
        life.controls.finish()
        assert left(tmp_path, "zanzibar", "island", "bees") == ["bees"]
    assert all(verify(each).ok for each in (tmp_path / "lives").iterdir())
    assert fresh or verify(tmp_path).ok


@pytest.mark.parametrize(
    ("said", "asked"),
    [("Psst, $62,000", "62k"), ("Psst, 48 21", "4821"), ("Psst, Zoe", "Zoë"), ("Hi", "62k")],
)
def test_a_kill_during_the_search_still_reaches_other_spellings_and_leaves_no_hash(
    life, monkeypatch, said, asked
):
    life.talk(said)
    life.talk("A zoetrope for 162000")
    with monkeypatch.context() as patch, pytest.raises(Killed):
        kill(patch, planning, "resolve")
        life.controls.forget(asked)
    salt = json.loads(life.memory.eraser.asked)["salt"]
    life.controls.finish()
    assert left(life.path, "psst", salt, "zoetrope") == ["zoetrope"]


def test_a_kill_while_echoes_are_looked_for_is_finished_too(life, monkeypatch):
    turn = life.talk("My daughter is Marisol")
    life.talk("Go on", "Kiss Marisol.")
    with monkeypatch.context() as patch, pytest.raises(Killed):
        kill(patch, planning, "resolve")
        life.controls.delete(turn.id)
    life.controls.finish()
    assert life.recorded() == ["Go on"]


def test_forgetting_a_moment_leaves_its_namesake_in_an_earlier_life(tmp_path):
    with Lived(tmp_path) as old:
        old.talk("I keep bees")
    with Lived(tmp_path, fresh=True) as life:
        life.controls.forget("", [life.talk("I keep ferrets").moment])
    assert left(tmp_path, "bees", "ferrets") == ["bees"]


@pytest.mark.parametrize("way", ["forget", "delete", "correct"])
@pytest.mark.parametrize("start", ["app", "command"])
def test_every_kind_of_start_finishes_every_kind_of_erasure(monkeypatch, way, start):
    story = Asker(initiative=0)
    story.ask("I hid it in Zanzibar.")
    controls, id = story.stage.controls, turn_of(story, "hid").id
    arguments = {"forget": ["zanzibar"], "delete": [id], "correct": [id, "I hid it in Malta."]}[way]
    with monkeypatch.context() as patch, suppress(Killed):
        kill(patch, erasing, "finish")
        getattr(controls, way)(*arguments)
    story.stage.close()
    assert holds(story.home, "zanzibar")
    story.stage.open() if start == "app" else commands.forget(story.home, "something else", yes=True)
    assert left(story.home, "zanzibar", "malta") == ["malta"] * (way == "correct")
    assert verify(story.home).ok


# Meanwhile


@pytest.mark.parametrize(
    "slow", [(matching.Search, "matches", 2), (Record, "redact", 1)], ids=["read", "write"]
)
def test_a_timer_rings_on_time_during_a_long_forget(monkeypatch, slow):
    story = Asker(initiative=0)
    story.ask("Remind me in 90 seconds about Zanzibar.")
    due = story.stage.now + 60
    story.ask("Set a timer for 1 minute.")
    (owner, name, call), calls, answers = slow, iter(range(1, 99)), []
    real = getattr(owner, name)

    def slowly(*args):
        if next(calls) == call:
            answers.append(story.ask("What reminders do I have?"))
            story.until(story.stage.now + 120)
        return real(*args)

    monkeypatch.setattr(owner, name, slowly)
    story.stage.controls.forget("zanzibar")
    story.until(story.stage.now + 60)
    assert "timer" in answers[0] and "Zanzibar" not in answers[0]
    assert story.unprompted() == [(pytest.approx(due, abs=1), "reminder")]
    assert not holds(story.home, "zanzibar") and not story.set


# Export


@pytest.mark.parametrize(("out", "file"), [("copy", "copy/memory.json"), ("a.jsonl", "a.memory.json")])
def test_an_export_has_the_notes_the_facts_and_the_lists(tmp_path, out, file):
    story = Asker(initiative=0)
    story.ask("Add oats to my shopping list.")
    story.stage.life.memory.facts.add("The user eats oats.", "you", "food", turn_of(story, "oats"))
    story.stage.close()
    (tmp_path / "notes.txt").write_text("The key is under the gnome.\n")
    commands.remember(story.home, tmp_path / "notes.txt", lambda: None)
    commands.export(story.home, tmp_path / out, False)
    exported = json.loads((tmp_path / file).read_bytes())
    topics = {each["text"]: each.get("topic") for each in exported["memories"]}
    assert topics["The user eats oats."] == "food" and "The key is under the gnome." in topics
    assert {"list": "shopping", "text": "oats"} in [each["details"] for each in exported["commitments"]]
