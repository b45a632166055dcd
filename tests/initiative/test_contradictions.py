from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from assistant.initiative.contradictions import contradicted
from assistant.memory.recollection import Recollection
from assistant.models.embedder import Embedder

NOW = datetime(2026, 3, 3, 8, 10, tzinfo=ZoneInfo("Europe/London"))  # a Tuesday
FLIGHT = "My flight is on Thursday"
SLIP = "since my flight's on Saturday I'll pack Friday night"


@pytest.fixture(scope="module")
def embed():
    return Embedder(lambda *_: None)


def memory(text, ago=timedelta(hours=1)):
    return Recollection(1, "episode", text, NOW - ago, None, "user")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (FLIGHT, SLIP),
        (
            "The budget is 40 thousand",
            "okay so the thing is we have a budget of sixty thousand so we can hire",
        ),
        ("My sister is called Anna", "my sister Maria is visiting"),
        ("I'm allergic to peanuts", "I don't have any allergies"),
        ("I have a dog", "I don't have any pets"),
        ("My dentist appointment is at 3", "The dentist is at five"),
        ("I live in Leeds", "I live in Bristol"),
        ("My car is blue", "My car is red"),
        ("My rent is 700 a month", "My rent is 950 a month"),
        ("My son is 12 years old", "My son is 9 years old"),
        ("The trip is in June", "The trip is in September"),
    ],
)
def test_a_different_detail_of_the_same_thing_is_caught_typed_or_spoken(old, new, embed):
    memories = [memory("I like tea"), memory(old)]
    for each in (embed, None):
        assert contradicted(new, memories, each, NOW) == memories[1]
        assert contradicted(new.lower(), memories, each, NOW) == memories[1]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (FLIGHT, "actually my flight is on Saturday"),
        (FLIGHT, "my sister's flight is on Saturday"),
        (FLIGHT, "my return flight is on Saturday"),
        (FLIGHT, "is my flight on saturday"),
        (FLIGHT, "if my flight is on Saturday I can come"),
        (FLIGHT, "I'll pack for my flight on Wednesday"),
        (FLIGHT, "my flight is the day after tomorrow"),
        ("I live in York", "I live in Leeds now"),
        ("I live in Leeds", "I live in England"),
        ("The call is at 3 pm", "the call is at three"),
        ("I have a meeting at 3", "I have a meeting at 5"),
        ("My dog is called Rex", "my dog food is late"),
        ("I'm tired", "I'm not tired"),
        ("Her name's Coco", "Her name's Shadow"),
        pytest.param(FLIGHT, "my flight is " * 8000, id="huge"),
    ],
)
def test_an_update_another_thing_or_agreement_is_left_alone(old, new, embed):
    assert contradicted(new, [memory(old)], embed, NOW) is None


def test_a_name_without_its_capital_is_known_by_its_meaning(embed):
    rex = memory("My dog is called Rex")
    assert contradicted("i'm taking my dog bruno out", [rex], embed, NOW) == rex


def test_only_the_users_own_standing_words_count():
    doubtful = [replace(memory(FLIGHT), trust="inference"), replace(memory(FLIGHT), superseded_by=2)]
    assert contradicted(SLIP, doubtful, None, NOW) is None


def test_a_day_that_has_passed_no_longer_counts_but_a_birthday_does():
    assert contradicted(SLIP, [memory(FLIGHT, timedelta(9))], None, NOW) is None
    birthday = memory("My birthday is on 14 May", timedelta(400))
    assert contradicted("My birthday is on May 20th", [birthday], None, NOW) == birthday


def test_what_has_been_put_right_since_is_not_raised():
    for since in ("Actually it's moved to Saturday", "My flight is on Saturday"):
        assert contradicted(SLIP, [memory(FLIGHT), memory(since, timedelta(minutes=5))], None, NOW) is None


def test_a_number_still_being_spoken_is_not_judged():
    call = memory("The call is at 3:30")
    assert contradicted("so the call is at three", [call], None, NOW, unfinished=True) is None
    assert contradicted("so the call is at three and then", [call], None, NOW, unfinished=True) == call
