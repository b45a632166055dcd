"""Requests that lean on what was just said, or that the model copies only in part."""

from datetime import UTC, datetime

import pytest
from asker import Asker

from assistant.initiative import plans
from assistant.requests.timing import as_said
from assistant.requests.topics import OF_ACTION


@pytest.fixture
def story():
    return Asker()


@pytest.mark.parametrize(
    ("said", "copied", "meant"),
    [
        ("poke me at nine no half nine to ring", "at nine", "at nine no half nine"),
        ("poke me at five no one is in before", "at five", "at five"),
        ("poke me at five no one to fetch them", "at five", "at five"),
        ("poke me at five wait ten minutes for the bus", "at five", "at five"),
        ("poke me at five no rush", "at five", "at five"),
    ],
)
def test_a_time_keeps_its_correction(said, copied, meant):
    assert as_said(copied, said.split()) == meant


def test_a_reminder_that_they_name_is_moved_though_the_call_names_none(story):
    story.ask("remind me at 3 to water the ferns")
    story.ask("remind me at 4 to ring the bank")
    story.ask("have the ferns one at five instead", 'do: move("", "at five")')
    assert story.set == {
        "Reminder to water the ferns": "04 17:00:00",
        "Reminder to ring the bank": "04 16:00:00",
    }


def test_a_word_of_the_command_names_no_reminder(story):
    story.ask("remind me at 3 to take my pills")
    story.ask("set a timer for 10 minutes")
    story.ask("take 2 minutes off the timer")
    assert story.set["Reminder to take your pills"] == "04 15:00:00"


def test_a_passing_to_do_names_no_list(story):
    story.ask("add mow to my to do list")
    story.ask("add jam to my shopping list")
    story.ask("add eggs too i want to do a cake", 'do: list_add("", "eggs")')
    assert story.lists == {"to-do": ["mow"], "shopping": ["jam", "eggs"]}


def test_one_day_of_a_repeating_reminder_can_be_skipped(story):
    story.ask("remind me every day at 8 pm to stretch")
    assert "skip" in story.ask("lose the stretch one just for tonight", 'do: cancel("stretch")')
    assert story.set == {"Reminder to stretch": "05 20:00:00"}
    assert "only skip the next" in story.ask("skip stretch just for friday", 'do: cancel("stretch")')
    story.ask("lose the stretch one for good starting tomorrow", 'do: cancel("stretch")')
    assert story.set == {}


def test_a_list_that_they_name_is_used_though_the_call_names_none(story):
    story.ask("add socks to my packing list")
    story.ask("add jam to my shopping list")
    story.ask("oh and a hat for packing", 'do: list_add("", "hat")')
    assert story.lists == {"packing": ["socks", "hat"], "shopping": ["jam"]}


def test_a_lists_name_in_place_of_an_item_asks_before_clearing(story):
    story.ask("add jam to my shopping list")
    asked = story.ask("got the groceries so wipe that", 'do: list_remove("", "groceries")')
    assert (asked, story.lists) == ("Shall I clear your shopping list?", {"shopping": ["jam"]})
    story.ask("yes")
    assert story.lists == {"shopping": []}


def test_a_sum_may_use_the_last_result(story):
    story.ask("what's 50 plus 40")
    story.model.dream = lambda request: "Each gets 90 / 4 = 22.5."
    assert story.ask("share that among 4 of us", 'do: calculate("that")') == "90 divided by 4 is 22.5."


def test_a_sum_with_no_number_in_it_is_not_made_up(story):
    story.model.dream = lambda request: "That is 1000 * 100 = 100000."
    story.ask("what's tralf kilos and pounds", 'do: calculate("tralf kilos")', "say: How many kilos?")
    assert "100000" not in " ".join(story.texts("say"))


@pytest.mark.parametrize(
    ("said", "when", "starts"),
    [
        ("ive got my test tomorrow at ten", "at ten", ["05 10:00"]),
        ("he went on about my test for ten minutes", "ten minutes", []),
        ("i do a test a day", "a day", []),
    ],
)
def test_a_plans_time_is_read_with_the_words_around_it(said, when, starts):
    reply = f"{said} | an appointment: how your test went | {when}"
    found = plans.found(reply, said, datetime(2027, 1, 4, 18, tzinfo=UTC))
    assert [f"{each.starts:%d %H:%M}" for each in found] == starts


def test_days_are_counted_by_the_calendar(story):
    said = story.ask("how many days till february 3rd", 'do: calculate("days")')
    assert said.endswith("3 February is 30 days away.")


def test_days_are_counted_between_two_dates(story):
    said = story.ask("how many days is it from the 25th of january to february 5th", 'do: calculate("days")')
    assert said == "From Monday 25 January to Friday 5 February is 11 days."
    said = story.ask("i pay tomorrow how many days till february 3rd", 'do: calculate("days")')
    assert said.endswith("3 February is 30 days away.")


def test_a_topic_can_raise_a_crisis_only_on_a_sign_of_one():
    topic = OF_ACTION["timer"]
    assert "crisis(" not in topic.request("add five i cut them big", ["extend"]).grammar
    assert "crisis(" in topic.request("cancel it all i wont be alive", ["cancel"]).grammar
