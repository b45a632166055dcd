"""Monthly and yearly repeats, as the time reader has them."""

from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from assistant.times.phrases import Unclear, following, is_time, repeats, schedule

NOW = datetime(2026, 3, 4, 10, 10, tzinfo=ZoneInfo("Europe/Berlin"))  # the clocks go forward on the 29th


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("on the first of every month at nine", "01 Apr 09:00 every month on the 1st"),
        ("every first day of the month at 9", "01 Apr 09:00 every month on the 1st"),
        ("every month on the 15th at 9", "15 Mar 09:00 every month on the 15th"),
        ("twenty second of every month at 9", "22 Mar 09:00 every month on the 22nd"),
        ("monthly at 5", "04 Mar 17:00 every month on the 4th"),
        ("at six monthly", "04 Mar 18:00 every month on the 4th"),
        ("monthly starting Monday at 9", "09 Mar 09:00 every month on the 9th"),
        ("every 15th at 9 starting in June", "15 Jun 09:00 every month on the 15th"),
        ("the last day of each month at 5", "31 Mar 17:00 every month on the last day"),
        ("at the end of every month at 5", "31 Mar 17:00 every month on the last day"),
        ("the day before the first of every month at 9", "31 Mar 09:00 every month on the last day"),
        ("le 15 de chaque mois à 9h", "15 Mar 09:00 every month on the 15th"),
        ("el 15 de cada mes a las 9", "15 Mar 09:00 every month on the 15th"),
        ("every year on june third at 9", "03 Jun 09:00 every year on 3 June"),
        ("jedes Jahr am 3. Juni um 9", "03 Jun 09:00 every year on 3 June"),
        ("every Christmas in the morning", "25 Dec 09:00 every year on 25 December"),
    ],
)
def test_a_phrase_gives_its_repeat(said, expected):
    found = schedule(said, NOW)
    assert f"{found.at:%d %b %H:%M} {repeats(found)}" == expected
    assert is_time(said)


@pytest.mark.parametrize(
    "said",
    ["every other month", "every 3 months", "twice monthly", "the first Monday of every month",
     "the last Friday of every month", "monthly on Mondays", "the 1st and 15th of every month",
     "the last working day of every month", "every hour on the first of every month", "every year at Easter",
     "monthly for six months", "six monthly", "three days before the first of every month"],
)  # fmt: skip
def test_other_repeats_are_refused(said):
    with pytest.raises(Unclear, match="can't repeat it like that"):
        schedule(f"{said} at 9", NOW)


@pytest.mark.parametrize("said", ["every year", "every year on the 3rd", "every year in June", "monthly 15"])
def test_no_date_is_guessed(said):
    with pytest.raises(Unclear, match="On which date"):
        schedule(f"{said} at 9", NOW)


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("every 31st at 9", ["26-03-31 09:00", "26-04-30 09:00", "26-05-31 09:00"]),
        ("every 30th at 9 starting in February", ["27-02-28 09:00", "27-03-30 09:00", "27-04-30 09:00"]),
        ("every year on February 29th at 9", ["27-02-28 09:00", "28-02-29 09:00", "29-02-28 09:00"]),
        ("every 29th at 2:30am", ["26-03-29 03:30", "26-04-29 02:30", "26-05-29 02:30"]),
        ("every 15th at 9 until April 15th", ["26-03-15 09:00", "26-04-15 09:00"]),
    ],
)
def test_it_keeps_its_date_and_hour_through_short_months_and_clock_changes(said, expected):
    found = schedule(said, NOW)
    stored, due, times = replace(found, at=datetime.fromisoformat(found.at.isoformat())), NOW, []
    while len(times) < 3 and (due := following(stored, due)):
        times.append(f"{due:%y-%m-%d %H:%M}")
    assert times == expected
