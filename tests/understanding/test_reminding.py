from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.understanding.reminding import answered, following, read, repeats

BERLIN = ZoneInfo("Europe/Berlin")  # forward on 29 March 2026, and back on 25 October
NOW = datetime(2026, 3, 4, 10, 10, tzinfo=BERLIN)  # a Wednesday


def when(reminder):
    return reminder.at and f"{reminder.at:%a %H:%M} {repeats(reminder)}".strip()


def stored(text, now):
    reminder = read(text, now, None)
    return replace(reminder, at=datetime.fromisoformat(reminder.at.isoformat()))


@pytest.mark.parametrize(
    ("text", "time", "subject"),
    [
        ("ping me at four about the invoice", "Wed 16:00", "about the invoice"),
        ("don't let me forget the oven, twenty minutes", "Wed 10:30", "about the oven"),
        ("The bread's in, give me a shout in half an hour", "Wed 10:40", "that the bread's in"),
        ("I've got to ring my bank, nudge me at half two.", "Wed 14:30", "to ring your bank"),
        ("wake me at 7", "Wed 19:00", "to wake up"),
        ("remind me to book the 6pm train at noon", "Wed 12:00", "to book the 6pm train"),
        ("remind me at 5 to book a table for tomorrow", "Wed 17:00", "to book a table for tomorrow"),
        ("remind me about the lunch on Friday at 11", "Fri 11:00", "about the lunch"),
        ("remind me 10 minutes before 3", "Wed 14:50", ""),
        ("my call is at 4, remind me ten minutes before", "Wed 15:50", "that your call is at 4"),
        ("Remind me every weekday at 9 to call Mum", "Thu 09:00 every weekday", "to call Mum"),
        ("every 45 minutes tell me to stretch", "Wed 10:55 every 45 minutes", "to stretch"),
        ("remind me each Monday and Thursday evening", "Thu 18:00 every Monday and Thursday", ""),
        ("remind me daily at 8pm to do my daily log", "Wed 20:00 every day", "to do your daily log"),
        ("remind me hourly to drink", "Wed 11:10 every hour", "to drink"),
    ],
)
def test_a_request_gives_its_time_and_subject_in_any_order(text, time, subject):
    reminder = read(text, NOW, None)
    assert (reminder.kind, when(reminder), reminder.subject) == ("reminder", time, subject)


def test_timers_have_names_and_check_ins_are_told_apart():
    found = [read(text, NOW, None) for text in ("set a 10 minute pasta timer", "check on me in 25")]
    assert [(each.kind, each.subject, when(each)) for each in found] == [
        ("timer", "pasta", "Wed 10:20"),
        ("check_in", "", "Wed 10:35"),
    ]


@pytest.mark.parametrize(
    "time",
    ["", "later", "in a bit", "tomorrow", "today at 8am", "monthly at 9", "every day", "every second",
     "every hour between 9 and 5",
     "every hour on weekdays", "every day at 9 and 5", "every morning and evening"],
)  # fmt: skip
def test_an_unclear_time_is_left_to_be_asked(time):
    assert read(f"remind me {time} to pay Sam", NOW, None).at is None


@pytest.mark.parametrize(
    ("earlier", "answer", "time"),
    [
        ("remind me to pay Sam", "at five", "Wed 17:00"),
        ("remind me to pay Sam", "Um, ten minutes please.", "Wed 10:20"),
        ("remind me tomorrow to pay Sam", "9", "Thu 09:00"),
        ("remind me tomorrow to pay Sam", "in the evening", "Thu 18:00"),
        ("remind me every Friday to pay Sam", "let's say nine thirty", "Fri 09:30 every Friday"),
        ("remind me today at 8am to pay Sam", "oh, tomorrow", "Thu 08:00"),
        ("remind me about my 4pm call", "ten minutes before", "Wed 15:50"),
        ("set a timer", "five", "Wed 10:15"),
    ],
)
def test_an_answer_completes_the_request(earlier, answer, time):
    asked = read(earlier, NOW, None)
    reminder = answered(asked, earlier, answer, NOW)
    assert (asked.at, when(reminder), reminder.subject) == (None, time, asked.subject)


@pytest.mark.parametrize("text", ["never mind", "what's the weather tomorrow", "remind me at 5 to run", ""])
def test_other_talk_is_no_answer(text):
    assert answered(read("remind me to pay", NOW, None), "remind me to pay", text, NOW) is None


def test_an_interval_keeps_its_phase_after_months_away():
    back = datetime(2026, 9, 1, 12, 0, tzinfo=BERLIN)
    assert f"{following(stored('remind me hourly', NOW), back):%d %H:%M}" == "01 12:10"
    assert following(stored("remind me at 5", NOW), NOW) is None


@pytest.mark.parametrize("day", [27, 28])
def test_a_time_that_the_clocks_skip_comes_back_the_next_day(day):
    reminder = stored("remind me daily at 2:30am", datetime(2026, 3, day, 12, tzinfo=BERLIN))
    skipped = following(reminder, datetime(2026, 3, 28, 12, tzinfo=BERLIN))
    assert [f"{due:%d %H:%M}" for due in (skipped, following(reminder, skipped))] == ["29 03:30", "30 02:30"]


def test_a_time_that_the_clocks_show_twice_is_due_once():
    again = datetime(2026, 10, 25, 2, 10, tzinfo=BERLIN, fold=1)
    assert f"{following(stored('remind me daily at 2:30am', NOW), again):%d %H:%M}" == "26 02:30"


def test_a_request_is_found_at_the_end_of_a_huge_turn():
    reminder = read("and so on " * 10_000 + "remind me in an hour to eat", NOW, None)
    assert (reminder.at, reminder.subject) == (NOW + timedelta(hours=1), "to eat")


WORDS = (
    "remind me|timer|every|day|Friday|at|in|0|9|12:30|999999999|weeks|minutes|before|to|night|,|İ|ſat|-|on"
)


@given(st.lists(st.sampled_from(WORDS.split("|")), max_size=9).map(" ".join))
def test_no_jumble_of_words_gives_a_time_in_the_past(text):
    reminder = read(text, NOW, None)
    for each in (reminder, answered(reminder, text, text, NOW) or reminder):
        assert each.at is None or each.at > NOW
