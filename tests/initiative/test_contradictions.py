from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from assistant.initiative import contradictions
from assistant.initiative.contradictions import Pair, clash, closest
from assistant.initiative.meaning import Meaning
from assistant.memory.recollection import Recollection
from assistant.models.embedder import Embedder
from tests.story import Story

NOW = datetime(2026, 3, 3, 8, 10, tzinfo=ZoneInfo("Europe/London"))  # a Tuesday
FLIGHT = "My flight is on Thursday"
SLIP = "since my flight is on Saturday I'll pack Friday night"
READING = "flight = Thursday\nflight = Saturday"


@pytest.fixture(scope="module")
def embed():
    return Embedder(lambda *_: None)


def memory(text, ago=timedelta(hours=1)):
    return Recollection(1, "episode", text, NOW - ago, None, "user")


def believed(old, new, reading, ago=timedelta(hours=1), unfinished=False):
    return clash(reading.replace(", ", "\n"), Pair(memory(old, ago), old, new), NOW, unfinished)


def test_the_model_is_asked_about_the_likest_sentence_only(embed):
    memories = [memory("I like tea"), memory(f"What a day. {FLIGHT}"), memory("I pack light")]
    assert closest(SLIP, memories, Meaning(embed)) == Pair(memories[1], FLIGHT, SLIP)


@pytest.mark.parametrize(
    ("earlier", "turn"),
    [
        (memory(FLIGHT), "the garden needs rain"),
        (memory("whats twelve mugs at eighteen pound each"), "no sorry it was fourteen mugs"),
        (memory(FLIGHT), "my flight is on thursday at nine"),
        (memory(FLIGHT), "Is my flight on Saturday?"),
        (memory("Is my flight on Thursday?"), SLIP),
        (replace(memory(FLIGHT), trust="inference"), SLIP),
        (replace(memory(FLIGHT), superseded_by=2), SLIP),
    ],
)
def test_other_talk_a_repeat_and_words_that_are_not_the_users_own_cost_no_call(earlier, turn, embed):
    assert closest(turn, [earlier], Meaning(embed)) is None


def test_a_huge_turn_is_put_to_the_model_in_a_small_part():
    pair = closest("my flight is " * 8000, [memory(FLIGHT)], Meaning(None))
    assert len(contradictions.request(pair).messages[-1]["content"]) < 500


@pytest.mark.parametrize(
    ("old", "new", "reading"),
    [
        (FLIGHT, SLIP, READING),
        ("The budget is 40 thousand", "our budget is sixty thousand", "budget = 40, budget = sixty"),
        ("My dog is called Rex", "i'm taking my dog bruno out", "dog = Rex, dog = bruno"),
        ("I have a dog", "I don't have a dog", "dog = yes, dog = none"),
        ("The dentist is at 3", "the dentist is at five", "dentist = 3, dentist = five"),
    ],
)
def test_another_detail_of_the_same_thing_is_a_clash(old, new, reading):
    assert believed(old, new, reading)


@pytest.mark.parametrize(
    ("old", "new", "reading"),
    [
        (FLIGHT, "my sister's flight is on Saturday", READING),
        (FLIGHT, "my return flight is on Saturday", READING),
        (FLIGHT, "my flight is on time", READING),
        (FLIGHT, "my flight is at nine", "flight = Thursday, flight = at nine"),
        (FLIGHT, "I fly the day after tomorrow", "flight = Thursday, flight = day after tomorrow"),
        ("I have a meeting at 3", "the meeting is at five", "meeting = 3, meeting = five"),
        ("The call is at 3 pm", "the call is at three", "call = at 3 pm, call = at three"),
        ("My boss is Samantha", "my boss sam is out", "boss = Samantha, boss = sam"),
        (FLIGHT, SLIP, "Yes, they contradict each other."),
        (FLIGHT, SLIP, ""),
    ],
)
def test_a_reading_that_the_words_do_not_bear_out_is_not_believed(old, new, reading):
    assert not believed(old, new, reading)


def test_a_day_that_has_passed_no_longer_counts_but_a_birthday_does():
    assert not believed(FLIGHT, SLIP, READING, timedelta(9))
    reading = "birthday = 14 May, birthday = May 20th"
    assert believed("My birthday is on 14 May", "My birthday is on May 20th", reading, timedelta(400))


def test_a_number_still_being_spoken_is_not_judged():
    call, reading = "The call is at 3:30", "call = at 3:30, call = at four"
    assert not believed(call, "so the call is at four", reading, unfinished=True)
    assert believed(call, "so the call is at four and then", reading, unfinished=True)


def slips(embed, **options):
    story = Story(embed=embed, **options)
    story.model.clashes = {"Saturday": READING}
    story.types(0, f"{FLIGHT}.")
    return story


def test_a_contradiction_is_pointed_out_once_after_the_answer(embed):
    story = slips(embed)
    story.types(60, SLIP)
    story.types(80, SLIP)
    story.until(120)
    assert story.texts("say", reason="correction") == [f"Earlier you said, “{FLIGHT}”.", "Has that changed?"]
    assert [event["reason"] for event in story.of("say")][:3] == ["reply", "reply", "correction"]


@pytest.mark.parametrize("tone", ["update", "question", "supposing", ""])
def test_news_of_a_change_a_question_and_a_what_if_are_not_slips(tone, embed):
    story = slips(embed)
    story.model.tone = tone
    story.types(60, SLIP)
    story.until(120)
    assert contradictions.TONE_TASK in [request.messages[0]["content"] for request in story.model.requests]
    assert not story.texts("say", reason="correction")


def test_a_slip_in_a_long_spoken_turn_is_pointed_out_before_the_turn_ends(embed):
    story = slips(embed, initiative=1)
    story.says(60, f"{SLIP} and then " + "I will sort out the house and the plants " * 4, 20)
    story.until(120)
    [(at, reason)] = story.unprompted()
    assert reason == "correction" and at < 80
