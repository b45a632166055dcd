"""What code makes of the model's reading of a turn. `bench.plans` measures the reading itself."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from story import planned

from assistant.initiative import plans, revising
from assistant.initiative.meaning import Meaning

NOW = datetime(2026, 3, 3, 8, 10, tzinfo=ZoneInfo("Europe/London"))  # a Tuesday


def plan(name, when, part="day"):
    kind = "an evening out" if part == "evening" else "an appointment"
    [found] = plans.found(planned(name, when, kind), f"{name} is {when}", NOW)
    return found


@pytest.mark.parametrize(
    ("when", "part", "ask_from"),
    [
        ("at 3", "day", "Tue 16:00"),
        ("at half ten", "day", "Tue 11:30"),
        ("in an hour", "day", "Tue 10:10"),
        ("tomorrow morning", "day", "Wed 12:00"),
        ("tomorrow at 9", "day", "Wed 10:00"),
        ("tomorrow at 9", "evening", "Wed 22:00"),
        ("tomorrow at 9am", "evening", "Wed 10:00"),
        ("on Friday", "day", "Fri 18:00"),
        ("on Friday", "evening", "Sat 00:00"),
        ("tonight", "day", "Wed 00:00"),
        ("next week", "day", "Sun 18:00"),
        ("morgen um 10", "day", "Wed 11:00"),
    ],
)
def test_a_plan_is_asked_about_once_it_is_surely_over(when, part, ask_from):
    found = plan("my exam", when, part)
    assert (found.subject, f"{found.ask_from:%a %H:%M}") == ("your exam", ask_from)


def test_a_bare_hour_is_not_in_the_small_hours():
    [found] = plans.found(
        "at 3 | an appointment: how your exam went | at 3", "my exam is at 3", NOW.replace(hour=18)
    )
    assert f"{found.starts:%a %H:%M}" == "Wed 15:00"


@pytest.mark.parametrize(
    ("said", "reply"),
    [
        ("my interview was at 3", "past"),
        ("jo has the key and is home by 3", "jo has the key | a call: how jo's call went | by 3"),
        ("my interview is at 3", "at 3 | an appointment: how your exam went | at 3"),
        ("my interview is at 3", "at 4 | an appointment: how your interview went | at 4"),
        ("my interview is at 3", "at 3 | an appointment: how your appointment went | at 3"),
        ("my interview is at 3", "my interview | an appointment: how your interview went | my interview"),
        ("my interview is at 3", "Sure! You have an interview at 3."),
        (
            "my interview was last Tuesday at 3",
            "last Tuesday at 3 | an appointment: how your interview went | last Tuesday at 3",
        ),
        ("my interview was yesterday", "yesterday | an appointment: how your interview went | yesterday"),
        (
            "I have a class every Tuesday at 6",
            "every Tuesday at 6 | an appointment: how your class went | every Tuesday at 6",
        ),
        ("I'm going to bed at 11", "11 | an evening out: how your bed going to bed went | 11"),
    ],
)
def test_a_reading_that_is_not_their_words_or_not_to_come_is_no_plan(said, reply):
    assert plans.found(reply, said, NOW) == []


def test_a_turn_can_hold_two_plans():
    lines = planned("your exam", "at 9"), planned("the gig", "at 8", "an evening out")
    reply = "\n".join([*lines, planned("the gig", "at 9")])
    found = plans.found(reply, "my exam is at 9 and the gig is at 8", NOW)
    assert [(each.subject, each.starts.hour) for each in found] == [("your exam", 9), ("the gig", 20)]


def test_a_name_does_not_borrow_the_time_of_another():
    reply = "ive got adhd | an occasion: how your adhd went | thursday\n"
    reply += planned("your interview", "thursday at two")
    found = plans.found(reply, "ive got adhd and ive got an interview thursday at two", NOW)
    assert [each.subject for each in found] == ["your interview"]


def test_words_that_run_on_past_the_time_are_left_off():
    [found] = plans.found(planned("your scan", "at three in town"), "my scan is at three in town", NOW)
    assert found.starts.hour == 15


def test_a_task_for_today_is_not_made_into_a_call():
    reply = planned("your call with jo", "today", "a call")
    assert plans.found(reply, "i must email jo today", NOW.replace(hour=10)) == []


def test_only_the_part_of_a_turn_that_holds_a_time_is_read():
    said = plans.timed(f"{'and on it goes ' * 100}my exam is at nine {'and on it goes ' * 20_000}")
    assert "my exam is at nine" in said
    assert len(said) < 400
    assert plans.timed("I have 3 cats") == plans.timed("") == ""


@pytest.mark.parametrize(
    ("hours", "said", "reply", "starts"),
    [
        (1, "I'm so nervous about the interview", "unchanged", "Wed 15:00"),
        (1, "my sister's interview was cancelled", "someone else's", "Wed 15:00"),
        (1, "It went well", "outcome", "Wed 15:00"),
        (1, "the interview got pushed to 4", "moved: to 4", "Wed 16:00"),
        (1, "the interview got pushed to 4", "moved: to 5", "Wed 15:00"),
        (1, "the interview is delayed by half an hour", "moved: half an hour", "Wed 15:30"),
        (1, "the interview is put back two days", "moved: two days", "Fri 15:00"),
        (1, "they rebooked it for Thursday at 9", "moved: Thursday at 9", "Thu 09:00"),
        (1, "the interview is tomorrow", "moved: tomorrow", "Wed 15:00"),
        (0, "Sorry, I meant 2", "moved: 2", "Wed 14:00"),
        (1, "the interview is put off for ages", "moved: for ages", None),
        (1, "They called the interview off", "Cancelled.", None),
        (0, "scratch that, it's off", "cancelled", None),
        (0, "my laptop died", "cancelled", "Wed 15:00"),
        (32, "the interview was brutal", "outcome", None),
        (32, "I had a sandwich", "unrelated", "Wed 15:00"),
    ],
)
def test_a_later_turn_keeps_moves_or_ends_a_plan(hours, said, reply, starts):
    known = plan("my interview", "tomorrow at 3")
    named = revising.names(known, said, Meaning(None))
    revised = revising.revised(reply, known, said, NOW + timedelta(hours=hours), named)
    assert (revised and f"{revised.starts:%a %H:%M}") == starts


@pytest.mark.parametrize(
    ("hours", "text", "subject"),
    [
        (1, "They called the exam off", "your exam"),
        (1, "I had a sandwich", None),
        (0, "Sorry, I meant 2", "your exam"),
        (32, "It went well", "your interview"),
    ],
)
def test_a_turn_is_read_against_a_plan_that_it_names_or_that_is_in_mind(hours, text, subject):
    known = [plan("my interview", "tomorrow at 3"), plan("my exam", "on Friday")]
    found = revising.concerned(known, text, NOW + timedelta(hours=hours), Meaning(None))
    assert (found and found[0].subject) == subject


def test_one_event_mentioned_twice_is_one_plan():
    first = plan("my dentist appointment", "tomorrow")
    assert plans.same(first, plan("seeing the dentist", "tomorrow at 2"))
    assert not plans.same(first, plan("my exam", "tomorrow"))
    assert not plans.same(first, plan("seeing the dentist", "on Friday"))


def test_one_plan_that_the_model_names_twice_is_kept_once():
    reply = f"{planned('your eye test', 'at three')}\n{planned('your test appointment', 'half three')}"
    assert len(plans.found(reply, "eye test at three or was it half three", NOW)) == 1
