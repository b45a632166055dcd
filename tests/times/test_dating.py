from datetime import date

import pytest

from assistant.times.dating import dated, without_year

WEDNESDAY = date(2027, 3, 10)


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("dentist tomorrow at 3", "dentist on Thursday 11 March 2027 at 3"),
        ("she rang last night, twice", "she rang on Tuesday 9 March 2027, twice"),
        ("done day before yesterday", "done on Monday 8 March 2027"),
        ("due a week from tomorrow so hurry", "due on Thursday 18 March 2027 so hurry"),
        ("we met two weeks ago", "we met on Wednesday 24 February 2027"),
        ("I moved two years ago.", "I moved in 2025."),
        ("away until next week", "away until the week of 15 March 2027"),
    ],
)
def test_words_for_days_become_dates(said, expected):
    assert dated(said, WEDNESDAY) == expected


@pytest.mark.parametrize(
    "said",
    [
        "on the 3rd floor",
        "for three years",
        "I may go",
        "the last day of school",
        "born 12 March",
        "every friday",
    ],
)
def test_other_words_are_left(said):
    assert dated(said, WEDNESDAY, behind=False) == said


def test_a_bare_weekday_is_dated_only_once_its_direction_is_known():
    found = [dated("on friday", WEDNESDAY, behind=behind) for behind in (None, False, True)]
    assert found == ["on friday", "on Friday 12 March 2027", "on Friday 5 March 2027"]


def test_only_a_dates_year_is_left_out():
    assert without_year("On March 5, 2027. It is 2027 a month.", 2027) == "On March 5. It is 2027 a month."
