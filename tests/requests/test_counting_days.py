"""Sums with dates. Today is 4 January 2027."""

import pytest
from asker import Asker


@pytest.mark.parametrize("start", ["today", "now"])
def test_days_between_today_and_a_date(start):
    said = Asker(initiative=0).ask(f"how many days between {start} and february 3rd", 'do: calculate("days")')
    assert "30 days" in said


def test_days_from_a_date_that_has_just_passed():
    said = Asker(initiative=0).ask("how many days from january 1st to march 1st", 'do: calculate("days")')
    assert "59 days" in said


def test_coming_back_is_not_counting_back():
    asked = "i leave on may 18th and come back 10 days later what date is that"
    assert "28 May" in Asker(initiative=0).ask(asked, "do: calculate()")
