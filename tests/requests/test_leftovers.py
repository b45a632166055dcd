"""What the model leaves unread after an "and"."""

import pytest
from asker import Asker

from assistant.requests import leftovers
from assistant.requests.table import Call

START, READ = "poke me at four to feed the cat", 'do: remind("at four", "feed the cat")'
MADE = [Call("remind", {"when": "at four", "about": "feed the cat"})]


@pytest.fixture
def story(embed):
    return Asker(embed=embed, steerable=True)


def test_a_reminder_keeps_every_chore_that_was_named(story):
    said = story.ask(f"{START} and water my plants and shut the gate", READ, "do: none()")
    assert said == "Okay, I'll remind you to feed the cat and water your plants and shut the gate at 4:00 pm."


@pytest.mark.parametrize(
    "rest", ["i'm so tired", "is it raining", "don't let me forget", "again at six", "thanks a lot"]
)
def test_talk_is_no_part_of_a_reminder(rest):
    assert leftovers.with_whole_subject(f"{START} and {rest}", MADE) == MADE


def test_a_request_that_was_passed_over_is_read_alone(story):
    story.ask(f"{START} and set a timer for ten minutes", READ, 'do: timer("ten minutes")')
    assert story.set.keys() == {"Reminder to feed the cat", "10 minute timer"}
    assert story.readings[-1].messages[-1]["content"] == "set a timer for ten minutes"


def test_a_chore_that_sounds_like_an_order_takes_nothing_away(story):
    story.ask("Wake me at 7 am.")
    story.ask(f"{START} and turn off the alarm", READ, 'do: cancel("the alarm")')
    assert story.set.keys() == {"Alarm", "Reminder to feed the cat and turn off the alarm"}


def test_a_part_is_not_given_the_time_of_another():
    assert not leftovers.stands(Call("timer", {"length": "ten minutes"}), "start the timer now")


def test_a_part_that_only_leads_up_to_the_request_sets_nothing_more(story):
    said = story.ask("set a reminder and have it at four to feed the cat", READ, "do: remind()")
    assert said == "Okay, I'll remind you to feed the cat at 4:00 pm."


@pytest.mark.parametrize(
    ("said", "made"),
    [
        (f"{START} and where is it", MADE),
        ("cross it off and what is left on the list", [Call("list_read")]),
        ("i can't go on and what time is the doctor", [Call("crisis", {"kind": "self_harm"})]),
    ],
)
def test_nothing_is_read_again_if_it_cannot_stand_alone_or_must_not_wait(said, made):
    assert leftovers.requests(said, made) == []
