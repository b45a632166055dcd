from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.times.phrases import (
    Unclear,
    end,
    exactly,
    figures,
    following,
    is_time,
    length,
    mentions_time,
    period,
    repeats,
    schedule,
)

BERLIN = ZoneInfo("Europe/Berlin")  # forward on 29 March 2026, and back on 25 October
NOW = datetime(2026, 3, 4, 10, 10, tzinfo=BERLIN)  # a Wednesday


def due(said, now=NOW, **options):
    found = schedule(said, now, **options)
    until = f"until {found.until:%d %H:%M}" if found.until else ""
    return f"{found.at:%d %b %H:%M} {repeats(found)} {until}".strip()


def stored(said, now):
    found = schedule(said, now)
    return replace(found, at=datetime.fromisoformat(found.at.isoformat()))


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("5", "04 Mar 17:00"),
        ("20", "04 Mar 10:30"),
        ("in 5", "04 Mar 10:15"),
        ("630", "04 Mar 18:30"),
        ("Um, ten minutes please.", "04 Mar 10:20"),
        ("1h30", "04 Mar 11:40"),
        ("half twelve", "04 Mar 12:30"),
        ("quarter to five", "04 Mar 16:45"),
        ("1700 hours", "04 Mar 17:00"),
        ("half past", "04 Mar 10:30"),
        ("tomorrow 9", "05 Mar 09:00"),
        ("on Friday at 2", "06 Mar 14:00"),
        ("Wednesday at 9am", "11 Mar 09:00"),
        ("tomorrow morning", "05 Mar 09:00"),
        ("tonight", "04 Mar 20:00"),
        ("tonight at 1", "05 Mar 01:00"),
        ("this time tomorrow", "05 Mar 10:10"),
        ("in 2 days at 9", "06 Mar 09:00"),
        ("a week from Friday at 3", "13 Mar 15:00"),
        ("April twenty second at 9", "22 Apr 09:00"),
        ("on New Year's Eve at 6pm", "31 Dec 18:00"),
        ("Easter Monday at noon", "06 Apr 12:00"),
        ("25/12 at 10", "25 Dec 10:00"),
        ("10 minutes before 3pm", "04 Mar 14:50"),
        ("4pm ten minutes before", "04 Mar 15:50"),
        ("today at 8am tomorrow", "05 Mar 08:00"),
        ("at one no wait half twelve", "04 Mar 12:30"),
        ("tomorrow at 7pm, no, 8", "05 Mar 20:00"),
        ("in 2 hours, sorry, 3", "04 Mar 13:10"),
        ("morgen um 8", "05 Mar 08:00"),
        ("heute Morgen um 11", "04 Mar 11:00"),
        ("Freitag 15 Uhr", "06 Mar 15:00"),
        ("Freitagabend", "06 Mar 18:00"),
        ("halb drei", "04 Mar 14:30"),
        ("fünf vor halb drei", "04 Mar 14:25"),
        ("am 3.10. um 9", "03 Oct 09:00"),
        ("in einer Viertelstunde", "04 Mar 10:25"),
        ("demain à 8h30", "05 Mar 08:30"),
        ("dans 1h30", "04 Mar 11:40"),
        ("ce soir à huit heures moins le quart", "04 Mar 19:45"),
        ("le premier mai à midi", "01 May 12:00"),
        ("mañana por la mañana", "05 Mar 09:00"),
        ("a las ocho y diez de la noche", "04 Mar 20:10"),
        ("pasado mañana a las cinco menos cuarto", "06 Mar 16:45"),
        ("a las 3 hora de Londres", "04 Mar 16:00"),
        ("hourly", "04 Mar 11:10 every hour"),
        ("every 25 minutes for two hours", "04 Mar 10:35 every 25 minutes until 04 12:10"),
        ("every 45 minutes until 5", "04 Mar 10:55 every 45 minutes until 04 17:00"),
        ("every other day at 9", "05 Mar 09:00 every 2 days"),
        ("every second day at 9", "05 Mar 09:00 every 2 days"),
        ("every third day at 9", "05 Mar 09:00 every 3 days"),
        ("every third day of the month at 9", "03 Apr 09:00 every month on the 3rd"),
        ("every other Tuesday at 9", "10 Mar 09:00 every 2 weeks"),
        ("every other Friday at 9 starting next week", "13 Mar 09:00 every 2 weeks"),
        ("jeden zweiten Tag um 9", "05 Mar 09:00 every 2 days"),
        ("jeden dritten Tag um 9", "05 Mar 09:00 every 3 days"),
        ("jeden 15. um 9", "15 Mar 09:00 every month on the 15th"),
        ("daily at 9", "05 Mar 09:00 every day"),
        ("mon-fri at 7:30", "05 Mar 07:30 every weekday"),
        ("every day except weekends at 8", "05 Mar 08:00 every weekday"),
        ("mondays and thursdays at 7pm", "05 Mar 19:00 every Monday and Thursday"),
        ("every Friday at midnight", "07 Mar 00:00 every Saturday"),
        ("montags und donnerstags um 19 Uhr", "05 Mar 19:00 every Monday and Thursday"),
        ("toutes les 2 heures", "04 Mar 12:10 every 2 hours"),
        ("de lunes a viernes a las 7", "05 Mar 07:00 every weekday"),
    ],
)
def test_a_phrase_gives_its_schedule(said, expected):
    assert due(said) == expected


