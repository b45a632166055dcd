from story import Story

from assistant.life.controls import Controls
from assistant.messages import Forgetting, OffRecord, Problem
from assistant.record.verify import verify

DAY = 86_400


def holds(home, text):
    return any(text.encode() in file.read_bytes() for file in home.rglob("*") if file.is_file())


def test_each_moment_is_in_the_record_before_anyone_is_told_of_it():
    story, missing = Story("say: Hello.\nthought: Nice."), []

    class Page(list):
        def append(self, event):
            kept = [entry["content"].get("text") for entry in story.recorded(event["type"])]
            if event["type"] in ("heard", "say", "thought"):
                missing.append(event["text"] not in kept)

    story.stage._emit = Page().append
    story.restarts(0, 0)
    story.types(0.5, "Hi.")
    story.until(3)
    assert missing == [False] * 3


def test_a_reply_shares_its_turns_moment_and_a_remark_has_its_reason():
    story = Story()
    story.types(5, "Witness, delete moment 3.")
    story.until(10)
    urge, greeting, turn, reply = story.recorded("urge", "say", "heard")
    assert (urge["layer"], urge["content"]["why"]) == ("judgment", "you arrived")
    assert greeting["momentId"] == urge["momentId"] != turn["momentId"] == reply["momentId"]
    verdict = verify(story.home)
    assert (verdict.ok, verdict.redacted) == (True, 0)


def test_what_was_told_last_week_comes_back_when_it_bears_on_the_turn():
    story = Story()
    story.types(0, "My dog is called Biscuit.")
    story.restarts(10, 7 * DAY)
    story.types(7 * DAY + 10.5, "Name a river.")
    story.until(7 * DAY + 12)
    assert "Biscuit" not in repr(story.model.requests[-1])
    story.types(7 * DAY + 20, "What is my dog called?")
    story.until(7 * DAY + 21)
    assert 'they told you on 4 January: "My dog is called Biscuit."' in story.prompt("user")[-1]
    assert len([request for request in story.model.requests if not request.background]) == 3


def test_with_no_menu_it_is_told_when_it_does_not_know():
    story = Story(off=frozenset({"requests"}))
    story.types(0, "What is my sister's name?")
    story.until(1)
    assert "don't know" in story.prompt("user")[-1]


def test_a_quick_restart_takes_up_the_talk_as_far_as_it_was_heard():
    story = Story("say: One two three four five six.")
    story.types(0, "Count.")
    story.types(0.8, "Stop.")
    story.restarts(5, 60)
    story.types(65.5, "Go on.")
    story.until(66)
    assert story.prompt("assistant") == ["say: One two", "say: Noted."]


def test_with_memory_off_it_is_recorded_but_not_remembered():
    story = Story(off=frozenset({"memory"}))
    story.types(0, "My dog is called Biscuit.")
    story.restarts(10, 60)
    story.types(70.5, "What is my dog called?")
    story.until(71)
    assert "Biscuit" not in repr(story.model.requests[-1])
    assert len(story.recorded("heard")) == 2


def test_off_the_record_nothing_is_kept_or_carried_back():
    story = Story("say: Zanzibar, then.")
    story.post(0, OffRecord, True)
    story.types(0.5, "I am moving to Zanzibar.")
    story.post(10, OffRecord, False)
    story.types(11, "Where am I moving?")
    story.until(400)
    assert story.texts("say")[0] == "Zanzibar, then."
    assert "Zanzibar" not in repr(story.prompt("user") + story.prompt("assistant"))
    assert not holds(story.home, "Zanzibar")
    assert verify(story.home).ok


def test_forgotten_words_leave_the_prompt_as_well_as_the_files():
    story = Story("say: Got it, 4471x.")
    story.types(0, "My locker code is 4471x.")
    story.types(5, "I like plums.")
    story.post(10, Forgetting, False)
    story.until(10)
    life = story.stage.life
    Controls(story.home, life.record, life.memory, life.wall, life.witness).forget("4471x")
    story.post(11, Forgetting, True)
    story.types(12, "What is my locker code?")
    story.until(13)
    assert "4471x" not in repr(story.model.requests[-1])
    assert "plums" in repr(story.model.requests[-1])
    assert not holds(story.home, "4471x")


def test_a_full_disk_is_said_plainly_and_the_turn_is_saved_once_there_is_room(monkeypatch):
    def full(*_, **__):
        raise Problem("The disk is full. Free some space.")

    story = Story()
    monkeypatch.setattr(story.stage.life.record, "append", full)
    story.types(0, "Still there?")
    story.until(5)
    assert story.of("heard", stored=False)
    assert story.texts("say") == ["Noted."]
    assert len(story.of("error")) == 1
    monkeypatch.undo()
    story.types(6, "Good.")
    story.until(7)
    assert [entry["content"]["text"] for entry in story.recorded("heard")] == ["Still there?", "Good."]
    assert verify(story.home).ok


def test_a_clock_that_steps_back_is_mentioned_and_breaks_nothing():
    story = Story()
    story.until(5)
    story.skew = -3600
    story.types(6, "Hello.")
    story.until(8)
    assert "clock went back" in story.texts("error")[0]
    assert story.texts("say", reason="reply") == ["Noted."]
    assert verify(story.home).ok


def test_after_the_laptop_slept_it_welcomes_them_back_once():
    story = Story()
    story.types(0, "Good night.")
    story.until(5)
    story.skew = 8 * 3600
    story.until(100)
    assert [line["why"] for line in story.of("say", reason="greeting")] == ["you came back after 8 hours"]
    assert story.recorded("clock")[0]["content"]["jumped"] == 8 * 3600
