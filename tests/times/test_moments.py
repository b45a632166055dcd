import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.times.lengths import duration, numbers
from assistant.times.moments import moment

LONDON = ZoneInfo("Europe/London")
NOW = datetime(2026, 3, 4, 10, 10, tzinfo=LONDON)  # a Wednesday
EVE = datetime(2026, 3, 28, 22, 0, tzinfo=LONDON)  # the clocks go forward that night


def test_number_words_become_digits_but_a_second_stays_a_unit():
    assert numbers("Sixty thousand, 40 thousand, a hundred and five") == "60000, 40000, 105"
    assert numbers("thirty second timer on the twenty second") == "30 second timer on the 22nd"


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("half an hour", 1800),
        ("a minute and a half", 90),
        ("twenty-five mins", 1500),
        ("a couple of hours", 7200),
        ("1h30", 5400),
        ("90 secs", 90),
        ("two and a half hours", 9000),
        ("1 hour and 5 minutes", 3900),
        ("three quarters of an hour", 2700),
        ("for a bit", None),
        ("the 1990s", None),
        ("999999999 weeks", None),
    ],
)
def test_a_length_of_time_is_read_in_seconds(text, seconds):
    assert duration(text) == seconds


@pytest.mark.parametrize(
    ("text", "time", "exact"),
    [
        ("at 3", "04 15:00", True),
        ("at 9", "04 21:00", True),
        ("at ten thirty", "04 10:30", True),
        ("quarter to five", "04 16:45", True),
        ("at eleven oh five", "04 11:05", True),
        ("in 40 minutes", "04 10:50", True),
        ("on Friday at 2", "06 14:00", True),
        ("tomorrow at 8", "05 08:00", True),
        ("dinner tomorrow at 8", "05 20:00", True),
        ("wake me tomorrow at 6", "05 06:00", True),
        ("Wednesday at 9am", "11 09:00", True),
        ("tonight at 1", "05 01:00", True),
        ("tomorrow morning", "05 09:00", False),
        ("first thing tomorrow", "05 08:00", False),
        ("tonight", "04 20:00", False),
        ("next week", "09 09:00", False),
        ("on the 14th", "14 09:00", False),
        ("march twenty first", "21 09:00", False),
    ],
)
def test_a_moment_is_the_next_one_that_fits(text, time, exact):
    found = moment(text, NOW)
    assert (f"{found.time:%d %H:%M}", found.exact) == (time, exact)


@pytest.mark.parametrize(
    "text", ["I may sit in the sun", "look at 3 flats", "yesterday at 3", "the first time", "on 31 February"]
)
def test_other_words_name_no_moment(text):
    assert moment(text, NOW) is None


def test_the_words_that_say_when_can_be_taken_out():
    text = "Tomorrow call two banks at ten thirty, please"
    assert moment(text, NOW).without(text) == "call two banks, please"


def test_across_a_clock_change_a_delay_is_elapsed_and_a_clock_time_is_on_the_wall():
    assert moment("in 10 hours", EVE).time.astimezone(UTC) == EVE.astimezone(UTC) + timedelta(hours=10)
    assert moment("tomorrow at 9", EVE).time.isoformat() == "2026-03-29T09:00:00+01:00"
    assert moment("at 1:30 am", EVE).time.isoformat() == "2026-03-29T02:30:00+01:00"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not read its zone from TZ")
def test_the_computers_fixed_offset_follows_its_clock_change():
    code = (
        "from datetime import datetime; from assistant.times.moments import moment;"
        "print(moment('tomorrow at 9', datetime(2026, 3, 28, 22).astimezone()).time)"
    )
    zone = {**os.environ, "TZ": "GMT0BST,M3.5.0/1,M10.5.0"}
    assert subprocess.check_output([sys.executable, "-c", code], env=zone) == b"2026-03-29 09:00:00+01:00\n"


WORDS = "at in on the until for next half past to 0 12 31st 99 1:30 ten million oh may friday night days pm İ"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=7).map(" ".join))
def test_no_jumble_of_words_names_a_time_gone_by(text):
    found = moment(text, NOW)
    assert found is None or NOW <= found.time <= found.end


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tomorrow 9", "Thu 09:00"),
        ("17h", "Wed 17:00"),
        ("at 9h30 tomorrow", "Thu 09:30"),
        ("1700 hours", "Wed 17:00"),
        ("by the end of the day", "Wed 17:00"),
        ("in 17h", "Thu 03:10"),
        ("at the end of the day it's only a job", None),
    ],
)
def test_clipped_and_office_ways_to_say_a_time(text, expected):
    when = moment(text, NOW)
    assert (when and f"{when.time:%a %H:%M}") == expected
