import pytest
from story import Story

from assistant.life.controls import Controls
from assistant.messages import Audience, Problem, Steer

BREAD = "Remind me in 10 minutes to take the bread out."


def asked(*turns):
    story = Story()
    for number, text in enumerate(turns):
        story.types(10 * number, text)
    return story


def sounded(story):
    return [at for at, reason in story.unprompted() if reason == "reminder"]


def test_it_is_read_back_and_sounds_on_time_even_in_quiet():
    story = asked(BREAD, "Now be quiet for an hour.")
    story.until(1200)
    assert story.texts("say")[0] == "Okay, I'll remind you to take the bread out in 10 minutes."
    assert story.unprompted() == [(pytest.approx(600, abs=0.3), "reminder")]
    assert story.texts("say", reason="reminder") == ["Here's your reminder to take the bread out."]


def test_a_repeating_check_in_changes_its_words():
    story = asked("Check on me every 10 minutes.")
    story.until(1900)
    lines = story.texts("say", reason="reminder")
    assert len(lines) == len(set(lines)) >= 3


def test_it_sounds_over_the_users_voice():
    story = asked(BREAD)
    story.says(590, "on and on " * 20, 30)
    story.until(700)
    assert sounded(story) == [pytest.approx(600, abs=0.3)]
    assert not story.of("cut")


def test_it_sounds_with_nobody_in_view_and_again_on_their_return():
    story = asked(BREAD)
    story.looks(30, "away")
    story.looks(900, "neutral")
    story.until(1200)
    assert sounded(story) == [pytest.approx(600, abs=0.3), pytest.approx(900, abs=1.3)]
    assert "while you were away" in story.texts("say", reason="reminder")[-1]


def test_it_survives_a_restart():
    story = asked(BREAD)
    story.restarts(30, 100)
    story.until(700)
    assert sounded(story) == [pytest.approx(600, abs=0.3)]


@pytest.mark.parametrize("closed", ["the app", "the page"])
def test_after_being_closed_it_comes_late_once_and_says_so(closed):
    story = asked(BREAD)
    if closed == "the app":
        story.restarts(30, 970)
    else:
        story.post(30, Audience, False)
        story.post(1000, Audience, True)
    story.restarts(1100, 10)
    story.until(1200)
    assert sounded(story) == [pytest.approx(1000, abs=0.3)]
    assert "late: it was due at 9:10 am" in story.texts("say", reason="reminder")[-1]


def test_a_repeating_one_keeps_its_beat_until_it_is_cancelled():
    story = asked("Remind me every 5 minutes to stretch.")
    story.restarts(400, 650)
    story.types(1300, "Cancel the stretch reminder.")
    story.until(2000)
    assert [round(at, -1) for at in sounded(story)] == [300, 1050, 1200]


def test_an_unclear_time_gets_a_question():
    story = asked("Remind me to call Mum.", "In five minutes.")
    story.until(400)
    assert story.texts("say")[0].endswith("?")
    assert sounded(story) == [pytest.approx(310, abs=0.3)]
    assert "call Mum" in story.texts("say", reason="reminder")[0]


def test_they_are_listed_and_the_right_one_is_cancelled():
    story = asked(
        BREAD, "Remind me at 3 to call Mum.", "Cancel the bread reminder.", "What reminders do I have?"
    )
    story.until(700)
    assert story.texts("say", reason="reply")[-1] == "Your reminder to call Mum is due at 3:00 pm."
    assert not sounded(story)


def test_one_is_cancelled_on_the_page():
    story = asked(BREAD)
    story.until(5)
    (shown,) = story.of("agenda")[-1]["reminders"]
    story.post(6, Steer, "remove", shown["id"])
    story.until(700)
    assert not sounded(story) + story.of("agenda")[-1]["reminders"]


def test_one_cut_off_at_its_start_sounds_again():
    story = asked(BREAD)
    story.says(600.1, "As I was saying", 3)
    story.until(700)
    assert len(sounded(story)) == 2
    assert not story.of("agenda")[-1]["reminders"]


def test_a_long_answer_does_not_hold_it_up():
    story = asked(BREAD)
    story.model.replies = ["say: " + "On it goes. " * 50]
    story.types(598, "Tell me a story.")
    story.until(700)
    assert sounded(story) == [pytest.approx(605, abs=0.5)]


def test_cancelling_the_timers_leaves_the_reminders():
    story = asked(BREAD, "Set a timer for 5 minutes.", "Cancel all my timers.")
    story.until(700)
    assert sounded(story) == [pytest.approx(600, abs=0.3)]


def test_retention_and_forgetting_other_words_spare_it():
    story = asked(BREAD, "I had lunch with Eve.")
    story.until(20)
    life = story.stage.life
    life.memory.forget("Eve")
    life.memory.forget_before(life.wall())
    story.restarts(30, 10)
    story.until(700)
    assert len(sounded(story)) == 1


def test_deleting_the_request_erases_what_was_said_for_it():
    story = asked(BREAD)
    story.until(700)
    life = story.stage.life
    Controls(story.home, life.record, life.memory, life.wall, life.witness).delete(life.memory.recent()[0].id)
    assert not any(b"bread" in file.read_bytes() for file in story.home.iterdir())


def test_a_question_beside_it_is_answered_even_if_the_model_fails_once():
    story = Story(Problem("Busy."), "say: Paris.")
    story.types(0, f"{BREAD} And what is the capital of France?")
    story.until(20)
    assert story.texts("say") == ["Okay, I'll remind you to take the bread out in 10 minutes.", "Paris."]


@pytest.mark.parametrize(
    "words",
    [
        "Check on me every 25 minutes for an hour.",
        "For the next hour, check on me every 25 minutes.",
        "Check on me every 25 minutes until 10.",
    ],
)
def test_a_repeat_with_an_end_stops_there(words):
    story = Story('do: check_on_me("For the next hour every 25 minutes")')
    story.types(0, words)
    story.until(4600)
    assert "every 25 minutes until 10" in story.texts("say")[0]
    assert [round(at / 60) for at, reason in story.unprompted() if reason == "reminder"] == [25, 50]


def test_check_ins_end_with_the_quiet_that_they_were_for():
    story = asked("Be quiet for 5 minutes.", "Check on me every 2 minutes.")
    story.until(600)
    assert len(sounded(story)) == 2