@pytest.mark.parametrize(
    "said",
    ["", "later", "in a bit", "at once", "today at 8am", "quarterly at 9", "every day", "every second",
     "every other Tuesday, Friday at 9", "every other Tuesday of the month at 9", "every third Tuesday at 9",
     "every hour between 9 and 5", "every hour on weekdays",
     "every day at 9 and 5", "every morning and evening", "at 5 or 6", "at 5 not 6", "3pm to 5pm", "at 25",
     "at 3 IST", "30 February at 9", "10 minutes earlier", "10 minutes after lunch", "at 5 " * 1000],
    ids=lambda said: said[:30],
)  # fmt: skip
def test_no_time_is_guessed(said):
    with pytest.raises(Unclear):
        schedule(said, NOW)


@pytest.mark.parametrize(
    ("said", "question"),
    [
        ("tomorrow", "At what time?"),
        ("on 3/1 at 10", "Do you mean 1 March or 3 January?"),
        ("Friday 7 March at 3", "Do you mean Friday or 7 March?"),
        ("3pm Narnia time", "Which time zone is that?"),
    ],
)
def test_the_question_asks_for_what_is_missing(said, question):
    with pytest.raises(Unclear) as unclear:
        schedule(said, NOW)
    assert str(unclear.value) == question


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("at 3 pm Pacific time", "04 Mar 18:00"),
        ("3pm EST", "04 Mar 15:00"),
        ("18:00 UTC+2", "04 Mar 11:00"),
        ("9am Tokyo time", "04 Mar 19:00"),
        ("daily at 5pm London time", "04 Mar 12:00 every day"),
    ],
)
def test_another_zone_is_turned_into_the_local_one(said, expected):
    assert due(said, NOW.replace(tzinfo=ZoneInfo("America/New_York"))) == expected


@pytest.mark.parametrize(
    ("said", "hour", "expected"),
    [
        ("6:30", 9, "05 Mar 06:30"),
        ("3", 13, "04 Mar 15:00"),
        ("7", 15, "05 Mar 07:00"),
        ("tomorrow at 6", 22, "05 Mar 06:00"),
        ("tomorrow at 7", 1, "04 Mar 07:00"),
    ],
)
def test_an_alarm_leans_to_the_morning(said, hour, expected):
    assert due(said, NOW.replace(hour=hour), waking=True) == expected


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("Monday", "09 Mar 17:00"),
        ("from Friday to Monday", "09 Mar 17:00"),
        ("next week", "13 Mar 17:00"),
        ("9", "06 Mar 21:00"),
        ("half past", "06 Mar 17:30"),
        ("quarter to", "06 Mar 16:45"),
        ("10 minutes earlier", "06 Mar 16:50"),
        ("earlier by 10 minutes", "06 Mar 16:50"),
        ("back 10 minutes", "06 Mar 17:10"),
        ("by an hour", "06 Mar 18:00"),
        ("10 minutos más tarde", "06 Mar 17:10"),
        ("in 10 minutes", "04 Mar 10:20"),
    ],
)
def test_a_move_keeps_what_it_does_not_say(said, expected):
    assert due(said, near=datetime(2026, 3, 6, 17, tzinfo=BERLIN)) == expected


@pytest.mark.parametrize(
    ("said", "seconds"),
    [
        ("7", 420),
        ("1/2 an hour", 1800),
        ("two and a half minutes", 150),
        ("five more minutes", 300),
        ("another 30 minutes", 1800),
        ("2 hour 5 minute 10 second", 7510),
        ("1 minute 30", 90),
        ("a 12 minute egg timer", 720),
        ("pomodoro", 1500),
        ("2 Stunden, 5 Minuten und 10 Sekunden", 7510),
        ("anderthalb Stunden", 5400),
        ("d'une heure", 3600),
        ("03h05", 11100),
        ("un quart d'heure", 900),
        ("dos horas y tres cuartos", 9900),
        ("medio minuto", 30),
        ("4 pm", None),
        ("at 5", None),
        ("à 8h30", None),
        ("5 eggs", None),
        ("999999999 weeks", None),
    ],
)
def test_a_length_is_in_seconds(said, seconds):
    assert length(said) == seconds


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("for an hour", "Wed 11:10"),
        ("for 20", "Wed 10:30"),
        ("until 3", "Wed 15:00"),
        ("12:30", "Wed 12:30"),
        ("until Monday", "Mon 09:00"),
        ("until the morning", "Thu 09:00"),
        ("the rest of the day", "Thu 00:00"),
        ("this afternoon", "Wed 18:00"),
        ("bis morgen", "Thu 09:00"),
        ("jusqu'à 15h", "Wed 15:00"),
        ("until I say so", None),
    ],
)
def test_a_stretch_has_an_end(said, expected):
    found = end(said, NOW)
    assert (found and f"{found:%a %H:%M}") == expected


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("today", ["04 00:00", "05 00:00"]),
        ("this afternoon", ["04 12:00", "04 18:00"]),
        ("March 9th", ["09 00:00", "10 00:00"]),
        ("this week", ["02 00:00", "09 00:00"]),
        ("am Wochenende", ["07 00:00", "09 00:00"]),
        ("the next three days", ["04 10:10", "07 10:10"]),
        ("the dentist", []),
    ],
)
def test_a_period_has_a_start_and_an_end(said, expected):
    assert [f"{edge:%d %H:%M}" for edge in period(said, NOW) or ()] == expected


