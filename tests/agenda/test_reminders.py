import pytest
from story import Story

from assistant.messages import Audience, Steer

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
    assert story.texts("say", reason="reply")[-1] == "You have a reminder to call Mum at 3:00 pm."
    assert not sounded(story)


def test_one_is_cancelled_on_the_page():
    story = asked(BREAD)
    story.until(5)
    (shown,) = story.of("agenda")[-1]["reminders"]
    story.post(6, Steer, "remove", shown["id"])
    story.until(700)
    assert not sounded(story) + story.of("agenda")[-1]["reminders"]
