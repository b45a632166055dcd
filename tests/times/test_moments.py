import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from assistant.text.numerals import numbers
from assistant.times.phrases import length, schedule

LONDON = ZoneInfo("Europe/London")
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
        ("at 5 pm", None),
        ("999999999 weeks", None),
    ],
)
def test_a_length_of_time_is_read_in_seconds(text, seconds):
    assert length(text) == seconds


def test_across_a_clock_change_a_delay_is_elapsed_and_a_clock_time_is_on_the_wall():
    assert schedule("in 10 hours", EVE).at.astimezone(UTC) == EVE.astimezone(UTC) + timedelta(hours=10)
    assert schedule("tomorrow at 9", EVE).at.isoformat() == "2026-03-29T09:00:00+01:00"
    assert schedule("at 1:30 am", EVE).at.isoformat() == "2026-03-29T02:30:00+01:00"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not read its zone from TZ")
def test_the_computers_fixed_offset_follows_its_clock_change():
    code = (
        "from datetime import datetime; from assistant.times.phrases import schedule;"
        "print(schedule('tomorrow at 9', datetime(2026, 3, 28, 22).astimezone()).at)"
    )
    zone = {**os.environ, "TZ": "GMT0BST,M3.5.0/1,M10.5.0"}
    assert subprocess.check_output([sys.executable, "-c", code], env=zone) == b"2026-03-29 09:00:00+01:00\n"