@pytest.mark.parametrize(
    ("text", "whole", "mentioned"),
    [
        ("5", True, True),
        ("every day at 9", True, True),
        ("at 5 to call mum", False, True),
        ("at one no wait two", False, True),
        ("Mama morgen anrufen", False, True),
        ("buy 5 eggs", False, False),
        ("give it a 5 star review", False, False),
        ("I may sit in the sun", False, False),
        ("good morning", False, False),
        ("", False, False),
    ],
)
def test_a_time_is_told_from_other_words(text, whole, mentioned):
    assert (is_time(text), mentions_time(text)) == (whole, mentioned)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("half an hour", {0.5, 1}),
        ("eine Stunde", {1}),
        ("twenty-five past 6:30", {25, 6, 30}),
        ("treinta y cinco", {35}),
        ("buy a cake", set()),
    ],
)
def test_figures_are_found_in_words_and_digits(text, expected):
    assert figures(text) == expected


def test_a_length_is_said_exactly():
    assert [exactly(seconds) for seconds in (150, 3600, 45)] == [
        "2 minutes 30 seconds",
        "1 hour",
        "45 seconds",
    ]


def test_an_interval_keeps_its_phase_after_months_away():
    back = datetime(2026, 9, 1, 12, 0, tzinfo=BERLIN)
    assert f"{following(stored('hourly', NOW), back):%d %H:%M}" == "01 12:10"


@pytest.mark.parametrize(
    ("said", "month", "expected"),
    [
        ("every other Tuesday at 9", 4, "07 Apr 09:00"),
        ("every other Tuesday at 9", 11, "03 Nov 09:00"),
        ("every 3 days at 9", 4, "01 Apr 09:00"),
        ("every 24 hours", 4, "01 Apr 11:10"),
    ],
)
def test_days_keep_their_hour_when_the_clocks_change_and_hours_do_not(said, month, expected):
    assert f"{following(stored(said, NOW), datetime(2026, month, 1, tzinfo=BERLIN)):%d %b %H:%M}" == expected


@pytest.mark.parametrize("said", ["at 5", "hourly until 5", "daily at 9 until Friday"])
def test_nothing_follows_the_last_time(said):
    assert following(stored(said, NOW), datetime(2026, 3, 6, 9, tzinfo=BERLIN)) is None


@pytest.mark.parametrize("day", [27, 28])
def test_a_time_that_the_clocks_skip_comes_back_the_next_day(day):
    daily = stored("daily at 2:30am", datetime(2026, 3, day, 12, tzinfo=BERLIN))
    skipped = following(daily, datetime(2026, 3, 28, 12, tzinfo=BERLIN))
    assert [f"{time:%d %H:%M}" for time in (skipped, following(daily, skipped))] == ["29 03:30", "30 02:30"]


def test_a_time_that_the_clocks_show_twice_is_due_once():
    again = datetime(2026, 10, 25, 2, 10, tzinfo=BERLIN, fold=1)
    assert f"{following(stored('daily at 2:30am', NOW), again):%d %H:%M}" == "26 02:30"


WORDS = (
    "every|day|Friday|at|in|0|9|24|12:30|999999999|weeks|minutes|before|to|night|,|İ|ſat|-|on|until|for|half|"
    "no|1/0|3/1|0000-00-00|march|h|halb|à|y|UTC|+|except|next|month|the|and|tomorrow|from|a|1.5|pm|٣|"
    "monthly|yearly|31st|last|of|end|feb 29|midnight"
)


@settings(deadline=None)
@given(st.lists(st.sampled_from(WORDS.split("|")), max_size=7).map(" ".join), st.sampled_from([None, NOW]))
def test_no_jumble_of_words_fails_or_gives_a_time_in_the_past(said, near):
    with suppress(Unclear):
        assert schedule(said, NOW, near=near).at > NOW
    assert (end(said, NOW) or datetime.max.replace(tzinfo=BERLIN)) > NOW
    period(said, NOW), length(said), figures(said)
